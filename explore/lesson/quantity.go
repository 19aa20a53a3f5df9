package lesson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recount/recount/explore/internal/dial"
	"github.com/recount/recount/model"
)

// A quantity is one of the numbers that set the times of a scenario with a clock.
// Its value is in nanoseconds or, for the drift, in billionths.
type quantity struct {
	name string
	// setting is the name of the model's setting, and empty for one of the scenario's own times.
	setting string
	// field returns where a scenario holds one of its own times.
	field func(*model.Scenario) *string
	part  rangePart
	// byDefault is the text that applies where the scenario has none.
	byDefault string
}

// A rangePart says what a quantity is of the text that holds it.
type rangePart int

const (
	whole rangePart = iota
	lowerEnd
	upperEnd
	percentage
)

const (
	billion   = 100 * dial.Percent
	driftName = "drift"
)

var (
	delay = quantity{name: "delay", field: func(s *model.Scenario) *string { return &s.Delay }, part: upperEnd}
	pause = quantity{name: "pause", field: func(s *model.Scenario) *string { return &s.Pause }, byDefault: "0s"}
	drift = quantity{name: driftName, field: func(s *model.Scenario) *string { return &s.Drift }, part: percentage, byDefault: "0%"}
)

// lengths lists the quantities of a scenario that are lengths of time. A time that follows the delay by default is not one of its own.
func lengths(m model.Info, s model.Scenario) (all []quantity) {
	addRange := func(q quantity) {
		least := q
		least.name, least.part, q.part = "least "+q.name, lowerEnd, upperEnd
		all = append(all, q, least)
	}
	addRange(delay)
	if s.Detect != "" {
		addRange(quantity{name: "detect", field: func(s *model.Scenario) *string { return &s.Detect }})
	}
	if s.Start != "" {
		all = append(all, quantity{name: "start", field: func(s *model.Scenario) *string { return &s.Start }})
	}
	if s.Pauses > 0 {
		all = append(all, pause)
	}
	for _, setting := range m.Settings {
		if _, isDuration := setting.(model.Duration); !isDuration {
			continue
		}
		name, _, byDefault := setting.Describe()
		q := quantity{name: name, setting: name, byDefault: byDefault}
		if slices.Contains([]string{"delay", "detect", "start", "pause", driftName}, name) {
			q.name += " setting"
		}
		if strings.Contains(q.text(s), "..") {
			addRange(q)
		} else {
			all = append(all, q)
		}
	}
	return all
}

func (q quantity) text(s model.Scenario) string {
	if q.field != nil {
		return cmp.Or(*q.field(&s), q.byDefault)
	}
	return cmp.Or(s.Set[q.setting], q.byDefault)
}

// in returns the quantity's value in a resolved scenario.
func (q quantity) in(s model.Scenario) int64 {
	if q.part == percentage {
		return dial.Drift(q.text(s))
	}
	least, most := dial.Ends(q.text(s))
	if q.part == lowerEnd {
		return least
	}
	return most
}

// word returns a value as a flag takes it.
func (q quantity) word(value int64) string {
	if q.part == percentage {
		return dial.DriftText(value)
	}
	return dial.TimeText(value)
}

// at returns a scenario with the quantity at another value.
func (q quantity) at(s model.Scenario, value int64) model.Scenario {
	text := q.word(value)
	switch least, most := dial.Ends(q.text(s)); q.part {
	case lowerEnd:
		text = dial.RangeText(value, most)
	case upperEnd:
		text = dial.RangeText(least, value)
	}
	if q.field == nil {
		return dial.Set(s, q.setting, text)
	}
	*q.field(&s) = text
	return s
}
