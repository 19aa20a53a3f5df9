package search

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/kernel"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/store"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A Whole is an exhausted space with all its steps. It is valid only during the call that is given it.
//
// Vertex 0 is the initial state. The numbers of the others, and the order of arcs, depend on how the workers ran.
// An ID that the store has not used is a vertex that has no arc, to it or from it, and is not at rest.
//
// Sorted and Path use the program, and so are for one goroutine. The other methods are for any number.
type Whole struct {
	Tables *tables.Tables
	space  *space
	// first is the ID of vertex 0.
	first  store.ID
	blocks []block
	// ends has, for each vertex, where its arcs end among those of its block.
	ends   []uint32
	atRest []bool
	// No block has 1<<edgeBits arcs.
	edgeBits int
}

// A block is the arcs of kernel.Batch vertices in a row. One worker makes it, from one run of its kernel.
type block struct {
	arcs []Arc
	// states is how many of the vertices are. Those come first.
	states uint32
}

// An Arc is a step, in one word so that arcs can be kept off the Go heap.
type Arc uint64

// To returns where it leads.
func (a Arc) To() graph.Vertex { return graph.Vertex(a) }

// Via returns the ID of its outcome.
func (a Arc) Via() uint32 { return uint32(a >> 32) }

// Len returns the number of vertices.
func (w *Whole) Len() int { return len(w.atRest) }

// AtRest reports whether a vertex is a state at rest.
func (w *Whole) AtRest(v graph.Vertex) bool { return w.atRest[v] }

// Rests reports whether any is.
func (w *Whole) Rests() bool { return slices.Contains(w.atRest, true) }

// Arcs returns the arcs of a vertex, which must not be changed.
func (w *Whole) Arcs(v graph.Vertex) []Arc {
	return w.blocks[v/kernel.Batch].arcs[w.start(v):w.ends[v]]
}

// AllArcs iterates over the arcs of all vertices, many at a time.
func (w *Whole) AllArcs() iter.Seq[[]Arc] {
	return func(yield func([]Arc) bool) {
		for _, b := range w.blocks {
			if !yield(b.arcs) {
				return
			}
		}
	}
}

func (w *Whole) start(v graph.Vertex) uint32 {
	if v%kernel.Batch == 0 {
		return 0
	}
	return w.ends[v-1]
}

// Range implements graph.Edges.
func (w *Whole) Range(v graph.Vertex) (first, end int) {
	base := int(v/kernel.Batch) << w.edgeBits
	return base + int(w.start(v)), base + int(w.ends[v])
}

// Target implements graph.Edges.
func (w *Whole) Target(edge int) graph.Vertex {
	return w.blocks[edge>>w.edgeBits].arcs[edge&(1<<w.edgeBits-1)].To()
}

// States iterates over the vertices that are states, each after one that leads to it.
func (w *Whole) States() iter.Seq[graph.Vertex] {
	batches := slices.Concat(w.space.levels...)
	return func(yield func(graph.Vertex) bool) {
		for _, batch := range batches {
			for i := range batch.Len {
				if !yield(batch.First - w.first + i) {
					return
				}
			}
		}
	}
}

// Outcome returns the outcome of an arc.
func (w *Whole) Outcome(a Arc) *tables.Outcome { return w.Tables.Outcomes[a.Via()] }

// Sorted returns the arcs of a vertex in an order that does not depend on how they were found.
func (w *Whole) Sorted(v graph.Vertex) []Arc {
	arcs := slices.Clone(w.Arcs(v))
	slices.SortFunc(arcs, func(a, b Arc) int {
		if a.Via() == b.Via() { // one step, settled in two ways
			return w.space.program.Compare(w.state(a.To()), w.state(b.To()))
		}
		return w.Tables.Compare(w.Outcome(a), w.Outcome(b))
	})
	return arcs
}

func (w *Whole) state(v graph.Vertex) rules.State { return w.space.state(w.first + v) }

