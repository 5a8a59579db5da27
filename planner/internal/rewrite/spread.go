package rewrite

import (
	"cmp"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Spread multiplies out brackets and finds common denominators where that saves
// rounds or tasks. Literals ride along in lists, so it is often free.
//
//	(a*b + c) * d / e + f  =>  (a*b*d + c*d + f*e) / e
//
// It cuts the version into regions, which are trees of sums and products. It works up
// from the leaves of each and keeps, for each value, a few options that trade tasks
// for rounds, so that the choice is made where the budget is known. Spread may spend
// the tasks of as written.
var Spread = spreadPass("spread", effort{allowance: 1, region: 128, width: 4, maxTerms: 16, roundPrice: 6})

// SpreadFar is Spread with RoundsAllowance times the tasks, and a wider search.
var SpreadFar = spreadPass("spread far", far)

var far = effort{allowance: RoundsAllowance, reach: RoundsAllowance, region: 512, width: 8, maxTerms: 128, roundPrice: 30, thorough: true}

// smallProgram is the most tasks as written for which every Spread searches as SpreadFar
// does, so that one run offers what each mode wants.
const smallProgram = 10

// Past largeProgram tasks as written, Spread keeps at most largeWidth options for a value if
// products have a list. Each is then a long sum to multiply out, and more seldom save a round.
const largeProgram, largeWidth = 256, 4

// effort bounds the search, and says what it is for.
type effort struct {
	allowance  int   // how many times the tasks of as written it may spend
	reach      int   // and how many the options that it only offers may
	region     int32 // about how many operands are looked at together, which bounds the lists that are made
	width      int   // options kept for each value
	maxTerms   uint8 // the widest sum that is multiplied out
	roundPrice int32 // how many tasks a round is worth
	thorough   bool  // also try the moves that pay only when tasks are plentiful
}

const (
	// smallVersion is the number of nodes up to which every one is explored. In a
	// larger version most are ready long before they are needed.
	smallVersion = 48
	// overdraft is how far past the budget an option may be on the way, since a
	// later step can win tasks back.
	overdraft = 2
)

type spreader struct {
	sketcher
	effort
	regions ir.Table[region]
	slack   ir.Table[int32]
	options []option // a stack of frontiers
	spare   int32    // tasks that the present region may add
}

// region describes the part of a region from one node down.
type region struct {
	inner    bool // the node is in its user's region
	operands int32
	tasks    int32 // as it stands
}

func spreadPass(name string, e effort) *Pass {
	return &Pass{Name: name, Extra: e.width * e.width / 2, Run: func(c *Context, root ir.Ref) ir.Ref {
		s := &spreader{sketcher: sketcher{Context: c}, effort: e}
		if c.Written.Tasks <= smallProgram {
			s.effort = far
			s.allowance = e.allowance
		}
		if c.Written.Tasks > largeProgram && c.Lists(ir.Product) != cost.NoLists {
			s.width = min(e.width, largeWidth)
		}
		return s.run(root)
	}}
}

func (s *spreader) run(root ir.Ref) ir.Ref {
	spare := int32(s.allowance*s.Written.Tasks - s.Estimate(root).Tasks)
	order := s.begin(root)
	operands, explored, changed := s.cutRegions(root), root, false
	for _, r := range order {
		head := s.regions.Get(r)
		if head.inner {
			continue
		}
		// Each region may spend its share of what is left.
		share := int32(int64(spare) * int64(head.operands) / int64(max(operands, 1)))
		operands -= head.operands
		if int(head.operands) <= s.At(r).Size() || s.Spend(int(head.operands)*s.width*s.width) != nil {
			s.images.Set(r, s.rebuild(r))
			continue
		}
		s.clear()
		s.Span, s.options, s.spare, explored = s.At(r).Span, s.options[:0], max(share, 0)+overdraft+int32(max(s.reach-s.allowance, 0)*s.Written.Tasks), r
		s.explore(r)
		best := slices.MinFunc(s.options, func(a, b option) int { return s.compare(&a, &b, head.tasks+share) })
		spare -= best.tasks - head.tasks
		if best.tasks == head.tasks && best.asTerm.Round() == s.Ready(r) && !changed {
			continue // a tie goes to the source's form
		}
		s.images.Set(r, s.build(best.whole))
		changed = true
	}
	next, all := s.images.Of(root), s.Walk.Repeats && len(order) <= smallVersion
	// Cancelling, sharing and rounding may favour another option for the answer.
	if answers := s.Args(root); len(answers) == 1 && answers[0].Ref.Abs() == explored && len(order) <= int(s.region) {
		for _, o := range s.options {
			if all || !s.isBeaten(&o) {
				s.Offer(s.Answers(once(s.build(o.whole).NegIf(answers[0].Ref.Negative()))))
			}
		}
	}
	return next
}

// isBeaten reports whether another option is better for every mode.
func (s *spreader) isBeaten(o *option) bool {
	return slices.ContainsFunc(s.options, func(other option) bool {
		tasks, rounds := other.tasks-o.tasks, other.asTerm.Round()-o.asTerm.Round()
		return tasks <= 0 && rounds <= 0 && tasks+rounds < 0
	})
}

func (s *spreader) compare(a, b *option, budget int32) int {
	tasks, rounds := cmp.Compare(a.tasks, b.tasks), cmp.Compare(a.asTerm.Round(), b.asTerm.Round())
	if max(a.tasks, b.tasks) > budget {
		return cmp.Or(tasks, rounds)
	}
	return cmp.Or(rounds, tasks)
}

// cutRegions fills in regions, and returns the number of operands in them all.
func (s *spreader) cutRegions(root ir.Ref) (total int32) {
	urgent := int32(math.MaxInt32)
	if len(s.Walk.Order) > smallVersion {
		s.findSlack(&s.slack)
		urgent = s.Ready(root) / 4
	}
	s.regions.Reset(&s.Graph)
	for _, r := range s.Walk.Order {
		size := int32(s.At(r).Size())
		if !s.Op(r).IsAlgebra() || size > maxOperands || s.slack.Get(r) > urgent {
			continue
		}
		own := region{operands: size, tasks: s.Tasks(r)}
		for _, arg := range s.Args(r) {
			below := s.regions.At(arg.Ref)
			if 0 < below.operands && below.operands <= s.region && s.Walk.Uses(arg.Ref) == 1 && arg.Times() == 1 {
				below.inner = true
				own.operands += below.operands
				own.tasks += below.tasks
			}
		}
		*s.regions.At(r), total = own, total+size
	}
	return total
}
