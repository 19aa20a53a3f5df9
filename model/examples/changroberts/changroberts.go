// Package changroberts is the Chang-Roberts election as a plain transition
// system, after the specification in tlaplus/Examples. Unlike the built-in
// protocol of that name, it has no faults, and the smallest ID wins.
package changroberts

import (
	"fmt"
	"maps"
	"slices"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

type status string

const (
	candidate status = "candidate"
	lost      status = "lost"
	won       status = "won"
)

type node struct {
	Initiator, Started bool
	Status             status
}

// System returns the election on a ring of three nodes.
func System() *model.System { return New(3) }

// New returns the election on a ring of n nodes, any of which may be initiators.
func New(n int) *model.System {
	s := &model.System{Name: "chang-roberts-tla", Doc: "IDs travel round a ring, and only the smallest comes home."}
	nodes, inboxes := make([]model.Var[node], n), make([]model.Var[map[int]struct{}], n)
	for i := range n {
		nodes[i] = model.NewVar(s, fmt.Sprintf("node %d", i), node{Initiator: true, Status: candidate}, node{Status: lost})
		inboxes[i] = model.NewVar(s, fmt.Sprintf("inbox %d", i), map[int]struct{}{})
	}

	for i := range n {
		forward := func(m *model.Move, id int) {
			next := inboxes[(i+1)%n]
			inbox := next.Get(m)
			inbox[id] = struct{}{}
			next.Set(m, inbox)
		}
		start := s.Action(fmt.Sprintf("node %d starts", i), func(m *model.Move) bool {
			self := nodes[i].Get(m)
			if self.Started {
				return false
			}
			if self.Initiator {
				forward(m, i)
			}
			self.Started = true
			nodes[i].Set(m, self)
			return true
		})
		receive := s.Action(fmt.Sprintf("node %d receives", i), func(m *model.Move) bool {
			self, inbox := nodes[i].Get(m), inboxes[i].Get(m)
			if !self.Started || len(inbox) == 0 {
				return false
			}
			id := slices.Sorted(maps.Keys(inbox))[m.Choose(len(inbox))]
			delete(inbox, id)
			inboxes[i].Set(m, inbox)
			switch {
			case self.Status == lost || id < i:
				self.Status = lost
				forward(m, id)
			case id == i:
				self.Status = won
			}
			nodes[i].Set(m, self)
			return true
		})
		s.WeaklyFair(start, receive)
	}

	some := func(wanted status) func(model.View) bool {
		return func(v model.View) bool {
			return slices.ContainsFunc(nodes, func(x model.Var[node]) bool { return x.Get(v).Status == wanted })
		}
	}
	s.Properties = []model.Property{
		invariants.Always("smallest-wins", func(v model.View) bool {
			if !some(won)(v) {
				return true
			}
			smallest := slices.IndexFunc(nodes, func(x model.Var[node]) bool { return x.Get(v).Initiator })
			for i, x := range nodes {
				if status := x.Get(v).Status; i != smallest && status != lost {
					return v.Fail("there is a winner, but the status of node %d is %s", i, status)
				}
			}
			return true
		}).Means("once there is a winner, all but the smallest initiator have lost"),
		invariants.LeadsTo("one-wins", some(candidate), some(won)).Means("if there is a candidate, some node wins"),
	}
	return s
}
