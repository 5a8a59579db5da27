package answer

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/planner"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/agents"
)

// briefLength is how many characters can be read at a glance.
const briefLength = 400

// Reading is the program that a line was taken to mean.
type Reading struct {
	Source  string // the line, or what the model made of it
	ByModel bool   // so the asker must be shown it

	turns       []string // with the model, of which the last is its reply
	tree        *ast.Program
	interpreter *eval.Interpreter // which has gone as far as it can without a call
	program     *graph.Graph      // as calls and single operations; nil if it needs more than those
}

// parse checks a program, and makes none of its calls.
func (r Reader) parse(ctx context.Context, source string, opts grammar.Options, memory *Memory, callable *agents.Set) (Reading, error) {
	reading := Reading{Source: source}
	job := func(ctx context.Context) (err error) {
		if reading.tree, err = grammar.ParseContext(ctx, source, callable.Attach(opts)); err != nil {
			return err
		}
		if reading.interpreter, err = eval.Start(ctx, reading.tree, eval.Options{MaxCalls: r.MaxCalls, MaxWrites: callable.MaxWrites(), Answers: memory.answers()}); err != nil {
			return err
		}
		if env := &reading.tree.Env; !reading.interpreter.Done() { // it may be planned when the memory has changed
			env.Data, env.Functions = maps.Clone(env.Data), maps.Clone(env.Functions)
		}
		stage, err := reading.interpreter.Stage(eval.StageOptions{})
		if err == nil && stage.Cut == nil && stage.Others == nil {
			reading.program = stage.Graph
		}
		return err
	}
	var err error
	if r.Gate == nil {
		err = job(ctx)
	} else {
		err = r.Gate.Compile(ctx, source, job)
	}
	return reading, err
}

// Graph returns the reading as calls and single operations, or nil if it needs more than those.
func (r Reading) Graph() *graph.Graph { return r.program }

// Plan plans the reading, in which calls are still calls.
func (r Reading) Plan(ctx context.Context, opts planner.Options) (*planner.Plan, error) {
	if r.program != nil && !r.program.HasUnknowns() {
		return planner.Arrange(ctx, r.program, opts)
	}
	return planner.CompileContext(ctx, r.tree, opts)
}

// String returns the reading as plain arithmetic, where it has one.
func (r Reading) String() string {
	if r.program == nil {
		return r.Source
	}
	return graph.Format(r.program)
}

// Note says how the line was read, and by whom. A program that expands a long way
// is clearer as it was written, as is one with calls. Nothing that a model wrote is left out.
func (r Reading) Note() string {
	text := r.Source
	if r.program != nil && !r.program.HasUnknowns() && len(r.program.Nodes) <= briefLength {
		if plain := r.String(); len(plain) <= briefLength {
			text = plain
		}
	}
	if r.ByModel {
		return "the model read it as:" + onItsLines(text)
	}
	return "read as:" + onItsLines(shorten.End(text, briefLength))
}

// onItsLines keeps a program's line ends, on which its blocks depend, and sets it off from what introduces it.
func onItsLines(program string) string {
	if program = ast.PrintableLines(program); strings.Contains(program, "\n") {
		return strings.ReplaceAll("\n"+program, "\n", "\n  ")
	}
	return " " + program
}

var functionUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL\(`) })

// Calculates is false of a reading that only mentions numbers or names. A function
// such as len may leave no operation in the program, so the text is looked at too.
func (r Reading) Calculates() bool {
	return r.program == nil || functionUse().MatchString(r.Source) || slices.ContainsFunc(r.program.Nodes, func(node graph.Node) bool {
		return !slices.Contains([]ast.Op{ast.Number, ast.Neg, ast.Name, ast.Pi, ast.E}, node.Op)
	})
}

// Brief makes text fit to read at a glance, on one line.
func Brief(text string) string { return ast.Printable(shorten.End(text, briefLength)) }
