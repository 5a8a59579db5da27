// Package operation holds the one table of operations, which the grammar, the
// evaluator, the planner, the agent and the manual all read. To give them a new
// function, add an entry at its end.
package operation

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/internal/library/arith"
)

// Definition is all that any stage knows of an operation.
type Definition struct {
	Name    string
	Aliases []string
	Params  []string
	List    bool // the one parameter is a list of numbers
	Step    bool // the result jumps, or the operands must be whole
	Summary string
	Exact   func(c *arith.Context, x []arith.Value) arith.Value
	Float   func(x []float64) float64
	// Quick is optional, and spares most programs the exact meaning. It sets z,
	// which is not among the operands, and reports whether it could.
	Quick func(z *arith.Estimate, x []*arith.Estimate) bool
	// Pair takes the place of Quick where there are always two operands, and spares a call.
	Pair func(z, x, y *arith.Estimate) bool
}

var (
	justX   = []string{"x"}
	aAndB   = []string{"a", "b"}
	nAndK   = []string{"n", "k"}
	numbers = []string{"numbers"}
)

// Table is indexed by ast.Op, whose constants name its first entries.
var Table = [...]Definition{
	{Name: "number", Summary: "a literal"},
	{
		Name: "name", Params: justX,
		Summary: "the value of a binding",
		Exact:   func(_ *arith.Context, x []arith.Value) arith.Value { return x[0] },
		Float:   func(x []float64) float64 { return x[0] },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Copy(x[0]) },
	},
	{Name: "input", Summary: "a value that is supplied later"},
	{Name: "call", Params: numbers, List: true, Summary: "what another agent's tool answers"},
	{Name: "member", Params: justX, Summary: "one member of a tool's answer"},
	{
		Name:    "pi",
		Summary: "the ratio of a circle's circumference to its diameter",
		Exact:   func(_ *arith.Context, _ []arith.Value) arith.Value { return arith.Pi() },
		Float:   func(_ []float64) float64 { return math.Pi },
		Quick:   func(z *arith.Estimate, _ []*arith.Estimate) bool { return z.Set(arith.Pi()) },
	},
	{
		Name:    "e",
		Summary: "the base of the natural logarithm",
		Exact:   func(_ *arith.Context, _ []arith.Value) arith.Value { return arith.E() },
		Float:   func(_ []float64) float64 { return math.E },
		Quick:   func(z *arith.Estimate, _ []*arith.Estimate) bool { return z.Set(arith.E()) },
	},
	{
		Name: "negate", Params: justX,
		Summary: "x with the opposite sign",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Neg(x[0]) },
		Float:   func(x []float64) float64 { return -x[0] },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Neg(x[0]) },
	},
	{
		Name: "add", Params: aAndB,
		Summary: "a plus b",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Add(x[0], x[1]) },
		Float:   func(x []float64) float64 { return x[0] + x[1] },
		Pair:    (*arith.Estimate).Add,
	},
	{
		Name: "subtract", Params: aAndB,
		Summary: "a minus b",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Sub(x[0], x[1]) },
		Float:   func(x []float64) float64 { return x[0] - x[1] },
		Pair:    (*arith.Estimate).Sub,
	},
	{
		Name: "multiply", Params: aAndB,
		Summary: "a times b",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Mul(x[0], x[1]) },
		Float:   func(x []float64) float64 { return x[0] * x[1] },
		Pair:    (*arith.Estimate).Mul,
	},
	{
		Name: "divide", Params: aAndB,
		Summary: "a divided by b",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Div(x[0], x[1]) },
		Float:   func(x []float64) float64 { return x[0] / x[1] },
		Pair:    (*arith.Estimate).Div,
	},
	{
		Name: "floorDivide", Params: aAndB, Step: true,
		Summary: "a divided by b, rounded down",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.FloorDiv(x[0], x[1]) },
		Float:   func(x []float64) float64 { return floorDivide(x[0], x[1]) },
		Pair:    (*arith.Estimate).FloorDiv,
	},
	{
		Name: "mod", Params: aAndB, Step: true,
		Summary: "the remainder of a divided by b, with the sign of b",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Mod(x[0], x[1]) },
		Float:   func(x []float64) float64 { return mod(x[0], x[1]) },
		Pair:    (*arith.Estimate).Mod,
	},
	{
		Name: "pow", Aliases: []string{"power"}, Params: []string{"base", "exponent"},
		Summary: "base to the power of exponent",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Pow(x[0], x[1]) },
		Float:   func(x []float64) float64 { return pow(x[0], x[1]) },
		Pair:    (*arith.Estimate).Pow,
	},
	{
		Name: "factorial", Params: justX, Step: true,
		Summary: "the product of the whole numbers from 1 to x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Factorial(x[0]) },
		Float:   func(x []float64) float64 { return factorial(x[0]) },
	},
	{
		Name: "sum", Aliases: []string{"addList"}, Params: numbers, List: true,
		Summary: "the sum of the numbers",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return foldByHalves(x, c.Add) },
		Float:   func(x []float64) float64 { return fold(x, plus) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return foldEstimates(z, x, (*arith.Estimate).Add) },
	},
	{
		Name: "product", Aliases: []string{"multiplyList"}, Params: numbers, List: true,
		Summary: "the product of the numbers",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return foldByHalves(x, c.Mul) },
		Float:   func(x []float64) float64 { return fold(x, times) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return foldEstimates(z, x, (*arith.Estimate).Mul) },
	},
	{
		Name: "subtractList", Params: numbers, List: true,
		Summary: "the first number minus all the others",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return fold(x, c.Sub) },
		Float:   func(x []float64) float64 { return fold(x, minus) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return foldEstimates(z, x, (*arith.Estimate).Sub) },
	},
	{
		Name: "mean", Aliases: []string{"average", "avg"}, Params: numbers, List: true,
		Summary: "the arithmetic mean of the numbers",
		Exact: func(c *arith.Context, x []arith.Value) arith.Value {
			return c.Div(foldByHalves(x, c.Add), arith.Int(int64(len(x))))
		},
		Float: func(x []float64) float64 { return fold(x, plus) / float64(len(x)) },
		Quick: estimateMean,
	},
	{
		Name: "abs", Params: justX,
		Summary: "x without its sign",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Abs(x[0]) },
		Float:   func(x []float64) float64 { return math.Abs(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Abs(x[0]) },
	},
	{
		Name: "floor", Params: justX, Step: true,
		Summary: "x rounded down to a whole number",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Floor(x[0]) },
		Float:   func(x []float64) float64 { return math.Floor(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Floor(x[0]) },
	},
	{
		Name: "sqrt", Params: justX,
		Summary: "the square root of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Sqrt(x[0]) },
		Float:   func(x []float64) float64 { return math.Sqrt(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Sqrt(x[0]) },
	},
	{
		Name: "cbrt", Params: justX,
		Summary: "the real cube root of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Cbrt(x[0]) },
		Float:   func(x []float64) float64 { return math.Cbrt(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Cbrt(x[0]) },
	},
	{
		Name: "exp", Params: justX,
		Summary: "e to the power of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Exp(x[0]) },
		Float:   func(x []float64) float64 { return math.Exp(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Exp(x[0]) },
	},
	{
		Name: "ln", Params: justX,
		Summary: "the natural logarithm of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Ln(x[0]) },
		Float:   func(x []float64) float64 { return ln(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Ln(x[0]) },
	},
	{
		Name: "log", Params: []string{"x", "base"},
		Summary: "the logarithm of x to the given base",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Log(x[0], x[1]) },
		Float:   func(x []float64) float64 { return log(x[0], x[1]) },
		Pair:    (*arith.Estimate).Log,
	},
	{
		Name: "log10", Params: justX,
		Summary: "the logarithm of x to base 10",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Log(x[0], arith.Int(10)) },
		Float:   func(x []float64) float64 { return log(x[0], 10) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return estimateLog(z, x[0], 10) },
	},
	{
		Name: "log2", Params: justX,
		Summary: "the logarithm of x to base 2",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Log(x[0], arith.Int(2)) },
		Float:   func(x []float64) float64 { return log(x[0], 2) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return estimateLog(z, x[0], 2) },
	},
	{
		Name: "min", Params: numbers, List: true,
		Summary: "the least of the numbers",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return fold(x, c.Min) },
		Float:   slices.Min[[]float64],
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return foldEstimates(z, x, (*arith.Estimate).Min) },
	},
	{
		Name: "max", Params: numbers, List: true,
		Summary: "the greatest of the numbers",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return fold(x, c.Max) },
		Float:   slices.Max[[]float64],
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return foldEstimates(z, x, (*arith.Estimate).Max) },
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Params: justX, Step: true,
		Summary: "x rounded up to a whole number",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Ceil(x[0]) },
		Float:   func(x []float64) float64 { return math.Ceil(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Ceil(x[0]) },
	},
	{
		Name: "trunc", Params: justX, Step: true,
		Summary: "x without its fractional part",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Trunc(x[0]) },
		Float:   func(x []float64) float64 { return math.Trunc(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Trunc(x[0]) },
	},
	{
		Name: "round", Params: justX, Step: true,
		Summary: "the whole number nearest to x; halves go away from zero",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Round(x[0]) },
		Float:   func(x []float64) float64 { return math.Round(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Round(x[0]) },
	},
	{
		Name: "roundTo", Params: []string{"x", "places"}, Step: true,
		Summary: "x rounded to so many decimal places; halves go away from zero",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.RoundTo(x[0], x[1]) },
		Float:   func(x []float64) float64 { return roundTo(x[0], x[1]) },
		Pair:    (*arith.Estimate).RoundTo,
	},
	{
		Name: "sign", Params: justX, Step: true,
		Summary: "-1, 0 or 1, as x is negative, zero or positive",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Sign(x[0]) },
		Float:   func(x []float64) float64 { return sign(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Signum(x[0]) },
	},
	{
		Name: "comb", Params: nAndK, Step: true,
		Summary: "the number of ways to choose k things from n, in no order",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Comb(x[0], x[1]) },
		Float:   func(x []float64) float64 { return count((*arith.Context).Comb, x[0], x[1], min(x[1], x[0]-x[1])) },
	},
	{
		Name: "perm", Params: nAndK, Step: true,
		Summary: "the number of ways to choose k things from n, in order",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Perm(x[0], x[1]) },
		Float:   func(x []float64) float64 { return count((*arith.Context).Perm, x[0], x[1], x[1]) },
	},
	{
		Name: "atan2", Aliases: []string{"arctan2"}, Params: []string{"y", "x"},
		Summary: "the angle, in radians, of the point (x, y)",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Atan2(x[0], x[1]) },
		Float:   func(x []float64) float64 { return math.Atan2(x[0]+0, x[1]+0) }, // adding 0 clears the sign of -0
	},
	{
		Name: "gcd", Params: numbers, List: true, Step: true,
		Summary: "the greatest common divisor of whole numbers",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.GCD(fold(x, c.GCD), arith.Int(0)) },
		Float:   func(x []float64) float64 { return gcd(fold(x, gcd), 0) },
	},
	{
		Name: "lcm", Params: numbers, List: true, Step: true,
		Summary: "the least common multiple of whole numbers",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.LCM(fold(x, c.LCM), arith.Int(1)) },
		Float:   func(x []float64) float64 { return lcm(fold(x, lcm), 1) },
	},
	{
		Name: "sin", Params: justX,
		Summary: "the sine of x radians",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Sin(x[0]) },
		Float:   func(x []float64) float64 { return math.Sin(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Sin(x[0]) },
	},
	{
		Name: "cos", Params: justX,
		Summary: "the cosine of x radians",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Cos(x[0]) },
		Float:   func(x []float64) float64 { return math.Cos(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Cos(x[0]) },
	},
	{
		Name: "tan", Params: justX,
		Summary: "the tangent of x radians",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Tan(x[0]) },
		Float:   func(x []float64) float64 { return math.Tan(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Tan(x[0]) },
	},
	{
		Name: "sec", Params: justX,
		Summary: "the secant of x radians",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Sec(x[0]) },
		Float:   func(x []float64) float64 { return 1 / math.Cos(x[0]) },
	},
	{
		Name: "csc", Params: justX,
		Summary: "the cosecant of x radians",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Csc(x[0]) },
		Float:   func(x []float64) float64 { return 1 / math.Sin(x[0]) },
	},
	{
		Name: "cot", Params: justX,
		Summary: "the cotangent of x radians",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Cot(x[0]) },
		Float:   func(x []float64) float64 { return 1 / math.Tan(x[0]) },
	},
	{
		Name: "asin", Aliases: []string{"arcsin"}, Params: justX,
		Summary: "the angle, in radians, whose sine is x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Asin(x[0]) },
		Float:   func(x []float64) float64 { return math.Asin(x[0]) },
	},
	{
		Name: "acos", Aliases: []string{"arccos"}, Params: justX,
		Summary: "the angle, in radians, whose cosine is x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Acos(x[0]) },
		Float:   func(x []float64) float64 { return math.Acos(x[0]) },
	},
	{
		Name: "atan", Aliases: []string{"arctan"}, Params: justX,
		Summary: "the angle, in radians, whose tangent is x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Atan(x[0]) },
		Float:   func(x []float64) float64 { return math.Atan(x[0]) },
		Quick:   func(z *arith.Estimate, x []*arith.Estimate) bool { return z.Atan(x[0]) },
	},
	{
		Name: "sinh", Params: justX,
		Summary: "the hyperbolic sine of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Sinh(x[0]) },
		Float:   func(x []float64) float64 { return math.Sinh(x[0]) },
	},
	{
		Name: "cosh", Params: justX,
		Summary: "the hyperbolic cosine of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Cosh(x[0]) },
		Float:   func(x []float64) float64 { return math.Cosh(x[0]) },
	},
	{
		Name: "tanh", Params: justX,
		Summary: "the hyperbolic tangent of x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Tanh(x[0]) },
		Float:   func(x []float64) float64 { return math.Tanh(x[0]) },
	},
	{
		Name: "asinh", Aliases: []string{"arcsinh"}, Params: justX,
		Summary: "the number whose hyperbolic sine is x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Asinh(x[0]) },
		Float:   func(x []float64) float64 { return math.Asinh(x[0]) },
	},
	{
		Name: "acosh", Aliases: []string{"arccosh"}, Params: justX,
		Summary: "the number whose hyperbolic cosine is x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Acosh(x[0]) },
		Float:   func(x []float64) float64 { return math.Acosh(x[0]) },
	},
	{
		Name: "atanh", Aliases: []string{"arctanh"}, Params: justX,
		Summary: "the number whose hyperbolic tangent is x",
		Exact:   func(c *arith.Context, x []arith.Value) arith.Value { return c.Atanh(x[0]) },
		Float:   func(x []float64) float64 { return math.Atanh(x[0]) },
	},
}

func estimateLog(z, x *arith.Estimate, base int64) bool {
	var b arith.Estimate
	return b.Set(arith.Int(base)) && z.Log(x, &b)
}

func estimateMean(z *arith.Estimate, x []*arith.Estimate) bool {
	var count arith.Estimate
	return count.Set(arith.Int(int64(len(x)))) && foldEstimates(z, x, (*arith.Estimate).Add) && z.Div(z, &count)
}