// Path returns the path from vertex 0 along some arcs.
func (w *Whole) Path(arcs []Arc) runs.Path {
	path := runs.NewPath(w.space.program, []rules.State{w.state(0)})
	for _, a := range arcs {
		path.Extend(w.space.program, w.Outcome(a).Step, w.state(a.To()))
	}
	return path
}

// passWhole builds the graph of an exhausted space for Config.Whole.
func (s *search) passWhole(ctx context.Context) error {
	if len(s.program.Initial) != 1 {
		return errors.New("search: a whole graph needs one initial state")
	}
	pool := &memory.Pool{Budget: s.budget}
	defer pool.Free()
	whole, err := s.newWhole(pool)
	if err != nil {
		return err
	}
	slabs := make([]arcSlabs, len(s.workers))
	for i := range slabs {
		slabs[i].Budget = s.budget
		defer slabs[i].Free()
	}
	err = s.each(ctx, len(whole.blocks), func(w *worker, task int) error { return whole.fill(ctx, w, &slabs[w.id], task) })
	if err != nil {
		return err
	}
	for _, b := range whole.blocks {
		whole.edgeBits = max(whole.edgeBits, bits.Len(uint(len(b.arcs))))
	}
	if len(whole.blocks) > math.MaxInt>>whole.edgeBits {
		return memory.ErrLimit
	}
	return s.Whole(ctx, whole)
}

// newWhole returns a graph whose blocks are still to be filled.
func (s *space) newWhole(pool *memory.Pool) (*Whole, error) {
	batches := slices.Concat(s.levels...)
	w := &Whole{Tables: s.shared.Tables, space: s, first: batches[0].First}
	w.blocks = make([]block, (s.store.Bound()-int(w.first))/kernel.Batch)
	for _, batch := range batches {
		// A batch may lie in two blocks.
		v := batch.First - w.first
		inFirst := min(batch.Len, kernel.Batch-v%kernel.Batch)
		w.blocks[v/kernel.Batch].states += inFirst
		w.blocks[(v+batch.Len-1)/kernel.Batch].states += batch.Len - inFirst
	}
	w.ends = memory.Take[uint32](pool, len(w.blocks)*kernel.Batch)
	w.atRest = memory.Take[bool](pool, len(w.ends))
	return w, pool.Err
}

// fill expands the states of a block again, and keeps their steps.
func (w *Whole) fill(ctx context.Context, by *worker, slabs *arcSlabs, number int) error {
	b, k, first := &w.blocks[number], by.kernel, number*kernel.Batch
	if b.states == 0 {
		return nil
	}
	err := w.space.run(ctx, by, k, store.Span{First: w.first + store.ID(first), Len: b.states})
	if err != nil {
		return err
	}
	by.ids, err = by.writer.Find(by.ids[:0], k.Next, k.Words)
	if err != nil {
		return err
	}
	b.arcs, err = slabs.take(len(k.Edges))
	if err != nil {
		return err
	}
	// This is a counting sort by vertex. Each end is first a count, then a start, and moves on as arcs are placed.
	ends := (*[kernel.Batch]uint32)(w.ends[first:])
	for _, e := range k.Edges {
		ends[e.From]++
	}
	var start uint32
	for i, count := range ends {
		ends[i], start = start, start+count
	}
	for i, e := range k.Edges {
		b.arcs[ends[e.From]] = Arc(e.Via)<<32 | Arc(by.ids[i]-w.first)
		ends[e.From]++
	}
	for i, active := range k.Active[:b.states] {
		w.atRest[first+i] = !active
	}
	return nil
}

// arcSlabs is the memory of one worker's arcs.
type arcSlabs struct {
	memory.Pool
	left  []Arc
	taken int
}

// take returns room for n arcs. Slabs grow with what has been taken, so that a small graph never touches a huge page.
func (s *arcSlabs) take(n int) ([]Arc, error) {
	const largest = 8 * memory.HugePage / 8
	if len(s.left) < n {
		s.left = memory.Take[Arc](&s.Pool, max(n, min(s.taken/2, largest)))
		if s.Err != nil {
			return nil, s.Err
		}
	}
	arcs := s.left[:n:n]
	s.left, s.taken = s.left[n:], s.taken+n
	return arcs, nil
}
