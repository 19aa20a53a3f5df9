package graph

import (
	"slices"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A Graph is states and the steps between them, built a vertex at a time.
type Graph struct {
	Tables *tables.Tables
	// Unlucky lets a fair loop get the same outcome of a random step for ever.
	Unlucky bool
	ends    memory.List[int]
	arcs    memory.List[Arc]
	settled rules.Interner[settledStep]
}

// An Arc is an enabled step. One that leads Nowhere still counts as enabled.
type Arc struct {
	To  Vertex
	Via Label
}

// A Label is the ID of a step's outcome or, for a step with an Ending, a flagged index in Graph.settled.
type Label uint32

const settledFlag = 1 << 31

// An Ending is what is done to a state after a step.
type Ending struct {
	// Settling is the ID of the outcome of Program.Settle, or tables.Unsettled.
	Settling uint32
	// Renaming is what Program.Symmetry then does.
	Renaming rules.Permutation
}

// NoEnding is that of a step after which nothing is done.
var NoEnding = Ending{tables.Unsettled, rules.Identity}

// A settledStep is the ID of a step's outcome, with its ending.
type settledStep struct {
	Ending
	step uint32
}

// Label returns that of a step, given the ID of its outcome.
func (g *Graph) Label(step uint32, e Ending) Label {
	if e == NoEnding {
		return Label(step)
	}
	return Label(g.settled.ID(settledStep{e, step}) | settledFlag)
}

// Add adds the next vertex, with its arcs.
func (g *Graph) Add(arcs []Arc) {
	for _, a := range arcs {
		g.arcs.Push(a)
	}
	g.ends.Push(g.arcs.Len())
}

// Len returns the number of vertices.
func (g *Graph) Len() int { return g.ends.Len() }

// Range implements Edges.
func (g *Graph) Range(v Vertex) (first, end int) {
	if v > 0 {
		first = *g.ends.At(int(v) - 1)
	}
	return first, *g.ends.At(int(v))
}

// Target implements Edges.
func (g *Graph) Target(edge int) Vertex { return g.arcs.At(edge).To }

// Arcs iterates over the arcs of a vertex, in no set order.
func (g *Graph) Arcs(v Vertex) func(yield func(Arc) bool) {
	return func(yield func(Arc) bool) {
		for edge, end := g.Range(v); edge < end && yield(*g.arcs.At(edge)); {
			edge++
		}
	}
}

// Outcome returns the outcome of an arc.
func (g *Graph) Outcome(a Arc) *tables.Outcome { return g.Tables.Outcomes[g.OutcomeID(a)] }

// OutcomeID returns the ID of an arc's outcome.
func (g *Graph) OutcomeID(a Arc) uint32 {
	if a.Via&settledFlag == 0 {
		return uint32(a.Via)
	}
	return g.settled.At(uint32(a.Via &^ settledFlag)).step
}

func (g *Graph) ending(a Arc) Ending {
	if a.Via&settledFlag == 0 {
		return NoEnding
	}
	return g.settled.At(uint32(a.Via &^ settledFlag)).Ending
}

// settling returns the outcome of Program.Settle that an arc ends with, or nil.
func (g *Graph) settling(a Arc) *tables.Outcome {
	if e := g.ending(a); e.Settling != tables.Unsettled {
		return g.Tables.Outcomes[e.Settling]
	}
	return nil
}

// Sorted returns the arcs of a vertex in an order that does not depend on how they were found.
func (g *Graph) Sorted(v Vertex) []Arc {
	return slices.SortedFunc(g.Arcs(v), func(a, b Arc) int {
		order := g.Tables.Compare(g.Outcome(a), g.Outcome(b))
		if order == 0 && a.Via != b.Via {
			return g.Tables.Compare(g.settling(a), g.settling(b))
		}
		return order
	})
}

// Serves reports whether taking an arc serves an action.
func (g *Graph) Serves(a Arc, action rules.Action) bool {
	settling := g.settling(a)
	return slices.Contains(g.Outcome(a).Serves, action) || settling != nil && settling.Renamed(action)
}

// record tells a ledger of an arc of the state that it is visiting.
func (g *Graph) record(ledger *rules.Ledger, a Arc, taken bool) {
	ledger.Record(&g.Outcome(a).Outcome, taken)
	if settling := g.settling(a); taken && settling != nil {
		ledger.Settle(&settling.Outcome)
	}
}

// Without returns the graph of some vertices, numbered in that order, in which
// the arcs that are banned or lead elsewhere lead Nowhere. The vertices must be ascending.
func (g *Graph) Without(vertices []Vertex, banned func(Arc) bool) *Graph {
	sub := &Graph{Tables: g.Tables, Unlucky: g.Unlucky, settled: g.settled}
	var arcs []Arc
	for _, v := range vertices {
		arcs = arcs[:0]
		for a := range g.Arcs(v) {
			to, inside := slices.BinarySearch(vertices, a.To)
			a.To = Vertex(to)
			if !inside || banned(a) {
				a.To = Nowhere
			}
			arcs = append(arcs, a)
		}
		sub.Add(arcs)
	}
	return sub
}
