package kernel

import "github.com/recount/recount/explore/internal/vector"

// A column holds one slot's value in each state of the batch.
type column struct {
	values [Batch]uint32
	// pieces is empty while the slot has had only value 0.
	pieces []piece
}

// A piece is those of a slot's bits that lie in one word, from bit shift of its value up.
type piece struct {
	vector.Field
	word  int
	shift uint8
}

func piecesOf(places []int) []piece {
	var pieces []piece
	for bit := 0; bit < len(places); {
		p, mask := piece{word: places[bit] / 64, shift: uint8(bit)}, uint64(0)
		for ; bit < len(places) && places[bit]/64 == p.word; bit++ {
			mask |= 1 << (places[bit] % 64)
		}
		p.Field = vector.NewField(mask)
		pieces = append(pieces, p)
	}
	return pieces
}

func (k *Kernel) unpack() {
	for _, c := range k.varying {
		values := c.values[:k.n]
		clear(values)
		for i := range c.pieces {
			p := &c.pieces[i]
			p.Gather(values, k.states[p.word:], k.Words, p.shift)
		}
	}
}
