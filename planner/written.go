package planner

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
)

// maxWrittenTasks stops expansions early. It is above MaxTasks because a list
// tool can take a long sum down to one task.
const maxWrittenTasks = 2*MaxTasks + MaxTasks/4

// writer lowers a program to one task per operator, in the source's grouping.
type writer struct {
	*graph
	program    *ast.Program
	precompute bool
	refs       []ref                   // by ast.ID
	known      map[ast.ID]number.Value // the values that lowering may ask for
	factorials []ref                   // factorials[n] is n!
}

func (w *writer) write(program *ast.Program, precompute bool) (ref, error) {
	w.program, w.precompute = program, precompute
	w.refs = slices.Grow(w.refs[:0], len(program.Nodes))
	w.factorials = append(w.factorials[:0], one, one)
	if err := w.evaluate(); err != nil {
		return zero, err
	}
	literals := 0
	for i := range program.Nodes {
		source := &program.Nodes[i]
		w.span = source.Span
		before := len(w.nodes)
		w.refs = append(w.refs, w.lower(ast.ID(i), source.Op))
		if source.Op == ast.Number {
			literals += len(w.nodes) - before
		}
		if len(w.nodes)-literals > maxWrittenTasks {
			return zero, tooManyTasks(program)
		}
	}
	return w.answer(w.refs[program.Root()]), nil
}

// evaluate finds the values that decide the plan's shape, and those that
// --precompute may need, in one run of the evaluator.
func (w *writer) evaluate() error {
	var wanted []ast.ID
	for i := range w.program.Nodes {
		op := w.program.Nodes[i].Op
		if op < ast.Neg || w.has(op) && op.Arity() != ast.Variadic {
			continue
		}
		if w.precompute && (op != ast.Neg || !w.has(ast.Multiply)) {
			wanted = append(wanted, ast.ID(i))
		}
		if op == ast.Pow || op == ast.Factorial {
			args := w.program.Args(ast.ID(i))
			if last := args[len(args)-1]; w.program.Nodes[last].Op != ast.Number {
				wanted = append(wanted, last)
			}
		}
	}
	if w.known = nil; wanted == nil {
		return nil
	}
	values, err := eval.Values(w.program, wanted)
	w.known = make(map[ast.ID]number.Value, len(values))
	for i, value := range values {
		w.known[wanted[i]] = value
	}
	return err
}

// whole returns the value of an exponent or a factorial's argument.
func (w *writer) whole(source ast.ID) (int64, bool) {
	if w.program.Nodes[source].Op == ast.Number {
		return w.program.Number(source).Int64()
	}
	return w.known[source].Int64()
}

func (w *writer) lower(source ast.ID, op ast.Op) ref {
	var r ref
	switch sources := w.program.Args(source); {
	case op == ast.Number:
		return w.literal(w.program.Number(source).Float64())
	case op == ast.Name:
		return w.refs[sources[0]]
	case len(sources) == 0:
		return w.literal(op.Float64(nil))
	case op == ast.Neg:
		r = w.opposite(w.refs[sources[0]])
	default:
		r = w.operation(op, sources)
	}
	if w.precompute && w.at(r).flaws&noTool != 0 {
		if value, ok := w.known[source]; ok {
			return w.literal(value.Float64())
		}
	}
	return r
}

func (w *writer) operation(op ast.Op, sources []ast.ID) ref {
	if op.Arity() == 2 && kindOf(op) != op {
		return w.binary(op, w.refs[sources[0]], w.refs[sources[1]])
	}
	base := len(w.stack)
	for i, source := range sources {
		arg := operand{w.refs[source], 1}
		if op == ast.SubtractList && i > 0 {
			arg.count = -1
		}
		w.stack = append(w.stack, arg)
	}
	defer w.pop(base)
	args := w.stack[base:]
	if !w.accepts(op, args) {
		if r, ok := w.expand(op, args, sources[len(sources)-1]); ok {
			return r
		}
	}
	return w.task(op, args)
}

// expand spells an operation that the target lacks in others, where that is exact.
func (w *writer) expand(op ast.Op, args []operand, last ast.ID) (ref, bool) {
	switch op {
	case ast.Sum:
		return w.list(ast.Add, args), true
	case ast.SubtractList:
		return w.list(ast.Subtract, args), true
	case ast.Product:
		return w.list(ast.Multiply, args), true
	case ast.Mean:
		return w.binary(ast.Divide, w.list(ast.Add, args), w.literal(float64(len(args)))), true
	case ast.FloorDivide:
		if w.has(ast.Floor) {
			return w.task(ast.Floor, []operand{{w.binary(ast.Divide, args[0].ref, args[1].ref), 1}}), true
		}
	case ast.Pow:
		if exponent, ok := w.whole(last); ok {
			return w.power(args[0].ref, exponent), true
		}
	case ast.Factorial:
		if n, ok := w.whole(last); ok && n <= MaxTasks {
			return w.factorial(int(n)), true
		}
	}
	return zero, false
}

// power squares and multiplies.
func (w *writer) power(base ref, exponent int64) ref {
	if exponent == 0 {
		return one
	}
	size := uint64(max(exponent, -exponent))
	result := base
	for bit := bits.Len64(size) - 2; bit >= 0; bit-- {
		result = w.binary(ast.Multiply, result, result)
		if size>>bit&1 == 1 {
			result = w.binary(ast.Multiply, result, base)
		}
	}
	if exponent < 0 {
		return w.binary(ast.Divide, one, result)
	}
	return result
}

func (w *writer) factorial(n int) ref {
	for k := len(w.factorials); k <= n; k++ {
		product := w.literal(float64(k))
		if k > 2 {
			product = w.binary(ast.Multiply, w.factorials[k-1], product)
		}
		w.factorials = append(w.factorials, product)
	}
	return w.factorials[n]
}

func tooManyTasks(program *ast.Program) error {
	return &ast.Error{
		Code: ast.CodeLimit, Source: program.Source, Span: program.Nodes[program.Root()].Span,
		Message: fmt.Sprintf("the plan needs more than %d tasks", MaxTasks),
		Hint:    "split the expression, or get its value here with `calcc eval`",
	}
}
