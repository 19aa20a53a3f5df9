package extremes

import (
	"context"
	"math/bits"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/search"
)

// peel lists in order the vertices that no loop leads to, each before all those that it leads to, and returns how many
// it found. Often that is all of them. The other vertices follow. Order and waiting have a zero for each vertex.
//
// A depth-first search would jump about in memory, and so would every pass in the order that it gives.
// So this sweeps through the vertices by their numbers, again and again, taking those whose turn has come.
func peel(ctx context.Context, g *search.Whole, order []graph.Vertex, waiting []uint32) (peeled int) {
	// Waiting counts the arcs to each vertex from those not yet peeled, and ready has a bit for those with none.
	ready := make([]uint64, (g.Len()+63)/64)
	for v := range graph.Vertex(g.Len()) {
		for _, a := range g.Arcs(v) {
			waiting[a.To()]++
		}
	}
	for v, arcs := range waiting {
		if arcs == 0 {
			ready[v/64] |= 1 << (v % 64)
		}
	}
	// Giving up is always safe, and keeps a long thin graph from taking a sweep for each vertex.
	const mostSweeps = 1000
	for sweep, before := 0, -1; sweep < mostSweeps && peeled > before; sweep++ {
		before = peeled
		for word := range ready {
			for ready[word] != 0 && ctx.Err() == nil {
				v := graph.Vertex(64*word + bits.TrailingZeros64(ready[word]))
				ready[word] &= ready[word] - 1
				order[peeled] = v
				peeled++
				for _, a := range g.Arcs(v) {
					waiting[a.To()]--
					if waiting[a.To()] == 0 {
						ready[a.To()/64] |= 1 << (a.To() % 64)
					}
				}
			}
		}
	}
	rest := order[:peeled]
	for v, arcs := range waiting {
		if arcs > 0 || ready[v/64]&(1<<(v%64)) != 0 {
			rest = append(rest, graph.Vertex(v))
		}
	}
	return peeled
}
