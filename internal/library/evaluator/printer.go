package evaluator

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
)

// Printer prints the answers of prepared programs, for one goroutine. It keeps
// its room from one row to the next, until Release. The zero value is ready for use.
type Printer struct {
	owner *Prepared // of frame
	frame *frame
}

// Append appends the answer as it prints, if machine words are enough for that.
// Then there is no fault and no doubt.
func (p *Printer) Append(dst []byte, pr *Prepared, inputs []number.Value) (text []byte, ok bool) {
	if !pr.IsOneNumber() {
		return p.AppendAs(dst, pr, inputs, asJSON)
	}
	if !p.run(pr, inputs) {
		return nil, false
	}
	return p.frame.at[pr.shape.Number].Append(dst)
}

// Layout appends an answer in some form, and reports whether it could.
type Layout func(dst []byte, answer *ast.Datum[graph.ID], appendNumber func([]byte, graph.ID) []byte) ([]byte, bool)

func asJSON(dst []byte, answer *ast.Datum[graph.ID], appendNumber func([]byte, graph.ID) []byte) ([]byte, bool) {
	return answer.Append(dst, appendNumber), true
}

// AppendAs is Append, in another layout than JSON.
func (p *Printer) AppendAs(dst []byte, pr *Prepared, inputs []number.Value, layout Layout) (text []byte, ok bool) {
	if !p.run(pr, inputs) {
		return nil, false
	}
	return p.frame.layOut(dst, &pr.shape, layout)
}

// Release gives up the room, for others to use.
func (p *Printer) Release() {
	if p.frame != nil {
		p.owner.frames.Put(p.frame)
	}
	*p = Printer{}
}

func (p *Printer) run(pr *Prepared, inputs []number.Value) bool {
	if pr != p.owner {
		if p.Release(); pr.frames == nil {
			return false
		}
		p.owner, p.frame = pr, pr.frames.Get().(*frame)
	}
	return p.frame.begin(pr.inputs, inputs) && p.frame.advance(pr.program.Root())
}

func (f *frame) layOut(dst []byte, answer *ast.Datum[graph.ID], layout Layout) (text []byte, ok bool) {
	if f.unprinted = false; f.appendNumber == nil {
		f.appendNumber = func(dst []byte, id graph.ID) []byte {
			text, printed := f.at[id].Append(dst)
			if f.unprinted = f.unprinted || !printed; !printed {
				return dst
			}
			return text
		}
	}
	text, ok = layout(dst, answer, f.appendNumber)
	return text, ok && !f.unprinted
}
