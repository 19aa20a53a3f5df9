package kernel

// A column holds one slot's value in each state of the batch.
type column struct {
	values [Batch]uint32
	// pieces is empty while the slot has had only value 0.
	pieces []piece
}

// A piece is a run of a slot's bits that lie side by side in one word.
type piece struct {
	word     int
	from, to uint8
	mask     uint32
}

func piecesOf(places []int) []piece {
	var pieces []piece
	for bit, place := range places {
		if bit > 0 && place == places[bit-1]+1 && place%64 != 0 {
			last := &pieces[len(pieces)-1]
			last.mask = last.mask<<1 | 1
		} else {
			pieces = append(pieces, piece{word: place / 64, from: uint8(place % 64), to: uint8(bit), mask: 1})
		}
	}
	return pieces
}

func (k *Kernel) unpack() {
	for _, c := range k.varying {
		values := c.values[:k.n]
		clear(values)
		for _, p := range c.pieces {
			states, words := k.states[p.word:], k.Words
			for i := range values {
				values[i] |= uint32(states[i*words]>>(p.from&63)) & p.mask << (p.to & 31)
			}
		}
	}
}
