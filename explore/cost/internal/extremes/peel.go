package extremes

import (
	"context"
	"math/bits"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/model/rules"
)

// peel lists the states that no loop leads to, each before all those that it leads to. Often that is all of them.
// It lists the others too. Both lists lie in room. Waiting has a zero for each vertex.
//
// A depth-first search would jump about in memory, and so would every pass in the order that it gives.
// So this sweeps through the vertices by their numbers, again and again, taking those whose turn has come.
// It deals with the arcs of many at once, and without a branch, so that the cache misses overlap.
func peel(ctx context.Context, g *search.Whole, room []graph.Vertex, waiting []uint32) (peeled, others []graph.Vertex) {
	// Waiting counts the arcs to each vertex from those not yet peeled, and ready has a bit for those with none.
	for arcs := range g.AllArcs() {
		for _, a := range arcs {
			waiting[a.To()]++
		}
	}
	ready := make([]uint64, (g.Len()+63)/64)
	ready[0] = uint64(rules.Bit(waiting[0] == 0))
	// Giving up is always safe, and keeps a long thin graph from taking a sweep for each vertex.
	const mostSweeps = 1000
	peeled = room[:0]
	var arcs []search.Arc
	for sweep, before := 0, -1; sweep < mostSweeps && len(peeled) > before; sweep++ {
		before = len(peeled)
		for word := range ready {
			for ready[word] != 0 && ctx.Err() == nil {
				for arcs = arcs[:0]; ready[word] != 0; ready[word] &= ready[word] - 1 {
					v := graph.Vertex(64*word + bits.TrailingZeros64(ready[word]))
					peeled, arcs = append(peeled, v), append(arcs, g.Arcs(v)...)
				}
				for _, a := range arcs {
					waiting[a.To()]--
					ready[a.To()/64] |= uint64(rules.Bit(waiting[a.To()] == 0)) << (a.To() % 64)
				}
			}
		}
	}
	others = peeled[len(peeled):]
	for v, count := range waiting {
		if count > 0 || ready[v/64]&(1<<(v%64)) != 0 {
			others = append(others, graph.Vertex(v))
		}
	}
	return peeled, others
}
