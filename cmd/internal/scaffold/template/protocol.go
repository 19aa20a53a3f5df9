// Package template is a leader election: each node asks the highest node that it
// reaches to lead, and that node announces itself.
package template

import "github.com/recount/recount/model"

// State is what a node keeps besides its leader. Any plain Go will do.
type State struct{ Announced bool }

// A Message may be any plain Go too, such as a struct with a field called Kind.
type Message string

// The messages.
const (
	Ask      Message = "Ask"
	Announce Message = "Announce"
)

type node = model.Node[State, Message]

// Protocol is what `recount check` looks for in this package.
func Protocol() model.Protocol[State, Message] {
	return model.Protocol[State, Message]{
		Name:     "template",
		Start:    elect,
		Receive:  receive,
		PeerDown: func(n *node, _ model.ID) { elect(n) },
	}
}

func elect(n *node) {
	best := n.ID()
	for _, id := range n.Higher() {
		if n.Reaches(id) {
			best = id
		}
	}
	n.UnwatchAll()
	if best != n.ID() {
		n.SetLeader(model.None)
		n.Watch(best)
		n.Send(best, Ask)
		return
	}
	n.SetLeader(n.ID())
	n.State.Announced = true
	for _, id := range n.Lower() {
		n.Send(id, Announce)
	}
}

func receive(n *node, from model.ID, m Message) {
	switch {
	case m == Announce:
		n.SetLeader(from)
		n.UnwatchAll()
		n.Watch(from)
	case n.State.Announced:
		n.Send(from, Announce)
	default:
		elect(n)
	}
}
