package main

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/command/batch"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// rowsInFlight is how many rows wait on other agents at once.
const rowsInFlight = 16

// rowFormat is what a command writes for one row of a table.
type rowFormat struct {
	batchFormat
	// prepared, if set, spares most rows a program of their own.
	prepared rowFunc
	// quick, if set, is tried before prepared, and prints from machine words.
	quick func(p *evaluator.Printer, dst []byte, shape *evaluator.Prepared, values []number.Value) (text []byte, ok bool)
	// variesByShape says that prepared may write another line than a row's own program gets.
	variesByShape bool
	// inFlight is set if rows wait on the network, and is how many may do so at once.
	inFlight int
	// sheet is set if the lines are the table's own rows, with the answers beside them.
	sheet *sheetFormat
}

// rowFunc appends the line for a row's values, which fit the shape. If it cannot, the row
// is read as a program of its own, which may do better, and otherwise words the refusal.
type rowFunc func(dst []byte, shape *evaluator.Prepared, values []number.Value, line int) (text []byte, ok bool)

func (in *inputFlags) registerRows(cmd *cobra.Command) {
	cmd.Flags().StringVar(&in.table, "rows", "", "apply the program to each row of a CSV `TABLE` (- for stdin), and write a line for each")
	for _, other := range []string{"batch", "steps"} {
		if cmd.Flags().Lookup(other) != nil {
			cmd.MarkFlagsMutuallyExclusive("rows", other)
		}
	}
}

// rows applies the program to each row of the table.
func (in *inputFlags) rows(cmd *cobra.Command, args []string, format rowFormat) error {
	switch programOnStdin := in.file == stdinName || in.file == "" && len(args) == 0 || slices.Equal(args, []string{stdinName}); {
	case in.table == "":
		return usageErrorf("--rows needs the name of a file, or - for stdin")
	case in.table == stdinName && programOnStdin:
		return usageErrorf("the table is on stdin, so give the program as an argument or with --file")
	}
	source, opts, err := in.source(cmd, args)
	if err != nil {
		return err
	}
	writeRows := func(r io.Reader) error {
		formula, err := table.NewFormula(cmd.Context(), r, in.vars.tableOptions(cmd), source, opts)
		if _, inProgram := errors.AsType[*ast.Error](err); inProgram {
			return in.locate(hintAtSlip(cmd, args, in.vars.blame(err)))
		} else if err != nil {
			return inFile(in.table, err)
		}
		if formula.MakesCalls() {
			if format.prepared = nil; opts.Caller != nil {
				format.inFlight = rowsInFlight
			}
			if formula.MayWrite {
				format.inFlight = min(format.inFlight, 1)
			}
		}
		rows := rowWriter{cmd: cmd, formula: formula, format: format}
		return inFile(in.table, rows.write())
	}
	return in.calling(cmd, func() error { return withBytes(cmd, in.table, writeRows) })
}

// rowWriter writes the lines for a table's rows.
type rowWriter struct {
	cmd     *cobra.Command
	formula *table.Formula
	format  rowFormat

	studied      int // rows
	early        []earlyRow
	remoteFailed atomic.Bool
}

