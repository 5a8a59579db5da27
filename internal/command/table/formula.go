package table

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Formula is a program that is applied to each row of a table. One goroutine
// reads the rows with Next, and any number may use the other methods.
type Formula struct {
	*reader
	// MayWrite says that the program may have effects, so that each row must wait for the one before.
	MayWrite bool

	source string
	plain  []int           // where the columns are, up to the first that must be text
	env    grammar.Options // without the columns' names

	// How a program reads depends on which cells are numbers, percentages, text or
	// missing, and what it does on their text too. Rows that agree in those share the work.
	trees   cache[*ast.Program]
	shapes  cache[*evaluator.Shapes] // nil where each row needs a Program of its own
	numbers *evaluator.Shapes        // for a row of plain numbers
}

// Room is what one goroutine needs to work on a formula's rows. The zero value is ready for use.
type Room struct {
	splitter
	count  int // of the last row's cells
	values []number.Value
	key    []byte
}

// NewFormula finds the heading in the bytes of a table, and refuses a program that
// no row could mend. A fault of the table, unlike one of the program, is no *ast.Error.
func NewFormula(ctx context.Context, r io.Reader, opts Options, source string, env grammar.Options) (*Formula, error) {
	t, err := open(ctx, r, opts, source, env, ast.Data{})
	if err != nil {
		return nil, err
	}
	f := &Formula{reader: t, source: source, env: without(env, t.columns)}
	for i := 0; i < len(f.columns) && !f.columns[i].isText; i++ {
		f.plain = append(f.plain, f.columns[i].index)
	}
	if t.calls && !t.AllRows {
		t.totals = newTotals(t.heading, true)
	}
	plain := make([]ast.Data, len(f.columns))
	if t.calls {
		f.MayWrite, err = check(ctx, source, env, f.columns)
	} else {
		f.numbers, err = f.newShapes(ctx, plain)
	}
	if err != nil && !f.rowMayMend(err) {
		return nil, f.explain(err)
	}
	return f, nil
}

// rowMayMend is true of an error that may come from taking every cell for a number.
func (f *Formula) rowMayMend(err error) bool {
	refusal, ok := errors.AsType[*ast.Error](err)
	return f.needsPercentages || ok && (refusal.Code == ast.CodeUnknownValue || refusal.Code == ast.CodeDomain && len(f.namedAt(refusal)) > 0)
}

// check expands a program with an input for each column, and makes no calls.
func check(ctx context.Context, source string, env grammar.Options, columns []column) (mayWrite bool, err error) {
	env = without(env, columns)
	env.Caller = nil
	for _, c := range columns {
		env.Inputs = append(env.Inputs, c.name)
	}
	program, err := grammar.ParseContext(ctx, source, env)
	if err != nil {
		return true, err
	}
	_, err = eval.Start(ctx, program, eval.Options{})
	return eval.MayWrite(ctx, program), err
}

// without returns a copy of env that may be added to, in which the columns' names are free.
func without(env grammar.Options, columns []column) grammar.Options {
	data := make(map[string]ast.Data, len(env.Data)+len(columns))
	maps.Copy(data, env.Data)
	env.Vars, env.Data, env.Inputs = maps.Clone(env.Vars), data, nil
	for _, c := range columns {
		delete(env.Vars, c.name)
		delete(env.Data, c.name)
	}
	return env
}

// Next returns the rows that are at hand, and waits only if there are none. It may
// return io.EOF with the last of them. Any other error also ends the table.
func (f *Formula) Next() ([]Row, error) { return f.next() }

// MakesCalls reports whether the program calls a tool, so that no rows share a shape.
func (f *Formula) MakesCalls() bool { return f.calls }

// Shape returns the program as a row decides it, and the row's values for its inputs, which
// last until the next use of room. If seek is false, it looks only among the shapes that
// are known. If it returns nil, the row needs a Program of its own, which also words any error.
func (f *Formula) Shape(ctx context.Context, room *Room, row *Row, seek bool) (*evaluator.Prepared, []number.Value) {
	cells, count, err := f.cells(&room.splitter, row, f.width)
	if room.count = count; err != nil || f.calls {
		return nil, nil
	}
	if room.values == nil {
		room.values = make([]number.Value, len(f.columns))
	}
	values, key := room.values, []byte(nil)
	if plain := row.survey.readPlain(values, cells, f.plain); plain < len(values) {
		var ok bool
		if values, key, ok = f.readRest(room, row, cells, plain); !ok {
			return nil, nil
		}
	}
	shapes, known := f.numbers, true
	if len(key) > 0 {
		shapes, known = f.shapes.get(key)
	}
	if !known && seek {
		shapes = f.shapes.add(key, func() *evaluator.Shapes {
			data, _ := f.data(row, cells)
			shapes, _ := f.newShapes(ctx, data)
			return shapes
		})
	}
	switch {
	case shapes == nil:
		return nil, nil
	case seek:
		return shapes.Find(ctx, values), values
	}
	return shapes.Known(values), values
}

