package extremes

import (
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/search"
)

// A score is the cost of the rest of a run, shifted up, less its number of steps, so that of equally costly
// runs the shortest is best. The highest wins, so for a least the cost is negated. At rest it is 0.
type score = int64

const stepBits = 28

// sums scores each vertex twice for each set of weights: first for the least, and then for the most.
type sums struct {
	*solver[score]
	weights [][]int
	// steps has, for each outcome, the card of what taking it adds. That is its class.
	steps []card
	// unbounded marks the scores that a loop can raise for ever. They are no longer kept up.
	unbounded []bool
}

func newSums(r *runs, weights [][]int) (*sums, error) {
	s := &sums{weights: weights, unbounded: make([]bool, 2*len(weights))}
	var err error
	s.solver, err = newSolver(r, s)
	if err != nil {
		return nil, err
	}
	for outcome := range r.Tables.Outcomes {
		var adds []score
		for _, w := range weights {
			cost := score(w[outcome]) << stepBits
			adds = append(adds, -cost-1, cost-1)
		}
		s.steps = append(s.steps, s.number(adds))
	}
	return s, nil
}

// spans returns, once solved, the least and the most that each set of weights can add up to.
func (s *sums) spans() []Span {
	spans := make([]Span, len(s.weights))
	for i, w := range s.weights {
		spans[i] = Span{Least: s.extreme(2*i, w), Most: s.extreme(2*i+1, w)}
	}
	return spans
}

// step returns what an arc adds.
func (s *sums) step(a search.Arc) []score { return s.figures[s.steps[a.Via()]] }

func (s *sums) width(graph.Vertex) int { return len(s.unbounded) }

func (s *sums) admit(members []graph.Vertex) bool {
	for a := range s.loopArcs(members) {
		for i, adds := range s.step(a) {
			if adds > 0 && !s.unbounded[i] {
				s.unbounded[i] = true
				clear(s.carried)
			}
		}
	}
	return true
}

func (s *sums) classify(classes []uint32, b *batch) {
	for i, a := range b.arcs {
		classes[i] = s.steps[a.Via()]
	}
}

func (s *sums) carry(into []score, step card, after []score) []score {
	for i, adds := range s.figures[step] {
		into = append(into, after[i]+adds)
		if s.unbounded[i] {
			into[i] = 0
		}
	}
	return into
}

// extreme follows score i from vertex 0 to rest.
func (s *sums) extreme(i int, weights []int) Extreme {
	e := Extreme{Unbounded: s.unbounded[i]}
	for v := graph.Vertex(0); !e.Unbounded && s.of(v)[i] != 0; {
		arcs := s.Sorted(v)
		a := arcs[slices.IndexFunc(arcs, func(a search.Arc) bool {
			return s.follows(a) && s.of(a.To())[i]+s.step(a)[i] == s.of(v)[i]
		})]
		e.Value += weights[a.Via()]
		e.Run = append(e.Run, a)
		v = a.To()
	}
	return e
}
