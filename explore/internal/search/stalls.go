package search

import (
	"context"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/model/rules"
)

// findStall returns why some fair loop keeps one of the program's waits pending
// and never serves it. It is empty if there is no such loop.
//
// A loop of probability 0 counts too. Enough rounds of it outlast any real timer, and those have a chance.
func (s *space) findStall(ctx context.Context) (string, error) {
	if len(s.program.Waits) == 0 {
		return "", nil
	}
	pool := &memory.Pool{Budget: s.budget}
	defer pool.Free()
	recurrent, err := graph.Recurrent(ctx, s.shared.Tables, graph.NonIdle(s.shared.Tables.Outcomes))
	if err != nil {
		return "", err
	}
	r, fair, err := s.fairLoops(ctx, pool, recurrent, true)
	if fair == nil {
		return "", err
	}
	if s.reduced() {
		return "a timer may stay armed for ever", nil // which node's cannot be told
	}
	pending := make([][]graph.Vertex, len(s.program.Waits))
	for v := graph.Vertex(0); int(v) < r.Len() && ctx.Err() == nil; v++ {
		if fair.Label[v] == 0 {
			continue
		}
		state := r.storedState(v).state
		for i, wait := range s.program.Waits {
			if state.Read(wait.Pending) != 0 {
				pending[i] = append(pending[i], v)
			}
		}
	}
	for i, wait := range s.program.Waits {
		stalls, err := s.neglects(ctx, &r.Graph, pending[i], wait.Action)
		if err != nil {
			return "", err
		}
		if stalls {
			return wait.Why, nil
		}
	}
	return "", context.Cause(ctx)
}

// neglects reports whether a fair loop among some vertices never serves an action.
func (s *space) neglects(ctx context.Context, g *graph.Graph, vertices []graph.Vertex, action rules.Action) (bool, error) {
	pool := &memory.Pool{Budget: s.budget}
	defer pool.Free()
	sub := g.Without(vertices, func(a graph.Arc) bool { return g.Serves(a, action) })
	fair, err := sub.FairComponents(ctx, pool, func(graph.Vertex) bool { return true })
	return err == nil && fair.Any(), err
}
