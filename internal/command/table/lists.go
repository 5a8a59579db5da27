package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// The most that Lists keeps.
const (
	maxCells = 2_000_000
	maxBytes = 512 << 20
)

// Columns holds a table's columns as lists.
type Columns struct {
	// Lists has a list for each column, by name.
	Lists map[string]ast.Data

	table  *reader
	odd    []oddCell     // each column's first text, and its first missing cell
	doubts map[int]error // by the column's place
}

type oddCell struct {
	line, column int
	kind         cellKind
	cell         string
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
	c := &Columns{Lists: map[string]ast.Data{}, table: t, doubts: map[int]error{}}
	batches, count, err := t.dataRows()
	if err != nil {
		return nil, err
	}
	lists := make([][]ast.Data, len(t.columns))
	for i := range lists {
		lists[i] = make([]ast.Data, 0, count)
	}
	if err := c.fill(lists, batches); err != nil {
		return nil, err
	}
	for i, column := range t.columns {
		if c.doubts[column.index] == nil && column.doubt == nil {
			c.Lists[column.name] = ast.Data{Kind: ast.KindList, Column: true, Items: lists[i]}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(c.doubts)) {
		t.note("a column is left out: %v", c.doubts[i])
	}
	return c, nil
}

func (c *Columns) fill(lists [][]ast.Data, batches [][]Row) error {
	t := c.table
	seen := make([][textCell + 1]bool, len(t.columns))
	for b, rows := range batches {
		for j := range rows {
			cells, _, err := t.cells(&t.room, &rows[j], t.width)
			if err != nil {
				return err
			}
			for i := range t.columns {
				lists[i] = lists[i][:len(lists[i])+1]
				d, column := &lists[i][len(lists[i])-1], &t.columns[i]
				kind, err := t.datum(d, &rows[j], column, cells)
				switch {
				case err != nil && t.tree != nil:
					return err
				case column.doubt != nil: // of this spelling alone
				case err != nil:
					c.doubts[column.index] = cmp.Or(c.doubts[column.index], err)
				case kind >= missingCell && !seen[i][kind]:
					c.odd, seen[i][kind] = append(c.odd, oddCell{rows[j].Line, i, kind, cellAt(cells, column.index)}), true
				}
			}
		}
		batches[b] = nil
	}
	return nil
}

// dataRows returns all the rows but the totals, and counts them.
func (t *reader) dataRows() (batches [][]Row, count int, err error) {
	var totals []string
	for size := 0; err == nil; {
		var rows []Row
		rows, err = t.next()
		for i := range rows {
			if size += len(rows[i].text); rows[i].isTotal {
				totals = append(totals, strconv.Itoa(rows[i].Line))
			} else if rows[i].fault != nil {
				return nil, 0, rows[i].fault
			}
		}
		if totals != nil {
			rows = slices.DeleteFunc(rows, func(row Row) bool { return row.isTotal })
		}
		if batches, count = append(batches, rows), count+len(rows); count*max(1, len(t.columns)) > maxCells || size > maxBytes {
			return nil, 0, fmt.Errorf("the table has more than %d cells in use, or %d MiB; --rows takes any number of rows", maxCells, maxBytes>>20)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, 0, err
	case len(totals) == 1:
		t.note("row %s holds totals, and is left out", totals[0])
	case len(totals) > 1:
		t.note("%d rows hold totals, and are left out: %s", len(totals), shorten.End(strings.Join(totals, ", "), 100))
	}
	if count == 0 {
		return nil, 0, errors.New("the table has a heading but no rows")
	}
	return batches, count, nil
}

// Cause returns the fault of the table that is behind a program's error, if any.
func (c *Columns) Cause(err error) error {
	refusal, ok := errors.AsType[*ast.Error](err)
	if !ok {
		return nil
	}
	named := c.table.namedAt(refusal)
	for _, odd := range c.odd {
		// Text tells by itself which cell it is from, and null does not.
		if column := &c.table.columns[odd.column]; isAbout(refusal, odd.kind, odd.cell) && (odd.kind == textCell || slices.Contains(named, odd.column)) {
			return c.table.cellFault(odd.line, column, odd.kind, odd.cell, fmt.Sprintf("write [x or 0 for x in %s]", column.spelling()))
		}
	}
	return nil
}

// Explain adds the table's columns to the error for a name that is not among them.
func (c *Columns) Explain(err error) error { return c.table.explain(err) }
