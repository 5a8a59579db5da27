package planner

import (
	"context"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Hooks let tests look into the search.
type Hooks struct {
	// Trace is shown each version that is made, and each plan that is scheduled.
	Trace func(pass string, m *cost.Model, root ir.Ref)
	// Without names a strategy to leave out.
	Without string
}

// Compile is the package's Compile, with the hooks in place.
func (h Hooks) Compile(program *graph.Graph, opts Options) (*Plan, error) {
	c := new(compilation)
	if c.hooks.without = h.Without; h.Trace != nil {
		c.hooks.trace = func(pass string, root ir.Ref) { h.Trace(pass, c.model, root) }
	}
	return c.outcome(opts.Mode, c.start(request{context.Background(), program, opts}))
}

// Strategies returns the name of each strategy, and of each pass in any.
func Strategies() (names, passes []string) {
	for _, table := range [][]strategy{strategies, {again}} {
		for _, s := range table {
			names = append(names, s.name)
			for _, pass := range s.passes {
				passes = append(passes, pass.Name)
			}
		}
	}
	return names, passes
}
