package search

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/kernel"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// examineRuns looks among the expanded states for what a single state cannot
// show: fair loops, and a P that never leads to its Q. A loop found in part of the space
// is a loop of the whole, since all that its states enable is known.
func (s *search) examineRuns(ctx context.Context) error {
	if !slices.ContainsFunc(s.goals, (*goal).needsRuns) {
		return nil
	}
	pool := &memory.Pool{Budget: s.budget}
	defer pool.Free()
	defer s.ignoreConditions(func(g *goal) bool { return !g.needsRuns() })()
	// Leads-to builds a region of its own, and asks here only whether there may be a loop.
	var r *region
	var fair *graph.Fair
	recurrent, err := graph.Recurrent(ctx, s.shared.Tables, s.shared.Tables.Outcomes)
	loops := len(recurrent) > 0
	if err == nil && slices.ContainsFunc(s.goals, func(g *goal) bool { return g.needsRuns() && g.Kind != rules.LeadsTo }) {
		r, fair, err = s.fairLoops(ctx, pool, recurrent, false)
		loops = fair != nil
	}
	for i, g := range s.goals {
		switch {
		case err != nil || !g.needsRuns():
		case g.Kind == rules.LeadsTo:
			if g.restsWithoutQ || loops || g.Once && s.result.Bounded {
				err = s.examineLeadsTo(ctx, i)
			}
		case fair != nil:
			err = s.examineLoops(ctx, i, r, fair)
		}
	}
	return err
}

// ignoreConditions lets the workers skip the conditions of some goals, until restore is called.
func (s *search) ignoreConditions(of func(*goal) bool) (restore func()) {
	unwanted := make([]bool, len(s.conditions))
	for _, g := range s.goals {
		unwanted[g.p], unwanted[g.q] = of(g), of(g)
	}
	set := func(unwanted []bool) {
		for _, w := range s.workers {
			w.kernel.Unwanted = unwanted
		}
	}
	set(unwanted)
	return func() { set(nil) }
}

// needsRuns reports whether examineRuns might find something new about a goal.
func (g *goal) needsRuns() bool { return g.Kind.OfRuns() && !g.ended && (!g.looped || g.restsWithoutQ) }

// fairLoops returns a region that holds every loop of these recurrent outcomes, and its fair components. Both are nil if there are none.
// Unlucky is as in graph.Graph.
func (s *space) fairLoops(ctx context.Context, pool *memory.Pool, recurrent []*tables.Outcome, unlucky bool) (*region, *graph.Fair, error) {
	if len(recurrent) == 0 {
		return nil, nil, nil
	}
	r, err := s.loopRegion(ctx, pool, recurrent)
	if err != nil {
		return nil, nil, err
	}
	r.Unlucky = unlucky
	fair, err := r.FairComponents(ctx, pool, func(graph.Vertex) bool { return true })
	if err != nil || !fair.Any() {
		return nil, nil, err
	}
	return r, fair, nil
}

// loopRegion returns a region that holds every loop of these recurrent outcomes.
//
// Storing the edges of the whole space would take too much memory. But a loop takes only recurrent
// steps, and at least one unavoidable step. So it is enough to start from the states that enable an
// unavoidable step, and follow recurrent ones. If every loop needs a timeout in a quiet cluster,
// the region grows from the quiet states alone.
func (s *space) loopRegion(ctx context.Context, pool *memory.Pool, recurrent []*tables.Outcome) (*region, error) {
	t := s.shared.Tables
	seeds, err := graph.Unavoidable(ctx, t, recurrent)
	if err != nil {
		return nil, err
	}
	used := map[*rules.Rule]bool{}
	for _, o := range seeds {
		used[o.Leaf.Rule] = true
	}
	r, err := s.newRegion(pool)
	if err != nil {
		return nil, err
	}
	isSeed, isRecurrent := among(t, seeds), among(t, recurrent)
	steps := slices.DeleteFunc(slices.Clone(s.program.Rules), func(rule *rules.Rule) bool { return !used[rule] })
	err = r.seed(ctx, steps, nil, func(k *kernel.Kernel, _ int, yield func(uint8)) {
		for _, e := range k.Edges {
			if isSeed(e.Via) {
				yield(e.From)
			}
		}
	})
	// A step that is on no loop and is owed no fairness, such as a fault, has no bearing on any.
	omitted := make([]bool, len(t.Outcomes))
	for i, o := range t.Outcomes {
		omitted[i] = !isRecurrent(o.ID) && len(o.Enables) == 0 && o.Step.Drawn == 0
	}
	for _, w := range s.workers {
		w.kernel.Omitted = omitted
		defer func() { w.kernel.Omitted = nil }()
	}
	if err == nil {
		err = r.addReachable(ctx, func(_ graph.Vertex, via uint32) bool { return isRecurrent(via) })
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// examineLoops reports the nearest fair loop that violates a property, if there is one.
func (s *search) examineLoops(ctx context.Context, property int, r *region, fair *graph.Fair) error {
	g := s.goals[property]
	bad := func(v graph.Vertex) bool { return g.Kind == rules.Terminates || r.isFalse(v, g.p) }
	violating := map[uint32]bool{}
	for v, label := range fair.Label {
		if label != 0 && bad(graph.Vertex(v)) {
			violating[label] = true
		}
	}
	if len(violating) == 0 {
		return nil
	}
	if s.reduced() {
		return s.found(property, nil)
	}
	entry, depth := r.nearest(ctx, func(v graph.Vertex) bool { return violating[fair.Label[v]] })
	if entry.id == 0 {
		return context.Cause(ctx)
	}
	loop, err := fair.Loop(ctx, r.vertex(entry.id), bad)
	if err != nil {
		return err
	}
	g.looped = true
	return s.Found(property, r.lasso(s.pathTo(ctx, entry, depth), loop))
}

// lasso returns the path through some states and then round a loop, which may be empty.
func (r *region) lasso(stem []rules.State, loop []graph.Arc) runs.Path {
	path := runs.NewPath(r.space.program, stem)
	for _, a := range loop {
		path.Loop = len(stem) - 1
		path.Extend(r.space.program, r.Outcome(a).Step, r.storedState(a.To).state)
	}
	return path
}
