package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// complete splits a line around the word that ends at the cursor, which counts
// characters, and returns what that word could become.
func (s *Session) complete(line string, cursor int) (head string, completions []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	if s.entry.lines != nil && strings.TrimSpace(before) == "" { // Tab indents, whether typed or pasted
		return before, []string{"    "}, tail
	}
	word, candidates := s.candidates(before)
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, word) && candidate == ast.Printable(candidate) {
			completions = append(completions, candidate)
		}
	}
	slices.Sort(completions)
	return strings.TrimSuffix(before, word), slices.Compact(completions), tail
}

func (s *Session) candidates(before string) (word string, candidates []string) {
	name, argument, hasArgument := strings.Cut(strings.TrimLeft(before, " "), " ")
	isCommand := strings.HasPrefix(name, ":")
	for _, c := range commands() {
		if isCommand && !hasArgument {
			candidates = append(candidates, c.name)
		} else if c.name == name && c.argument == fileArgument {
			return files(strings.TrimLeft(argument, " "))
		}
	}
	if candidates != nil {
		return name, candidates
	}

	start := len(strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }))
	word = strings.TrimLeftFunc(before[start:], unicode.IsDigit) // as in 2pi
	if isCommand {
		return word, s.Memory.Names()
	}
	for _, name := range s.Memory.Names() {
		if entry, _ := s.Memory.Lookup(name); entry.Definition != "" {
			name += "("
		}
		candidates = append(candidates, name)
	}
	for _, name := range grammar.FunctionNames() {
		candidates = append(candidates, name+"(")
	}
	for _, name := range s.Reader.Agents.Names() {
		candidates = append(candidates, name+".")
	}
	return word, append(candidates, "pi")
}

func files(path string) (word string, names []string) {
	dir, word := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(expandPath(dir))) // an unreadable folder offers nothing
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name()+string(filepath.Separator))
		} else {
			names = append(names, entry.Name())
		}
	}
	return word, names
}
