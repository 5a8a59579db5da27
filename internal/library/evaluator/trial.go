package evaluator

import (
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

// Trial lets a program be read although its inputs decide its shape. While it is
// read, one set of values makes each decision, and the trial notes what they
// were. The program is then right for any values that decide alike.
//
// The program must make no calls.
type Trial struct {
	names  []string
	values []number.Value

	guards []guard
	// spoiled says that a decision used more of a value than a guard can hold.
	spoiled bool
}

// guard is a decision: node a, less b if there is one, less whole, has this sign.
type guard struct {
	a, b  graph.ID
	whole int64
	sign  int
}

func newTrial(names []string, values []number.Value) *Trial {
	return &Trial{names: names, values: slices.Clone(values)}
}

func (t *Trial) value(name string) arith.Value {
	return arith.Value(t.values[slices.Index(t.names, name)])
}

func (k *Incremental) note(g guard, decided bool) {
	if t := k.trial; t != nil && (k.varies(g.a) || g.b != graph.NoID && k.varies(g.b)) {
		t.guards, t.spoiled = append(t.guards, g), t.spoiled || !decided
	}
}

// fits reports whether the values surely make every decision as those on trial did.
func (pr *Prepared) fits(inputs []number.Value) bool {
	if pr.guards == nil {
		return true
	}
	f := pr.frameIf(inputs, func(f *frame) bool { return f.passes(pr.guards) })
	if f != nil {
		pr.frames.Put(f)
	}
	return f != nil
}

func (f *frame) passes(guards []guard) bool {
	for _, guard := range guards {
		if !f.advance(max(guard.a, guard.b)) {
			return false
		}
		other := new(arith.Estimate)
		if other.Set(arith.Int(guard.whole)); guard.b != graph.NoID {
			other = f.at[guard.b]
		}
		if sign, sure := f.at[guard.a].Compare(other); !sure || sign != guard.sign {
			return false
		}
	}
	return true
}
