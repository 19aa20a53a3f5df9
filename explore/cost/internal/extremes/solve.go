package extremes

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/search"
)

// A measure gives each vertex some figures, of which each is the highest that any of its arcs allows. At rest, 0 is allowed too.
type measure[F figure] interface {
	// width returns how many figures a vertex has.
	width(v graph.Vertex) int
	// admit is given each component that may have a loop, before its members are improved. False ends the work.
	admit(members []graph.Vertex) bool
	// classify gives each arc of a batch a class. Arcs of one class do the same to figures.
	classify(classes []uint32, b *batch)
	// carry returns, in into, the figures that an arc of some class allows, given those after it.
	carry(into []F, class uint32, after []F) []F
}

// A batch is some vertices, with the arcs of each up to its entry in ends.
type batch struct {
	vertices []graph.Vertex
	arcs     []search.Arc
	ends     []int
}

// A solver works a measure out.
type solver[F figure] struct {
	*runs
	deck[F]
	measure measure[F]
	// cards has that of each vertex.
	cards []card
	// carried remembers measure.carry.
	carried memo

	batch   batch
	classes []uint32
	// fetched keeps the compiler from dropping the reads that only warm the cache.
	fetched card
}

func newSolver[F figure](r *runs, m measure[F]) (*solver[F], error) {
	cards := memory.Take[card](r.pool, r.Len())
	return &solver[F]{runs: r, deck: newDeck[F](r.Len()), measure: m, cards: cards, carried: newMemo(r.Len())}, r.pool.Err
}

// of returns the figures of a vertex. It has none if it cannot reach rest.
func (s *solver[F]) of(v graph.Vertex) []F { return s.figures[s.cards[v]] }

// solve works back from the end of runs, improving each vertex until that changes nothing.
func (s *solver[F]) solve(ctx context.Context) error {
	for rest := s.order[:s.tangled]; len(rest) > 0 && ctx.Err() == nil; {
		n := 1
		for n < len(rest) && s.component[rest[n]] == s.component[rest[0]] {
			n++
		}
		if !s.measure.admit(rest[:n]) {
			return nil
		}
		for again := true; again; {
			again = s.sweep(ctx, rest[:n])
		}
		rest = rest[n:]
	}
	s.sweep(ctx, s.order[s.tangled:])
	return context.Cause(ctx)
}

// sweep improves each vertex once, until ctx ends. Most of the time would go in waiting for memory,
// so it reads the successors of a block of vertices together, which lets the processor wait for many at once.
func (s *solver[F]) sweep(ctx context.Context, vertices []graph.Vertex) (changed bool) {
	const blockSize = 128
	for block := range slices.Chunk(vertices, blockSize) {
		if ctx.Err() != nil {
			return false
		}
		b := s.gather(block)
		s.classes = slices.Grow(s.classes[:0], len(b.arcs))[:len(b.arcs)]
		s.measure.classify(s.classes, b)
		var sum card
		for _, a := range b.arcs {
			sum += s.cards[a.To()]
		}
		s.fetched += sum
		first := 0
		for i, end := range b.ends {
			changed = s.improve(block[i], b.arcs[first:end], s.classes[first:end]) || changed
			first = end
		}
	}
	return changed
}

// gather returns the batch of some vertices, which is valid until the next call.
func (s *solver[F]) gather(vertices []graph.Vertex) *batch {
	arcs, ends := s.batch.arcs[:0], s.batch.ends[:0]
	for _, v := range vertices {
		arcs = append(arcs, s.Arcs(v)...)
		ends = append(ends, len(arcs))
	}
	s.batch = batch{vertices, arcs, ends}
	return &s.batch
}

// improve brings a vertex up to date with where its arcs lead.
func (s *solver[F]) improve(v graph.Vertex, arcs []search.Arc, classes []uint32) (changed bool) {
	best := s.cards[v]
	if best == noCard && s.AtRest(v) {
		best = s.number(make([]F, s.measure.width(v)))
	}
	for i, a := range arcs {
		after := s.cards[a.To()]
		if after == noCard {
			continue
		}
		e, known := s.carried.entry(classes[i], after)
		if !known {
			s.scratch = s.measure.carry(s.scratch[:0], classes[i], s.figures[after])
			e.result = s.number(s.scratch)
		}
		if best == noCard || best == e.result {
			best = e.result
		} else {
			best = s.join(best, e.result)
		}
	}
	changed = best != s.cards[v]
	s.cards[v] = best
	return changed
}
