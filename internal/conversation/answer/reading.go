package answer

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// briefLength is how many characters can be read at a glance.
const briefLength = 400

// Reading is the program that a line was taken to mean.
type Reading struct {
	Source  string // the line, or what the model made of it
	ByModel bool   // so the asker must be shown it

	program *graph.Graph // with its calls not made; nil if one of them decides its shape
	unknown error        // says which, in that case
	options grammar.Options
}

// parse checks a program, and keeps the Caller of opts for when its value is wanted.
func (r Reader) parse(ctx context.Context, source string, opts grammar.Options) (Reading, error) {
	reading := Reading{Source: source, options: opts}
	opts.Caller = nil
	job := func(ctx context.Context) (err error) {
		reading.program, err = eval.Load(ctx, source, opts)
		if refusal, ok := errors.AsType[*ast.Error](err); ok && refusal.Code == ast.CodeUnknownValue {
			reading.unknown, err = err, nil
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

// Program returns the program to plan, in which calls are still calls. It fails if
// one of them decides the program's shape.
func (r Reading) Program() (*graph.Graph, error) { return r.program, r.unknown }

// String returns the reading as plain arithmetic, where it has one.
func (r Reading) String() string {
	if r.program == nil {
		return r.Source
	}
	return graph.Format(r.program)
}

// Note says how the line was read, and by whom. A program that expands a long way
// is clearer as it was written. Nothing that a model wrote is left out.
func (r Reading) Note() string {
	text := r.Source
	if r.program != nil && len(r.program.Nodes) <= briefLength {
		if plain := r.String(); len(plain) <= briefLength {
			text = plain
		}
	}
	if r.ByModel {
		return "the model read it as: " + ast.Printable(text)
	}
	return "read as: " + Brief(text)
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
