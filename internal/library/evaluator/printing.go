package evaluator

import (
	"context"
	"errors"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// CheckInFull refuses data whose numbers would take too long to print with nothing
// lost, as fractions. [Answer] promises only that they can be printed as usual.
func CheckInFull(ctx context.Context, p *graph.Graph, data ast.Data) error {
	c := arith.NewMeteredContext(work.NewMeter(ctx))
	for v := range data.Numbers() {
		if c.PayToPrintInFull(arith.Value(v)); c.Err() != nil {
			break
		}
	}
	return unprintable(p, c.Err())
}

// checkText refuses an answer that repeats long texts too often to be printed.
func checkText(p *graph.Graph) error {
	if answer := p.Answer(); textSize(&answer) > arith.MaxPrinted {
		return unprintable(p, arith.ErrUnprintable)
	}
	return nil
}

func textSize(d *ast.Datum[graph.ID]) int64 {
	size := int64(len(d.Name))
	if d.Kind == ast.KindText {
		size += int64(len(d.Text))
	}
	for i := range d.Items {
		size += textSize(&d.Items[i])
	}
	return size
}

func unprintable(p *graph.Graph, err error) error {
	if fault, ok := errors.AsType[*arith.Error](err); ok {
		return &ast.Error{Code: ast.CodeLimit, Source: p.Source, Span: ast.Span{End: int32(len(p.Source))}, Message: fault.Message, Hint: fault.Hint}
	}
	return err
}
