package ast

import (
	"math"
	"slices"
)

type definition struct {
	name    string
	aliases []string
	arity   int
	summary string
	float   func(x []float64) float64
}

func fold(op Op, x []float64) float64 {
	total := x[0]
	for _, v := range x[1:] {
		switch op {
		case Add:
			total += v
		case Subtract:
			total -= v
		default:
			total *= v
		}
	}
	return total
}

var table = [...]definition{
	Number:       {name: "number", arity: 0},
	Name:         {name: "name", arity: 1, float: func(x []float64) float64 { return x[0] }},
	Pi:           {name: "pi", arity: 0, float: func(x []float64) float64 { return math.Pi }},
	E:            {name: "e", arity: 0, float: func(x []float64) float64 { return math.E }},
	Neg:          {name: "negate", arity: 1, float: func(x []float64) float64 { return -x[0] }},
	Add:          {name: "add", arity: 2, float: func(x []float64) float64 { return x[0] + x[1] }},
	Subtract:     {name: "subtract", arity: 2, float: func(x []float64) float64 { return x[0] - x[1] }},
	Multiply:     {name: "multiply", arity: 2, float: func(x []float64) float64 { return x[0] * x[1] }},
	Divide:       {name: "divide", arity: 2, float: func(x []float64) float64 { return x[0] / x[1] }},
	FloorDivide:  {name: "floorDivide", arity: 2, float: func(x []float64) float64 { return math.Floor(x[0] / x[1]) }},
	Mod:          {name: "mod", arity: 2, float: func(x []float64) float64 { return x[0] - float64(x[1]*math.Floor(x[0]/x[1])) }},
	Pow:          {name: "pow", arity: 2, float: func(x []float64) float64 { return math.Pow(x[0], x[1]) }},
	Factorial:    {name: "factorial", arity: 1, float: func(x []float64) float64 { return math.Gamma(x[0] + 1) }},
	Sum:          {name: "sum", arity: Variadic, aliases: []string{"addList"}, float: func(x []float64) float64 { return fold(Add, x) }},
	Product:      {name: "product", arity: Variadic, aliases: []string{"multiplyList"}, float: func(x []float64) float64 { return fold(Multiply, x) }},
	SubtractList: {name: "subtractList", arity: Variadic, float: func(x []float64) float64 { return fold(Subtract, x) }},
	Mean:         {name: "mean", arity: Variadic, aliases: []string{"average", "avg"}, float: func(x []float64) float64 { return fold(Add, x) / float64(len(x)) }},
	Abs:          {name: "abs", arity: 1, float: func(x []float64) float64 { return math.Abs(x[0]) }},
	Floor:        {name: "floor", arity: 1, float: func(x []float64) float64 { return math.Floor(x[0]) }},
	Sqrt:         {name: "sqrt", arity: 1, float: func(x []float64) float64 { return math.Sqrt(x[0]) }},
	Cbrt:         {name: "cbrt", arity: 1, float: func(x []float64) float64 { return math.Cbrt(x[0]) }},
	Exp:          {name: "exp", arity: 1, float: func(x []float64) float64 { return math.Exp(x[0]) }},
	Ln:           {name: "ln", arity: 1, float: func(x []float64) float64 { return math.Log(x[0]) }},
	Log:          {name: "log", arity: 2, float: func(x []float64) float64 { return math.Log(x[0]) / math.Log(x[1]) }},
	{name: "log10", arity: 1, float: func(x []float64) float64 { return math.Log10(x[0]) }},
	{name: "log2", arity: 1, float: func(x []float64) float64 { return math.Log2(x[0]) }},
	{name: "min", arity: Variadic, float: func(x []float64) float64 { return slices.Min(x) }},
	{name: "max", arity: Variadic, float: func(x []float64) float64 { return slices.Max(x) }},
	{name: "ceil", arity: 1, float: func(x []float64) float64 { return math.Ceil(x[0]) }},
	{name: "round", arity: 1, float: func(x []float64) float64 { return math.Round(x[0]) }},
	{name: "sin", arity: 1, float: func(x []float64) float64 { return math.Sin(x[0]) }},
	{name: "asin", arity: 1, aliases: []string{"arcsin"}, float: func(x []float64) float64 { return math.Asin(x[0]) }},
	{name: "cos", arity: 1, float: func(x []float64) float64 { return math.Cos(x[0]) }},
	{name: "acos", arity: 1, aliases: []string{"arccos"}, float: func(x []float64) float64 { return math.Acos(x[0]) }},
	{name: "tan", arity: 1, float: func(x []float64) float64 { return math.Tan(x[0]) }},
	{name: "atan", arity: 1, aliases: []string{"arctan"}, float: func(x []float64) float64 { return math.Atan(x[0]) }},
	{name: "sinh", arity: 1, float: func(x []float64) float64 { return math.Sinh(x[0]) }},
	{name: "asinh", arity: 1, aliases: []string{"arcsinh"}, float: func(x []float64) float64 { return math.Asinh(x[0]) }},
	{name: "cosh", arity: 1, float: func(x []float64) float64 { return math.Cosh(x[0]) }},
	{name: "acosh", arity: 1, aliases: []string{"arccosh"}, float: func(x []float64) float64 { return math.Acosh(x[0]) }},
	{name: "tanh", arity: 1, float: func(x []float64) float64 { return math.Tanh(x[0]) }},
	{name: "atanh", arity: 1, aliases: []string{"arctanh"}, float: func(x []float64) float64 { return math.Atanh(x[0]) }},
}
