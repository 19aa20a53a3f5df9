package search

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/kernel"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/model/rules"
)

// examineWaits decides P leads-to Q. A state is waiting if it can be reached
// from one where P is true with Q false all the way. The property fails if a
// waiting state is at rest, or on a fair loop of waiting states.
func (s *search) examineWaits(ctx context.Context, property int) error {
	g := s.goals[property]
	pool := &memory.Pool{Budget: s.budget}
	defer pool.Free()
	r, err := s.newRegion(pool)
	if err != nil {
		return err
	}
	err = r.seed(ctx, nil, []rules.Condition{g.P, g.Q}, func(k *kernel.Kernel, n int, yield func(uint8)) {
		for i := range n {
			if !k.False[0][i] && k.False[1][i] {
				yield(uint8(i))
			}
		}
	})
	if err != nil {
		return err
	}
	w := &waits{region: r, seeds: r.ids.Len(), waiting: func(v graph.Vertex) bool { return r.isFalse(v, g.q) }}
	if err := r.close(ctx, func(from graph.Vertex, _ uint32) bool { return w.waiting(from) }); err != nil {
		return err
	}
	if err := w.measure(ctx, pool); err != nil {
		return err
	}
	if end, ok := w.nearest(r.atRest); ok {
		g.ended = true
		return s.Found(property, r.lasso(w.pathTo(ctx, end), nil))
	} else if g.looped {
		return nil
	}
	fair, err := r.FairComponents(ctx, pool, w.waiting)
	if err != nil {
		return err
	}
	entry, ok := w.nearest(func(v graph.Vertex) bool { return fair.Label[v] != 0 })
	if !ok {
		return nil
	}
	loop, err := fair.Loop(ctx, entry, w.waiting)
	if err != nil {
		return err
	}
	g.looped = true
	return s.Found(property, r.lasso(w.pathTo(ctx, entry), loop))
}

// waits is a region whose first vertices are the seeds, where a wait begins.
type waits struct {
	*region
	seeds   int
	waiting func(graph.Vertex) bool
	// rounds holds the waiting vertices by the fewest steps in which a run can be waiting
	// there. For a seed that is its depth.
	rounds [][]graph.Vertex
}

func (w *waits) measure(ctx context.Context, pool *memory.Pool) error {
	seen, order := memory.Take[bool](pool, w.Len()), memory.Take[graph.Vertex](pool, w.Len())
	if pool.Err != nil {
		return pool.Err
	}
	order = order[:0]
	levels := w.space.expanded()
	var previous []graph.Vertex
	for depth := 0; (depth < len(levels) || len(previous) > 0) && ctx.Err() == nil; depth++ {
		first := len(order)
		if depth < len(levels) {
			w.eachIn(ctx, levels[depth], func(v graph.Vertex) {
				if int(v) < w.seeds {
					seen[v], order = true, append(order, v)
				}
			})
		}
		for _, v := range previous {
			for a := range w.Arcs(v) {
				if a.To != graph.Nowhere && !seen[a.To] && w.waiting(a.To) {
					seen[a.To], order = true, append(order, a.To)
				}
			}
		}
		previous = order[first:]
		w.rounds = append(w.rounds, previous)
	}
	return context.Cause(ctx)
}

// least returns the least wanted vertex of a round.
func (w *waits) least(round int, wanted func(graph.Vertex) bool) (graph.Vertex, bool) {
	var best pick
	for _, v := range w.rounds[round] {
		if wanted(v) {
			best.offer(w.space.program, w.id(v), w.pick(v).state)
		}
	}
	return w.vertex(best.id), best.id != 0
}

func (w *waits) nearest(wanted func(graph.Vertex) bool) (graph.Vertex, bool) {
	for round := range w.rounds {
		if v, ok := w.least(round, wanted); ok {
			return v, true
		}
	}
	return 0, false
}

// pathTo returns a shortest path that is waiting when it reaches end.
func (w *waits) pathTo(ctx context.Context, end graph.Vertex) []rules.State {
	round := slices.IndexFunc(w.rounds, func(vertices []graph.Vertex) bool { return slices.Contains(vertices, end) })
	var tail []rules.State
	for ; int(end) >= w.seeds; round-- {
		tail = append(tail, w.pick(end).state)
		child := end
		end, _ = w.least(round-1, func(v graph.Vertex) bool { return w.HasArc(v, func(a graph.Arc) bool { return a.To == child }) })
	}
	slices.Reverse(tail)
	return append(w.space.pathTo(ctx, w.pick(end), round), tail...)
}
