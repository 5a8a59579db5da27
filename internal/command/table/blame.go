package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// This file finds what in a table is behind a program's error.

// namedAt returns the positions of the columns that are named at an error's place.
func (t *reader) namedAt(refusal *ast.Error) (columns []int) {
	if t.tree == nil {
		return nil
	}
	for id, node := range t.tree.Nodes {
		if node.Kind == ast.NameExpr && refusal.Span.Start <= node.Span.Start && node.Span.End <= refusal.Span.End {
			if i := slices.IndexFunc(t.columns, func(c column) bool { return c.name == t.tree.Text(ast.ID(id)) }); i >= 0 {
				columns = append(columns, i)
			}
		}
	}
	return columns
}

// isAbout reports whether the error is that such a cell is no number, and has nothing else to tell.
func isAbout(refusal *ast.Error, kind cellKind, cell string) bool {
	found, ok := strings.CutPrefix(refusal.Message, "expected a number, found ")
	if !ok || refusal.Code != ast.CodeDomain || len(refusal.Writes) > 0 {
		return false
	}
	const surelyShown = 20
	quoted := strconv.Quote(cell)
	return kind == missingCell && found == "null" || kind == textCell && strings.Contains(found, quoted[:min(len(quoted), surelyShown)])
}

// cellFault says why a cell is of no use in arithmetic. Remedy is for one that is missing.
func (t *reader) cellFault(line int, c *column, kind cellKind, cell, remedy string) error {
	switch {
	case kind == textCell:
		return &Error{line, c.title, notANumber(cell, t.Decimal)}
	case cell == "":
		return &Error{line, c.title, fmt.Errorf("the cell is empty; fill it in, or %s", remedy)}
	}
	return &Error{line, c.title, fmt.Errorf("the cell is missing (%s); fill it in, or %s", cell, remedy)}
}

// explain adds the table's columns to the errors for names that are not among them.
func (t *reader) explain(err error) error {
	hint := "use a column of the table (" + shorten.End(strings.Join(t.heading.spellings(), ", "), 200) + ")"
	if !utf8.ValidString(strings.Join(t.heading.titles, "")) {
		hint = saveAsUTF8 + ", since its heading is in another encoding,"
	}
	for _, refusal := range unboundNames(err) {
		refusal.Hint = hint
	}
	return err
}

// unboundNames returns those of a program's errors that are about a name with no value.
func unboundNames(err error) []*ast.Error {
	first, ok := errors.AsType[*ast.Error](err)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(append([]*ast.Error{first}, first.Others...), func(e *ast.Error) bool { return e.Code != ast.CodeUnboundName })
}