func (w *rowWriter) write() error {
	workers, jobSize := runtime.GOMAXPROCS(0), 4096
	switch {
	case w.format.variesByShape && w.format.prepared != nil:
		jobSize = 256
	case w.format.prepared != nil:
	case w.format.inFlight > 0:
		workers, jobSize = w.format.inFlight, 1
	default:
		jobSize = 32
	}
	out := w.cmd.OutOrStdout()
	if status := newStatusLine(w.cmd); status != nil && !isTerminal(out) { // or the rows themselves show the progress
		defer status.erase()
		out = &rowCounter{Writer: out, status: status}
	}
	badRows, err := batch.Stream(out, workers, func(yield func(batch.Job) bool) error {
		for {
			rows, err := w.formula.Next()
			w.study(rows)
			if w.format.sheet != nil && w.format.sheet.Sheet == nil {
				var first batch.Job
				if first, rows = w.head(rows, err != nil); first != nil && !yield(first) {
					return nil
				}
			}
			for some := range slices.Chunk(rows, jobSize) {
				if w.cmd.Context().Err() != nil || !yield(func(out *batch.Output) { w.answer(out, some) }) {
					return nil
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
	})
	switch {
	case err != nil || badRows == 0:
		return err
	case w.remoteFailed.Load():
		return remoteFailure(errReported)
	}
	return errReported
}

// study finds the shapes of the first rows, in order, where the output depends on
// which are known. Left to the workers, that would change from run to run.
func (w *rowWriter) study(rows []table.Row) {
	const studiedRows = 256
	for i := 0; i < len(rows) && w.studied < studiedRows && w.format.prepared != nil && w.format.variesByShape; i++ {
		w.formula.Shape(w.cmd.Context(), new(table.Room), &rows[i], true)
		w.studied++
	}
}

func (w *rowWriter) answer(out *batch.Output, rows []table.Row) {
	var room table.Room
	var printer evaluator.Printer
	defer printer.Release()
	ctx := w.cmd.Context()
	for i := range rows {
		row := &rows[i]
		ok := false
		if w.format.prepared != nil {
			if shape, values := w.formula.Shape(ctx, &room, row, !w.format.variesByShape); shape != nil {
				var text []byte
				begun := w.begin(out.Text, &room, row)
				if w.format.quick != nil {
					text, ok = w.format.quick(&printer, begun, shape, values)
				}
				if !ok {
					text, ok = w.format.prepared(begun, shape, values, row.Line)
				}
				if ok {
					out.Text = text
				}
			}
		}
		if !ok {
			ok = w.ownLine(out, &room, row)
		}
		if !w.endLine(out, row, ok) {
			return
		}
	}
}

// ownLine appends the line for a row that is read as a program of its own, and reports whether the row is good.
func (w *rowWriter) ownLine(out *batch.Output, room *table.Room, row *table.Row) bool {
	program, err := w.formula.Program(w.cmd.Context(), room, row)
	begun := w.begin(out.Text, room, row)
	if err == nil {
		out.Text, err = w.format.result(begun, program, row.Line)
	}
	if err != nil {
		out.Text = begun
		w.fail(out, w.formula.InRow(room, row, err))
	}
	return err == nil
}

// begin appends what comes before a row's answer.
func (w *rowWriter) begin(dst []byte, room *table.Room, row *table.Row) []byte {
	if w.format.sheet == nil {
		return dst
	}
	return w.format.sheet.AppendRow(dst, room, row)
}

// fail appends what takes the place of a bad row's answer.
func (w *rowWriter) fail(out *batch.Output, err error) {
	if exitStatus(err) == exitRemote {
		w.remoteFailed.Store(true)
	}
	if w.format.sheet == nil {
		out.Text = w.format.failure(out.Text, err)
		return
	}
	out.Text = w.format.sheet.AppendNothing(out.Text)
	out.After(func() { w.cmd.PrintErrf("%s\n", w.format.failure(nil, err)) })
}

func (w *rowWriter) endLine(out *batch.Output, row *table.Row, ok bool) (goOn bool) {
	if w.formula.SeemsTotal(row) {
		out.After(func() {
			w.cmd.PrintErrf("warning: row %d seems to hold totals, and gets a line like any other\n", row.Line)
		})
	}
	return out.EndLine(ok)
}

// rowCounter shows how many lines have been written through it.
type rowCounter struct {
	io.Writer
	status *statusLine
	rows   int
}

func (c *rowCounter) Write(text []byte) (int, error) {
	c.rows += bytes.Count(text, []byte("\n"))
	c.status.show("rows %d", c.rows)
	return c.Writer.Write(text)
}
