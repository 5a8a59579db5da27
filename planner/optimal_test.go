package planner_test

import (
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/planner"
)

// This file holds an exhaustive search that shares no code with the planner.
// From an expression over distinct numbers it reaches every form that these
// rules allow, passing through none with more than detour tasks over the budget:
//
//  1. Sums and products may be reordered and regrouped, and signs move freely.
//  2. Literal terms, factors and divisors may each go into one list.
//  3. A factor or divisor may be taken into a bracket: into every term, or
//     into any two parts of it.
//  4. A factor that some terms share may be taken out of them, and so may a
//     divisor of any one of them (a common denominator).
//  5. Equal factors and divisors cancel, and equal subexpressions are computed once.
const detour = 2

var oracleCases = flag.Int("oracle", 150, "how many expressions to compare with the exhaustive search")

type (
	sum    []term
	term   []factor // signs do not change the cost, so they are left out
	factor struct {
		name    string // a number, or the text of the bracket
		bracket sum
		divides bool
	}
)

func (f factor) inverse() factor { f.divides = !f.divides; return f }

func (f factor) String() string {
	if f.divides {
		return "/" + f.name
	}
	return "*" + f.name
}

func (t term) String() string {
	parts := make([]string, len(t))
	for i, f := range t {
		parts[i] = f.String()
	}
	slices.Sort(parts)
	return strings.Join(parts, "")
}

func (s sum) String() string {
	parts := make([]string, len(s))
	for i, t := range s {
		parts[i] = t.String()
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, "+") + ")"
}

func (t term) index(f factor) int {
	return slices.IndexFunc(t, func(g factor) bool { return g.name == f.name && g.divides == f.divides })
}

func (t term) without(i int) term { return slices.Delete(slices.Clone(t), i, i+1) }

func (t term) times(f factor) term {
	if i := t.index(f.inverse()); i >= 0 {
		return t.without(i)
	}
	return append(slices.Clone(t), f)
}

func (t term) timesSum(s sum, divides bool) term {
	if len(s) > 1 {
		return t.times(factor{s.String(), s, divides})
	}
	for _, f := range s[0] {
		f.divides = f.divides != divides
		t = t.times(f)
	}
	return t
}

func (s sum) plus(t term) sum {
	if len(t) == 1 && t[0].bracket != nil && !t[0].divides {
		return slices.Concat(s, t[0].bracket)
	}
	return append(slices.Clone(s), t)
}

// neighbours lists what one use of rule 3 or 4, at any depth, makes of s.
func (s sum) neighbours() (all []sum) {
	for i, t := range s {
		others := slices.Delete(slices.Clone(s), i, i+1)
		for j, f := range t {
			if f.bracket == nil {
				continue
			}
			rest := t.without(j)
			for _, inner := range f.bracket.neighbours() {
				all = append(all, others.plus(rest.timesSum(inner, f.divides)))
			}
			for k, moved := range rest {
				moved.divides = moved.divides != f.divides
				for _, scaled := range f.bracket.takeIn(moved) {
					all = append(all, others.plus(rest.without(k).timesSum(scaled, f.divides)))
				}
			}
		}
	}
	for chosen := uint(3); chosen < 1<<len(s); chosen++ {
		if bits.OnesCount(chosen) > 1 {
			all = append(all, s.takeOut(chosen)...)
		}
	}
	return all
}

func (s sum) takeIn(f factor) []sum {
	var every sum
	for _, t := range s {
		every = every.plus(t.times(f))
	}
	all := []sum{every}
	for chosen := uint(1); chosen < 1<<(len(s)-1); chosen++ {
		a, b := s.split(chosen)
		all = append(all, sum{}.plus(term{f}.timesSum(a, false)).plus(term{f}.timesSum(b, false)))
	}
	return all
}

func (s sum) split(chosen uint) (group, others sum) {
	for i, t := range s {
		if chosen>>i&1 == 1 {
			group = append(group, t)
		} else {
			others = append(others, t)
		}
	}
	return group, others
}

func (s sum) takeOut(chosen uint) (all []sum) {
	group, others := s.split(chosen)
	for _, f := range slices.Concat(group...) {
		if !f.divides && slices.ContainsFunc(group, func(t term) bool { return t.index(f) < 0 }) {
			continue
		}
		var inner sum
		for _, t := range group {
			inner = inner.plus(t.times(f.inverse()))
		}
		all = append(all, others.plus(term{f}.timesSum(inner, false)))
	}
	return all
}

