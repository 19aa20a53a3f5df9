package extremes

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/model/rules"
)

// ErrRenumbered says that messages cannot be followed, since they change in a multiset.
var ErrRenumbered = errors.New("turnaround is not computed for epochs or stamps under --reorder")

// A shape is the links of the many states that have as many messages in each channel or, if channels reorder, the same ones.
// What a move does to chains depends on nothing else, so it is worked out once for all of them.
type shape struct {
	links links
	exits []exit
}

// An exit is a move that has been made from a shape.
type exit struct {
	// to is the shape that it leads to, or noShape until that is needed.
	move, to uint32
	// passage is an index in shapes.passages.
	passage uint32
}

// noShape has no links. It is that of a vertex which is known to be on no run.
const noShape = 0

// shapes holds the shapes of a graph.
type shapes struct {
	program *rules.Program
	moves   moves
	// of has, for each vertex, an index in all.
	of       []uint32
	all      []shape
	passages []*passage
	// numbers and traced hold indices in all and passages, by key.
	numbers, traced map[string]uint32
	// classes remembers classify.
	classes memo

	key   []byte
	after links
}

// newShapes finds the shape of each vertex of the runs. Until they are split, it cannot tell which those are, and takes every state.
func newShapes(ctx context.Context, r *runs) (*shapes, error) {
	moves, first := newMoves(r.Tables)
	if moves.reorders && r.Tables.Program.Settle != nil {
		return nil, ErrRenumbered
	}
	s := &shapes{
		program: r.Tables.Program, moves: moves, of: memory.Take[uint32](r.pool, r.Len()),
		all: []shape{noShape: {}}, numbers: map[string]uint32{}, traced: map[string]uint32{}, classes: newMemo(r.Len()),
	}
	if r.pool.Err != nil {
		return nil, r.pool.Err
	}
	s.of[0] = s.number(first)
	for v := range r.States() {
		if ctx.Err() != nil {
			break
		}
		isSplit := r.isSplit.Load()
		for _, a := range r.Arcs(v) {
			if s.of[a.To()] == noShape && (!isSplit || r.follows(a)) {
				s.of[a.To()] = s.next(s.of[v], a)
			}
		}
	}
	return s, context.Cause(ctx)
}

// sorted returns the indices of a shape's links, in an order that does not depend on which message was met first.
func (s *shapes) sorted(shape uint32) []int {
	l := s.all[shape].links
	indices := make([]int, len(l))
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, func(i, j int) int {
		if l[i].Channel != l[j].Channel || l[i].Item == l[j].Item || !s.program.Slots[l[i].Channel].Channel.Reorder {
			return cmp.Compare(i, j)
		}
		return cmp.Compare(s.program.Message(l[i].Item).Key, s.program.Message(l[j].Item).Key)
	})
	return indices
}

// links returns how many a shape has.
func (s *shapes) links(shape uint32) int { return len(s.all[shape].links) }

// number returns the shape that has these links.
func (s *shapes) number(l links) uint32 {
	s.key = s.key[:0]
	for _, link := range l {
		s.key = binary.AppendUvarint(binary.AppendUvarint(s.key, uint64(link.Channel)), uint64(s.moves.item(link.Item)))
	}
	n, ok := s.numbers[string(s.key)]
	if !ok {
		n = uint32(len(s.all))
		s.numbers[string(s.key)] = n
		s.all = append(s.all, shape{links: slices.Clone(l)})
	}
	return n
}

// next returns the shape after an arc.
func (s *shapes) next(from uint32, a search.Arc) uint32 {
	e := s.exit(&s.all[from], a)
	if e.to == noShape {
		m, before := &s.moves.all[e.move], s.all[from].links
		taken, _ := before.Copies(&m.Change)
		s.after = m.apply(s.after, before, taken)
		e.to = s.number(s.after)
	}
	return e.to
}

// passage returns the first of an arc's passages from a shape.
func (s *shapes) passage(from uint32, a search.Arc) *passage {
	return s.passages[s.exit(&s.all[from], a).passage]
}

// classify replaces the shape that each arc leaves with the index of its passages.
func (s *shapes) classify(from []uint32, arcs []search.Arc) {
	for i, a := range arcs {
		e, known := s.classes.entry(s.moves.byOutcome[a.Via()], from[i])
		if !known {
			e.result = s.exit(&s.all[from[i]], a).passage
		}
		from[i] = e.result
	}
}

func (s *shapes) exit(shape *shape, a search.Arc) *exit {
	move := s.moves.byOutcome[a.Via()]
	for i := range shape.exits {
		if shape.exits[i].move == move {
			return &shape.exits[i]
		}
	}
	m := &s.moves.all[move]
	first, end := shape.links.Copies(&m.Change)
	shape.exits = append(shape.exits, exit{move: move, passage: s.trace(m, shape.links, first, end)})
	return &shape.exits[len(shape.exits)-1]
}

// trace returns the number of the passages of a move that may take any link from first up to end.
func (s *shapes) trace(m *move, before links, first, end int) uint32 {
	s.key = binary.AppendUvarint(s.key[:0], uint64(rules.Bit(len(m.Sends) > 0)))
	for taken := first; taken < end; taken++ {
		s.after = m.apply(s.after, before, taken)
		s.key = binary.AppendUvarint(s.key, uint64(len(s.after)))
		for _, link := range m.hears(taken) {
			s.key = binary.AppendUvarint(s.key, uint64(link))
		}
		for _, link := range s.after {
			s.key = binary.AppendUvarint(s.key, uint64(link.Tag))
		}
	}
	n, ok := s.traced[string(s.key)]
	if ok {
		return n
	}
	var p *passage
	for taken := end - 1; taken >= first; taken-- {
		p = &passage{hears: m.hears(taken), sends: len(m.Sends) > 0, before: len(before), other: p}
		s.after = m.apply(s.after, before, taken)
		for _, link := range s.after {
			p.sources = append(p.sources, link.Tag)
		}
	}
	n = uint32(len(s.passages))
	s.traced[string(s.key)] = n
	s.passages = append(s.passages, p)
	return n
}
