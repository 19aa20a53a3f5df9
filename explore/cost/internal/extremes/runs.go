// Package extremes finds the least and the most that the runs which end at rest can cost.
package extremes

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/search"
)

// runs is the part of a space from which rest can be reached.
type runs struct {
	*search.Whole
	pool *memory.Pool
	// order lists its vertices by strongly connected component, each after all those that it leads to.
	order []graph.Vertex
	// tangled is how many of them come first and may be on loops. The others are on none.
	tangled int
	// component numbers those from 1, and is 0 for a vertex that cannot reach rest.
	component []uint32
	// isSplit says that those three are complete. Until then they belong to the goroutine that is splitting.
	isSplit atomic.Bool
}

// newRuns returns runs that are still to be split. Their arrays come from pool, which keeps any error.
func newRuns(whole *search.Whole, pool *memory.Pool) *runs {
	n := whole.Len()
	return &runs{Whole: whole, pool: pool, order: memory.Take[graph.Vertex](pool, n), component: memory.Take[uint32](pool, n)}
}

// split fills in the order and the components.
func (r *runs) split(ctx context.Context) error {
	pool := &memory.Pool{Budget: r.pool.Budget}
	defer pool.Free()
	all, scratch := memory.Take[graph.Vertex](pool, r.Len()), memory.Take[uint32](pool, r.Len())
	if pool.Err != nil {
		return pool.Err
	}
	r.order = r.order[:0]
	var count uint32
	// Until some component is left out, every arc that leaves one follows, and its end need not be looked up.
	anyLeftOut := false
	reachesRest := func(v graph.Vertex) bool { return r.AtRest(v) || slices.ContainsFunc(r.Arcs(v), r.follows) }
	keep := func(members []graph.Vertex) {
		count++
		for _, v := range slices.Backward(members) { // mostly, that puts each after those that it leads to
			r.component[v] = count
			r.order = append(r.order, v)
		}
	}
	add := func(members []graph.Vertex) {
		if slices.ContainsFunc(members, reachesRest) {
			keep(members)
		} else {
			anyLeftOut = true
		}
	}
	peeled, others := peel(ctx, r.Whole, all, scratch)
	clear(scratch)
	if err := graph.NewSplitter(r, scratch).Split(ctx, others, add); err != nil {
		return err
	}
	r.tangled = len(r.order)
	for i, v := range slices.Backward(peeled) {
		if !anyLeftOut && len(r.Arcs(v)) > 0 {
			keep(peeled[i : i+1])
		} else {
			add(peeled[i : i+1])
		}
	}
	r.isSplit.Store(true)
	return nil
}

// follows reports whether rest can still be reached after an arc.
func (r *runs) follows(a search.Arc) bool { return r.component[a.To()] != 0 }

// loopArcs iterates over the arcs that stay within a component, and so are on loops.
func (r *runs) loopArcs(members []graph.Vertex) iter.Seq[search.Arc] {
	return func(yield func(search.Arc) bool) {
		for _, v := range members {
			for _, a := range r.Arcs(v) {
				if r.component[a.To()] == r.component[v] && !yield(a) {
					return
				}
			}
		}
	}
}
