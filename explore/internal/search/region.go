package search

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/kernel"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/store"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A region is a part of the space with its edges stored. The search itself keeps
// none, so a region is grown from some seeds by expanding its states again.
type region struct {
	graph.Graph
	space *space
	ids   memory.List[store.ID]
	// vertices holds, for each ID, its vertex plus one, or 0, or graph.Nowhere for a state not yet expanded.
	vertices []uint32
	// marks holds for each vertex whether it is active, and then whether each condition is false.
	marks memory.List[bool]
}

func (s *space) newRegion(pool *memory.Pool) (*region, error) {
	r := &region{space: s, vertices: memory.Take[uint32](pool, s.store.Bound())}
	r.Tables = s.shared.Tables
	if pool.Err != nil {
		return nil, pool.Err
	}
	for _, span := range s.levels[len(s.levels)-1] {
		for i := range span.Len {
			r.vertices[span.First+i] = graph.Nowhere
		}
	}
	r.vertices[0] = graph.Nowhere
	return r, nil
}

// include returns the vertex of a state, which it adds if need be.
func (r *region) include(id store.ID) graph.Vertex {
	if r.vertices[id] == 0 {
		r.ids.Push(id)
		r.vertices[id] = uint32(r.ids.Len())
	}
	return r.vertex(id)
}

// vertex returns the vertex of a state, or graph.Nowhere.
func (r *region) vertex(id store.ID) graph.Vertex {
	if r.vertices[id] == graph.Nowhere {
		return graph.Nowhere
	}
	return r.vertices[id] - 1
}

func (r *region) id(v graph.Vertex) store.ID { return *r.ids.At(int(v)) }

func (r *region) mark(v graph.Vertex, i int) bool {
	return *r.marks.At(int(v)*(1+len(r.space.conditions)) + i)
}

func (r *region) atRest(v graph.Vertex) bool                 { return !r.mark(v, 0) }
func (r *region) isFalse(v graph.Vertex, condition int) bool { return r.mark(v, 1+condition) }

func (r *region) storedState(v graph.Vertex) storedState {
	return storedState{r.id(v), r.space.state(r.id(v))}
}

// seed includes each expanded state that a kernel of these rules and conditions, run on it, selects.
func (r *region) seed(ctx context.Context, steps []*rules.Rule, conditions []rules.Condition, selected func(k *kernel.Kernel, n int, yield func(uint8))) error {
	s := r.space
	batches := slices.Concat(s.expanded()...)
	kernels := make([]*kernel.Kernel, len(s.workers))
	return s.each(ctx, len(batches), func(w *worker, task int) error {
		if kernels[w.id] == nil {
			kernels[w.id] = kernel.NewScout(s.shared, steps, conditions)
		}
		k, batch := kernels[w.id], batches[task]
		if err := s.run(ctx, w, k, batch); err != nil {
			return err
		}
		w.ids = w.ids[:0]
		selected(k, int(batch.Len), func(i uint8) { w.ids = append(w.ids, batch.First+uint32(i)) })
		if len(w.ids) > 0 {
			s.shared.Lock()
			defer s.shared.Unlock()
			for _, id := range w.ids {
				r.include(id)
			}
		}
		return nil
	})
}

// A successor is where a step leads, with the ID of its outcome and its ending. A cut step leads to ID 0.
type successor struct {
	id  store.ID
	via uint32
	graph.Ending
}

// endingOf returns what was done to one of a kernel's successors after its step.
func endingOf(k *kernel.Kernel, successor int) graph.Ending {
	e := graph.NoEnding
	if k.Settlings != nil {
		e.Settling = k.Settlings[successor]
	}
	if k.Renamings != nil {
		e.Renaming = k.Renamings[successor]
	}
	return e
}

// An expansion is the steps of a batch of vertices.
type expansion struct {
	spans []store.Span
	steps [kernel.Batch][]successor
	marks []bool
	n     int
}

