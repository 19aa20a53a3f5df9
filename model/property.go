package model

import (
	"github.com/recount/recount/model/rules"
)

// A Property is a claim about a model. Package invariants has the constructors.
type Property struct {
	Name string
	// Doc says in a sentence what the property means. It may be empty.
	Doc  string
	Kind rules.Kind
	// P is what the property is about, and Q what P leads to.
	P, Q Predicate

	topics    Topic
	symmetric bool
}

// Means returns the property with its Doc set.
func (p Property) Means(doc string) Property {
	p.Doc = doc
	return p
}

// Symmetric returns the property marked as treating alike all nodes with the same role, as [Protocol.Symmetric] does its handlers.
// Only such a property is checked with states that differ by renaming taken as one.
func (p Property) Symmetric() Property {
	p.symmetric = true
	return p
}

// IsSymmetric reports whether the property is so marked.
func (p Property) IsSymmetric() bool { return p.symmetric }

// A Topic is something that must happen in some run if a safety property about it is to be put to the test.
type Topic uint8

// The topics.
const (
	// Leaders needs a node that names itself.
	Leaders Topic = 1 << iota
	// Claims needs a node that claims a term.
	Claims
)

// About returns the property marked as being about a topic. A predicate that reads
// leaders or claims is marked by doing so, which is enough unless it may never get that far.
func (p Property) About(t Topic) Property {
	p.topics |= t
	return p
}

// A Predicate is true or false of each state. Like a handler, it must depend on nothing else.
type Predicate struct {
	test func(v View, from, to ID, message rules.Item) bool
	// eachMessage says that test is about one message, and must be true of all in flight.
	// eachPair says the same of two nodes.
	eachMessage, eachPair bool
}

// A Viewer is the type through which a predicate sees a state: [View], or
// [Cluster] to see a protocol's own states and messages too.
type Viewer[V any] interface{ of(View) V }

// When makes a predicate of a function.
func When[V Viewer[V]](test func(V) bool) Predicate {
	if test == nil {
		return Predicate{}
	}
	var viewer V
	return Predicate{test: func(v View, _, _ ID, _ rules.Item) bool { return test(viewer.of(v)) }}
}

// EachPair makes the predicate that test is true of every two up nodes, the lower
// first. The prover can take it a pair at a time, which suits large clusters.
func EachPair[V Viewer[V]](test func(v V, a, b ID) bool) Predicate {
	if test == nil {
		return Predicate{}
	}
	var viewer V
	return Predicate{eachPair: true, test: func(v View, a, b ID, _ rules.Item) bool { return !v.IsUp(a) || !v.IsUp(b) || test(viewer.of(v), a, b) }}
}

// EachMessage makes the predicate that test is true of every message in flight.
// The prover covers it more cheaply than one that ranges over [Cluster.InFlight].
func EachMessage[S, M any](test func(Cluster[S, M], Envelope[M]) bool) Predicate {
	if test == nil {
		return Predicate{}
	}
	return Predicate{eachMessage: true, test: func(v View, from, to ID, message rules.Item) bool {
		c := Cluster[S, M]{}.of(v)
		return test(c, Envelope[M]{From: from, To: to, Message: c.message(message)})
	}}
}
