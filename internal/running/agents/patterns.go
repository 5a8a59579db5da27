package agents

import (
	"path"
	"slices"
	"strings"
)

// Patterns are names of tools, in which * stands for any run of characters.
type Patterns []string

// Match reports whether a tool is among them. As in a program, _ also matches -.
func (p Patterns) Match(tool string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		matches, _ := path.Match(plainName.Replace(pattern), plainName.Replace(tool)) // a malformed pattern is only a name
		return matches || pattern == tool
	})
}

// plainName also replaces the slash, at which path.Match would end a *.
var plainName = strings.NewReplacer("-", "_", "/", "\x00")
