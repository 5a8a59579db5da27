package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Sheet writes a table's rows as they came, with a formula's answers in added columns.
type Sheet struct {
	*Formula
	separator byte
	names     []string
	kind      ast.Kind // of an answer whose items get a column each; otherwise KindNumber
	comma     bool     // is the decimal mark

	layout evaluator.Layout
}

// NewSheet takes the names of the added columns from the first answer, which is that of this row.
func (f *Formula) NewSheet(row *Row, first ast.Data) *Sheet {
	s := &Sheet{Formula: f, comma: f.Decimal == Comma || f.Decimal == Unsaid && row != nil && row.survey.opensWithCommas()}
	if s.separator = f.heading.separator; len(f.heading.titles) == 1 { // it has shown none
		s.separator = ','
	}
	s.layout = func(dst []byte, answer *ast.Datum[graph.ID], appendNumber func([]byte, graph.ID) []byte) ([]byte, bool) {
		return appendAnswer(s, dst, answer, appendNumber)
	}
	last := f.tree.Statements[len(f.tree.Statements)-1]
	switch several := f.tree.Nodes[last].Kind == ast.ListExpr; {
	case len(first.Items) > 0 && (first.Kind == ast.KindObject || first.Kind == ast.KindList && several):
		s.kind = first.Kind
		for i, item := range first.Items {
			if s.kind == ast.KindList && item.Name == "" {
				item.Name = fmt.Sprint("answer_", i+1)
			}
			s.names = append(s.names, item.Name)
		}
	case f.tree.Nodes[last].Kind == ast.NameExpr:
		s.names = []string{f.tree.Text(last)}
	default:
		s.names = []string{cmp.Or(boundName(f.tree, last), "answer")}
	}
	return s
}

// AppendHeading appends the first line, in which no two names are the same, so that calcc can read it again.
func (s *Sheet) AppendHeading(dst []byte) []byte {
	if s.hasMark { // without which a spreadsheet may take it for another encoding
		dst = append(dst, "\ufeff"...)
	}
	dst = s.appendInput(dst, s.heading.text)
	taken := slices.Clone(s.heading.titles)
	for _, name := range s.names {
		title := name
		for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(nameOf(other), nameOf(title)) }); n++ {
			title = fmt.Sprint(name, "_", n)
		}
		dst, taken = appendText(append(dst, s.separator), title), append(taken, title)
	}
	return dst
}

// AppendRow appends a row as it was written, with as many cells as the heading. The
// row must be the last for which Shape or Program used room.
func (s *Sheet) AppendRow(dst []byte, room *Room, row *Row) []byte {
	text, width := row.text, len(s.heading.titles)
	for count := room.count; count > width && count <= width+s.spare; count-- {
		last := strings.LastIndexByte(text, s.heading.separator)
		if strings.Trim(text[last+1:], ` "`) != "" {
			break
		}
		text = text[:last]
	}
	dst = s.appendInput(dst, text)
	for count := room.count; 0 < count && count < width; count++ {
		dst = append(dst, s.separator)
	}
	return dst
}

// appendInput quotes the cell of a lone column if it holds the separator that is now added.
func (s *Sheet) appendInput(dst []byte, text string) []byte {
	if s.separator != s.heading.separator && strings.Contains(text, ",") && !strings.HasPrefix(text, `"`) {
		return appendQuoted(dst, text)
	}
	return append(dst, text...)
}

// AppendNothing appends the added cells of a row that has no answer.
func (s *Sheet) AppendNothing(dst []byte) []byte {
	for range s.names {
		dst = append(dst, s.separator)
	}
	return dst
}

// AppendAnswer appends the added cells of a row. It reports false if the answer does not fit their headings.
func (s *Sheet) AppendAnswer(dst []byte, answer ast.Data) (text []byte, fits bool) {
	return appendAnswer(s, dst, &answer, func(dst []byte, v number.Value) []byte { return v.Append(dst) })
}

// AppendPrepared is AppendAnswer for a shape's answer, if machine words are enough for that.
func (s *Sheet) AppendPrepared(dst []byte, printer *evaluator.Printer, shape *evaluator.Prepared, values []number.Value) (text []byte, ok bool) {
	return printer.AppendAs(dst, shape, values, s.layout)
}

func appendAnswer[N any](s *Sheet, dst []byte, answer *ast.Datum[N], appendNumber func([]byte, N) []byte) (text []byte, fits bool) {
	switch {
	case answer.Kind == ast.KindNull:
		return s.AppendNothing(dst), true
	case s.kind == ast.KindNumber:
		return appendCell(s, dst, answer, appendNumber), true
	case answer.Kind != s.kind:
		return nil, false
	}
	placed := 0
	for i, name := range s.names {
		if s.kind == ast.KindObject && (i >= len(answer.Items) || answer.Items[i].Name != name) {
			i = slices.IndexFunc(answer.Items, func(member ast.Datum[N]) bool { return member.Name == name })
		}
		if i < 0 || i >= len(answer.Items) {
			dst = append(dst, s.separator)
			continue
		}
		dst, placed = appendCell(s, dst, &answer.Items[i], appendNumber), placed+1
	}
	return dst, placed == len(answer.Items)
}

func appendCell[N any](s *Sheet, dst []byte, d *ast.Datum[N], appendNumber func([]byte, N) []byte) []byte {
	dst = append(dst, s.separator)
	switch d.Kind {
	case ast.KindNumber:
		return s.endNumber(appendNumber(dst, d.Number), len(dst))
	case ast.KindNull:
		return dst
	case ast.KindText:
		return appendText(dst, d.Text)
	}
	return appendText(dst, string(d.Append(nil, appendNumber)))
}

// endNumber gives the table's decimal mark to the number that text has from start on.
func (s *Sheet) endNumber(text []byte, start int) []byte {
	if !s.comma {
		return text
	}
	point := bytes.IndexByte(text[start:], '.')
	if point < 0 {
		return text
	}
	if text[start+point] = ','; s.separator == ',' {
		return append(slices.Insert(text, start, '"'), '"')
	}
	return text
}

// appendText keeps text from being anything else to a spreadsheet or a terminal. An apostrophe
// goes before what a spreadsheet would run as a formula, and before digits that it would change.
func appendText(dst []byte, text string) []byte {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = ast.Printable(line)
	}
	text = strings.Join(lines, "\n")
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); strings.ContainsRune("=+-@＝＋－＠", first) || mayBeCode(text) {
		text = "'" + text
	}
	if !strings.ContainsAny(text, separators+"\"\n") && text == strings.TrimSpace(text) {
		return append(dst, text...)
	}
	return appendQuoted(dst, text)
}

func appendQuoted(dst []byte, text string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
