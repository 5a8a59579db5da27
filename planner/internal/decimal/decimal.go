// Package decimal rewrites a program to work in whole numbers, as one does sums
// of money in cents. float64 holds 100000010 exactly, and 1000000.10 only nearly:
//
//	1000000.10 - 1000000.05  →  (100000010 - 100000005) / 100
//
// The new program has the same true value. Its only new literals are the source's
// with the point moved, and powers of ten.
package decimal

import (
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// maxPlaces is the largest power of ten that float64 holds exactly.
const maxPlaces = 22

// maxOutgrown is how many products may have more places. Past that the program is a long
// recurrence, which whole numbers cannot hold. Its products then put off no division,
// so that equal steps stay equal, and b*1.005 is b*(1005/1000).
const maxOutgrown = 3

// scaled stands for node / divisor / 10^places. Both divisions are put off, so
// that they can be one, which rounds only once.
type scaled struct {
	node    graph.ID
	divisor graph.ID // graph.NoID if there is none
	places  int
	unknown bool // it arrives at run time, so nothing is known of its places
}

type shifter struct {
	from, to *graph.Graph
	has      func(ast.Op) bool
	images   []scaled // by node of from
	span     ast.Span
	// Products may have mostPlaces, and outgrown counts those that would have more.
	mostPlaces, outgrown int
}

// Shift returns p in whole numbers, or nil if it has no decimal point to move.
// has says which operations the agent performs. calls maps the new program's
// calls to those of p.
func Shift(p *graph.Graph, has func(ast.Op) bool) (shifted *graph.Graph, calls map[graph.ID]graph.ID) {
	return shift(p, has, maxPlaces)
}

func shift(p *graph.Graph, has func(ast.Op) bool, mostPlaces int) (shifted *graph.Graph, calls map[graph.ID]graph.ID) {
	s := shifter{from: p, to: graph.New(p.Source, 2*len(p.Nodes)), has: has, images: make([]scaled, len(p.Nodes)), mostPlaces: mostPlaces}
	calls, moved := map[graph.ID]graph.ID{}, false
	for id := range graph.ID(len(p.Nodes)) {
		s.span = p.Nodes[id].Span
		s.images[id] = s.shift(id)
		if moved = moved || s.images[id].places > 0; p.Nodes[id].Op == ast.Call {
			calls[s.images[id].node] = id
		}
	}
	if s.outgrown > maxOutgrown && mostPlaces > 0 {
		return shift(p, has, 0)
	}
	if !moved {
		return nil, nil
	}
	s.to.SetAnswer(ast.Map(p.Answer(), func(id graph.ID) graph.ID {
		s.span = p.Nodes[id].Span
		return s.value(s.images[id], 0)
	}))
	return s.to, calls
}

func (s *shifter) shift(id graph.ID) scaled {
	op, unknown := s.from.Nodes[id].Op, false
	args := make([]scaled, len(s.from.Args(id)))
	for i, arg := range s.from.Args(id) {
		args[i], unknown = s.images[arg], unknown || s.images[arg].unknown
	}
	switch {
	case op == ast.Number:
		return s.literal(s.from.Number(id))
	case op == ast.Name:
		return args[0]
	case !unknown:
		if result, ok := s.arithmetic(op, args); ok {
			return result
		}
	}
	values := make([]graph.ID, len(args))
	for i, arg := range args {
		values[i] = s.value(arg, 0)
	}
	result := scaled{divisor: graph.NoID, unknown: unknown || op == ast.Input || op == ast.Call}
	switch op {
	case ast.Input:
		result.node = s.to.AddInput(s.from.Name(id), s.span)
	case ast.Call:
		result.node = s.to.AddCall(*s.from.Call(id), s.span, values...)
	case ast.Member:
		result.node = s.to.AddMember(values[0], s.from.Name(id), s.span)
	default:
		result.node = s.to.Add(op, s.span, values...)
	}
	return result
}

func (s *shifter) literal(v number.Value) scaled {
	for places := 0; places <= maxPlaces && v.IsExact(); places++ {
		if moved := move(v, places); moved.IsWhole() {
			return scaled{node: s.to.AddNumber(moved, s.span), divisor: graph.NoID, places: places}
		}
	}
	return scaled{node: s.to.AddNumber(v, s.span), divisor: graph.NoID}
}

// arithmetic applies an operation through which a power of ten can pass.
func (s *shifter) arithmetic(op ast.Op, args []scaled) (result scaled, ok bool) {
	switch op {
	case ast.Neg:
		result = args[0]
		result.node = s.to.Add(op, s.span, result.node)
		return result, true
	case ast.Add, ast.Subtract, ast.Sum, ast.SubtractList, ast.Mean, ast.Min, ast.Max, ast.Abs:
		return s.aligned(op, args), true
	case ast.Mod:
		if s.has(op) { // or else it may be precomputed, and reported at the wrong scale
			return s.aligned(op, args), true
		}
	case ast.FloorDivide:
		result = s.aligned(op, args)
		result.places = 0
		return result, true
	case ast.Multiply, ast.Product:
		return s.product(op, args)
	case ast.Divide:
		return s.quotient(args[0], args[1])
	case ast.Pow:
		if n, ok := s.smallWhole(args[1]); ok && n*args[0].places <= maxPlaces {
			base := s.value(args[0], args[0].places)
			return scaled{node: s.to.Add(op, s.span, base, args[1].node), divisor: graph.NoID, places: n * args[0].places}, true
		}
	case ast.RoundTo: // a tie is then a half, which float64 holds exactly
		if places, ok := s.smallWhole(args[1]); ok && s.has(ast.Round) {
			return scaled{node: s.to.Add(ast.Round, s.span, s.value(args[0], places)), divisor: graph.NoID, places: places}, true
		}
	}
	return scaled{}, false
}

// aligned gives all operands as many places as the longest.
func (s *shifter) aligned(op ast.Op, args []scaled) scaled {
	places, nodes := 0, make([]graph.ID, len(args))
	for _, arg := range args {
		places = max(places, arg.places)
	}
	for i, arg := range args {
		nodes[i] = s.value(arg, places)
	}
	return scaled{node: s.to.Add(op, s.span, nodes...), divisor: graph.NoID, places: places}
}

func (s *shifter) product(op ast.Op, args []scaled) (scaled, bool) {
	result, nodes := scaled{divisor: graph.NoID}, make([]graph.ID, len(args))
	for i, arg := range args {
		nodes[i], result.divisor = arg.node, s.times(result.divisor, arg.divisor)
		result.places += arg.places
	}
	result.node = s.to.Add(op, s.span, nodes...)
	if result.places > s.mostPlaces {
		s.outgrown++
	}
	return result, result.places <= s.mostPlaces
}

func (s *shifter) quotient(a, b scaled) (scaled, bool) {
	if zeros, ok := s.powerOfTen(b); ok { // as in 15%
		a.places += zeros
		return a, a.places <= maxPlaces
	}
	extra := max(b.places-a.places, 0)
	return scaled{
		node:    s.moved(a.node, extra),
		divisor: s.times(a.divisor, s.value(b, b.places)),
		places:  a.places + extra - b.places,
	}, true
}

// value returns a node for x times 10^places.
func (s *shifter) value(x scaled, places int) graph.ID {
	node := s.moved(x.node, max(places-x.places, 0))
	if x.places > places {
		if x.divisor == graph.NoID {
			x.divisor = s.to.AddNumber(move(number.Int(1), x.places-places), s.span)
		} else {
			x.divisor = s.moved(x.divisor, x.places-places)
		}
	}
	if x.divisor == graph.NoID {
		return node
	}
	return s.to.Add(ast.Divide, s.span, node, x.divisor)
}

// moved multiplies a node by 10^places. A literal just has its point moved.
func (s *shifter) moved(node graph.ID, places int) graph.ID {
	switch {
	case places == 0:
		return node
	case s.to.Nodes[node].Op == ast.Number:
		return s.to.AddNumber(move(s.to.Number(node), places), s.span)
	case s.to.Nodes[node].Op == ast.Neg && s.to.Nodes[s.to.Args(node)[0]].Op == ast.Number:
		return s.to.Add(ast.Neg, s.span, s.moved(s.to.Args(node)[0], places))
	}
	return s.times(node, s.to.AddNumber(move(number.Int(1), places), s.span))
}

// times multiplies nodes, of which graph.NoID stands for 1.
func (s *shifter) times(a, b graph.ID) graph.ID {
	switch {
	case a == graph.NoID:
		return b
	case b == graph.NoID:
		return a
	}
	return s.to.Add(ast.Multiply, s.span, a, b)
}

// smallWhole returns x, if it is a literal from 0 to maxPlaces.
func (s *shifter) smallWhole(x scaled) (int, bool) {
	if digits, ok := s.digits(x); ok {
		if n, err := strconv.Atoi(digits); err == nil && 0 <= n && n <= maxPlaces {
			return n, true
		}
	}
	return 0, false
}

func (s *shifter) powerOfTen(x scaled) (zeros int, ok bool) {
	digits, ok := s.digits(x)
	return len(digits) - 1, ok && strings.TrimRight(digits, "0") == "1"
}

// digits returns the text of x, if it is a whole literal of modest size.
func (s *shifter) digits(x scaled) (string, bool) {
	if x.places > 0 || x.divisor != graph.NoID || s.to.Nodes[x.node].Op != ast.Number {
		return "", false
	}
	n, ok := s.to.Number(x.node).Int64()
	return strconv.FormatInt(n, 10), ok
}

// move returns v times 10^places. Past the limit of magnitude it gives a wrong
// number, in a plan that overflows whatever is done.
func move(v number.Value, places int) number.Value {
	if places == 0 {
		return v
	}
	power, _ := number.Parse("1e" + strconv.Itoa(places))
	moved, _ := v.Mul(power)
	return moved
}
