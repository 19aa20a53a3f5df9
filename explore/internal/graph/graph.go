package graph

import (
	"slices"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/tables"
)

// A Graph is states and the steps between them, built a vertex at a time.
type Graph struct {
	Tables *tables.Tables
	ends   memory.List[int]
	arcs   memory.List[Arc]
}

// An Arc is an enabled step. One that leads Nowhere still counts as enabled.
type Arc struct {
	To Vertex
	// Via is the ID of its outcome.
	Via uint32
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
func (g *Graph) Outcome(a Arc) *tables.Outcome { return g.Tables.Outcomes[a.Via] }

// Sorted returns the arcs of a vertex in an order that does not depend on how they were found.
func (g *Graph) Sorted(v Vertex) []Arc {
	return slices.SortedFunc(g.Arcs(v), func(a, b Arc) int { return g.Tables.Compare(g.Outcome(a), g.Outcome(b)) })
}
