package extremes

import (
	"encoding/binary"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces/flight"
)

// links are the places in a state where a chain of messages can have got to: one for each node, and then the
// messages in flight. Nodes have slots that come before every channel's, so the list leaves them alone.
// A state has the same links however it is reached. A tag is the index of a link before the last step.
type links = flight.List[int32]

// A passage says how chains get from the links before a step to those after it.
//
// The step has two links of its own, numbered after those before it. The first is what its node has heard:
// the longer of the chains in hears. The second is what the node sends, which is one longer.
type passage struct {
	// sources has, for each link after the step, the one that it comes from.
	sources []int32
	// hears is the node's link, and that of the message that it receives or else the node's again.
	hears [2]int32
	sends bool
	// before is the number of links before the step.
	before int
	// other, unless nil, is the passage if the step takes the next of several equal messages.
	other *passage
}

// A move is what some outcomes do to links.
type move struct {
	flight.Change
	// node is the link of the node that acts, and receives says that it gets the step's message.
	node     int32
	receives bool
}

// moves holds the moves of a graph.
type moves struct {
	all []move
	// byOutcome has indices in all.
	byOutcome []uint32
	// reorders says that some channel does. Otherwise it makes no difference to a chain what a message says.
	reorders bool
}

// newMoves returns the moves of some outcomes, and the links of the initial state.
func newMoves(t *tables.Tables) (m moves, first links) {
	p, nodes := t.Program, map[rules.ID]int32{}
	for slot, info := range p.Slots {
		if info.Channel != nil {
			m.reorders = m.reorders || info.Channel.Reorder
		} else if info.Node != rules.None {
			nodes[info.Node] = int32(len(first))
			first = append(first, flight.Message[int32]{Channel: int32(slot)})
		}
	}
	var keys rules.Interner[string]
	m.byOutcome = make([]uint32, len(t.Outcomes))
	for i, o := range t.Outcomes {
		if !t.IsStep(o) {
			continue
		}
		receives := o.Step.Message != rules.NoItem && o.Step.Kind != rules.Lose
		m.byOutcome[i] = keys.ID(m.key(o))
		if int(m.byOutcome[i]) == len(m.all) {
			m.all = append(m.all, move{flight.ChangeOf(p, &o.Step, o.Updates), nodes[o.Step.Node], receives})
		}
	}
	return m, first
}

// key is the same for two outcomes only if they make the same move.
func (m *moves) key(o *tables.Outcome) string {
	key := []byte(o.Step.Kind)
	add := func(tag byte, numbers ...int) {
		key = append(key, tag)
		for _, n := range numbers {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	add(0, int(o.Step.Node), int(o.Step.Peer), int(m.item(o.Step.Message)))
	for _, e := range o.Step.Effects {
		if e.Kind == rules.Send {
			add(1, int(e.To), int(m.item(e.Message)), int(rules.Bit(e.Discarded)))
		}
	}
	for _, u := range o.Updates {
		if flight.Rewrites(u) {
			add(2, u.ID)
		}
	}
	return string(key)
}

// item returns as much of a message as matters.
func (m *moves) item(item rules.Item) rules.Item {
	if m.reorders || item == rules.NoItem {
		return item
	}
	return 0
}

// apply returns, in into, the links after a move whose message is link taken. Their tags are a passage's sources.
func (m *move) apply(into, before links, taken int) links {
	into = append(into[:0], before...)
	for i := range into {
		into[i].Tag = int32(i)
	}
	heard, sent := int32(len(before)), int32(len(before)+1)
	into[m.node].Tag = heard
	into = into.Take(&m.Change, taken)
	for _, send := range m.Sends {
		into = into.Add(send, sent, func(int32, int32) int { return 0 })
	}
	return into.Rewrite(&m.Change, nil, nil)
}

// hears is passage.hears for a move whose message is link taken.
func (m *move) hears(taken int) [2]int32 {
	if m.receives {
		return [2]int32{m.node, int32(taken)}
	}
	return [2]int32{m.node, m.node}
}
