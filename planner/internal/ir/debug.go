package ir

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// Dump lists the version under root, a node on each line.
func (g *Graph) Dump(root Ref) string {
	var text strings.Builder
	for _, r := range new(Walk).Visit(g, root) {
		n := g.At(r)
		name := n.Op.String()
		if n.Op == Task {
			name = n.Fn.String()
		}
		fmt.Fprintf(&text, "v%d = %s", r.ID(), name)
		for _, arg := range g.Args(r) {
			if fmt.Fprint(&text, " ", g.name(arg.Ref)); arg.Count != 1 {
				fmt.Fprintf(&text, ":%d", arg.Count)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (g *Graph) name(r Ref) string {
	switch {
	case g.Op(r) == Const:
		return fmt.Sprint(g.Value(r))
	case r.Negative():
		return fmt.Sprintf("-v%d", r.ID())
	default:
		return fmt.Sprintf("v%d", r.ID())
	}
}

// Verify returns the first way in which the version under root is malformed.
func (g *Graph) Verify(root Ref) error {
	if g.Op(root) != Answers || len(g.stack) > 0 {
		return fmt.Errorf("the root is %s, with %d operands left on the stack", g.Op(root), len(g.stack))
	}
	for _, r := range new(Walk).Visit(g, root) {
		if fault := g.faultIn(r); fault != "" {
			return fmt.Errorf("v%d %s", r.ID(), fault)
		}
	}
	return nil
}

func (g *Graph) faultIn(r Ref) string {
	n, seen := g.At(r), map[Ref]bool{}
	for _, arg := range g.Args(r) {
		switch {
		case arg.Ref >= r:
			return "comes before an operand"
		case g.Op(arg.Ref) == Answers:
			return "has a root as an operand"
		case !n.Op.IsAlgebra():
			if arg.Count != 1 {
				return "has a count, and is no sum or product"
			}
		case arg.Count == 0 || arg.Times() > g.maxCount(n.Op):
			return "has a count out of range"
		case arg.Ref.Negative() || seen[arg.Ref]:
			return "is not in normal form"
		}
		seen[arg.Ref] = true
	}
	switch {
	case n.Op == Task && n.Fn.Arity() != ast.Variadic && n.Fn.Arity() != n.Size():
		return "has the wrong number of operands"
	case n.Op == Member && g.Op(g.Args(r)[0].Ref) != Call:
		return "is a member of no call"
	default:
		return ""
	}
}

// Fingerprint returns the answers under root modulo a prime, with each unknown and
// each number that is not whole replaced by another, and each function by a hash.
// Sound algebra keeps it, whatever float64 would make of the version.
func (g *Graph) Fingerprint(root Ref) string {
	f := fingerprints{g, big.NewInt(1<<61 - 1), map[Ref]*big.Int{}}
	for _, r := range new(Walk).Visit(g, root) {
		f.known[r] = f.compute(r)
	}
	var prints []*big.Int
	for _, answer := range g.Args(root) {
		prints = append(prints, f.of(answer.Ref))
	}
	return fmt.Sprint(prints)
}

type fingerprints struct {
	*Graph
	prime *big.Int
	known map[Ref]*big.Int
}

func (f fingerprints) of(r Ref) *big.Int {
	x := new(big.Int)
	switch n := f.At(r); {
	case n.Op == Input:
		x.SetUint64(mix(uint64(r.ID())))
	case n.Op != Const:
		x.Set(f.known[r.Abs()])
	case n.Value == math.Trunc(n.Value) && !math.IsInf(n.Value, 0):
		big.NewFloat(n.Value).Int(x)
	default:
		x.SetUint64(mix(math.Float64bits(n.Value)))
	}
	if r.Negative() {
		x.Neg(x)
	}
	return x.Mod(x, f.prime)
}

// power returns r to the count, where 0 has the inverse 0.
func (f fingerprints) power(r Ref, count int32) *big.Int {
	exponent := new(big.Int).Mod(big.NewInt(int64(count)), big.NewInt(1<<61-2))
	return exponent.Exp(f.of(r), exponent, f.prime)
}

func (f fingerprints) compute(r Ref) *big.Int {
	n, total := f.At(r), new(big.Int)
	if exponent, ok := f.WholePower(r); ok {
		return f.power(f.Args(r)[0].Ref, exponent)
	}
	switch kind := n.Algebra(); {
	case kind == Product:
		total.SetInt64(1)
		for i, arg := range f.Args(r) {
			total.Mod(total.Mul(total, f.power(arg.Ref, arg.Count*n.TaskCount(i))), f.prime)
		}
	case kind == Sum || kind == Fence || n.Fn == ast.Mean:
		for i, arg := range f.Args(r) {
			total.Add(total, new(big.Int).Mul(f.of(arg.Ref), big.NewInt(int64(arg.Count*n.TaskCount(i)))))
		}
		if n.Fn == ast.Mean {
			total.Mul(total, new(big.Int).ModInverse(big.NewInt(int64(n.Size())), f.prime))
		}
	default:
		hash := uint64(n.Fn) + uint64(n.Source+1)<<8
		for _, arg := range f.Args(r) {
			hash = mix(hash) ^ f.of(arg.Ref).Uint64()
		}
		total.SetUint64(mix(hash))
	}
	return total.Mod(total, f.prime)
}
