package model

import (
	"fmt"
	"slices"

	"github.com/recount/recount/model/rules"
)

// A Node is a handler's view of the node it runs on. It is valid until the handler returns.
type Node[S, M any] struct {
	// State is the node's own, to read and change freely.
	State S

	turn *turn
	code *typed[S, M]
}

// ID returns the node's own ID.
func (n *Node[S, M]) ID() ID { return n.turn.ids[n.turn.node] }

// IDs returns the ID of every node, up or down, this one included, ascending.
func (n *Node[S, M]) IDs() []ID { return slices.Clone(n.turn.ids) }

// Peers returns the ID of every other node, ascending.
func (n *Node[S, M]) Peers() []ID { return slices.Delete(n.IDs(), n.turn.node, n.turn.node+1) }

// Higher returns the IDs above the node's own, ascending.
func (n *Node[S, M]) Higher() []ID { return slices.Clone(n.turn.ids[n.turn.node+1:]) }

// Lower returns the IDs below the node's own, ascending.
func (n *Node[S, M]) Lower() []ID { return slices.Clone(n.turn.ids[:n.turn.node]) }

// Reaches asks the failure detector whether peer is up and connected to this node.
func (n *Node[S, M]) Reaches(peer ID) bool { return n.turn.ask(n.turn.index(peer, "asked about")) }

// Next returns the first node after this one, in ring order, that it reaches. That may be itself.
func (n *Node[S, M]) Next() ID {
	t := n.turn
	peer := t.successor[t.node]
	for !t.ask(peer) {
		peer = t.successor[peer]
	}
	return t.ids[peer]
}

// Leader returns the leader that the node names, or None.
func (n *Node[S, M]) Leader() ID { return n.turn.leader }

// SetLeader names a leader, or None. The election properties are about what nodes name.
func (n *Node[S, M]) SetLeader(leader ID) {
	if leader != None {
		n.turn.index(leader, "named as leader")
	}
	n.turn.leader = leader
}

// Send sends a copy of m. If the node does not reach to, the message is discarded.
func (n *Node[S, M]) Send(to ID, m M) { n.send(to, m, "") }

// Request sends m as a request: the sender's reply timers wait while it is in flight.
func (n *Node[S, M]) Request(to ID, m M) { n.send(to, m, rules.Request) }

// Reply sends m as a reply: the receiver's reply timers wait while it is in flight.
func (n *Node[S, M]) Reply(to ID, m M) { n.send(to, m, rules.Reply) }

func (n *Node[S, M]) send(to ID, m M, mark rules.Mark) {
	if n.code.Receive == nil {
		misuse("sent a message, but the protocol has no Receive handler")
	}
	peer := n.turn.index(to, "sent to")
	body := n.code.messages.store(&n.turn.run, &m)
	n.turn.add(effect{kind: rules.Send, to: peer, value: n.turn.items.ID(item{body, mark})})
}

// Persist copies the durable fields of State, as they are now, to the node's disk.
func (n *Node[S, M]) Persist() {
	if !n.code.durable {
		misuse("called Persist, but no field of the state is tagged `recount:\"durable\"`")
	}
	disk := n.code.disks.store(&n.turn.run, &n.State)
	n.turn.add(effect{kind: rules.Persist, value: disk})
}

// Claim records that the node leads in a term. Claims outlive crashes, and the
// property one-leader-per-term is about them.
func (n *Node[S, M]) Claim(term int) {
	if n.code.EpochStride > 0 {
		misuse("claimed a term, which a protocol with epochs may not do")
	}
	n.turn.add(effect{kind: rules.Claim, term: term})
}

// Arm starts a timer, or starts it over.
func (n *Node[S, M]) Arm(t Timer) {
	bit := n.turn.timer(t)
	n.turn.touched |= bit
	n.turn.armed |= bit
}

// Stop disarms a timer, if it is armed.
func (n *Node[S, M]) Stop(t Timer) {
	bit := n.turn.timer(t)
	n.turn.touched |= bit
	n.turn.armed &^= bit
}

// StopAll disarms all the node's timers.
func (n *Node[S, M]) StopAll() { n.turn.touched, n.turn.armed = all(len(n.code.Timers)), 0 }

// Watch asks for PeerDown to run if peer is out of reach. A watch can miss a
// short outage. Watching the node itself does nothing.
func (n *Node[S, M]) Watch(peer ID) { n.turn.watch |= n.watchable(peer) }

// Monitor is Watch, latched like a broken TCP connection: PeerDown runs even
// if the peer has come back since.
func (n *Node[S, M]) Monitor(peer ID) {
	bit := n.watchable(peer)
	n.turn.dropped |= bit
	n.turn.watch |= bit
	n.turn.monitor |= bit
}

func (n *Node[S, M]) watchable(peer ID) set {
	if n.code.PeerDown == nil {
		misuse("watched a peer, but the protocol has no PeerDown handler")
	}
	return one(n.turn.index(peer, "watched")) &^ one(n.turn.node)
}

// Unwatch ends a watch or a monitor, if there is one.
func (n *Node[S, M]) Unwatch(peer ID) { n.turn.unwatch(one(n.turn.index(peer, "unwatched"))) }

// UnwatchAll ends all the node's watches and monitors.
func (n *Node[S, M]) UnwatchAll() { n.turn.unwatch(all(len(n.turn.ids))) }

// On reports whether a rule is switched on. Ask where the answer matters, since
// a report counts the rule as having fired once it has been asked about.
func (n *Node[S, M]) On(r Rule) bool {
	i := slices.Index(n.code.Rules, r)
	if i < 0 {
		misuse("asked about rule %q, which is not in the protocol's Rules", r.Name)
	}
	n.turn.consulted |= one(i)
	return n.turn.on.has(i)
}

// Choose returns a number from 0 to k-1. Every alternative is explored, and none is owed fairness.
func (n *Node[S, M]) Choose(k int) int {
	n.turn.notInInit("made a choice")
	return n.turn.chooser.choose(k)
}

// OutOfBounds declares that this step goes beyond what is worth exploring, such
// as a term above 2. The step then has no successor, and verdicts say so. The
// handler should return.
func (n *Node[S, M]) OutOfBounds() {
	n.turn.notInInit("declared itself out of bounds")
	n.turn.cut = rules.OutOfBounds
}

func misuse(format string, args ...any) { panic(rules.Misuse(fmt.Sprintf(format, args...))) }
