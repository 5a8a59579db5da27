package rewrite

import "math/bits"

// chain holds the steps so far as a few blocks, like the bits of a binary counter. It counts
// down to the last step, so that the running value meets the small blocks while the large are
// being composed. Where other nodes use the steps' values, this is Brent and Kung's parallel prefix.
type chain struct {
	plain  int     // steps still to be left as they are
	left   int     // steps still to be regrouped
	blocks []block // the first is the running value

	// The last steps are equal. values holds what the first of them was given and what each
	// gave, and squares[k] is 2^k of them composed.
	values, squares []matrix
	steps           int // so far
}

// block is some steps composed.
type block struct {
	matrix
	after matrix // the running value after it, as a constant map; of size 0 until asked for
}

func (ch *chain) restart(value matrix) {
	value.steps = 0
	ch.blocks = append(ch.blocks[:0], block{value, value})
}

func (s *shortener) extend(ch *chain, step matrix) {
	ch.blocks, ch.left = append(ch.blocks, block{matrix: step}), ch.left-1
	for i := bits.TrailingZeros(uint(ch.left)); i > 0 && len(ch.blocks) > 1; i-- { // for 0, all are joined
		n := len(ch.blocks)
		joined := s.compose(&ch.blocks[n-1].matrix, &ch.blocks[n-2].matrix)
		if ch.blocks = append(ch.blocks[:n-2], block{matrix: joined}); n == 2 {
			ch.restart(joined)
		}
	}
}

// prefix returns the running value after the last block.
func (s *shortener) prefix(ch *chain) matrix {
	for i := 1; i < len(ch.blocks); i++ {
		if b := &ch.blocks[i]; b.after.size == 0 {
			b.after = s.compose(&b.matrix, &ch.blocks[i-1].after)
		}
	}
	return ch.blocks[len(ch.blocks)-1].after
}

// byDoubling is prefix after a step. Where most steps are equal it takes half the rounds, since
// 2^k of them lead from any value to a later one, and not only from where a block starts.
func (s *shortener) byDoubling(ch *chain, step matrix) (after matrix) {
	if ch.steps++; ch.squares == nil || step != ch.squares[0] {
		ch.squares, ch.values = append(ch.squares[:0], step), append(ch.values[:0], ch.values[len(ch.values)-1])
	}
	equal := len(ch.values)
	if last := &ch.squares[len(ch.squares)-1]; equal == 2*last.steps {
		ch.squares = append(ch.squares, s.compose(last, last))
	}
	if last := &ch.squares[len(ch.squares)-1]; 2*equal >= ch.steps {
		after = s.compose(last, &ch.values[equal-last.steps])
	} else {
		after = s.prefix(ch)
	}
	ch.values = append(ch.values, after)
	return after
}
