package cost

import (
	"cmp"
	"slices"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A link is somewhere that a chain of messages can have got to: a node that has
// received its last, a message in flight, or the end of the run's longest so far.
type link struct {
	// slot is the node's or the channel's, or rules.World for the longest chain.
	slot int32
	item rules.Item
	// length is that of the longest chain that ends here.
	length int32
	// source is the index, in the state before the last step, of the link that this chain came from.
	source int32
}

// chains holds the links of a state, by slot: the world's, each node's, and then each
// channel's, oldest first or, in a multiset, by item. So a state has the same links however it is reached.
type chains []link

// A tracker follows chains through steps.
type tracker struct {
	program *rules.Program
	nodes   map[rules.ID]int
	between rules.Memo[[2]rules.ID, rules.Slot]
}

func newTracker(p *rules.Program) (*tracker, chains) {
	t := &tracker{program: p, nodes: map[rules.ID]int{}}
	first := chains{{slot: int32(rules.World)}}
	for slot, info := range p.Slots {
		if info.Channel == nil && info.Node != rules.None {
			t.nodes[info.Node], first = len(first), append(first, link{slot: int32(slot)})
		}
	}
	return t, first
}

func (t *tracker) channel(from, to rules.ID) int32 {
	return int32(t.between.Get([2]rules.ID{from, to}, func() rules.Slot { return t.program.Between(from, to) }))
}

func (t *tracker) multiset(slot int32) bool { return t.program.Slots[slot].Channel.Reorder }

// copies returns the indices of the links that a step's message may be, or just -1 if it has none.
func (t *tracker) copies(c chains, s *rules.Step) (first, end int) {
	if s.Message == rules.NoItem {
		return -1, 0
	}
	slot := t.channel(s.Peer, s.Node)
	first = slices.IndexFunc(c, func(l link) bool { return l.slot == slot && (l.item == s.Message || !t.multiset(slot)) })
	for end = first + 1; end < len(c) && t.multiset(slot) && c[end].slot == slot && c[end].item == s.Message; {
		end++
	}
	return first, end
}

// step returns, in into, the chains after a step whose message is link taken.
func (t *tracker) step(into, before chains, o *tables.Outcome, taken int) chains {
	c, s := append(into[:0], before...), &o.Step
	for i := range c {
		c[i].source = int32(i)
	}
	node := t.nodes[s.Node]
	if taken >= 0 {
		if s.Kind != rules.Lose {
			c[node].extend(c[taken])
		}
		if s.Kind != rules.Duplicate {
			c = slices.Delete(c, taken, taken+1)
		}
	}
	for _, e := range s.Effects {
		if e.Kind != rules.Send {
			continue
		}
		sent := link{slot: t.channel(s.Node, e.To), item: e.Message, length: c[node].length + 1, source: c[node].source}
		if c[0].extend(sent); !e.Discarded {
			c = append(c, sent)
		}
	}
	for _, u := range o.Updates {
		if u.Channel != nil && u.Channel.Clear {
			c = slices.DeleteFunc(c, func(l link) bool { return l.slot == int32(u.Slot) })
		}
	}
	slices.SortStableFunc(c[1+len(t.nodes):], func(a, b link) int {
		if a.slot == b.slot && t.multiset(a.slot) {
			return cmp.Or(cmp.Compare(a.item, b.item), cmp.Compare(a.length, b.length))
		}
		return cmp.Compare(a.slot, b.slot)
	})
	return c
}

// extend makes l carry another link's chain, if that is longer.
func (l *link) extend(other link) {
	if other.length > l.length {
		l.length, l.source = other.length, other.source
	}
}
