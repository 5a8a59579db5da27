package evaluator_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/library/operation"
)

// formula builds a random program over the inputs a, b and c.
type formula struct {
	*rand.Rand
	program *graph.Graph
	inputs  []graph.ID
	text    map[graph.ID]string
}

var inputNames = []string{"a", "b", "c"}

func newFormula(r *rand.Rand, ops []ast.Op) *formula {
	f := &formula{Rand: r, program: graph.New("", 0), text: map[graph.ID]string{}}
	for _, name := range inputNames {
		f.inputs = append(f.inputs, f.program.AddInput(name, ast.Span{}))
		f.text[f.program.Root()] = name
	}
	f.program.SetAnswer(ast.Scalar(f.node(ops, 2+r.IntN(3))))
	return f
}

func (f *formula) literal(texts ...string) graph.ID {
	text := texts[f.IntN(len(texts))]
	v, _ := number.Parse(text)
	id := f.program.AddNumber(v, ast.Span{})
	f.text[id] = text
	return id
}

func (f *formula) node(ops []ast.Op, depth int) graph.ID {
	if depth == 0 {
		if f.IntN(4) == 0 {
			return f.literal("1", "2", "3", "12", "0.5", "1.0825", "100")
		}
		return f.inputs[f.IntN(len(f.inputs))]
	}
	op := ops[f.IntN(len(ops))]
	var args []graph.ID
	switch op {
	case ast.Pow:
		args = append(args, f.node(ops, depth-1), f.literal("2", "3", "-2", "7", "0.5", "1.5", "0.25"))
	case ast.RoundTo:
		args = append(args, f.node(ops, depth-1), f.literal("2", "-1", "20"))
	default:
		for range (op.Arity() + 3) % 3 { // a list has two
			args = append(args, f.node(ops, depth-1))
		}
	}
	id, texts := f.program.Add(op, ast.Span{}, args...), []string{}
	for _, arg := range args {
		texts = append(texts, f.text[arg])
	}
	f.text[id] = fmt.Sprintf("%v(%s)", op, strings.Join(texts, ", "))
	return id
}

func (f *formula) cell() number.Value {
	text := fmt.Sprintf("%.*f", f.IntN(7), (f.Float64()-0.1)*[]float64{1, 10, 1e3, 1e6}[f.IntN(4)])
	v, _ := number.Parse(text)
	return v
}

func printed(v number.Value, err error) string {
	if err != nil {
		return "refused"
	}
	return fmt.Sprint(v, v.IsWhole(), v.Float64())
}

// exactly is Value with no shortcut through machine words.
func exactly(p *graph.Graph, answer graph.ID) (number.Value, error) {
	for c := arith.NewContext(); ; {
		values := make([]arith.Value, len(p.Nodes))
		for id := graph.ID(0); id <= p.Root() && c.Err() == nil; id++ {
			var args []arith.Value
			for _, arg := range p.Args(id) {
				args = append(args, values[arg])
			}
			if op := p.Nodes[id].Op; op == ast.Number {
				values[id] = arith.Value(p.Number(id))
			} else {
				values[id] = operation.Table[op].Exact(c, args)
			}
		}
		if c.Vouch(values[answer]); c.Err() == nil && c.IsSettled(values[answer]) || !c.Refine() {
			return number.Value(values[answer]), c.Err()
		}
	}
}

// Machine words must print just what math/big prints, prepared or not.
func TestShortcutsChangeNoAnswer(t *testing.T) {
	arithmetic := []ast.Op{ast.Add, ast.Subtract, ast.Multiply, ast.Multiply, ast.Pow}
	divisions := append([]ast.Op{ast.Divide, ast.Divide, ast.Mean}, arithmetic...)
	steps := append([]ast.Op{ast.Abs, ast.Min, ast.Max, ast.Floor, ast.Ceil, ast.Trunc, ast.Round, ast.RoundTo, ast.Mod}, divisions...)
	functions := append([]ast.Op{ast.Sqrt, ast.Sqrt, ast.Pi, ast.Pi, ast.E, ast.Ln, ast.Exp, ast.Log10}, divisions...)
	for _, name := range []string{"sin", "tan", "atan", "cbrt", "sign"} {
		op, _ := ast.Lookup(name)
		functions = append(functions, op)
	}

	r := rand.New(rand.NewPCG(1, 2))
	for i := range 400 {
		f := newFormula(r, [][]ast.Op{arithmetic, divisions, steps, functions}[i%4])
		prepared, err := evaluator.Prepare(t.Context(), f.program, inputNames)
		if err != nil {
			continue // a fault among its constants
		}
		for range 10 {
			cells := []number.Value{f.cell(), f.cell(), f.cell()}
			p := f.program.WithValues(map[graph.ID]number.Value{0: cells[0], 1: cells[1], 2: cells[2]})
			plain := printed(trueValue(p))
			want := printed(exactly(p, p.Answer().Number))
			require.Equal(t, want, plain, "%s at %v", f.text[p.Answer().Number], cells)
			if nearest, ok := prepared.Float64(cells); ok {
				require.Equal(t, strings.Fields(want)[2], fmt.Sprint(nearest))
			}
			if text, ok := new(evaluator.Printer).Append(nil, prepared, cells); ok {
				require.Equal(t, strings.Fields(want)[0], string(text))
			}
			answer, err := prepared.Answer(t.Context(), cells)
			require.Equal(t, want, printed(answer.Number, err), "%s at %v", f.text[p.Answer().Number], cells)
		}
	}
}

// In math/big this takes more work than is allowed, so machine words must settle it.
func TestPresentValueOverManyPeriods(t *testing.T) {
	assert.Equal(t, "9999.545773661106", outcome(t, parse(t, "sum(1/1.0001^k for k in 1..100000)")))
}

func TestPreparedValuesKeepTheirInputs(t *testing.T) {
	prepared, err := eval.Prepare(t.Context(), "x^-50", grammar.Options{Inputs: []string{"unused", "x"}})
	require.NoError(t, err)

	var group sync.WaitGroup
	for x := range int64(8) {
		group.Go(func() {
			inputs := []number.Value{{}, number.Int(x + 3)}
			v, err := prepared.Value(inputs...)
			assert.NoError(t, err)
			inputs[1] = number.Int(1)
			fraction, _ := v.Fraction()
			assert.Equal(t, "1/"+outcome(t, parse(t, fmt.Sprint(x+3, "^50"))), fraction)
		})
	}
	group.Wait()

	_, err = prepared.Value(number.Int(1))
	assert.ErrorContains(t, err, "prepared for 2 inputs")
	_, err = eval.Prepare(t.Context(), "x + y", grammar.Options{Inputs: []string{"y"}})
	assert.Equal(t, ast.CodeUnboundName, codeOf(err))
}

// There are more lengths here than shapes are kept.
func TestInputsMayDecideTheShape(t *testing.T) {
	prepared, err := eval.Prepare(t.Context(), "if(n > 3, sum(1..n), 6/n)", grammar.Options{Inputs: []string{"n"}})
	require.NoError(t, err)
	var group sync.WaitGroup
	for n := range int64(100) {
		group.Go(func() {
			switch got, err := prepared.Float64(number.Int(n)); {
			case n == 0:
				assert.Equal(t, ast.CodeDivisionByZero, codeOf(err))
			case n <= 3:
				assert.EqualValues(t, 6/n, got)
			default:
				assert.EqualValues(t, n*(n+1)/2, got)
			}
		})
	}
	group.Wait()
}
