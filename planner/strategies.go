package planner

import (
	"math/bits"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	. "github.com/calcc-dev/calcc/planner/internal/rewrite" //nolint:revive,staticcheck // so that a strategy reads as a list of passes
)

// strategy is a sequence of passes. Every version on the way is a candidate for every
// mode, and strategies that start alike share that work.
type strategy struct {
	name string
	// needs is what the flat version must have, and when says whether it is then worth its time.
	needs Traits
	when  func(*search) bool
	// improves says that it starts from the best candidate so far, and not from as written.
	improves bool
	passes   []*Pass
}

var (
	shortenSome = Shorten("shorten", Regrouping{Allowance: 1})
	shortenFar  = Shorten("shorten far", Regrouping{Allowance: RoundsAllowance})
	nearOne     = Shorten("shorten near one", Regrouping{Allowance: RoundsAllowance, NearOne: true})
	inBlocks    = Shorten("shorten in blocks", Regrouping{Allowance: RoundsAllowance, Block: 16})
)

var asOneFraction = []*Pass{Flatten, Fraction, Expand, Group, FactorInTime, Mean, Spread, FactorInTime}

// strategies are in order of promise, since a large program's effort runs out before the last.
var strategies = []strategy{
	{name: "usual", when: always, passes: []*Pass{Inline, Cancel, Group, FactorInTime, Cancel, Mean, Spread, Cancel, FactorInTime, Mean, Squares, ShareInTime}},
	{name: "recurrence", when: isDeep, passes: []*Pass{Flatten, Collect, Squares, shortenSome, Spread, ShareInTime}},
	{name: "far recurrence", when: isLongChain, passes: []*Pass{Flatten, Collect, Squares, shortenFar, FactorInTime, SpreadFar, ShareInTime}},
	{name: "shared", needs: SourceRepeats, when: sharesMuch, passes: []*Pass{Flatten, Cancel, Group, FactorInTime, Cancel, Mean, Spread, Cancel, FactorInTime, Mean, Squares, ShareInTime}},
	{name: "few tasks", when: maySaveTasks, passes: []*Pass{Inline, Cancel, Factor, Cancel, Mean, Spread, Cancel, Factor, Mean, Share, Chains}},
	{name: "powers", needs: SourceRepeats, when: isOpen, passes: []*Pass{Inline, Chains}},
	{name: "horner", when: hasHighPowers, passes: []*Pass{Inline, Cancel, Factor, Squares, shortenSome, Spread}},
	{name: "unfactored", when: isOpen, passes: []*Pass{Flatten, Spread, Mean}},
	{name: "one fraction", needs: SourceRepeats, when: mayCancelInSmall, passes: asOneFraction},
	{name: "lowest terms", needs: SourceRepeats, when: mayReduce, passes: []*Pass{Flatten, Fraction, Mean, Expand, Factor, Cancel, Mean, Spread, Mean}},
	{name: "like terms", needs: SourceRepeats, when: mayCancelUnlisted, passes: []*Pass{Flatten, Expand, Group, ShareInTime}},
	{name: "like results", needs: SourceRepeats, when: hasHub, passes: []*Pass{Flatten, ExpandResults, Group, Squares, ShareInTime}},
	{name: "far", when: isLongChain, passes: []*Pass{Inline, Cancel, Group, FactorInTime, Cancel, Mean, SpreadFar}},
	{name: "polynomials", needs: SourceRepeats, when: always, passes: []*Pass{Inline, Polynomials, SpreadFar, Group, Spread, ShareInTime}},
	{name: "expanded polynomials", needs: SourceRepeats, when: hasHub, passes: []*Pass{Inline, ExpandResults, Polynomials}},
	{name: "again", when: mayStillShorten, improves: true, passes: []*Pass{Spread, shortenSome, Spread}},
}

// fallbacks are followed, one at a time, while a mode's best candidates fail the check.
// They round differently, and shorter blocks of a chain round less. The last two make the
// versions of a short program that were passed over because they cost no less.
var fallbacks = []strategy{
	{name: "near one", when: wasDeep, passes: []*Pass{Flatten, Collect, Squares, nearOne}},
	{name: "blocks", when: wasDeep, passes: []*Pass{Flatten, Collect, Squares, inBlocks}},
	{name: "short", when: isShort, passes: []*Pass{Flatten, SpreadFar}},
	{name: "short fraction", needs: SourceRepeats, when: isShort, passes: asOneFraction},
}

// smallFraction is the most tasks for which one fraction is still a short one.
const smallFraction = 16

// hubUses is how often a result must be used, as a mean is in a variance, before
// multiplying out its users is likely to bring like terms together.
const hubUses = 4

func always(*search) bool { return true }

func hasShared(s *search) bool { return s.source.fanOut > 1 }

func hasHub(s *search) bool { return s.source.fanOut >= hubUses }

// sharesMuch leaves out a large, shallow formula in which a product or two occurs twice by chance.
func sharesMuch(s *search) bool {
	return hasShared(s) && (s.passes.Written.Tasks <= smallFraction || hasHub(s) || isDeep(s))
}

// hasHighPowers holds where factoring may give a chain as long as Horner's rule does.
func hasHighPowers(s *search) bool {
	return maySaveTasks(s) && (hasHub(s) || isDeep(s) || s.source.raises)
}

func isLarge(s *search) bool { return s.passes.Written.Tasks > SmallProgram }

// isOpen holds until a candidate takes two rounds, which is seldom beaten unless lists
// take results: then any polynomial does.
func isOpen(s *search) bool {
	rounds := s.candidates[s.leader].cost.Rounds
	return rounds > 2 || rounds == 2 && s.passes.Lists(ir.Sum) == cost.AnyLists
}

func mayReduce(s *search) bool {
	return mayCancelInSmall(s) && (s.passes.Declined || s.passes.Lists(ir.Sum) == cost.AnyLists)
}

func mayCancelInSmall(s *search) bool {
	return isOpen(s) && s.passes.Written.Tasks <= smallFraction && !staysShort(s)
}

func isShort(s *search) bool { return s.passes.IsShort(s.candidates[s.source.flat].version) }

// staysShort holds if the flat version is short, and nothing would cancel in it as one fraction.
func staysShort(s *search) bool {
	return isShort(s) && !s.source.traits.Has(RepeatInQuotient|Nested)
}

// mayCancelUnlisted leaves out lists of literals, for which Spread has multiplied out all
// that pays, unless shared results have kept the leader deep.
func mayCancelUnlisted(s *search) bool {
	return isOpen(s) && (s.passes.Lists(ir.Product) != cost.LiteralLists || isDeep(s))
}

// maySaveTasks holds once a pass has kept to its rounds at the price of tasks, or may have.
func maySaveTasks(s *search) bool { return s.passes.Declined || isLarge(s) && isDeep(s) }

// isDeep holds while the leader takes more rounds than a balanced tree of its tasks would.
func isDeep(s *search) bool { return isLopsided(s.candidates[s.leader].cost) }

func wasDeep(s *search) bool { return isLopsided(s.passes.Written) }

func isLopsided(c cost.Cost) bool { return c.Rounds > bits.Len(uint(c.Tasks))+1 }

func mayStillShorten(s *search) bool { return isDeep(s) || isLongChain(s) }

// isLongChain holds if sums and products alternate for longer than Spread sees through.
func isLongChain(s *search) bool {
	return isLarge(s) && isLopsided(s.source.flatCost)
}
