package model

import (
	"errors"
	"fmt"
	"slices"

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
}

// Means returns the property with its Doc set.
func (p Property) Means(doc string) Property {
	p.Doc = doc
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
// It is much cheaper to check than one that ranges over [Cluster.InFlight].
func EachMessage[S, M any](test func(Cluster[S, M], Envelope[M]) bool) Predicate {
	if test == nil {
		return Predicate{}
	}
	return Predicate{eachMessage: true, test: func(v View, from, to ID, message rules.Item) bool {
		c := Cluster[S, M]{}.of(v)
		return test(c, Envelope[M]{From: from, To: to, Message: c.message(message)})
	}}
}

// An observer compiles predicates and actions, which read the state through a View.
type observer struct {
	program *rules.Program
	// One of cluster and system is nil.
	cluster *cluster
	system  *compiledSystem
	// These are as in Build.
	cached, split bool
}

func (o *observer) compile(properties []Property) error {
	if err := checkNames("property", properties, func(p Property) string { return p.Name }); err != nil {
		return err
	}
	for _, p := range properties {
		compiled := rules.Property{Name: p.Name, Kind: p.Kind}
		var err error
		switch p.Kind {
		case rules.Terminates:
		case rules.LeadsTo:
			if compiled.Q, err = o.condition(p.Name, p.Q); err != nil {
				break
			}
			fallthrough
		case rules.Always, rules.Sometimes, rules.EventuallyAlways:
			compiled.P, err = o.condition(p.Name, p.P)
		default:
			err = errors.New("it has no kind; make it with a constructor of package invariants")
		}
		if err != nil {
			return fmt.Errorf("property %s: %w", p.Name, err)
		}
		o.program.Properties = append(o.program.Properties, compiled)
	}
	return nil
}

func (o *observer) condition(name string, p Predicate) (rules.Condition, error) {
	run := func(r rules.Reader, message rules.Item, pairs ...Link) []rules.Outcome {
		return o.observe(site("property "+name), r, func(l *look) []rules.Outcome {
			for _, pair := range pairs {
				if !p.test(View{l}, pair[0], pair[1], message) {
					return []rules.Outcome{{Why: l.why}}
				}
			}
			return nil
		})
	}
	var condition rules.Condition
	add := func(pairs ...Link) {
		condition = append(condition, o.program.NewRule(func(r rules.Reader) []rules.Outcome { return run(r, rules.NoItem, pairs...) }))
	}
	switch {
	case p.test == nil:
		return nil, errors.New("its predicate is nil")
	case !p.eachMessage && !p.eachPair:
		add(Link{None, None})
	case o.cluster == nil:
		return nil, errors.New("a plain transition system has no nodes or messages")
	case p.eachMessage:
		for _, ch := range slices.Concat(o.cluster.channels...) {
			condition = append(condition, o.program.NewChannelRule(ch.Slot(), true, func(r rules.Reader, message rules.Item) []rules.Outcome {
				return run(r, message, Link{ch.From, ch.To})
			}))
		}
	case o.split:
		for _, pair := range o.cluster.pairs() {
			add(pair)
		}
	default:
		add(o.cluster.pairs()...)
	}
	return condition, nil
}

func (c *cluster) pairs() (pairs []Link) {
	for j, b := range c.ids {
		for _, a := range c.ids[:j] {
			pairs = append(pairs, Link{a, b})
		}
	}
	return pairs
}

type site string

func (s site) Where() string { return string(s) }

// A look is one call of a predicate or an action.
type look struct {
	*observer
	run
	reader rules.Reader
	// answers records what was read, so that the call can be repeated without the state.
	answers answers
}

func (l *look) read(p *rules.Probe) uint32 {
	if value, ok := l.answers.find(p); ok {
		return value
	}
	value := l.reader.Read(p)
	l.answers = append(l.answers, answer{p, value})
	return value
}

type answer struct {
	probe *rules.Probe
	value uint32
}

type answers []answer

func (as answers) find(p *rules.Probe) (uint32, bool) {
	for _, a := range as {
		if a.probe == p {
			return a.value, true
		}
	}
	return 0, false
}

// Read implements rules.Reader.
func (as answers) Read(p *rules.Probe) uint32 {
	value, ok := as.find(p)
	if !ok {
		panic(rules.Unknown{Probe: p})
	}
	return value
}

// observe runs user code against r and, if the result will be cached, arranges for it to be audited.
func (o *observer) observe(where site, r rules.Reader, code func(*look) []rules.Outcome) []rules.Outcome {
	call := func(r rules.Reader, order int) (l *look, outcomes []rules.Outcome) {
		l = &look{observer: o, reader: r, run: run{order: order}}
		o.program.Guard.Call(where, func() { outcomes = code(l) })
		return l, outcomes
	}
	first, outcomes := call(r, 0)
	if !o.cached {
		return outcomes
	}
	read := slices.Clip(first.answers)
	o.program.Remember(rules.Trial{Unordered: first.unordered, Rerun: func(order int) {
		// Code that ranges over a map may read in another order, and so stray
		// beyond the recorded answers, without being wrong.
		rules.Attempt(func() {
			if _, again := call(read, order); !slices.EqualFunc(outcomes, again, sameOutcome) {
				panic(&rules.Fault{Where: string(where), Cause: nondeterministic})
			}
		})
	}})
	return outcomes
}

func sameOutcome(a, b rules.Outcome) bool {
	return a.Cut == b.Cut && slices.Equal(a.Updates, b.Updates)
}
