package suggest

import (
	"iter"
	"strings"
	"unicode"
)

// maxCandidates bounds the names that are searched for a misspelling, so that
// many mistakes among many names do not take quadratic time.
const maxCandidates = 500

// Name returns the candidate that name most likely misspells, or "". Names that
// differ in a digit, as tax_2023 and tax_2024 do, are different things.
func Name(name string, candidates iter.Seq[string]) string {
	guess, seen := Misspelling{Of: name, Limit: min(len(name)/3, 2)}, 0
	for candidate := range candidates {
		if seen++; seen > maxCandidates {
			return "" // not the best so far, which would depend on their order
		}
		if len(name) <= longestTypo && digitsOf(name) == digitsOf(candidate) {
			guess.Consider(candidate)
		}
	}
	return guess.Best
}

// Function is Name for the library. Its names lie one letter from functions that
// it lacks (mod and mode, sqrt and isqrt, cosh and coth), and a hint must never
// lead to another meaning, so only a slip inside a name counts.
func Function(name string, candidates []string) string {
	guess := Misspelling{Of: name, Limit: 1}
	for _, candidate := range candidates {
		if len(name) <= longestTypo && mayBeSlip(strings.ToLower(name), strings.ToLower(candidate)) {
			guess.Consider(candidate)
		}
	}
	return guess.Best
}

func mayBeSlip(typed, meant string) bool {
	const short, long = 4, 7
	switch {
	case len(meant) < short || typed[0] != meant[0] || digitsOf(typed) != digitsOf(meant):
		return false
	case len(typed) != len(meant):
		return typed[len(typed)-1] == meant[len(meant)-1]
	}
	hasOtherLetter := strings.ContainsFunc(typed, func(r rune) bool { return !strings.ContainsRune(meant, r) })
	return len(typed) >= long || !hasOtherLetter
}

func digitsOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}