// addReachable adds every state that the region leads to, by the steps that follow accepts.
// It goes in waves of batches. Adding one wave to the graph is a task beside the expanding of the next.
func (r *region) addReachable(ctx context.Context, follow func(from graph.Vertex, via uint32) bool) error {
	width := 16 * len(r.space.workers)
	wave, before := make([]expansion, 0, width), make([]expansion, 0, width)
	for next := r.Len(); next < r.ids.Len() || len(before) > 0; wave, before = before[:0], wave {
		for len(wave) < width && next < r.ids.Len() {
			wave = wave[:len(wave)+1]
			e := &wave[len(wave)-1]
			e.n, e.spans = min(kernel.Batch, r.ids.Len()-next), e.spans[:0]
			for end := next + e.n; next < end; next++ {
				e.spans = store.Join(e.spans, store.Span{First: *r.ids.At(next), Len: 1})
			}
		}
		err := r.space.each(ctx, 1+len(wave), func(w *worker, task int) error {
			if task == 0 {
				r.addWave(before, follow)
				return nil
			}
			return r.expand(ctx, w, &wave[task-1])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *region) addWave(wave []expansion, follow func(from graph.Vertex, via uint32) bool) {
	var arcs []graph.Arc
	for i := range wave {
		e := &wave[i]
		for _, mark := range e.marks {
			r.marks.Push(mark)
		}
		for _, steps := range e.steps[:e.n] {
			arcs = arcs[:0]
			for _, step := range steps {
				a := graph.Arc{To: graph.Nowhere, Via: graph.Label(step.via)}
				if follow(graph.Vertex(r.Len()), step.via) {
					a = graph.Arc{To: r.include(step.id), Via: r.Label(step.via, step.Ending)}
				}
				arcs = append(arcs, a)
			}
			r.Add(arcs)
		}
	}
}

func (r *region) expand(ctx context.Context, w *worker, e *expansion) error {
	k := w.kernel
	err := r.space.run(ctx, w, k, e.spans...)
	if err != nil {
		return err
	}
	w.ids, err = w.writer.Find(w.ids[:0], k.Next, k.Words)
	if err != nil {
		return err
	}
	e.marks = e.marks[:0]
	for i := range e.n {
		e.steps[i], e.marks = e.steps[i][:0], append(e.marks, k.Active[i])
		for c := range k.False {
			e.marks = append(e.marks, k.False[c][i])
		}
	}
	for i, edge := range k.Edges {
		e.steps[edge.From] = append(e.steps[edge.From], successor{w.ids[i], edge.Via, endingOf(k, i)})
	}
	for _, cut := range k.Cuts {
		e.steps[cut.From] = append(e.steps[cut.From], successor{0, cut.Via, graph.NoEnding})
	}
	return nil
}

// nearest returns the least of the wanted vertices that are closest to the initial states, and its depth.
func (r *region) nearest(ctx context.Context, wanted func(graph.Vertex) bool) (best storedState, depth int) {
	for depth, level := range r.space.expanded() {
		r.eachIn(ctx, level, func(v graph.Vertex) {
			if wanted(v) {
				best.keepLeast(r.space.program, r.id(v), r.space.state(r.id(v)))
			}
		})
		if best.id != 0 {
			return best, depth
		}
	}
	return best, 0
}

// eachIn visits the vertices of a level until ctx ends.
func (r *region) eachIn(ctx context.Context, level []store.Span, visit func(graph.Vertex)) {
	for _, span := range level {
		if ctx.Err() != nil {
			return
		}
		for i := range span.Len {
			if v := r.vertex(span.First + i); v != graph.Nowhere {
				visit(v)
			}
		}
	}
}

// among returns the test for whether an outcome's ID is that of one of these. One that is learned
// later is taken to be, since a step that was only glanced at may come to have an outcome of its own.
func among(t *tables.Tables, outcomes []*tables.Outcome) func(via uint32) bool {
	member := make([]bool, len(t.Outcomes))
	for _, o := range outcomes {
		member[o.ID] = true
	}
	return func(via uint32) bool { return int(via) >= len(member) || member[via] }
}
