package graph

import (
	"slices"
	"sort"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// Scope is one value of a function's parameter or a comprehension's variable.
// Their text is expanded many times, so a span alone does not say which went wrong.
type Scope struct {
	Name  string
	Value ID // NoID if it is not a number
	Outer *Scope
}

// NoID is no node's position.
const NoID ID = -1

type scopeStart struct {
	first ID
	scope *Scope
}

// SetScope says that the nodes added from now on are expanded in s, which may be nil.
func (p *Graph) SetScope(s *Scope) {
	if n := len(p.scopes); n == 0 && s != nil || n > 0 && p.scopes[n-1].scope != s {
		p.scopes = append(roomy(p.scopes), scopeStart{ID(len(p.Nodes)), s})
	}
}

// Where returns what a message about a node should end with: ", for k = 3" in an
// expansion, and otherwise nothing. Value finds the values of earlier nodes; if
// it is nil, only literals are shown.
func (p *Graph) Where(id ID, value func(ID) (number.Value, bool)) string {
	after := sort.Search(len(p.scopes), func(i int) bool { return p.scopes[i].first > id })
	if after == 0 {
		return ""
	}
	return p.scopes[after-1].scope.Describe(p, value)
}

// Describe is [Program.Where] for a scope, which may be nil.
func (s *Scope) Describe(p *Graph, value func(ID) (number.Value, bool)) string {
	const mostNames, longestValue = 4, 40
	var parts []string
	for ; s != nil && len(parts) < mostNames; s = s.Outer {
		var v number.Value
		known := false
		switch {
		case s.Value == NoID:
		case p.Nodes[s.Value].Op == ast.Number:
			v, known = p.Number(s.Value), true
		case value != nil:
			v, known = value(s.Value)
		}
		if text := v.String(); known && len(text) <= longestValue {
			parts = append(parts, s.Name+" = "+text)
		}
	}
	if parts == nil {
		return ""
	}
	slices.Reverse(parts)
	return ", for " + strings.Join(parts, ", ")
}
