package prover

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// This file finds the reachable states of a world with exact channels. No cover can be closed in advance, since nearly any
// queue could be made up of its messages. So the cover is widened by each value as saturation meets it, and the steps
// that this allows are added there and then. Such a step needs something just met, so it changes no earlier result.

const (
	// mostValues is how many values a slot may have in one world. Past it, the slot is taken to grow for ever.
	mostValues = 1 << 12
	// exactWork is the allowance of work for one world, which takes some seconds.
	exactWork = 1 << 25
)

// A domain is some values of one slot, and the questions of the rules' trees that are to be asked of them all.
type domain struct {
	has       []bool
	values    []rules.Value
	questions []*tables.Node
}

func (d *domain) holds(v rules.Value) bool { return int(v) < len(d.has) && d.has[v] }

// An offer is a message that a channel offers. Its handler is given only the values of the
// receiver that have been met along with it, which are a small part of them all.
type offer struct {
	domain
	purpose mdd.Purpose
}

// A layer is what is known of one level.
type layer struct {
	domain
	// offers holds those of each value of a channel, and receiver is the level of the node that they are for, or 0.
	offers   [][]*offer
	receiver int
	// inbox is the lowest level of a channel into a node, and purposes holds one for scanning it below each of the node's values.
	inbox    int
	purposes []mdd.Purpose
}

// A discovery is one world's saturation.
type discovery struct {
	*frame
	layers []layer
	offers map[variable]*offer
	asked  map[*tables.Node]bool
	leaves []*tables.Node
	steps  *stepTrie
}

// discover returns the states that the seeds lead to within their world, and a cover of them.
func (p *prover) discover(ctx context.Context, world rules.Value, seeds []snapshot) (c *cover, reached snapshot, err error) {
	defer mdd.Catch(&err)
	c = p.newCover(world)
	f := locked(p, func() *frame { return p.bareFrame(ctx, c, nil) })
	defer f.Close()
	d := &discovery{frame: f, layers: make([]layer, f.Levels+1), offers: map[variable]*offer{}, asked: map[*tables.Node]bool{}}
	for level := f.Levels; level > 0; level-- {
		if channel := c.slots[f.variables[level-1].slot].Channel; channel != nil {
			node := slices.IndexFunc(c.slots, func(s rules.SlotInfo) bool { return s.Channel == nil && s.Node == channel.To })
			d.layers[level].receiver = f.level(rules.Slot(node))
			d.layers[f.level(rules.Slot(node))].inbox = level
		}
	}
	closure, root := f.NewOpenClosure(d.meet)
	d.steps = newStepTrie(f, root)
	d.learning(func() { d.enter(rules.NoSlot, rules.NoItem) })
	reached = f.save(closure.Of(f.load(seeds...)))
	c.reached = d.leaves
	return c, reached, nil
}

func (d *discovery) learning(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

// meet learns the steps that a value allows, along with the values in a set below it.
func (d *discovery) meet(level int, v uint32, below mdd.Set) {
	l := &d.layers[level]
	if !l.holds(v) {
		d.learning(func() { d.admit(level, v) })
	}
	pair := func(o *offer, receiver rules.Value) {
		if !o.holds(receiver) {
			d.learning(func() { d.widen(&o.domain, receiver) })
		}
	}
	if 0 < l.inbox && l.inbox < level {
		d.Scan(below, level-1, l.inbox, l.purposes[v], func(at int, contents uint32) {
			if channel := &d.layers[at]; channel.receiver == level {
				for _, o := range channel.offers[contents] {
					pair(o, v)
				}
			}
		})
	}
	for i := 0; 0 < l.receiver && l.receiver < level && i < len(l.offers[v]); i++ {
		o := l.offers[v][i]
		d.Scan(below, level-1, l.receiver, o.purpose, func(at int, value uint32) {
			if at == l.receiver {
				pair(o, value)
			}
		})
	}
}

// admit takes in a value that is new to a level. From here on the lock is held.
func (d *discovery) admit(level int, v rules.Value) {
	l, slot := &d.layers[level], d.variables[level-1].slot
	if v == rules.Overflow || len(l.values) == mostValues {
		mdd.Stop(errTooManyCases)
	}
	d.cover.hold(slot, v)
	d.steps.admit(level, v)
	d.widen(&l.domain, v)
	channel := d.cover.slots[slot].Channel
	if channel == nil {
		l.purposes = rules.WithIndex(l.purposes, v)
		l.purposes[v] = d.NewPurpose()
		return
	}
	l.offers = rules.WithIndex(l.offers, v)
	for _, item := range channel.Offers(v, d.steps.takesAny(slot)) {
		message := variable{slot, item}
		if d.offers[message] == nil {
			d.offers[message] = &offer{purpose: d.NewPurpose()}
			d.enter(slot, item)
		}
		l.offers[v] = append(l.offers[v], d.offers[message])
	}
}

// enter begins on the trees for a message of a channel, or for none.
func (d *discovery) enter(channel rules.Slot, item rules.Item) {
	for _, rule := range d.Program.Rules {
		if rule.Channel == channel {
			d.visit(d.tables.Root(rule, item, nil))
		}
	}
}

func (d *discovery) widen(of *domain, v rules.Value) {
	of.has = rules.WithIndex(of.has, v)
	of.has[v], of.values = true, append(of.values, v)
	for _, question := range of.questions {
		d.ask(question, v)
	}
}

// ask follows the answer that a value gives, unless the value does not lead to the question.
func (d *discovery) ask(question *tables.Node, v rules.Value) {
	if question.Allows(question.Probe.Slot, v) {
		d.visit(d.tables.Child(question, question.Probe.Ask(v), nil))
	}
}

func (d *discovery) visit(n *tables.Node) {
	if d.asked[n] {
		return
	}
	d.asked[n] = true
	switch {
	case len(d.asked) > longestWalk:
		mdd.Stop(errTooManyCases)
	case n.Probe == nil:
		d.take(n)
	case n.Probe.Slot == rules.World:
		d.ask(n, d.cover.world)
	default:
		level := d.level(n.Probe.Slot)
		of := &d.layers[level].domain
		if n.Item != rules.NoItem && d.layers[d.level(n.Rule.Channel)].receiver == level {
			of = &d.offers[variable{n.Rule.Channel, n.Item}].domain
		}
		of.questions = append(of.questions, n)
		for _, v := range of.values {
			d.ask(n, v)
		}
	}
}

func (d *discovery) take(leaf *tables.Node) {
	if err := checkChannels(d.tables, leaf); err != nil {
		mdd.Stop(err)
	}
	if matters(leaf) {
		d.leaves = append(d.leaves, leaf)
	}
	for _, o := range leaf.Outcomes {
		if o.Cut == rules.NotCut && d.cover.target(o) == d.cover.world {
			d.steps.add(d.effects(leaf, o.Updates))
		}
	}
}
