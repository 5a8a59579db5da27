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

// sheet holds the estimates of a program's nodes.
type sheet struct {
	slots  []arith.Estimate
	slotOf []int32 // nil if each node has its own slot
	scratch
}

// scratch is the room for calls into the table of operations.
type scratch struct {
	pair     [2]*arith.Estimate
	operands []*arith.Estimate
	values   []arith.Value
	context  arith.Context
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

// estimate evaluates the whole program in machine words, and keeps at least the
// wanted nodes. The sheet is nil if some node needs more than that, or has a fault.
func estimate(ctx context.Context, p *graph.Graph, needs unknowns, wanted []graph.ID) (*sheet, error) {
	const (
		shareFrom = 1 << 15 // nodes; sharing slots takes a pass of its own
		stride    = 1 << 10 // nodes between reports to the meter
	)
	s, count, meter := sheets.Get().(*sheet), int32(len(p.Nodes)), work.NewMeter(ctx)
	if count >= shareFrom {
		s.slotOf, _, count = assignSlots(p, wanted)
	}
	s.slots = slices.Grow(s.slots[:0], int(count))[:count]
	for first := 0; first < len(p.Nodes); first += stride {
		end := min(first+stride, len(p.Nodes))
		if err := meter.Spend(int64(end-first) * stepsPerNode); err != nil || !s.fill(p, needs, graph.ID(first), graph.ID(end)) {
			s.release()
			return nil, err
		}
	}
	return s, nil
}

func (s *sheet) release() {
	if s != nil {
		s.slotOf = nil
		sheets.Put(s)
	}
}

func (s *sheet) at(id graph.ID) *arith.Estimate {
	if s.slotOf != nil {
		return &s.slots[s.slotOf[id]]
	}
	return &s.slots[id]
}

// fill estimates a run of nodes from their operands, and reports whether it could.
func (s *sheet) fill(p *graph.Graph, needs unknowns, first, end graph.ID) bool {
	ok := true
	for id := first; ok && id < end; id++ {
		switch op := p.Nodes[id].Op; {
		case op == ast.Number:
			ok = s.at(id).Set(literal(p, id))
		case needs != nil && needs.skips(p, id):
			s.at(id).Set(arith.Value{})
		default:
			ok = s.apply(&operation.Table[op], s.at(id), s.gather(p.Args(id)))
		}
	}
	return ok
}

// gather returns the estimates of some nodes, until the next call.
func (s *sheet) gather(ids []graph.ID) []*arith.Estimate {
	if len(ids) == 2 { // as for most
		s.pair[0], s.pair[1] = s.at(ids[0]), s.at(ids[1])
		return s.pair[:]
	}
	s.operands = s.operands[:0]
	for _, id := range ids {
		s.operands = append(s.operands, s.at(id))
	}
	return s.operands
}

// apply sets z by the operation's quick meaning, or by its exact one where that
// does better at no cost.
func (s *scratch) apply(op *operation.Definition, z *arith.Estimate, operands []*arith.Estimate) bool {
	estimated := op.Quick != nil && op.Quick(z, operands)
	return estimated && !z.MayHideExact() || s.applyExactly(op, z, operands) || estimated
}

// applyExactly leaves z as it is if it fails.
func (s *scratch) applyExactly(op *operation.Definition, z *arith.Estimate, operands []*arith.Estimate) bool {
	s.values = s.values[:0]
	for _, operand := range operands {
		v, exact := operand.Exact()
		if !exact {
			return false
		}
		s.values = append(s.values, v)
	}
	// A Context with no budget manages sqrt(16) and gcd(6, 9), and gives up on sin(1).
	s.context = arith.Context{}
	var exact arith.Estimate
	result := op.Exact(&s.context, s.values)
	return s.context.Err() == nil && exact.Set(result) && z.Copy(&exact)
}

// appendValues appends the nodes' values, if the sheet is enough to print them all.
func (s *sheet) appendValues(dst []number.Value, p *graph.Graph, ids []graph.ID) ([]number.Value, bool) {
	if s == nil {
		return nil, false
	}
	var inFull arith.Source
	for i, id := range ids {
		v, ok := s.at(id).Exact()
		if !ok {
			if inFull == nil {
				inFull = &later{program: p, ids: slices.Clone(ids)}
			}
			v, ok = s.at(id).Value(inFull, i)
		}
		if !ok {
			return nil, false
		}
		dst = append(dst, number.Value(v))
	}
	return dst, true
}

// later finds in full the values whose printed digits are known. It has no
// context, since it may be asked when their request is over.
type later struct {
	program *graph.Graph
	ids     []graph.ID

	once   sync.Once
	values []arith.Value
	err    error
}

func (l *later) Value(index int) (arith.Value, error) {
	l.once.Do(func() {
		l.values, l.err = evaluate(context.Background(), l.program, findUnknowns(l.program), l.ids, (*arith.Context).IsSettled)
	})
	if l.err != nil {
		return arith.Value{}, l.err
	}
	return l.values[index], nil
}

// appendTruths appends the nodes' truths, if the sheet is enough for them all.
func (s *sheet) appendTruths(dst []Truth, ids []graph.ID) ([]Truth, bool) {
	if s == nil {
		return nil, false
	}
	for _, id := range ids {
		if v, exact := s.at(id).Exact(); exact {
			dst = append(dst, truthOf(v))
		} else if hi, lo, err, ok := s.at(id).Split(); ok {
			dst = append(dst, Truth{Hi: hi, Lo: lo, Err: err})
		} else {
			return nil, false
		}
	}
	return dst, true
}
