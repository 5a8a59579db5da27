package planner

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
)

const (
	// freeError is the relative error that rearranging may always bring.
	freeError = 1e-13
	// A true zero has no relative error; it tolerates noise of zeroNoise times
	// the largest number met on the way, up to maxZeroNoise.
	zeroNoise    = 1e-12
	maxZeroNoise = 1e-9
	// exactWholes is where float64 stops holding every whole number.
	exactWholes = 1 << 53
)

// flaws are reasons why an agent could not run a task.
type flaws uint8

const (
	noTool     flaws = 1 << iota // the target has none that takes these operands
	fractional                   // the target takes only whole numbers
	overflow                     // a number is not finite

	unfit = noTool | fractional
)

func (t *tools) flawsOfValue(value float64) flaws {
	switch {
	case !(math.Abs(value) <= math.MaxFloat64):
		return overflow
	case t.target.IntegersOnly && !isWhole(value):
		return fractional
	default:
		return 0
	}
}

// trial is what came of running a plan as the agent will.
type trial struct {
	root  ref
	cost  Cost
	value float64
	flaws flaws
}

// try sums up the tasks under root, and is the one measure of what a plan costs.
func (g *graph) try(root ref) trial {
	last := g.at(root)
	return trial{root, Cost{Tasks: len(g.live(root)), Rounds: int(last.depth)}, last.value, last.flaws}
}

// firstWith returns the first task under root that has the flaw, which root must have.
func (g *graph) firstWith(flaw flaws, root ref) *node {
	tasks := g.live(root)
	return &g.nodes[tasks[slices.IndexFunc(tasks, func(task id) bool { return g.nodes[task].flaws&flaw != 0 })]]
}

// largestOperand returns the size of the largest number that the tasks under root are given.
func (g *graph) largestOperand(root ref) (largest float64) {
	for _, task := range g.live(root) {
		for _, arg := range g.args(&g.nodes[task]) {
			largest = max(largest, math.Abs(g.at(arg.ref).value))
		}
	}
	return largest
}

func (t *trial) overflows() bool { return t.flaws&overflow != 0 }

func isWhole(x float64) bool { return x == math.Trunc(x) }

// judge decides which plans are close enough to the true value.
type judge struct {
	graph     *graph
	truth     eval.Truth
	tolerance float64
	// exact says that nothing but the true value will do.
	exact bool
	// allowed is the error up to which a rearranged plan is no worse than as written.
	allowed float64
}

func (g *graph) newJudge(truth eval.Truth, written *trial, tolerance float64) judge {
	j := judge{graph: g, truth: truth, tolerance: tolerance, allowed: math.Inf(1)}
	if !written.overflows() {
		j.allowed = max(j.errorOf(written), freeError*math.Abs(truth.Hi))
	}
	if truth.Whole {
		j.exact = !written.overflows() && j.errorOf(written) == 0 ||
			math.Abs(truth.Hi) < exactWholes && g.staysWhole(written.root)
	}
	return j
}

// staysWhole reports whether the tasks under root work on whole numbers, with no division.
func (g *graph) staysWhole(root ref) bool {
	for _, task := range g.live(root) {
		n := &g.nodes[task]
		// Dividing by 1 or -1 is how some targets copy and negate.
		if n.op == ast.Divide && g.args(n)[1].ref.abs() != one || n.op == ast.Mean {
			return false
		}
		for _, arg := range g.args(n) {
			if value := g.at(arg.ref).value; !isWhole(value) && !math.IsNaN(value) {
				return false
			}
		}
	}
	return true
}

func (j *judge) errorOf(t *trial) float64 { return math.Abs(t.value - j.truth.Hi - j.truth.Lo) }

func (j *judge) passes(t *trial) bool {
	off := j.errorOf(t)
	switch {
	case t.flaws != 0 || !(off <= j.allowed) || math.IsInf(j.truth.Hi, 0):
		return false
	case j.exact:
		return off == 0
	case j.truth.Zero:
		return off <= min(zeroNoise*j.graph.largestOperand(t.root), maxZeroNoise)
	default:
		// Divided, since the product would vanish for a tiny truth and let a 0 pass.
		return (off+j.truth.Err)/math.Abs(j.truth.Hi) <= j.tolerance
	}
}

// closer reports whether a is the better of two failed plans to tell the user about.
func (j *judge) closer(a, b *trial) bool {
	least := math.Abs(j.truth.Hi) / 2 // a plan that is nowhere near says less than an overflow does
	if !b.overflows() {
		least = j.errorOf(b)
	}
	return a.flaws == 0 && j.errorOf(a) < least
}

// rounds reports whether t gives only a neighbour of a whole number too large for float64.
func (j *judge) rounds(t *trial) bool {
	return j.truth.Whole && math.Abs(j.truth.Hi) >= exactWholes && (j.errorOf(t) != 0 || j.truth.Err != 0)
}
