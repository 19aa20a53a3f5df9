package prover

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A variable is one level of the diagrams: a slot that is not a channel, with
// rules.NoItem, or else the bit that says whether a channel holds a message.
// With exact channels there are no bits, and a channel too has rules.NoItem.
type variable struct {
	slot rules.Slot
	item rules.Item
}

// A cover lists, slot by slot, the values or messages that may occur in one world.
// It stands for every combination of them, reachable or not: three values for P0, two
// for P1 and one message, present or absent, stand for twelve states.
type cover struct {
	world rules.Value
	// members holds each slot's values or messages, ascending.
	members [][]uint32
	// scalars lists the slots that are neither channels nor the world.
	scalars []rules.Slot
	// contents, with exact channels, holds each channel's values, ascending. It is otherwise nil.
	contents [][]rules.Value
	slots    []rules.SlotInfo
	// cooccurrence, unless nil, rules out some of the combinations.
	cooccurrence *cooccurrence
	// reached holds, once the cover is closed, the leaves of the step rules that it leads to.
	reached []*tables.Node
	// loopless is set once it is known that no fair run stays in its world for ever.
	loopless bool
}

// add reports whether the member is new.
func (c *cover) add(slot rules.Slot, member uint32) bool { return insert(&c.members[slot], member) }

func insert(ascending *[]uint32, member uint32) bool {
	at, found := slices.BinarySearch(*ascending, member)
	if !found {
		*ascending = slices.Insert(*ascending, at, member)
	}
	return !found
}

// hold adds a value of any slot. The caller holds the lock.
func (c *cover) hold(slot rules.Slot, v rules.Value) {
	channel := c.slots[slot].Channel
	if channel == nil {
		c.add(slot, v)
		return
	}
	if c.contents != nil {
		insert(&c.contents[slot], v)
	}
	for _, item := range channel.Items(v) {
		c.add(slot, uint32(item))
	}
}

// whole reports whether a slot's value is kept, and not just bits.
func (c *cover) whole(slot rules.Slot) bool { return c.contents != nil || c.slots[slot].Channel == nil }

// absorb adds what occurs in a snapshot, and reports whether any of it is new.
func (c *cover) absorb(s snapshot) (grew bool) {
	for i, v := range s.variables {
		for _, value := range s.Values[i+1] {
			if v.item == rules.NoItem {
				grew = c.add(v.slot, value) || grew
			} else if value > 0 {
				grew = c.add(v.slot, uint32(v.item)) || grew
			}
		}
	}
	return grew
}

func (p *prover) newCover(world rules.Value) *cover {
	c := &cover{world: world, members: make([][]uint32, len(p.Program.Slots)), slots: p.Program.Slots}
	if p.exact {
		c.contents = make([][]rules.Value, len(c.slots))
	}
	for slot, info := range p.Program.Slots {
		if info.Channel == nil && rules.Slot(slot) != rules.World {
			c.scalars = append(c.scalars, rules.Slot(slot))
		}
	}
	return c
}

// messages returns the variables of the cover's messages.
func (c *cover) messages() (messages []variable) {
	for slot, members := range c.members {
		for i := 0; i < len(members) && !slices.Contains(c.scalars, rules.Slot(slot)); i++ {
			messages = append(messages, variable{rules.Slot(slot), rules.Item(members[i])})
		}
	}
	return messages
}

// choices returns the values that each of some variables may have.
func (c *cover) choices(variables []variable) [][]uint32 {
	choices := make([][]uint32, len(variables))
	for i, v := range variables {
		choices[i] = c.members[v.slot]
		if v.item != rules.NoItem {
			choices[i] = []uint32{0, 1}[:1+rules.Bit(slices.Contains(choices[i], uint32(v.item)))]
		}
	}
	return choices
}

// widest returns the most values that any slot has, other than a channel.
func (c *cover) widest() (most int) {
	for _, slot := range c.scalars {
		most = max(most, len(c.members[slot]))
	}
	return most
}

