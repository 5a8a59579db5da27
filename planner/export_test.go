package planner

import (
	"math"
	"math/big"

	"github.com/calcc-dev/calcc/ast"
)

// Fingerprints compiles program and returns, for each version that a pass made,
// its value modulo a prime with every fractional number replaced by another.
// Sound algebra keeps that value, whatever float64 would make of it.
func Fingerprints(program *ast.Program, opts Options) (passes, prints []string) {
	c := newCompilation()
	known := map[id]*big.Int{}
	c.inspect = func(pass string, root ref) {
		passes, prints = append(passes, pass), append(prints, c.fingerprint(root, known).String())
	}
	if _, err := c.compile(program, opts); err == nil {
		c.inspect("schedule", c.best.root)
	}
	return passes, prints
}

var prime = big.NewInt(1<<61 - 1)

func (g *graph) fingerprint(r ref, known map[id]*big.Int) *big.Int {
	n := g.at(r)
	if known[r.id()] == nil {
		total := new(big.Int)
		switch kind := kindOf(n.op); {
		case kind == ast.Number && isWhole(n.value):
			big.NewFloat(n.value).Int(total)
		case kind == ast.Number:
			total.SetUint64(uint64(mix(math.Float64bits(n.value))))
		case kind == factors:
			total.SetInt64(1)
			for _, arg := range g.args(n) {
				exponent := new(big.Int).Mod(big.NewInt(int64(arg.count)), big.NewInt(1<<61-2))
				total.Mul(total, exponent.Exp(g.fingerprint(arg.ref, known), exponent, prime))
			}
		case kind == ast.Pow:
			total.Exp(g.fingerprint(g.args(n)[0].ref, known), big.NewInt(int64(g.value(g.args(n)[1].ref))), prime)
		default:
			for _, arg := range g.args(n) {
				total.Add(total, new(big.Int).Mul(g.fingerprint(arg.ref, known), big.NewInt(int64(arg.count))))
			}
			if kind == ast.Mean {
				total.Mul(total, new(big.Int).ModInverse(big.NewInt(int64(n.size)), prime))
			}
		}
		known[r.id()] = total.Mod(total, prime)
	}
	if r.negative() {
		negative := new(big.Int).Neg(known[r.id()])
		return negative.Mod(negative, prime)
	}
	return known[r.id()]
}
