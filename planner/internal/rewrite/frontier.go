package rewrite

import (
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// option is one way to compute a value: a fraction whose division is still open,
// since a later step may find a better place for the divisor.
type option struct {
	num, den sketchRef
	whole    sketchRef // num over den
	tasks    int32
	// What it weighs as a term, as a factor, and if its user takes it apart.
	asTerm, asFactor, apart cost.Weight
}

// frontier holds the options for one value that no other beats on every count. It
// is the part of spreader.options from that position up to the next frontier.
type frontier int

func (s *spreader) top() frontier { return frontier(len(s.options)) }

// consider adds num/den to the top frontier, unless a better option is there.
func (s *spreader) consider(f frontier, num, den sketchRef) {
	r := s.over(num, den)
	whole := s.at(r)
	next := option{num, den, r, whole.tasks, cost.WeightOf(whole.ready), whole.weight, max(s.at(num).weight, s.at(den).weight)}
	if whole.kind == ir.Sum {
		next.asTerm, next.asFactor = next.asFactor, next.asTerm
	}
	if !slices.ContainsFunc(s.options[f:], next.isMatchedBy) {
		kept := slices.DeleteFunc(s.options[f:], func(o option) bool { return o.isMatchedBy(next) })
		s.options = append(s.options[:int(f)+len(kept)], next)
	}
}

// isMatchedBy reports whether the other option is as good on every count.
func (o option) isMatchedBy(other option) bool {
	return other.tasks <= o.tasks && other.asTerm <= o.asTerm && other.asFactor <= o.asFactor && other.apart <= o.apart
}

// narrow moves the best of the top frontier down to base, in place of the frontiers
// that it was made from. The option with the fewest tasks always stays.
func (s *spreader) narrow(f, base frontier) {
	options := s.options[f:]
	cheapest := 0
	for i := range options {
		if o, c := &options[i], &options[cheapest]; o.tasks < c.tasks || o.tasks == c.tasks && s.score(o) < s.score(c) {
			cheapest = i
		}
	}
	options[0], options[cheapest] = options[cheapest], options[0]
	affordable := 1
	for _, o := range options[1:] {
		if o.tasks <= options[0].tasks+s.spare {
			options[affordable] = o
			affordable++
		}
	}
	options = options[:affordable]
	for len(options) > s.width {
		worst := 1
		for i := 2; i < len(options); i++ {
			if s.score(&options[i]) > s.score(&options[worst]) {
				worst = i
			}
		}
		options[worst] = options[len(options)-1]
		options = options[:len(options)-1]
	}
	s.options = append(s.options[:base], options...)
}

// score ranks options that do not beat each other; lower is better.
func (s *spreader) score(o *option) int32 {
	return s.roundPrice*(o.apart.Log()+min(o.asTerm, o.asFactor).Log())/2 + o.tasks*cost.LogUnit
}
