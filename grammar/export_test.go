package grammar

import "strings"

// EBNF returns the grammar as participle prints it.
func EBNF() string {
	return strings.Join([]string{lineGrammar().String(), operandGrammar().String(), suffixGrammar().String()}, "\n\n")
}