// bill counts tasks by the text of what they compute, so that equal ones count once.
type bill map[string]int

// join returns the round in which a sum or product is ready: ⌈log₂ Σ 2^round⌉.
func (b bill) join(name string, rounds []int, lists ...[]string) int {
	for i, literals := range lists {
		if len(literals) > 1 {
			slices.Sort(literals)
			b[fmt.Sprint(len(lists), i, literals)] = 1
		}
		if len(literals) > 0 {
			rounds = append(rounds, min(len(literals)-1, 1))
		}
	}
	b[name] = len(rounds) - 1
	weight := uint(0)
	for _, round := range rounds {
		weight += 1 << round
	}
	return bits.Len(weight - 1)
}

func (b bill) sum(s sum) int {
	var rounds []int
	var literals []string
	for _, t := range s {
		if len(t) == 0 || len(t) == 1 && !t[0].divides && t[0].bracket == nil {
			literals = append(literals, t.String())
		} else {
			rounds = append(rounds, b.term(t))
		}
	}
	return b.join(s.String(), rounds, literals)
}

func (b bill) term(t term) int {
	var rounds []int
	var above, below []string
	for _, f := range t {
		switch {
		case f.bracket != nil:
			rounds = append(rounds, b.sum(f.bracket))
		case f.divides:
			below = append(below, f.name)
		default:
			above = append(above, f.name)
		}
	}
	if !slices.ContainsFunc(t, func(f factor) bool { return !f.divides }) {
		above = []string{"1"}
	}
	return b.join(t.String(), rounds, above, below)
}

func (s sum) cost() planner.Cost {
	b := bill{}
	cost := planner.Cost{Rounds: b.sum(s)}
	for _, tasks := range b {
		cost.Tasks += tasks
	}
	return cost
}

// fewestRounds searches every form of s for the fewest rounds within the budget of tasks.
func fewestRounds(s sum, budget int) (int, sum) {
	best, seen := s, map[string]bool{s.String(): true}
	rounds := best.cost().Rounds
	for queue := []sum{s}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].neighbours() {
			text := next.String()
			if seen[text] {
				continue
			}
			seen[text] = true
			cost := next.cost()
			if cost.Tasks <= budget+detour {
				queue = append(queue, next)
			}
			if cost.Tasks <= budget && cost.Rounds < rounds {
				best, rounds = next, cost.Rounds
			}
		}
	}
	return rounds, best
}

// distinctTree returns a random expression in which no number repeats, as text and as a sum.
func distinctTree(r *rand.Rand, operators int, numbers *int) (string, sum) {
	if operators == 0 {
		*numbers++
		text := fmt.Sprintf("%d.%03d", *numbers, 1+r.IntN(999))
		return text, sum{{{name: text}}}
	}
	left := r.IntN(operators)
	aText, a := distinctTree(r, left, numbers)
	bText, b := distinctTree(r, operators-1-left, numbers)
	operator := "+-*/"[r.IntN(4)]
	text := fmt.Sprintf("(%s %c %s)", aText, operator, bText)
	if operator == '+' || operator == '-' {
		return text, slices.Concat(a, b)
	}
	return text, sum{}.plus(term{}.timesSum(a, false).timesSum(b, operator == '/'))
}

func TestDefaultPlansHaveTheFewestRounds(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(3, 4))
	missed, improvable := 0, 0
	for i := range *oracleCases {
		operators := 2 + i%5
		text, form := distinctTree(r, operators, new(int))
		want, best := fewestRounds(form, operators)
		plan, err := compile(t, text, planner.Options{})
		require.NoError(t, err, text)
		require.GreaterOrEqual(t, plan.Cost().Rounds, want, "the search missed the plan for %s", text)
		if want < form.cost().Rounds {
			improvable++
		}
		if plan.Cost().Rounds > want {
			missed++
			t.Logf("%s takes %d rounds, but %s takes %d", text, plan.Cost().Rounds, best, want)
		}
	}
	t.Logf("%d of %d plans have the fewest rounds; regrouping alone would miss %d", *oracleCases-missed, *oracleCases, improvable)
	assert.LessOrEqual(t, missed*100, *oracleCases)
	assert.Positive(t, improvable)
}
