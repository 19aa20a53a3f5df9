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
	// nodes maps an ID to its link, and between two of those to their channel.
	nodes   []int
	between [][]int32
}

func newTracker(p *rules.Program) (*tracker, chains) {
	t := &tracker{program: p, between: make([][]int32, 1)}
	first := chains{{slot: int32(rules.World)}}
	for slot, info := range p.Slots {
		if ch := info.Channel; ch != nil { // channels come after nodes, by sender and then receiver
			t.between[t.nodes[ch.From]] = append(t.between[t.nodes[ch.From]], int32(slot))
		} else if info.Node != rules.None {
			t.nodes = append(append(t.nodes, make([]int, int(info.Node)-len(t.nodes))...), len(first))
			first, t.between = append(first, link{slot: int32(slot)}), append(t.between, nil)
		}
	}
	return t, first
}

func (t *tracker) channel(from, to rules.ID) int32 { return t.between[t.nodes[from]][t.nodes[to]-1] }

func (t *tracker) multiset(slot int32) bool { return t.program.Slots[slot].Channel.Reorder }

// copies returns the indices of the links that a step's message may be, or just -1 if it has none.
func (t *tracker) copies(c chains, s *rules.Step) (first, end int) {
	if s.Message == rules.NoItem {
		return -1, 0
	}
	slot := t.channel(s.Peer, s.Node)
	multiset := t.multiset(slot)
	first = slices.IndexFunc(c, func(l link) bool { return l.slot == slot && (!multiset || l.item == s.Message) })
	for end = first + 1; end < len(c) && multiset && c[end].slot == slot && c[end].item == s.Message; {
		end++
	}
	return first, end
}

// step returns, in into, the chains after a step whose message is link taken.
func (t *tracker) step(into, before chains, o *tables.Outcome, taken int) chains {
	into = append(into[:0], before...)
	c, s := into, &o.Step
	for i := range c {
		c[i].source = int32(i)
	}
	node := 0
	if s.Node != rules.None {
		node = t.nodes[s.Node]
	}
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
		if c[0].extend(sent); e.Discarded {
			continue
		}
		at := len(c)
		for c[at-1].slot > sent.slot || c[at-1].slot == sent.slot && t.multiset(sent.slot) && cmp.Or(cmp.Compare(c[at-1].item, sent.item), cmp.Compare(c[at-1].length, sent.length)) > 0 {
			at--
		}
		c = slices.Insert(c, at, sent)
	}
	for _, u := range o.Updates {
		if u.Channel != nil && u.Channel.Clear {
			c = slices.DeleteFunc(c, func(l link) bool { return l.slot == int32(u.Slot) })
		}
	}
	return c
}

// extend makes l carry another link's chain, if that is longer.
func (l *link) extend(other link) {
	if other.length > l.length {
		l.length, l.source = other.length, other.source
	}
}
