package margin

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/recount/recount/explore/internal/dial"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/suggest"
)

// Values are whole numbers, as in package dial.
const millisecond = int64(time.Millisecond)

// An axis is the value that moves.
type axis struct {
	name string
	// scenario is the one given, resolved.
	scenario model.Scenario
	// The value starts at given, and may go from least to most in multiples of grain.
	given, least, most, grain int64
	// first is the smallest value worth doubling. It is 0 for a number, which moves by ones.
	first     int64
	isSetting bool
	// covers says that the checks made on the way to a value leave out none in between.
	covers bool
	// text words a value, and at returns the scenario that has it.
	text func(int64) string
	at   func(int64) model.Scenario
	// between, if not nil, returns a scenario whose runs include those of every value from low to high.
	between func(low, high int64) model.Scenario
}

// Names lists what can be varied in a model.
func Names(m model.Info) []string {
	var names []string
	for _, s := range m.Settings {
		if s != nil {
			name, _, _ := s.Describe()
			names = append(names, name)
		}
	}
	if m.Plain {
		return names
	}
	return append(names, "delay", "drift", "pause")
}

func newAxis(m model.Info, s model.Scenario, vary string) (*axis, error) {
	names := Names(m)
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no clock and no settings, so there is nothing to vary", m.Name)
	}
	i, err := suggest.Find("value to vary", vary, names)
	if err != nil {
		return nil, err
	}
	name := names[i]
	isSetting := m.Plain || i < len(names)-3
	hasClock := cmp.Or(s.Delay, m.Delay) != ""
	if !isSetting && !hasClock {
		return nil, needsClock(name)
	}
	if !isSetting && name == "pause" {
		s.Pauses, s.Pause = cmp.Or(s.Pauses, 1), cmp.Or(s.Pause, "0s")
	}
	s, err = s.Resolve(m)
	if err != nil {
		return nil, err
	}
	a := &axis{name: name, scenario: s, isSetting: isSetting, covers: true, most: int64(model.MaxDuration), grain: millisecond, first: millisecond, text: dial.TimeText}
	if !isSetting {
		a.ofClock()
		return a, nil
	}
	_, _, byDefault := m.Settings[i].Describe()
	value := cmp.Or(s.Set[name], byDefault)
	if number, ok := m.Settings[i].(model.Number); ok {
		a.ofNumber(number, value)
		return a, nil
	}
	if !hasClock && !m.Plain {
		return nil, needsClock(name)
	}
	a.ofDuration(value, slices.ContainsFunc(m.Timers, func(t model.Timer) bool { return t.Lasts.Name == name }))
	return a, nil
}

func needsClock(name string) error {
	return fmt.Errorf("varying %s needs a clock; turn it on with a delay to start from, such as --delay 0..1ms", name)
}

func (a *axis) ofClock() {
	// with returns a function that puts a value into one field of the scenario.
	with := func(set func(*model.Scenario, int64)) func(int64) model.Scenario {
		return func(v int64) model.Scenario {
			s := a.scenario
			set(&s, v)
			return s
		}
	}
	switch a.name {
	case "delay":
		least, most := dial.Ends(a.scenario.Delay)
		a.given, a.least = most, min(most, max(least, millisecond))
		a.at = with(func(s *model.Scenario, v int64) { s.Delay = dial.RangeText(least, v) })
	case "pause":
		_, a.given = dial.Ends(a.scenario.Pause)
		a.at = with(func(s *model.Scenario, v int64) { s.Pause = dial.TimeText(v) })
	default:
		a.given, a.first, a.grain = dial.Drift(a.scenario.Drift), dial.Percent, dial.Percent/100
		a.most = max(a.given, 100*dial.Percent-a.grain)
		a.text = dial.DriftText
		a.at = with(func(s *model.Scenario, v int64) { s.Drift = a.text(v) })
	}
}

func (a *axis) ofNumber(n model.Number, value string) {
	a.given, _ = strconv.ParseInt(value, 10, 64)
	a.least, a.most, a.grain, a.first = int64(n.Min), int64(cmp.Or(n.Max, math.MaxInt)), 1, 0
	a.text = func(v int64) string { return strconv.FormatInt(v, 10) }
	a.at = func(v int64) model.Scenario { return a.setting(a.text(v)) }
}

// ofDuration relies on a timer that is given a range being free to fire anywhere in it. What a handler makes of a range is its own affair.
func (a *axis) ofDuration(value string, ofTimer bool) {
	least, most := dial.Ends(value)
	a.given, a.covers = most, ofTimer && least < most
	if ofTimer {
		a.least = min(most, millisecond) // a timer cannot last for no time
	}
	if least < most {
		a.least = max(a.least, least)
		a.at = func(v int64) model.Scenario { return a.setting(dial.RangeText(least, v)) }
		return
	}
	a.at = func(v int64) model.Scenario { return a.setting(dial.TimeText(v)) }
	if ofTimer {
		a.between = func(low, high int64) model.Scenario { return a.setting(dial.RangeText(low, high)) }
	}
}

func (a *axis) setting(value string) model.Scenario {
	return dial.Set(a.scenario, a.name, value)
}

// next returns the value to try after v, on the way to end.
func (a *axis) next(v, end int64) int64 {
	switch {
	case a.first == 0:
		return v + int64(cmp.Compare(end, v))
	case end > v:
		return min(end, max(a.first, a.rounded(2*v)))
	}
	return max(end, a.rounded(v/2))
}

// middle returns a multiple of the grain about halfway between two values, if any lies between them.
func (a *axis) middle(x, y int64) (int64, bool) {
	low, high := min(x, y), max(x, y)
	v := max(a.rounded(low+(high-low)/2), a.rounded(low)+a.grain)
	return v, v < high
}

func (a *axis) rounded(v int64) int64 { return v - v%a.grain }
