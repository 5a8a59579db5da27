package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/command/batch"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

func (c *evalCommand) runRows(cmd *cobra.Command, args []string) error {
	if c.csv {
		s := &sheetFormat{cmd: cmd, evaluate: c.evaluate}
		return c.input.rows(cmd, args, rowFormat{batchFormat: batchFormat{s.result, lineFailure(cmd)}, prepared: s.prepared, quick: s.quick, sheet: s})
	}
	prepared := func(dst []byte, shape *evaluator.Prepared, values []number.Value, line int) ([]byte, bool) {
		answer, err := shape.Answer(cmd.Context(), values)
		if err == nil {
			noteDoubt(cmd, answer, line)
			dst, err = c.appendAnswer(cmd, dst, shape.Program(), answer)
		}
		return dst, err == nil
	}
	format := rowFormat{batchFormat: c.lineFormat(cmd), prepared: prepared}
	if !c.exact {
		format.quick = (*evaluator.Printer).Append
	}
	return c.input.rows(cmd, args, format)
}

// sheetFormat writes a row's answer as cells, for --csv.
type sheetFormat struct {
	*table.Sheet // nil until an answer has named the added columns
	cmd          *cobra.Command
	evaluate     func(*cobra.Command, *ast.Program) (*eval.Result, error)
}

func (s *sheetFormat) quick(printer *evaluator.Printer, dst []byte, shape *evaluator.Prepared, values []number.Value) ([]byte, bool) {
	return s.AppendPrepared(dst, printer, shape, values)
}

func (s *sheetFormat) prepared(dst []byte, shape *evaluator.Prepared, values []number.Value, line int) ([]byte, bool) {
	answer, err := shape.Answer(s.cmd.Context(), values)
	if err == nil {
		dst, err = s.cells(dst, &eval.Result{Answer: answer}, line)
	}
	if err == nil {
		noteDoubt(s.cmd, answer, line)
	}
	return dst, err == nil
}

func (s *sheetFormat) result(dst []byte, program *ast.Program, line int) ([]byte, error) {
	result, err := s.evaluate(s.cmd, program)
	if err != nil {
		return nil, err
	}
	return s.cells(dst, result, line)
}

func (s *sheetFormat) cells(dst []byte, result *eval.Result, line int) ([]byte, error) {
	text, fits := s.AppendAnswer(dst, result.Answer)
	if !fits {
		return nil, ast.AfterWrites(fmt.Errorf("the answer %.200s does not fit the columns that the first answer named; give every row the same members",
			ast.FormatData(result.Answer)), result.Writes)
	}
	printNotes(s.cmd, result, line)
	return text, nil
}

// earlyRow is a row that was worked out before the heading could be written.
type earlyRow struct {
	row    table.Row
	room   table.Room
	result *eval.Result
	err    error
}

// head works out rows until one has an answer, which names the added columns. It
// then returns the job that writes the heading and those rows, and the rows that are left.
func (w *rowWriter) head(rows []table.Row, atEnd bool) (batch.Job, []table.Row) {
	const mostEarly = 10_000
	sheet := w.format.sheet
	for ; sheet.Sheet == nil && len(rows) > 0 && w.cmd.Context().Err() == nil; rows = rows[1:] {
		early := earlyRow{row: rows[0]}
		var program *ast.Program
		if program, early.err = w.formula.Program(w.cmd.Context(), &early.room, &early.row); early.err == nil {
			early.result, early.err = sheet.evaluate(w.cmd, program)
		}
		if w.early = append(w.early, early); early.err == nil && early.result.Answer.Kind != ast.KindNull {
			sheet.Sheet = w.formula.NewSheet(&early.row, early.result.Answer)
		} else if len(w.early) == mostEarly {
			sheet.Sheet = w.formula.NewSheet(&early.row, ast.Data{})
		}
	}
	if sheet.Sheet == nil && !atEnd && len(rows) == 0 {
		return nil, nil
	} else if sheet.Sheet == nil {
		sheet.Sheet = w.formula.NewSheet(nil, ast.Data{})
	}
	return w.writeEarly, rows
}

func (w *rowWriter) writeEarly(out *batch.Output) {
	out.Text = append(w.format.sheet.AppendHeading(out.Text), '\n')
	for i := range w.early {
		early := &w.early[i]
		begun, err := w.begin(out.Text, &early.room, &early.row), early.err
		if err == nil {
			out.Text, err = w.format.sheet.cells(begun, early.result, early.row.Line)
		}
		if err != nil {
			out.Text = begun
			w.fail(out, w.formula.InRow(&early.room, &early.row, err))
		}
		if !w.endLine(out, &early.row, err == nil) {
			return
		}
	}
}
