// Package lower turns a syntax tree into an graph.Graph, which holds only numbers.
//
// It runs the tree like an interpreter whose numbers are the program's nodes.
// Lists, functions and conditions are worked through and vanish, while arithmetic
// is written down and not performed. Only a value that decides the program's
// shape, such as a condition or an index, is evaluated, and then exactly.
//
// A program that it returns has every name bound and every operation at its
// arity, and each node's span is in the user's text, never in the library's. It
// may hold nodes that its answer does not use.
//
// A mistake yields a failed value, which spreads to whatever uses it, so that
// independent mistakes are all found. With a Caller, a tool's answer is a pending
// value, and work on it is put off until it arrives; see future.go.
package lower

import (
	"context"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

type Options = ast.Env

// Program lowers a tree, of which it keeps nothing. An error is an *ast.Error,
// or that of ctx.
func Program(ctx context.Context, tree *ast.Program, opts *Options) (*graph.Graph, error) {
	return Try(ctx, tree, opts, nil)
}

// Try is Program with the inputs' decisions made by a trial, if that is not nil.
func Try(ctx context.Context, tree *ast.Program, opts *Options, trial *evaluator.Trial) (*graph.Graph, error) {
	l := lowerers.Get().(*lowerer)
	defer l.release()
	l.ctx, l.opts, l.main, l.tree, l.trial = ctx, opts, tree, tree, trial
	l.program = graph.New(tree.Source, len(tree.Nodes))
	l.budget.open(ctx, len(tree.Nodes))

	l.finish(l.statements())
	for i := range l.program.Bindings {
		if opts.KeepBindings {
			l.program.Bindings[i].Value.Percent = slices.Contains(tree.Percentages, l.program.Bindings[i].Name)
		}
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	return l.program, nil
}

type lowerer struct {
	scratch
	state
}

// state is what belongs to one program.
type state struct {
	env

	ctx     context.Context
	opts    *Options
	main    *ast.Program
	program *graph.Graph
	known   *evaluator.Incremental // see evaluator()
	trial   *evaluator.Trial

	budget   budget
	mistakes []*ast.Error
	reports  int   // repeats included
	stopped  error // why the caller wants no more work

	mixedAngles ast.Span // where degrees were last added to radians

	supplied map[string]value     // the options' variables that have been used
	saved    map[string]*function // and their functions
	literals []graph.ID           // by tree node, one more than the node that expansions share for it
	counts   []graph.ID           // likewise, by value
	memo     memo
	tools    map[string][]ast.Tool // by agent
	schedule schedule
}

// scratch is the memory that one program leaves to the next.
type scratch struct {
	globals []global
	latest  map[string]int32 // by name, one more than its last position in globals
	spine   []ast.ID         // a stack of operations that wait for their first operand
	stack   []value          // a stack of arguments
}

// env is where an expression is being lowered. Work that is put off keeps a copy.
type env struct {
	tree   *ast.Program
	locals *local
	scope  *graph.Scope // the user's locals, for messages
	// site is the user's call, while tree is a definition from elsewhere.
	site      ast.Span
	visible   int32 // how many globals had been bound
	epoch     int32 // how often a name had changed its meaning
	depth     int32 // how many calls are being expanded
	inLibrary bool
	checked   bool // the names in this part of the tree have been checked, or will be
}

var lowerers = sync.Pool{New: func() any { return &lowerer{scratch: scratch{latest: map[string]int32{}}} }}

func (l *lowerer) release() {
	const few = 64 // clearing more would slow the next small program
	if len(l.globals) > few || cap(l.stack) > few {
		return
	}
	if len(l.globals) > 0 {
		clear(l.latest)
		clear(l.globals)
	}
	clear(l.stack[:cap(l.stack)])
	l.globals, l.spine, l.stack = l.globals[:0], l.spine[:0], l.stack[:0]
	l.state = state{}
	lowerers.Put(l)
}

// evaluator returns what evaluates the values that decide a shape.
func (l *lowerer) evaluator() *evaluator.Incremental {
	if l.known == nil {
		l.known = evaluator.NewIncremental(l.ctx, l.program, l.trial)
	}
	return l.known
}

// span returns where a node of the current tree is in the user's text.
func (l *lowerer) span(id ast.ID) ast.Span { return l.place(l.tree.Nodes[id].Span) }

func (l *lowerer) place(span ast.Span) ast.Span {
	if l.tree != l.main {
		return l.site
	}
	return span
}

func (l *lowerer) kindOf(id ast.ID) ast.NodeKind { return l.tree.Nodes[id].Kind }
