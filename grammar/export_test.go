package grammar

// EBNF returns the grammar as participle prints it.
func EBNF() string {
	p := newParser()
	return p.lineGrammar().String() + "\n\n" + p.operandGrammar().String()
}
