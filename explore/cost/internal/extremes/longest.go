package extremes

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/model/rules"
)

// gains is, for each link of each state, how many more messages a chain that has got there can gain.
// A longest chain is one chain in one run, so the links need not agree on a run, and no state is needed twice.
type gains struct {
	*solver[int32]
	shapes *shapes
	// unbounded says that some chain can grow without end.
	unbounded bool
}

// most finds the longest chain of any run.
func (r *turnaround) most(ctx context.Context) (Extreme, error) {
	g := &gains{shapes: r.shapes}
	var err error
	g.solver, err = newSolver(r.runs, g)
	if err == nil {
		err = g.solve(ctx)
	}
	if err != nil || g.unbounded {
		return Extreme{Unbounded: g.unbounded}, err
	}
	most := slices.Max(g.of(0))
	run, err := g.run(ctx, slices.Index(g.of(0), most))
	return Extreme{Value: int(most), Run: run}, err
}

func (g *gains) width(v graph.Vertex) int { return g.shapes.links(g.shapes.of[v]) }

func (g *gains) admit(members []graph.Vertex) bool {
	g.unbounded = g.relaysForEver(members)
	return !g.unbounded
}

// classify gives each arc the number of its passages.
func (g *gains) classify(classes []uint32, b *batch) {
	first := 0
	for i, end := range b.ends {
		for shape := g.shapes.of[b.vertices[i]]; first < end; first++ {
			classes[first] = shape
		}
	}
	g.shapes.classify(classes, b.arcs)
}

func (g *gains) carry(into []int32, class uint32, after []int32) []int32 {
	first := g.shapes.passages[class]
	into = append(into, make([]int32, first.before+2)...)
	for p := first; p != nil; p = p.other {
		p.pull(into, after)
	}
	return into[:first.before]
}

// pull raises the gains before a passage to what those after it allow. Before has room for the step's own two links.
func (p *passage) pull(before, after []int32) {
	heard, sent := p.before, p.before+1
	before[heard], before[sent] = 0, 0
	for i, source := range p.sources {
		before[source] = max(before[source], after[i])
	}
	gain := before[heard]
	if p.sends {
		gain = max(gain, before[sent]+1)
	}
	for _, link := range p.hears {
		before[link] = max(before[link], gain)
	}
}

// A stop is a state on the way, and the link where the chain is, or spent once it has nothing more to gain.
type stop struct {
	v    graph.Vertex
	link int
}

const spent = -1

func (g *gains) stopAt(v graph.Vertex, link int) stop {
	if g.of(v)[link] == 0 {
		link = spent
	}
	return stop{v, link}
}

// run returns a run in which the chain at a link of vertex 0 gains all that it can.
//
// Any step that costs the chain nothing will do, unless it leads round in circles.
// So the search is breadth first within a component, and takes the first way out of it.
func (g *gains) run(ctx context.Context, link int) ([]search.Arc, error) {
	type visit struct {
		stop
		trail *trail
	}
	seen := map[stop]bool{}
	for queue := []visit{{stop: g.stopAt(0, link)}}; ctx.Err() == nil; {
		at := queue[0]
		queue = queue[1:]
		if at.link == spent && g.AtRest(at.v) {
			return at.trail.arcs(), nil
		}
		for _, a := range g.Sorted(at.v) {
			stops := g.onward(at.stop, a)
			if len(stops) > 0 && g.component[a.To()] != g.component[at.v] {
				queue = []visit{{stops[0], &trail{at.trail, a}}}
				break
			}
			for _, next := range stops {
				if !seen[next] {
					seen[next] = true
					queue = append(queue, visit{next, &trail{at.trail, a}})
				}
			}
		}
	}
	return nil, context.Cause(ctx)
}

// onward returns where a chain can be after an arc, if it is still to gain all that it can.
func (g *gains) onward(from stop, a search.Arc) (stops []stop) {
	if !g.follows(a) {
		return nil
	}
	if from.link == spent {
		return []stop{{a.To(), spent}}
	}
	own := g.of(from.v)
	want, heard, sent := own[from.link], int32(len(own)), int32(len(own)+1)
	for p := g.shapes.passage(g.shapes.of[from.v], a); p != nil; p = p.other {
		isHeard := slices.Contains(p.hears[:], int32(from.link))
		if isHeard && p.sends && want == 1 {
			return []stop{{a.To(), spent}}
		}
		for _, i := range g.shapes.sorted(g.shapes.of[a.To()]) {
			gain, source := g.of(a.To())[i], p.sources[i]
			if gain == want && (int(source) == from.link || isHeard && source == heard) || gain == want-1 && isHeard && source == sent {
				stops = append(stops, g.stopAt(a.To(), i))
			}
		}
	}
	return stops
}

// relaysForEver reports whether a chain can grow without end inside a component. A run can
// take all its steps again and again, and delivers all that they send; so that is when, of those sends, some go round in a circle.
func (r *runs) relaysForEver(members []graph.Vertex) bool {
	var sends [][2]rules.ID
	for a := range r.loopArcs(members) {
		for _, e := range r.Outcome(a).Step.Effects {
			send := [2]rules.ID{r.Outcome(a).Step.Node, e.To}
			if e.Kind == rules.Send && !e.Discarded && !slices.Contains(sends, send) {
				sends = append(sends, send)
			}
		}
	}
	// Peel off the sends of nodes that receive none.
	for count := -1; count != len(sends); {
		count = len(sends)
		all := slices.Clone(sends)
		sends = slices.DeleteFunc(sends, func(s [2]rules.ID) bool {
			return !slices.ContainsFunc(all, func(other [2]rules.ID) bool { return other[1] == s[0] })
		})
	}
	return len(sends) > 0
}
