package model

import (
	"fmt"
	"slices"

	"github.com/recount/recount/model/rules"
)

// MaxEffects is the most sends, persists and claims that one call of a handler may make.
const MaxEffects = 1000

type handler uint8

const (
	onInit handler = iota
	onRecover
	onStart
	onReceive
	onPeerDown
	onTimeout
)

// An event is all that a handler's outcome depends on, apart from whom it reaches.
type event struct {
	handler handler
	node    int
	// subject is the sender, the peer or the timer.
	subject int
	message uint32
	// state is the node's or, for onInit and onRecover, its disk.
	state uint32
	named ID
}

type effect struct {
	kind rules.EffectKind
	to   int
	// value is the item sent or the disk written.
	value uint32
	term  int
}

// deeds is what a handler did to its own node.
type deeds struct {
	after  uint32
	leader ID
	// Of the timers touched, those in armed end up armed.
	touched, armed set
	// The watches in dropped end, and then those in watch and monitor begin.
	dropped, watch, monitor set
	// asked holds the peers whose reach it asked about, and consulted the rules.
	asked, consulted set
}

// A turn is one call of a handler.
type turn struct {
	*cluster
	event
	run
	// reach holds the peers that the handler is told it reaches.
	reach        set
	initializing bool

	deeds
	effects []effect
}

// Where implements rules.Site.
func (t *turn) Where() string {
	id := t.ids[t.node]
	switch t.handler {
	case onInit:
		return fmt.Sprintf("the Init handler of %v", id)
	case onRecover:
		return fmt.Sprintf("the Init or Start handler of %v, on recovery,", id)
	case onStart:
		return fmt.Sprintf("the Start handler of %v", id)
	case onReceive:
		_, text := t.messages.describe(t.message)
		return fmt.Sprintf("the Receive handler of %v, given %s from %v,", id, text, t.ids[t.subject])
	case onPeerDown:
		return fmt.Sprintf("the PeerDown handler of %v, told of %v,", id, t.ids[t.subject])
	default:
		return fmt.Sprintf("the Timeout handler of %v, for timer %s,", id, t.Timers[t.subject].Name)
	}
}

func (t *turn) index(id ID, verb string) int {
	i, ok := slices.BinarySearch(t.ids, id)
	if !ok {
		misuse("%s %v, which is not a node of the cluster", verb, id)
	}
	return i
}

func (t *turn) timer(timer Timer) set {
	i := slices.Index(t.Timers, timer)
	if i < 0 {
		misuse("used timer %q, which is not in the protocol's Timers", timer.Name)
	}
	return one(i)
}

func (t *turn) ask(peer int) bool {
	if peer == t.node {
		return true
	}
	t.asked |= one(peer)
	return t.reach.has(peer)
}

func (t *turn) unwatch(peers set) {
	t.dropped |= peers
	t.watch &^= peers
	t.monitor &^= peers
}

func (t *turn) notInInit(deed string) {
	if t.initializing {
		misuse("%s, which Init may not do", deed)
	}
}

func (t *turn) add(e effect) {
	t.notInInit("tried to " + string(e.kind))
	if len(t.effects) == MaxEffects {
		misuse("made more than %d sends, persists and claims in one call", MaxEffects)
	}
	t.effects = append(t.effects, e)
}

// again returns a turn that repeats t's call.
func (t *turn) again(order int, shift int64) *turn {
	return t.newTurn(t.event, t.reach, run{chooser: &chooser{script: t.chooser.made}, order: order, shift: shift})
}

func (c *cluster) newTurn(e event, reach set, r run) *turn {
	return &turn{cluster: c, event: e, reach: reach, run: r, deeds: deeds{leader: e.named}}
}

func (t *turn) perform(second *turn) {
	t.program.Guard.Call(t, func() { t.play(t, second) })
}

const nondeterministic = "gave different results for the same input; it may depend on map order, a clock, a random source or a global"

// mustMatch raises a fault unless a repeat of t's call did the same.
func (t *turn) mustMatch(other *turn, cause string) {
	var part string
	switch {
	case t.cut != other.cut:
		part = "whether it is within bounds"
	case !slices.Equal(t.chooser.sizes, other.chooser.sizes):
		part = "its choices"
	case t.cut != rules.NotCut:
		return
	case t.after != other.after:
		part = "its state"
		theirs := t.states.fields(other.after, "state")
		for i, f := range t.states.fields(t.after, "state") {
			if f != theirs[i] {
				part = fmt.Sprintf("field %s: %s, then %s", f.Name, f.Text, theirs[i].Text)
			}
		}
	case !slices.Equal(t.effects, other.effects):
		part = "what it sent, persisted or claimed"
	case t.deeds != other.deeds:
		part = "its leader, timers, watches or questions"
	default:
		return
	}
	panic(&rules.Fault{Where: t.Where(), Cause: fmt.Sprintf("%s (it differed in %s)", cause, part)})
}

// A memo holds a handler's turns for one event, given these answers about reach.
type memo struct {
	asked, reach set
	turns        []*turn
}

// turns runs the handler for e once for each of its alternatives.
func (c *cluster) turns(e event, reach set) []*turn {
	for _, m := range c.memos[e] {
		if m.reach == reach&m.asked {
			return m.turns
		}
	}
	var m memo
	eachAlternative(func(ch *chooser) {
		t := c.newTurn(e, reach, run{chooser: ch})
		if c.memos == nil {
			t.perform(nil)
		} else {
			t.try()
		}
		m.asked |= t.asked
		m.turns = append(m.turns, t)
	})
	if c.memos != nil {
		m.reach = reach & m.asked
		c.memos[e] = append(c.memos[e], m)
	}
	return m.turns
}

// try performs a turn whose result will be cached, with the checks that make that safe.
func (t *turn) try() {
	second := t.newTurn(t.event, t.reach, run{chooser: &chooser{script: t.chooser.script}, order: 1})
	t.perform(second)
	t.mustMatch(second, nondeterministic)
	// A fresh node's epochs are zero, not relative to anything: none is lowered while one may recover.
	if t.stride > 0 && t.handler != onInit && t.handler != onRecover {
		higher := t.again(0, t.stride)
		higher.perform(nil)
		t.mustMatch(higher, "behaved differently with every epoch one stride higher; epochs may only be compared, copied, incremented or tested modulo the stride")
	}
	t.program.Remember(rules.Trial{Unordered: t.unordered, Rerun: func(order int) {
		repeat := t.again(order, 0)
		repeat.perform(nil)
		t.mustMatch(repeat, nondeterministic)
	}})
}
