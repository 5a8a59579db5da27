package planner

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
)

// power enqueues factors whose product is base^count. The squares that the
// exponent's bits name are joined with the product's other factors, which takes
// the fewest rounds; an addition chain can take fewer tasks.
//
//	x^15  =>  (x * x^2) * x^4 * x^8   6 tasks in 4 rounds
//	x^15  =>  x^5 * x^5 * x^5         5 tasks in 5 rounds
func (s *scheduler) power(base ref, count int32) {
	exponent, side := abs(count), count/abs(count)
	if exponent == 1 {
		s.enqueue(base, side)
		return
	}
	s.at(base).shared = true
	switch {
	case s.has(ast.Pow) && exponent > 2:
		s.enqueue(s.task(ast.Pow, []operand{{base, 1}, {s.literal(float64(exponent)), 1}}), side)
	case s.isLiteral(base) && s.productLists && exponent > maxRepeats && s.spend(2*listedPower):
		if rest := exponent % listedPower; rest > 0 {
			s.enqueue(s.repeat(base, rest), side)
		}
		s.power(s.repeat(base, listedPower), side*(exponent/listedPower))
	case s.fewTasks && exponent <= maxChainExponent && chainLength(exponent) < squaringLength(exponent):
		s.enqueue(s.additionChain(base, exponent), side)
	default:
		for square := base; exponent > 0; exponent >>= 1 {
			if exponent&1 == 1 {
				s.enqueue(square, side)
			}
			if exponent > 1 {
				s.at(square).shared = true
				square = s.binary(ast.Multiply, square, square)
			}
		}
	}
}

// listedPower is the power of a literal that one list takes when the whole is too long.
const listedPower = 512

func (s *scheduler) repeat(literal ref, count int32) ref {
	base := len(s.stack)
	for range count {
		s.push(literal, 1)
	}
	return s.list(ast.Multiply, s.pop(base))
}

func squaringLength(exponent int32) int {
	return bits.Len32(uint32(exponent)) + bits.OnesCount32(uint32(exponent)) - 2
}

func chainLength(exponent int32) (length int) {
	for ; exponent > 1; exponent = powerTree()[exponent] {
		length++
	}
	return length
}

func (s *scheduler) additionChain(base ref, exponent int32) ref {
	if exponent == 1 {
		return base
	}
	parent := powerTree()[exponent]
	return s.binary(ast.Multiply, s.additionChain(base, parent), s.additionChain(base, exponent-parent))
}

const maxChainExponent = 1024

// powerTree is Knuth's: each exponent is its parent plus one of the parent's
// ancestors, so the path from 1 is a short addition chain.
var powerTree = sync.OnceValue(func() []int32 {
	parents := make([]int32, maxChainExponent+1)
	queue := []int32{1}
	for i := 0; i < len(queue); i++ {
		var path []int32
		for k := queue[i]; k > 0; k = parents[k] {
			path = append(path, k)
		}
		for _, ancestor := range slices.Backward(path) {
			if child := queue[i] + ancestor; child <= maxChainExponent && parents[child] == 0 {
				parents[child] = queue[i]
				queue = append(queue, child)
			}
		}
	}
	return parents
})
