package extremes

import (
	"encoding/binary"
	"math/bits"
)

// A card is the number of a list of figures in a deck.
type card = uint32

// noCard has no figures. It is the card of a vertex that is not known to reach rest.
const noCard card = 0

// A figure says how well the rest of a run can do in some respect. The highest is best.
type figure interface{ int32 | int64 }

// A deck keeps each list of figures once. A great many vertices have the same list: millions of
// them often share a few thousand. So what is worked out from cards is worth remembering too.
type deck[F figure] struct {
	figures [][]F
	numbers map[string]card
	// joined remembers join.
	joined memo

	key     []byte
	scratch []F
}

func newDeck[F figure](vertices int) deck[F] {
	return deck[F]{figures: [][]F{noCard: nil}, numbers: map[string]card{}, joined: newMemo(vertices)}
}

// number returns the card that has these figures.
func (d *deck[F]) number(figures []F) card {
	d.key = d.key[:0]
	for _, f := range figures {
		d.key = binary.AppendVarint(d.key, int64(f))
	}
	c, ok := d.numbers[string(d.key)]
	if !ok {
		c = card(len(d.figures))
		d.numbers[string(d.key)] = c
		d.figures = append(d.figures, append([]F(nil), figures...))
	}
	return c
}

// join returns the card that has the higher of each figure of two others.
func (d *deck[F]) join(a, b card) card {
	e, known := d.joined.entry(min(a, b), max(a, b))
	if !known {
		d.scratch = append(d.scratch[:0], d.figures[a]...)
		for i, f := range d.figures[b] {
			d.scratch[i] = max(d.scratch[i], f)
		}
		e.result = d.number(d.scratch)
	}
	return e.result
}

// A memo remembers what a function gave for a number and a card. Each result overwrites the last that had its place.
type memo []memoEntry

type memoEntry struct {
	number       uint32
	card, result card
}

func newMemo(vertices int) memo { return make(memo, 1<<min(bits.Len(uint(vertices/4)), 18)) }

// entry returns the place for some arguments, of which c is not noCard. Unless it is known, the caller must set the result.
func (m memo) entry(number uint32, c card) (e *memoEntry, known bool) {
	e = &m[int(uint32(uint64(c)*0x9e3779b97f4a7c15>>40)+number)&(len(m)-1)]
	if e.number == number && e.card == c {
		return e, true
	}
	e.number, e.card = number, c
	return e, false
}
