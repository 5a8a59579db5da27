package evaluator

import (
	"context"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

// finish evaluates the whole graph, and appends a result for each node to dst: what
// quick makes of its estimate, or else what full makes of its settled value.
func finish[T any](
	k *Incremental, dst []T, ids []graph.ID, settled func(*arith.Context, arith.Value) bool,
	quick func(i int, x *arith.Estimate) (T, bool), full func(arith.Value) T,
) ([]T, error) {
	k.isLastQuestion = true
	suspects := k.newSuspects()
	var open []graph.ID
	var places []int // of those, in dst
	dst = slices.Grow(dst, len(ids))
	for i, id := range ids {
		var result T
		ok := false
		if x := k.estimate(id); x != nil {
			result, ok = quick(i, x)
		}
		if !ok {
			open, places = append(open, id), append(places, len(dst))
		}
		dst = append(dst, result)
	}
	if suspects == nil && open == nil {
		return dst, nil
	}
	values, err := k.settle(suspects, open, settled)
	for i := 0; i < len(values) && err == nil; i++ {
		dst[places[i]] = full(values[i])
		err = k.refusal(open[i], k.context.Err())
	}
	if err != nil {
		return nil, err
	}
	return dst, nil
}

func (k *Incremental) values(ids []graph.ID, dst []number.Value) ([]number.Value, error) {
	if err := k.needKnown(ids...); err != nil {
		return nil, err
	}
	inFull := &later{program: k.program, trial: k.trial, ids: slices.Clone(ids)}
	return finish(k, dst, ids, (*arith.Context).IsSettled, inFull.quickValue, k.printable)
}

// printable pays for printing a value, so that no caller is handed more than it can print.
func (k *Incremental) printable(v arith.Value) number.Value {
	k.context.PayToPrint(v)
	return number.Value(v)
}

func (k *Incremental) truths(ids []graph.ID, dst []Truth) ([]Truth, error) {
	return finish(k, dst, ids, (*arith.Context).ZeroIsSettled, func(i int, x *arith.Estimate) (Truth, bool) {
		if !k.IsKnown(ids[i]) {
			return Truth{Unknown: true}, true
		}
		return quickTruth(i, x)
	}, func(v arith.Value) Truth {
		k.context.PayToConvert(v)
		return truthOf(v)
	})
}

func quickTruth(_ int, x *arith.Estimate) (Truth, bool) {
	if v, exact := x.Exact(); exact {
		return truthOf(v), true
	}
	hi, lo, err, ok := x.Split()
	return Truth{Hi: hi, Lo: lo, Err: err}, ok
}

func truthOf(v arith.Value) Truth {
	hi, lo, err := v.Split()
	return Truth{Hi: hi, Lo: lo, Err: err, Zero: v.Sign() == 0, Whole: v.IsWhole()}
}

// settle computes as precisely as it takes to decide the suspects and to vouch for the
// wanted nodes. It goes on, for as long as the budget lasts, until they are also settled.
func (k *Incremental) settle(suspects, wanted []graph.ID, settled func(*arith.Context, arith.Value) bool) ([]arith.Value, error) {
	c := &k.context
	unsettled := func(v arith.Value) bool { return !settled(c, v) }
	var vouched []arith.Value
	for c.Restart(); ; {
		culprit, ok := k.compute(suspects, wanted)
		for i := 0; i < len(wanted) && ok; i++ {
			c.Vouch(k.gather(wanted[i:][:1])[0])
			culprit, ok = wanted[i], c.Err() == nil
		}
		if ok {
			vouched = slices.Clone(k.gather(wanted))
		}
		switch {
		case (!ok || slices.ContainsFunc(vouched, unsettled)) && c.Refine():
		case ok || vouched != nil && c.IsSpent():
			c.Restart()
			return vouched, nil
		default:
			return nil, k.refusal(culprit, c.Err())
		}
	}
}

// later finds in full the values whose printed digits are known. It has no
// context, since it may be asked when their request is over.
type later struct {
	program *graph.Graph
	trial   *Trial
	ids     []graph.ID

	once   sync.Once
	values []arith.Value
	err    error
}

// quickValue returns the value of ids[index], if its estimate is enough to print it.
func (l *later) quickValue(index int, x *arith.Estimate) (number.Value, bool) {
	v, ok := x.Value(l, index)
	return number.Value(v), ok
}

func (l *later) Value(index int) (arith.Value, error) {
	l.once.Do(func() {
		k := NewIncremental(context.Background(), l.program, l.trial)
		k.isLastQuestion = true
		l.values, l.err = k.settle(nil, l.ids, (*arith.Context).IsSettled)
	})
	if l.err != nil {
		return arith.Value{}, l.err
	}
	return l.values[index], nil
}
