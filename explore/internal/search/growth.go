package search

import (
	"errors"
	"fmt"

	"github.com/recount/recount/model/rules"
)

// MaxValues is the most distinct values that one node or variable may take.
const MaxValues = 250_000

// ErrTooManyValues says that a node or variable went past MaxValues.
var ErrTooManyValues = errors.New("one node or variable took more than 250,000 values")

// growth remembers how many values each slot had at the end of recent levels.
type growth struct {
	// history holds those counts for a few levels, oldest first.
	history [][]int
}

func (g *growth) observe(p *rules.Program) (err error) {
	const remembered = 4
	counts := make([]int, len(p.Slots))
	for i, slot := range p.Slots {
		if counts[i] = slot.Len(); counts[i] > MaxValues && slot.Channel == nil {
			err = ErrTooManyValues
		}
	}
	g.history = append(g.history[max(0, len(g.history)-remembered):], counts)
	return err
}

// describe names a field that took a new value in the last few levels, or else a
// channel that reached a new length. Of several, it takes the one that has grown most.
func (g *growth) describe(p *rules.Program) string {
	if len(g.history) < 2 {
		return ""
	}
	// A handful of values is an enumeration filling up, not growth.
	const few = 8
	var field, channel string
	mostValues, mostMessages := few, 1
	for i, slot := range p.Slots {
		old := g.history[0][i]
		if slot.Len() == old || rules.Slot(i) == rules.World {
			continue
		}
		if slot.Channel != nil {
			if now := longest(slot.Channel, slot.Len()); now > mostMessages && now > longest(slot.Channel, old) {
				mostMessages, channel = now, fmt.Sprintf("%s, which has held up to %d messages", slot.Name, now)
			}
		} else if name, latest, values := mostVaried(slot, old); values > mostValues {
			if slot.Node != rules.None {
				name = slot.Name + "'s field " + name
			}
			mostValues, field = values, fmt.Sprintf("%s, which has taken at least %d values, lately %.60s", name, values, latest)
		}
	}
	if mostValues > max(few, mostMessages) {
		return field
	}
	return channel
}

// sample bounds the values looked at in one slot, so that stopping stays prompt.
const sample = 5000

func longest(c *rules.Channel, end int) (n int) {
	for v := max(0, end-sample); v < end; v++ {
		n = max(n, len(c.Items(rules.Value(v))))
	}
	return n
}

// mostVaried returns, of the fields with a text that is new since the slot had old values, the one with most texts.
func mostVaried(slot rules.SlotInfo, old int) (name, latest string, values int) {
	seen, counts := map[rules.Field]bool{}, map[string]int{}
	for v := max(0, slot.Len()-sample); v < slot.Len(); v++ {
		for _, f := range slot.Fields(rules.Value(v)) {
			if seen[f] {
				continue
			}
			seen[f] = true
			if counts[f.Name]++; v >= old && counts[f.Name] > values && (slot.Node == rules.None || !rules.IsNodeField(f.Name)) {
				name, latest, values = f.Name, f.Text, counts[f.Name]
			}
		}
	}
	return name, latest, values
}
