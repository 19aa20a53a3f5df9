package simulate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model/rules"
)

// A FirstState is one of the states in which a system may begin.
type FirstState struct {
	// Index is what Position.Choose takes.
	Index int `json:"index"`
	// Text gives the fields in which first states differ: "x = 1, y = true".
	Text string `json:"text"`
}

// A Selection is some of the first states that match a filter.
type Selection struct {
	States []FirstState `json:"states"`
	// Matches counts all that match.
	Matches int `json:"matches"`
}

// Choose returns the position at a first state, given by its index.
func (p *Position) Choose(ctx context.Context, index int) (*Position, error) {
	if index < 0 || index >= p.FirstStates {
		return nil, fmt.Errorf("there is no first state %d", index)
	}
	return p.simulator.follow(ctx, Route{First: index})
}

// Restart returns the position that Begin does.
func (p *Position) Restart(ctx context.Context) (*Position, error) { return p.simulator.begin(ctx) }

// Select lists at most limit of the first states that match a filter, after skipping some. A state must match every
// word of the filter: one such as x=1 by having that value, and any other by containing it. Case does not matter.
func (p *Position) Select(ctx context.Context, filter string, skip, limit int) (*Selection, error) {
	return subject.Supervised(ctx, p.simulator.Subject, func(plain *rules.Program) (*Selection, error) {
		open, wanted := openFields(plain), filterWords(filter)
		var texts rules.Memo[[2]int, string]
		text := func(slot int, v rules.Value) string {
			return texts.Get([2]int{slot, int(v)}, func() string {
				var facts []string
				for i, f := range plain.Slots[slot].Fields(v) {
					if open[slot][i] {
						facts = append(facts, f.Name+" = "+f.Text)
					}
				}
				return strings.Join(facts, ", ")
			})
		}
		// There may be a million states, but they are made of far fewer values.
		var answers rules.Memo[[3]int, bool]
		matches := func(s rules.State, word int) bool {
			for slot, v := range s {
				if answers.Get([3]int{word, slot, int(v)}, func() bool { return hasWord(text(slot, v), wanted[word]) }) {
					return true
				}
			}
			return false
		}
		matchesAll := func(s rules.State) bool {
			for word := range wanted {
				if !matches(s, word) {
					return false
				}
			}
			return true
		}
		selection := &Selection{States: []FirstState{}}
		for index, s := range plain.Initial {
			if !matchesAll(s) {
				continue
			}
			selection.Matches++
			if selection.Matches <= skip || len(selection.States) >= limit {
				continue
			}
			var facts []string
			for slot, v := range s {
				if fact := text(slot, v); fact != "" {
					facts = append(facts, fact)
				}
			}
			selection.States = append(selection.States, FirstState{Index: index, Text: strings.Join(facts, ", ")})
		}
		return selection, nil
	})
}

var aroundEquals = regexp.MustCompile(`\s*=\s*`)

func filterWords(text string) []string {
	text = aroundEquals.ReplaceAllString(strings.ToLower(text), "=")
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

func hasWord(text, word string) bool {
	if name, value, _ := strings.Cut(word, "="); name != "" && value != "" {
		return slices.Contains(filterWords(text), word)
	}
	return slices.ContainsFunc(filterWords(text), func(w string) bool { return strings.Contains(w, word) })
}

// openFields says, for each field of each slot of a system that has taken no step, whether its first states differ in it.
func openFields(p *rules.Program) [][]bool {
	open := make([][]bool, len(p.Slots))
	for i, slot := range p.Slots {
		first := slot.Fields(0)
		open[i] = make([]bool, len(first))
		for v := 1; v < slot.Len() && slices.Contains(open[i], false); v++ {
			for j, f := range slot.Fields(rules.Value(v)) {
				open[i][j] = open[i][j] || f != first[j]
			}
		}
	}
	return open
}
