package agents

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/internal/running/platform"
)

// Patterns are names of tools, in which * stands for any run of characters.
type Patterns []string

// Match reports whether a tool is among them. As in a program, _ also matches -.
func (p Patterns) Match(tool string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		matches, _ := path.Match(plainName(pattern), plainName(tool)) // a malformed pattern is only a name
		return matches || pattern == tool
	})
}

// plainName also replaces the slash, at which path.Match would end a *.
func plainName(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "-", "_"), "/", "\x00")
}

// Permissions are what the user has said of an agent's tools.
type Permissions struct {
	// Reads are the tools that change nothing. It is nil if the user has not said.
	Reads Patterns
	// Writes are the other tools that a model or a stranger may call.
	Writes Patterns
	// Nobody may call a tool that Exclude matches, or that Include does not if it is not nil.
	Include, Exclude Patterns
}

func (p *Permissions) reads(tool platform.Tool) bool { return tool.Reads() || p.Reads.Match(tool.Name) }

// excluded says why nobody may call a tool, or nothing.
func (p *Permissions) excluded(tool string) string {
	switch {
	case p.Exclude.Match(tool):
		return "the agents file lists it under excludeTools"
	case p.Include != nil && !p.Include.Match(tool):
		return "the agents file does not list it under includeTools"
	}
	return ""
}

// withheld says why the programs of this set may not call a tool, or nothing.
func (s *Set) withheld(a *agent, tool platform.Tool) string {
	if why := a.excluded(tool.Name); why != "" || !s.options.Limited || a.reads(tool) || a.Writes.Match(tool.Name) {
		return why
	}
	return fmt.Sprintf("it is not known to be read-only; the user can allow it with --read-only or --allow-writes=%s.%s", a.Name, spell(tool.Name))
}

// Limited returns the same agents, over the same connections, for programs that a model or a stranger writes.
func (s *Set) Limited() *Set { return s.with(true) }

// Unlimited undoes Limited, for a program that is only planned.
func (s *Set) Unlimited() *Set { return s.with(false) }

func (s *Set) with(limited bool) *Set {
	if s == nil {
		return nil
	}
	other := *s
	other.options.Limited = limited
	return &other
}

// AllowsWrites reports whether a program may reach a tool that is not a read.
func (s *Set) AllowsWrites() bool {
	for _, a := range s.agents() {
		if !s.options.Limited || len(a.Writes) > 0 {
			return true
		}
	}
	return false
}
