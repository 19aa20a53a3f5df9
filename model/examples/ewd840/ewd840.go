// Package ewd840 is Dijkstra's detection of termination on a ring as a plain
// transition system, after the specification in tlaplus/Examples. It shows how
// a verdict depends on which actions are fair.
package ewd840

import (
	"fmt"
	"slices"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

type node struct{ Active, Black bool }

type token struct {
	At    int
	Black bool
}

// A ring is the system and its variables.
type ring struct {
	*model.System
	nodes []model.Var[node]
	token model.Var[token]
	// rests holds each node's action of turning passive.
	rests []model.Action
}

// System returns the algorithm on a ring of three nodes.
func System() *model.System { return New(3) }

// New returns the algorithm on a ring of n nodes. Only the token has to move.
func New(n int) *model.System {
	r := newRing(n)
	r.Properties = []model.Property{
		invariants.Always("detection-is-sound", func(v model.View) bool { return !r.detected(v) || r.terminated(v) }).
			Means("termination is detected only when all nodes are passive"),
		invariants.LeadsTo("termination-is-detected", r.terminated, r.detected).
			Means("once all nodes are passive, that is detected"),
	}
	return r.System
}

// Intermittent returns the algorithm with every node passive infinitely often,
// and a property that this does not secure: the nodes can take turns to rest.
func Intermittent(n int) *model.System {
	r := newRing(n)
	for _, rest := range r.rests {
		r.WeaklyFair(rest)
	}
	r.Properties = []model.Property{
		invariants.EventuallyAlways("ends-detected", r.detected).Means("in the end termination is detected"),
	}
	return r.System
}

func newRing(n int) *ring {
	r := &ring{System: &model.System{Name: "ewd840", Doc: "A token circles a ring to learn whether every node is passive."}}
	var tokens []token
	for i := range n {
		tokens = append(tokens, token{At: i, Black: true})
		r.nodes = append(r.nodes, model.NewVar(r.System, fmt.Sprintf("node %d", i),
			node{}, node{Black: true}, node{Active: true}, node{Active: true, Black: true}))
	}
	r.token = model.NewVar(r.System, "token", tokens...)

	moves := []model.Action{r.Action("node 0 probes", r.probe)}
	for i := range n {
		if i > 0 {
			moves = append(moves, r.Action(fmt.Sprintf("node %d passes the token", i), func(m *model.Move) bool { return r.pass(m, i) }))
		}
		for j := range n {
			if j != i {
				r.Action(fmt.Sprintf("node %d activates node %d", i, j), func(m *model.Move) bool { return r.send(m, i, j) })
			}
		}
		r.rests = append(r.rests, r.Action(fmt.Sprintf("node %d turns passive", i), func(m *model.Move) bool { return r.rest(m, i) }))
	}
	r.WeaklyFair(moves...)
	return r
}

func (r *ring) probe(m *model.Move) bool {
	t, self := r.token.Get(m), r.nodes[0].Get(m)
	r.token.Set(m, token{At: len(r.nodes) - 1})
	r.nodes[0].Set(m, node{Active: self.Active})
	return t.At == 0 && (t.Black || self.Black)
}

func (r *ring) pass(m *model.Move, i int) bool {
	t, self := r.token.Get(m), r.nodes[i].Get(m)
	r.token.Set(m, token{At: i - 1, Black: t.Black || self.Black})
	r.nodes[i].Set(m, node{Active: self.Active})
	return t.At == i && (!self.Active || self.Black || t.Black)
}

func (r *ring) send(m *model.Move, i, j int) bool {
	self := r.nodes[i].Get(m)
	r.nodes[i].Set(m, node{Active: true, Black: self.Black || j > i})
	r.nodes[j].Set(m, node{Active: true, Black: r.nodes[j].Get(m).Black})
	return self.Active
}

func (r *ring) rest(m *model.Move, i int) bool {
	self := r.nodes[i].Get(m)
	r.nodes[i].Set(m, node{Black: self.Black})
	return self.Active
}

func (r *ring) terminated(v model.View) bool {
	return !slices.ContainsFunc(r.nodes, func(x model.Var[node]) bool { return x.Get(v).Active })
}

// detected is a white token at a white, passive node 0.
func (r *ring) detected(v model.View) bool {
	return r.token.Get(v) == token{} && r.nodes[0].Get(v) == node{}
}