// readRest reads a row's cells from the first that is no plain number. It returns all the row's
// numbers, and a key that has whatever else the program can tell of the row.
func (f *Formula) readRest(room *Room, row *Row, cells []string, first int) (values []number.Value, key []byte, ok bool) {
	values, key = room.values[:first], room.key[:0]
	for i := first; i < len(f.columns); i++ {
		c := &f.columns[i]
		cell := cellAt(cells, c.index)
		v, kind, err := f.read(row, c, cell)
		if err != nil {
			return nil, nil, false
		}
		if kind == numberCell || kind == percentCell {
			values = append(values, v)
		}
		if kind != numberCell {
			key = append(binary.AppendUvarint(key, uint64(i)), byte(kind))
		}
		switch {
		case kind != textCell:
		case c.onlyCompared && !f.texts[cell]:
			key = append(key, 0) // as for any other text that the program does not have
		default:
			key = append(binary.AppendUvarint(key, uint64(len(cell))), cell...)
		}
	}
	room.key = key
	return values, key, true
}

// newShapes prepares the program for rows like this one, with an input for each number.
func (f *Formula) newShapes(ctx context.Context, row []ast.Data) (*evaluator.Shapes, error) {
	program, err := f.bind(ctx, row)
	if err != nil {
		return nil, err
	}
	for i, c := range f.columns {
		if row[i].Kind == ast.KindNumber {
			program.Env.Inputs = append(program.Env.Inputs, c.name)
			delete(program.Env.Data, c.name)
		}
	}
	return evaluator.NewShapes(ctx, program.Env.Inputs, func(ctx context.Context, trial *evaluator.Trial) (*graph.Graph, error) {
		return eval.Try(ctx, program, trial)
	})
}

// Program returns the program with one row's values.
func (f *Formula) Program(ctx context.Context, room *Room, row *Row) (*ast.Program, error) {
	cells, count, err := f.cells(&room.splitter, row, f.width)
	if room.count = count; err != nil {
		return nil, err
	}
	data, err := f.data(row, cells)
	if err != nil {
		return nil, err
	}
	return f.bind(ctx, data)
}

func (f *Formula) data(row *Row, cells []string) (data []ast.Data, err error) {
	data = make([]ast.Data, len(f.columns))
	for i := 0; i < len(data) && err == nil; i++ {
		_, err = f.datum(&data[i], row, &f.columns[i], cells)
	}
	return data, err
}

// bind returns a copy of the tree, in which the columns have these values.
func (f *Formula) bind(ctx context.Context, row []ast.Data) (*ast.Program, error) {
	env, kinds := without(f.env, nil), make([]byte, 0, 2*len(row))
	for i, d := range row {
		env.Data[f.columns[i].name], kinds = d, append(kinds, byte(d.Kind))
		if d.Percent {
			kinds = append(kinds, '%')
		}
	}
	tree, known := f.trees.get(kinds)
	if !known {
		var err error
		if tree, err = grammar.ParseContext(ctx, f.source, env); err != nil {
			return nil, err
		}
		f.trees.add(kinds, func() *ast.Program { return tree })
	}
	program := *tree
	program.Env = env
	return &program, nil
}

// InRow makes an error say which row it is about, and which cell if one is no number.
func (f *Formula) InRow(room *Room, row *Row, err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	refusal, ok := errors.AsType[*ast.Error](err)
	if !ok {
		return fmt.Errorf("row %d: %w", row.Line, err)
	}
	cells, _, _ := f.cells(&room.splitter, row, f.width)
	for _, i := range f.namedAt(refusal) {
		c := &f.columns[i]
		cell := cellAt(cells, c.index)
		if _, kind, _ := f.read(row, c, cell); isAbout(refusal, kind, cell) {
			return f.cellFault(row.Line, c, kind, cell, fmt.Sprintf("write (%s or 0)", c.spelling()))
		}
	}
	refusal.Message += fmt.Sprintf(", in row %d", row.Line)
	return err
}

// SeemsTotal reports whether a row opens with a label that only a total has.
func (f *Formula) SeemsTotal(row *Row) bool {
	if f.AllRows || f.calls || row.text != "" && isDigit(row.text[0]) {
		return false
	}
	label := row.text
	for label != "" && (label[0] == f.heading.separator || label[0] == '"' || label[0] == ' ') {
		label = label[1:]
	}
	if end := strings.IndexByte(label, f.heading.separator); end >= 0 {
		label = label[:end]
	}
	return wordingOf(label) == onlyTotal
}
