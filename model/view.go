package model

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/recount/recount/model/internal/bitset"
	"github.com/recount/recount/model/internal/cluster"
	"github.com/recount/recount/model/internal/host"
	"github.com/recount/recount/model/rules"
)

// A View shows a predicate one state of any model. It is valid until the
// predicate returns.
type View struct{ *sight }

// A sight is what lies behind a View. As that is a single pointer, passing it as a Reader allocates nothing.
type sight struct {
	look     *host.Look
	observer *observer
	// topics is that of the property whose predicate is running.
	topics *Topic
}

func (View) of(v View) View { return v }

// Fail returns false, and gives the reason that ends a counterexample's story.
func (v View) Fail(format string, args ...any) bool {
	if !v.look.Glancing() {
		v.look.Why = fmt.Sprintf(format, args...)
	}
	return false
}

func (v View) cluster() *cluster.Cluster {
	if v.observer.cluster == nil {
		host.Misuse("asked about a cluster, but the model is a plain transition system")
	}
	return v.observer.cluster
}

func (v View) index(id ID) int {
	i := v.cluster().Index(id)
	if i < 0 {
		host.Misuse("asked about %v, which is not a node of the cluster", id)
	}
	return i
}

// IDs returns the ID of every node, ascending. Services are not nodes.
func (v View) IDs() []ID { return slices.Clone(v.cluster().IDs[:v.cluster().Members]) }

// Voters returns the IDs of the nodes, up or down, whose [Role] counts toward a majority, ascending.
func (v View) Voters() []ID { return bitset.Pick(v.observer.voters, v.cluster().IDs) }

// Candidates returns the IDs of the nodes, up or down, whose [Role] lets them lead, ascending.
func (v View) Candidates() []ID { return bitset.Pick(v.observer.candidates, v.cluster().IDs) }

func (v View) setup() Setup { return v.observer.Setup }

// On reports whether a rule is switched on.
func (v View) On(r Rule) bool { return v.observer.On(r) }

// Ring returns the ID of every node, in ring order.
func (v View) Ring() []ID {
	v.cluster()
	return v.observer.scenario.Order()
}

// Up returns the IDs of the nodes that are up, ascending.
func (v View) Up() []ID {
	c := v.cluster()
	return bitset.Pick(c.Up(v.look)&bitset.All(c.Members), c.IDs)
}

// IsPaused reports whether a node or service is paused. One that is, is also up.
func (v View) IsPaused(id ID) bool { return v.cluster().Paused(v.look).Has(v.index(id)) }

// IsUp reports whether a node or service is up. None is not.
func (v View) IsUp(id ID) bool { return id != None && v.cluster().Up(v.look).Has(v.index(id)) }

// Reaches reports whether to is up, and no partition or cut lies in the way from one to the other.
func (v View) Reaches(from, to ID) bool {
	return v.cluster().Reach(v.look, v.index(from)).Has(v.index(to))
}

// Leader returns the leader that a node names, or None. A down node names none.
func (v View) Leader(id ID) ID {
	*v.topics |= Leaders
	return v.cluster().Leader(v.look, v.index(id))
}

// Names reports whether a node names this leader.
func (v View) Names(id, leader ID) bool {
	*v.topics |= Leaders
	return v.cluster().Names(v.look, v.index(id), leader)
}

// A Claim is a node's claim to lead in a term.
type Claim struct {
	Term int
	Node ID
}

// Claims returns every claim made so far, by term and then by node. With epochs, those to terms below every epoch are forgotten.
func (v View) Claims() (claims []Claim) {
	*v.topics |= Claims
	for _, c := range v.cluster().Claims(v.look) {
		claims = append(claims, v.claim(c))
	}
	return claims
}

// Contested returns two claims to one term, if there are any. Unlike Claims, it can be checked while an epoch lags for ever.
func (v View) Contested() (a, b Claim, ok bool) {
	*v.topics |= Claims
	first, second, ok := v.cluster().Contested(v.look)
	if !ok {
		return a, b, false
	}
	return v.claim(first), v.claim(second), true
}

func (v View) claim(c cluster.Claim) Claim {
	if v.observer.auditor.Stride > 0 {
		c.Term = int(v.look.LoadEpoch(int64(c.Term)))
	}
	return Claim(c)
}

// Empty reports whether no message is in flight from one node to another.
func (v View) Empty(from, to ID) bool { return v.cluster().Empty(v.look, v.index(from), v.index(to)) }

// Quorum reports whether the protocol declares that it needs a majority.
func (v View) Quorum() bool {
	v.cluster()
	return v.observer.quorum
}

// Majorities returns each maximal set of up voters that all reach one another
// and hold more than half of all voters. Cut links can make several.
func (v View) Majorities() (found [][]ID) {
	for _, group := range v.cluster().Majorities(v.look) {
		found = append(found, bitset.Pick(group, v.cluster().IDs))
	}
	return found
}

// A Cluster is a View that also shows the states and messages of a Protocol[S, M].
type Cluster[S, M any] struct {
	View
	messages *host.Values[M]
}

func (Cluster[S, M]) of(v View) Cluster[S, M] {
	_, sameState := v.cluster().Code[0].States.(*host.Values[S])
	messages, sameMessage := v.cluster().Messages.(*host.Values[M])
	if !sameState || !sameMessage {
		host.Misuse("is written for a protocol with state %v and message %v, which this is not", reflect.TypeFor[S](), reflect.TypeFor[M]())
	}
	return Cluster[S, M]{v, messages}
}

// An Envelope is a message in flight.
type Envelope[M any] struct {
	From, To ID
	Message  M
}

// State returns a copy of a node's state. That of a down node is the zero S.
func (c Cluster[S, M]) State(id ID) S { return stateOf[S](c.View, id) }

func stateOf[S any](v View, id ID) (state S) {
	i := v.index(id)
	states, ok := v.cluster().Code[i].States.(*host.Values[S])
	if !ok {
		host.Misuse("asked for the state of %v, which is not a %v", id, reflect.TypeFor[S]())
	}
	// A down node's zeros are true zeros, which are never lowered.
	if v.observer.auditor.Stride == 0 || v.IsUp(id) {
		return states.Copy(&v.look.Run, v.cluster().State(v.look, i))
	}
	return state
}

func (c Cluster[S, M]) message(it rules.Item) (m M) {
	c.messages.Load(&c.look.Run, c.cluster().Body(it), &m)
	return m
}

// Holds reports whether a message equal to m is in flight from one node to another.
func (c Cluster[S, M]) Holds(from, to ID, m M) bool {
	body := c.messages.Store(&c.look.Run, &m)
	if c.look.Cut != rules.NotCut {
		host.Misuse("asked about a message that cannot be stored: %s", c.look.Why)
	}
	return c.cluster().Holds(c.look, c.index(from), c.index(to), body)
}

// Messages returns those in flight from one node to another, oldest first unless the scenario reorders.
func (c Cluster[S, M]) Messages(from, to ID) (messages []M) {
	for _, it := range c.cluster().InFlight(c.look, c.index(from), c.index(to)) {
		messages = append(messages, c.message(it))
	}
	return messages
}

// InFlight returns every message in every channel. The prover reaches larger clusters with [EachMessage].
func (c Cluster[S, M]) InFlight() (envelopes []Envelope[M]) {
	for _, ch := range c.cluster().Channels() {
		for _, m := range c.Messages(ch.From, ch.To) {
			envelopes = append(envelopes, Envelope[M]{ch.From, ch.To, m})
		}
	}
	return envelopes
}
