package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Formula is a program that is applied to each row of a table. One goroutine
// reads the rows with Next, and any number may use the other methods.
type Formula struct {
	*reader

	// Shapes has the program, with an input for each column, as the rows decide it.
	// It is nil if every row needs a Program of its own, as where that makes calls.
	Shapes *evaluator.Shapes

	source    string
	opts      grammar.Options
	mayBeText []bool // for each column: a call takes it, or might

	harmless atomic.Pointer[Row] // the last row whose percentages were found to be unambiguous
}

// NewFormula finds the heading, and refuses a program that no row could mend.
// A fault of the table, unlike one of the program, is no *ast.Error.
func NewFormula(ctx context.Context, r io.Reader, opts Options, source string, program grammar.Options) (*Formula, error) {
	t, err := open(ctx, r, opts, source, program)
	if err != nil {
		return nil, err
	}
	f := &Formula{reader: t, source: source, opts: program}
	template, err := parseWithInputs(ctx, source, program, f.columns, nil)
	mayCall := len(program.Agents) > 0
	switch {
	case err == nil:
		var used, passed map[string]bool
		used, passed, mayCall = usesOf(template)
		f.columns = slices.DeleteFunc(f.columns, func(c column) bool { return !used[c.name] })
		for _, c := range f.columns {
			if c.doubt != nil {
				return nil, c.doubt
			}
			f.mayBeText = append(f.mayBeText, passed[c.name])
		}
	case hasCode(err, ast.CodeUnknownValue): // each row decides what is used
		f.mayBeText = slices.Repeat([]bool{mayCall}, len(f.columns))
	default:
		return nil, f.explain(err)
	}
	if mayCall || slices.ContainsFunc(f.columns, func(c column) bool { return f.isText(c) || c.doubt != nil }) {
		return f, nil
	}
	f.Shapes, err = evaluator.NewShapes(ctx, f.Inputs(), func(ctx context.Context, trial *evaluator.Trial) (*graph.Graph, error) {
		if template != nil {
			return template, nil
		}
		return parseWithInputs(ctx, source, program, f.columns, trial)
	})
	return f, err
}

// parseWithInputs reads a program with an input for each column, and makes no calls.
func parseWithInputs(ctx context.Context, source string, opts grammar.Options, columns []column, trial *evaluator.Trial) (*graph.Graph, error) {
	opts = without(opts, columns)
	opts.Inputs, opts.Caller = namesOf(columns), nil
	program, err := grammar.ParseContext(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	return eval.Try(ctx, program, trial)
}

// without returns a copy of opts that may be added to, in which the columns' names are free.
func without(opts grammar.Options, columns []column) grammar.Options {
	data := make(map[string]ast.Data, len(opts.Data)+len(columns))
	maps.Copy(data, opts.Data)
	opts.Vars, opts.Data = maps.Clone(opts.Vars), data
	for _, c := range columns {
		delete(opts.Vars, c.name)
		delete(opts.Data, c.name)
	}
	return opts
}

func namesOf(columns []column) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// usesOf says which inputs a program has, and which of them a call takes as they are.
func usesOf(p *graph.Graph) (used, passed map[string]bool, hasCalls bool) {
	used, passed = map[string]bool{}, map[string]bool{}
	for id := range graph.ID(len(p.Nodes)) {
		if p.Nodes[id].Op == ast.Input {
			used[p.Name(id)] = true
		}
		if p.Nodes[id].Op != ast.Call {
			continue
		}
		hasCalls = true
		for _, arg := range p.Args(id) {
			for p.Nodes[arg].Op == ast.Name {
				arg = p.Args(arg)[0]
			}
			if p.Nodes[arg].Op == ast.Input {
				passed[p.Name(arg)] = true
			}
		}
	}
	return used, passed, hasCalls
}

func hasCode(err error, code ast.Code) bool {
	refusal, ok := errors.AsType[*ast.Error](err)
	return ok && refusal.Code == code
}

// Inputs returns the names of the columns, in the order that Numbers keeps.
func (f *Formula) Inputs() []string { return namesOf(f.columns) }

// Numbers appends to dst a row's value for each input. If it cannot, or they
// would not mean what the cells do, the row needs a Program of its own.
func (f *Formula) Numbers(ctx context.Context, dst []number.Value, row *Row) (values []number.Value, ok bool) {
	if row.err != nil {
		return nil, false
	}
	hasPercentage := false
	for _, cell := range row.cells {
		v, err := Number(cell, row.mark)
		if err != nil {
			return nil, false
		}
		dst, hasPercentage = append(dst, v), hasPercentage || !isDigit(cell[len(cell)-1]) && isPercentage(cell)
	}
	return dst, !hasPercentage || f.takesPercentages(ctx, row)
}

// takesPercentages is false where the program adds one of the row's to an amount,
// as in price + tax. That depends only on which cells they are.
func (f *Formula) takesPercentages(ctx context.Context, row *Row) bool {
	alike := func(a, b string) bool { return isPercentage(a) == isPercentage(b) }
	if last := f.harmless.Load(); last != nil && slices.EqualFunc(last.cells, row.cells, alike) {
		return true
	}
	_, err := f.Program(ctx, *row)
	if err == nil {
		f.harmless.Store(row)
	}
	return err == nil
}

// Program returns the program for one row. A bad cell is an error only if the
// program needs it, so it stands in as an input, which is never guessed at.
func (f *Formula) Program(ctx context.Context, row Row) (*graph.Graph, error) {
	if row.err != nil {
		return nil, row.err
	}
	opts := without(f.opts, f.columns)
	var faults []error
	for i, c := range f.columns {
		value, err := f.cell(row, i, f.mayBeText[i])
		if err != nil {
			opts.Inputs, faults = append(opts.Inputs, c.name), append(faults, err)
			continue
		}
		opts.Data[c.name] = value
	}
	p, err := eval.Load(ctx, f.source, opts)
	switch {
	case faults == nil:
	case hasCode(err, ast.CodeUnknownValue):
		return nil, faults[0]
	case err == nil:
		used, _, _ := usesOf(p)
		if i := slices.IndexFunc(opts.Inputs, func(name string) bool { return used[name] }); i >= 0 {
			return nil, faults[i]
		}
	}
	return p, err
}

// InRow makes an error say which row it is about.
func InRow(row Row, err error) error {
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		refusal.Message += fmt.Sprintf(", in row %d", row.Line)
		return err
	}
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	return fmt.Errorf("row %d: %w", row.Line, err)
}