// mostRounds is how often a cover may be widened: enough for a message to go several times round the cluster.
func (c *cover) mostRounds() int { return 16 + 6*len(c.scalars) }

// values returns those of a slot's values that give the answers on a path.
func (c *cover) values(slot rules.Slot, path []tables.Answer) []rules.Value {
	if v, known := tables.Known(path, slot); known {
		return []rules.Value{v}
	}
	values := c.members[slot]
	if c.slots[slot].Channel != nil {
		values = c.contents[slot]
	}
	return slices.DeleteFunc(slices.Clone(values), func(v rules.Value) bool {
		return slices.ContainsFunc(path, func(a tables.Answer) bool { return a.Probe.Slot == slot && a.Probe.Ask(v) != a.Value })
	})
}

// The most nodes of the rules' trees to visit in one world, while closing a cover on its own and otherwise.
const (
	speculativeWalk = 400_000
	longestWalk     = 2_000_000
)

var errExactChannel = unprovable{errors.New("it reads the order or number of messages, which the prover forgets")}

// A walker lists the leaves of the rules' trees that a cover's combinations lead to, learning them as it goes.
type walker struct {
	*cover
	tables *tables.Tables
	leaves []*tables.Node
	// allowance is how many more nodes it may visit.
	allowance int
}

func (c *cover) leaves(ctx context.Context, t *tables.Tables, trees []*rules.Rule, allowance int) ([]*tables.Node, error) {
	w := &walker{cover: c, tables: t, allowance: allowance}
	for _, rule := range trees {
		items := []uint32{uint32(rules.NoItem)}
		if rule.Channel != rules.NoSlot {
			items = c.members[rule.Channel]
		}
		for _, item := range items {
			if err := w.walk(ctx, t.Root(rule, rules.Item(item), nil), nil); err != nil {
				return nil, err
			}
		}
	}
	return w.leaves, nil
}

func (w *walker) walk(ctx context.Context, n *tables.Node, path []tables.Answer) error {
	w.allowance--
	if w.allowance < 0 {
		return errTooManyCases
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	p := n.Probe
	answers := map[uint32]bool{}
	switch {
	case p == nil:
		if matters(n) {
			w.leaves = append(w.leaves, n)
		}
		return checkChannels(w.tables, n)
	case p.Slot == rules.World:
		answers[p.Ask(w.world)] = true
	case w.whole(p.Slot):
		for _, v := range w.values(p.Slot, path) {
			if w.cooccurrence.allows(n, p.Slot, v) {
				answers[p.Ask(v)] = true
			}
		}
	case p.Holds == nil:
		return errExactChannel
	default:
		answers[0] = true
		answers[rules.Bit(slices.ContainsFunc(w.members[p.Slot], func(item uint32) bool { return p.Holds(rules.Item(item)) }))] = true
	}
	for _, answer := range slices.Sorted(maps.Keys(answers)) {
		if err := w.walk(ctx, w.tables.Child(n, answer, nil), append(path, tables.Answer{Probe: p, Value: answer})); err != nil {
			return err
		}
	}
	return nil
}

// matters reports whether a leaf is of interest, as that of a message which no step takes is too.
func matters(leaf *tables.Node) bool {
	return len(leaf.Outcomes) > 0 || leaf.Defect != nil || leaf.Item != rules.NoItem
}

// target returns the world that an outcome leads to.
func (c *cover) target(o *tables.Outcome) rules.Value {
	for _, u := range o.Updates {
		if u.Slot == rules.World {
			return u.Apply(c.world)
		}
	}
	return c.world
}

// byTarget groups the outcomes of some leaves by the world that they lead to.
func (c *cover) byTarget(leaves []*tables.Node) map[rules.Value][]*tables.Outcome {
	groups := map[rules.Value][]*tables.Outcome{}
	for _, leaf := range leaves {
		for _, o := range leaf.Outcomes {
			target := c.target(o)
			groups[target] = append(groups[target], o)
		}
	}
	return groups
}
