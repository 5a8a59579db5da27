package evaluator

import (
	"context"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// Prepared evaluates one program for many values of its inputs, from any number
// of goroutines. What needs no input is estimated once. Each method must be
// given a value for each input.
type Prepared struct {
	program *graph.Graph
	names   []string
	inputs  []graph.ID // for each name; NoID if the program does not use it
	shape   ast.Datum[graph.ID]
	answers []graph.ID // the numbers in shape
	needs   unknowns
	guards  []guard // if it comes from a trial, and is then right only for values that pass them

	constants []arith.Estimate // by node; nil if frames are of no use
	frames    sync.Pool
}

// frame is the room for one evaluation, with every operand already looked up.
type frame struct {
	sheet
	steps []step
	done  int // of the steps
}

type step struct {
	id       graph.ID
	op       *operation.Definition
	result   *arith.Estimate
	operands []*arith.Estimate
}

// Prepare takes the names of the inputs in the order in which their values will
// come. It refuses a program that needs anything else, or has a fault whatever they are.
func Prepare(ctx context.Context, p *graph.Graph, names []string) (*Prepared, error) {
	pr := &Prepared{
		program: p, names: names, shape: p.Answer(), needs: findUnknowns(p),
		inputs: slices.Repeat([]graph.ID{graph.NoID}, len(names)), answers: slices.Collect(p.Answer().Numbers()),
	}
	for id := range graph.ID(len(p.Nodes)) {
		switch op := p.Nodes[id].Op; {
		case op == ast.Input && slices.Contains(names, p.Name(id)):
			pr.inputs[slices.Index(names, p.Name(id))] = id
		case op == ast.Input || op == ast.Call:
			return nil, pr.needs.refusal(p, id)
		}
	}
	if _, err := Truths(ctx, p, nil, nil); err != nil {
		return nil, err
	}
	// A longer program is no cheap source for a lazy value, and must heed its context.
	if len(p.Nodes)*stepsPerNode < work.Quantum {
		pr.constants = pr.estimateConstants(ctx)
	}
	pr.frames.New = func() any { return pr.newFrame() }
	return pr, nil
}

func (pr *Prepared) estimateConstants(ctx context.Context) []arith.Estimate {
	p := pr.program
	s, exact := sheet{slots: make([]arith.Estimate, len(p.Nodes))}, NewIncremental(ctx, p, nil)
	for id := range graph.ID(len(p.Nodes)) {
		if pr.needs.unknown(id) {
			continue
		}
		estimated := s.fill(p, nil, id, id+1)
		if estimated && !s.at(id).MayHideExact() {
			continue
		}
		// Settle here what would otherwise send every evaluation to math/big.
		var better arith.Estimate
		if v, err := exact.Value(id); err == nil && better.Set(arith.Value(v)) {
			s.at(id).Copy(&better)
		} else if !estimated {
			return nil
		}
	}
	return s.slots
}

func (pr *Prepared) newFrame() *frame {
	p := pr.program
	f := &frame{sheet: sheet{slots: slices.Clone(pr.constants), slotOf: make([]int32, len(p.Nodes))}}
	for id := range graph.ID(len(p.Nodes)) {
		switch op := p.Nodes[id].Op; {
		case op == ast.Name:
			f.slotOf[id] = f.slotOf[p.Args(id)[0]]
		case op == ast.Input || !pr.needs.unknown(id):
			f.slotOf[id] = int32(id)
		default:
			f.slotOf[id] = int32(id)
			next := step{id: id, op: &operation.Table[op], result: f.at(id)}
			for _, arg := range p.Args(id) {
				next.operands = append(next.operands, f.at(arg))
			}
			f.steps = append(f.steps, next)
		}
	}
	return f
}

// Program returns the program, with its inputs.
func (pr *Prepared) Program() *graph.Graph { return pr.program }

// Names returns the names of the inputs, in the order of their values.
func (pr *Prepared) Names() []string { return pr.names }

// IsOneNumber reports whether the program's answer is.
func (pr *Prepared) IsOneNumber() bool { return pr.shape.Kind == ast.KindNumber }

// Answer returns the true value of each of the program's answers, in their shape.
func (pr *Prepared) Answer(ctx context.Context, inputs []number.Value) (ast.Data, error) {
	var room [4]number.Value
	values, err := pr.Values(ctx, inputs, room[:0])
	if err != nil {
		return ast.Data{}, err
	}
	return InShape(pr.shape, values), nil
}

// InShape puts the values, in reading order, in the places of an answer's nodes.
func InShape(shape ast.Datum[graph.ID], values []number.Value) ast.Data {
	next := -1
	return ast.Map(shape, func(graph.ID) number.Value { next++; return values[next] })
}

// Values appends to dst the true value of each number in the program's answer.
func (pr *Prepared) Values(ctx context.Context, inputs, dst []number.Value) ([]number.Value, error) {
	if pr.constants != nil {
		f := pr.frames.Get().(*frame)
		values, ok := pr.estimate(f, inputs, dst)
		pr.frames.Put(f)
		if ok {
			return values, nil
		}
	}
	return Values(ctx, pr.with(inputs), pr.answers, dst)
}

// Append appends the answer as it prints, if machine words are enough for that.
// Then there is no fault and no doubt.
func (pr *Prepared) Append(dst []byte, inputs []number.Value) (text []byte, ok bool) {
	if pr.constants == nil {
		return nil, false
	}
	f := pr.frames.Get().(*frame)
	defer pr.frames.Put(f)
	if ok = pr.begin(f, inputs) && f.advance(pr.program.Root()); !ok {
		return nil, false
	}
	if pr.shape.Kind == ast.KindNumber {
		return f.at(pr.shape.Number).Append(dst)
	}
	text = pr.shape.Append(dst, func(dst []byte, id graph.ID) []byte {
		dst, printed := f.at(id).Append(dst)
		ok = ok && printed
		return dst
	})
	return text, ok
}

// Float64 returns the float64 nearest to an answer that is one number, if machine words are enough for that.
func (pr *Prepared) Float64(inputs []number.Value) (nearest float64, ok bool) {
	if pr.constants == nil || pr.shape.Kind != ast.KindNumber {
		return 0, false
	}
	f := pr.frames.Get().(*frame)
	if pr.begin(f, inputs) && f.advance(pr.program.Root()) {
		nearest, ok = f.at(pr.shape.Number).Float64()
	}
	pr.frames.Put(f)
	return nearest, ok
}

// begin sets the frame's inputs.
func (pr *Prepared) begin(f *frame, inputs []number.Value) bool {
	f.done = 0
	for i, id := range pr.inputs {
		if id != graph.NoID && !f.slots[id].Set(arith.Value(inputs[i])) {
			return false
		}
	}
	return true
}

// advance estimates the nodes up to last.
func (f *frame) advance(last graph.ID) bool {
	for ; f.done < len(f.steps) && f.steps[f.done].id <= last; f.done++ {
		if s := &f.steps[f.done]; !f.apply(s.op, s.result, s.operands) {
			return false
		}
	}
	return true
}

func (pr *Prepared) estimate(f *frame, inputs, dst []number.Value) ([]number.Value, bool) {
	if !pr.begin(f, inputs) || !f.advance(pr.program.Root()) {
		return nil, false
	}
	var inFull *row
	for i, id := range pr.answers {
		v, ok := f.at(id).Exact()
		if !ok {
			if inFull == nil {
				inFull = &row{pr, slices.Clone(inputs)}
			}
			if v, ok = f.at(id).LazyValue(inFull, i); !ok {
				return nil, false
			}
		}
		dst = append(dst, number.Value(v))
	}
	return dst, true
}

// with returns the program with numbers for its inputs.
func (pr *Prepared) with(inputs []number.Value) *graph.Graph {
	values := make(map[graph.ID]number.Value, len(inputs))
	for i, id := range pr.inputs {
		values[id] = inputs[i]
	}
	return pr.program.WithValues(values)
}

// row finds in full the answers for one set of inputs.
type row struct {
	prepared *Prepared
	inputs   []number.Value
}

func (r *row) Value(index int) (arith.Value, error) {
	return (&later{program: r.prepared.with(r.inputs), ids: r.prepared.answers[index:][:1]}).Value(0)
}

// Truths appends to dst the truth of each number in the program's answer.
func (pr *Prepared) Truths(ctx context.Context, inputs []number.Value, dst []Truth) ([]Truth, error) {
	if pr.constants != nil {
		f := pr.frames.Get().(*frame)
		defer pr.frames.Put(f)
		if pr.begin(f, inputs) && f.advance(pr.program.Root()) {
			if truths, ok := f.appendTruths(dst, pr.answers); ok {
				return truths, nil
			}
		}
	}
	return Truths(ctx, pr.with(inputs), pr.answers, dst)
}
