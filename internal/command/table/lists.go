package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// The most that Lists keeps.
const (
	maxCells = 4_000_000
	maxBytes = 512 << 20
)

// Columns holds a table's columns as lists.
type Columns struct {
	// Lists has a list for each column, by name.
	Lists map[string]ast.Data

	table  *reader
	texts  []firstText // by column
	doubts map[string]error
}

type firstText struct {
	line int
	cell string
}

// Lists reads the columns that a program names from the bytes of a table, without its totals.
// If source is empty it reads them all, and leaves unbound those that hold a number in doubt.
func Lists(ctx context.Context, r io.Reader, opts Options, source string, env grammar.Options) (*Columns, error) {
	t, err := open(ctx, r, opts, source, env, ast.Data{Kind: ast.KindList, Column: true})
	if err != nil {
		return nil, err
	}
	if !t.AllRows {
		t.totals = newTotals(t.heading, false)
	}
	c := &Columns{Lists: map[string]ast.Data{}, table: t, texts: make([]firstText, len(t.columns)), doubts: map[string]error{}}
	rows, err := t.dataRows()
	if err != nil {
		return nil, err
	}
	lists := make([][]ast.Data, len(t.columns))
	for i := range lists {
		lists[i] = make([]ast.Data, len(rows))
	}
	for j := range rows {
		cells, _, err := t.cells(&t.room, &rows[j], len(t.heading.titles))
		if err != nil {
			return nil, err
		}
		for i := range t.columns {
			d, column := &lists[i][j], &t.columns[i]
			switch err := t.datum(d, &rows[j], column, cells); {
			case err != nil && source != "":
				return nil, err
			case err != nil:
				c.doubts[column.name] = cmp.Or(c.doubts[column.name], err)
			case d.Kind == ast.KindText && c.texts[i].line == 0:
				c.texts[i] = firstText{rows[j].Line, d.Text}
			}
		}
	}
	for i, column := range t.columns {
		if c.doubts[column.name] == nil {
			c.Lists[column.name] = ast.Data{Kind: ast.KindList, Column: true, Items: lists[i]}
		}
	}
	return c, nil
}

// dataRows returns all the rows but the totals.
func (t *reader) dataRows() (all []Row, err error) {
	var totals []string
	for size := 0; err == nil; {
		var rows []Row
		rows, err = t.next()
		for _, row := range rows {
			switch size += len(row.text); {
			case row.isTotal:
				totals = append(totals, fmt.Sprint(row.Line))
			case row.fault != nil:
				return nil, row.fault
			default:
				all = append(all, row)
			}
		}
		if len(all)*max(1, len(t.columns)) > maxCells || size > maxBytes {
			return nil, fmt.Errorf("the table has more than %d cells in use, or %d MiB; --rows takes any number of rows", maxCells, maxBytes>>20)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case len(totals) == 1:
		t.note("row %s holds totals, and is left out", totals[0])
	case len(totals) > 1:
		t.note("%d rows hold totals, and are left out: %s", len(totals), shorten.End(strings.Join(totals, ", "), 100))
	}
	if len(all) == 0 {
		return nil, errors.New("the table has a heading but no rows")
	}
	return all, nil
}

// Cause returns the fault of the table that is behind a program's error, if any.
func (c *Columns) Cause(err error) error {
	refusal, ok := errors.AsType[*ast.Error](err)
	if !ok {
		return nil
	}
	if refusal.Code == ast.CodeUnboundName {
		return c.doubts[strings.Trim(refusal.Source[refusal.Span.Start:refusal.Span.End], "`")]
	}
	i := slices.IndexFunc(c.texts, func(first firstText) bool {
		return first.line > 0 && refusal.Code == ast.CodeDomain && strings.Contains(refusal.Message, strconv.Quote(first.cell))
	})
	if i < 0 {
		return nil
	}
	return &Error{c.texts[i].line, c.table.columns[i].title, notANumber(c.texts[i].cell, c.table.Decimal)}
}

// Explain adds the table's columns to the error for a name that is not among them.
func (c *Columns) Explain(err error) error { return c.table.explain(err) }
