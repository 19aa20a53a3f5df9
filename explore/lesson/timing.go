package lesson

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// A Timing says what some properties need of a protocol's durations.
type Timing struct {
	// Properties are the "always" properties that hold with no fault or, if the protocol promises none, the others that do.
	Properties []string `json:"properties"`
	// Scenario has the faults, of those under which they hold, that leave the least room for a delay. Fault names them.
	// It may have fewer nodes than the lesson's.
	Scenario model.Scenario `json:"scenario,omitzero"`
	Fault    string         `json:"fault,omitempty"`
	// Broken says that the properties fail in Scenario instead, though not with the protocol's own times. There
	// is then one limit, which lies between those times and the given ones.
	Broken bool `json:"broken,omitempty"`
	// Inequalities has those that some limit confirms. Other has the limits that confirm none.
	Inequalities []Inequality `json:"inequalities"`
	Other        []Limit      `json:"otherLimits,omitempty"`
	// Unlimited has the quantities that were moved with no failure. Undecided names those for which a check did not finish.
	Unlimited []Span   `json:"unlimited,omitempty"`
	Undecided []string `json:"undecided,omitempty"`
}

// An Inequality is what keeps some counterexample from happening. It is read off that run, and is not the author's word.
// Each of its limits was found by checks, and lies just where it turns false. Quantities were moved only one at a time.
type Inequality struct {
	// Text says that the sum of Shorter is less than that of Longer.
	Text    string `json:"text"`
	Shorter []Term `json:"shorter"`
	Longer  []Term `json:"longer"`
	// Left and Right are those sums in the lesson's scenario, with its drift.
	Left   traces.Time `json:"left"`
	Right  traces.Time `json:"right"`
	Limits []Limit     `json:"limits"`

	race *race
}

// A Limit is where moving one quantity makes a property fail. Its values are as a flag takes them.
type Limit struct {
	Vary  string `json:"vary"`
	Given string `json:"given"`
	// A check held at Holds, and one at Fails found Trace.
	Holds string        `json:"holds"`
	Fails string        `json:"fails"`
	Trace *traces.Trace `json:"trace"`
}

// A Span is the least and the most of a few values of one quantity, at each of which a check held.
type Span struct {
	Vary  string `json:"vary"`
	Least string `json:"least"`
	Most  string `json:"most"`
}

// A surveyor finds the limits of one lesson.
type surveyor struct {
	*explainer
	found      *Timing
	properties []model.Property
	// grain is how near to each other the ends of a limit on a length of time are brought.
	grain int64
}

func (e *explainer) timing(ctx context.Context, l *Lesson) error {
	if !e.Scenario.HasClock() {
		return nil
	}
	v := &surveyor{explainer: e, found: &Timing{Properties: []string{}, Inequalities: []Inequality{}}, grain: grainOf(e.Info, e.Scenario)}
	l.Timing = v.found
	v.properties = invariantsOf(e.Properties)
	if len(v.properties) == 0 {
		v.properties = slices.Clone(e.Properties)
	}
	if !v.findBroken(ctx) {
		v.properties = slices.DeleteFunc(v.properties, func(p model.Property) bool { return e.baselines[0].Property(p.Name).Verdict != explore.Holds })
		if len(v.properties) > 0 {
			v.survey(ctx, v.tolerated(ctx))
		}
	}
	v.found.Properties = append(v.found.Properties, invariants.Names(v.properties)...)
	return nil
}

// findBroken looks for a trial that fails with the given times and holds with the protocol's own. It goes from those to the
// given ones, a quantity at a time, and reports whether it has kept the limit that is passed on the way.
func (v *surveyor) findBroken(ctx context.Context) bool {
	for _, t := range v.baselines {
		given := t.Scenario
		if !slices.ContainsFunc(v.properties, func(p model.Property) bool { return refuted(t.Property(p.Name)) }) {
			continue
		}
		s := usualTimes(v.Info, given)
		if s.String() == given.String() || !v.holds(ctx, s) {
			continue
		}
		for _, q := range append(lengths(v.Info, given), drift) {
			if e := v.search(ctx, s, q, true, q.in(given)); e.trace != nil && !e.undecided {
				e.scenario = given
				v.found.Scenario, v.found.Fault, v.found.Broken = given, faultsOf(given), true
				v.keep(e)
				return true
			}
			s = q.at(s, q.in(given))
		}
	}
	return false
}

// usualTimes returns a scenario with no drift, and the durations and the delay that the protocol has by default.
func usualTimes(m model.Info, s model.Scenario) model.Scenario {
	usual := s
	usual.Delay, usual.Drift, usual.Set = cmp.Or(m.Delay, s.Delay), "", maps.Clone(s.Set)
	for _, q := range lengths(m, s) {
		delete(usual.Set, q.setting)
	}
	if resolved, err := usual.Resolve(m); err == nil {
		return resolved
	}
	return s
}

// grainOf returns the largest power of ten, up to a millisecond, that every time of a scenario is a multiple of.
func grainOf(m model.Info, s model.Scenario) int64 {
	grain := int64(time.Millisecond)
	for _, q := range lengths(m, s) {
		for q.in(s)%grain != 0 {
			grain /= 10
		}
	}
	return grain
}

// tolerated lists the scenarios in which the properties may hold, all of one size. Of those that leave the same room the first
// is shown, so the lesson's own comes first, and then a partition, as the plainest way to miss a message.
func (v *surveyor) tolerated(ctx context.Context) []model.Scenario {
	var partitions, others []model.Scenario
	size := v.calm.N
	for i, t := range v.baselines {
		fails := func(p model.Property) bool { return t.Property(p.Name).Verdict != explore.Holds }
		if slices.ContainsFunc(v.properties, fails) || neverFired(t.Report) {
			continue
		}
		size = min(size, t.Scenario.N)
		if t.Scenario.Partitions > 0 {
			partitions = append(partitions, t.asked)
		} else if i > 0 {
			others = append(others, t.asked)
		}
	}
	all := slices.Concat([]model.Scenario{v.Scenario}, partitions, others)
	for i := range all {
		all[i] = shrunk(all[i], size)
	}
	if !v.holds(ctx, all[0]) {
		all[0] = shrunk(v.calm, size)
	}
	return all
}

// survey finds the faults that allow the shortest delay, and then moves each other quantity under those.
func (v *surveyor) survey(ctx context.Context, scenarios []model.Scenario) {
	s := scenarios[0]
	tightest := v.search(ctx, s, delay, false, multiples(delay.in(s), 4, 10)...)
	for _, other := range scenarios[1:] {
		switch e := v.search(ctx, other, delay, tightest.trace != nil, tightest.holds); {
		case e.trace != nil && !e.undecided:
			s, tightest = other, e
		case e.undecided && tightest.trace != nil:
			v.found.Undecided = append(v.found.Undecided, "delay under "+faultsOf(other))
		}
	}
	v.found.Scenario, v.found.Fault = s, faultsOf(s)
	if tightest.trace != nil {
		v.keep(tightest)
	} else {
		// An inequality that is yet to be found may tell where to look.
		defer v.move(ctx, s, delay, []int64{tightest.holds})
	}

	// A property of runs waits for a pause to end, however long it is.
	if !v.properties[0].Kind.OfRuns() {
		paused := s
		if s.Pauses == 0 {
			paused = pause.at(s, 0)
			paused.Pauses = 1
		}
		v.move(ctx, paused, pause, multiples(max(tightest.holds, pause.in(paused)), 2, 3))
	}
	for _, q := range lengths(v.Info, s) {
		if q.setting != "" && q.in(s) > 0 {
			v.move(ctx, s, q, multiples(q.in(s), 0.25, 2), multiples(q.in(s), 2, 2))
		}
	}
	v.move(ctx, s, drift, []int64{max(drift.in(s), billion/10), max(drift.in(s), billion/2)})
}

// multiples returns a value times a factor, times its square, and so on.
func multiples(value int64, factor float64, count int) (all []int64) {
	for range count {
		value = int64(min(float64(value)*factor, float64(model.MaxDuration)))
		all = append(all, value)
	}
	return all
}

// move finds a quantity's limit. It looks where a known inequality turns false and, failing that, along each list of values.
func (v *surveyor) move(ctx context.Context, s model.Scenario, q quantity, ways ...[]int64) {
	var expected []int64
	for _, known := range v.found.Inequalities {
		if value, ok := known.race.lostAt(s, q, v.grainFor(q)); ok {
			expected = append(expected, value)
		}
	}
	var edges []edge
	if len(expected) > 0 {
		nearest := slices.MinFunc(expected, func(a, b int64) int { return cmp.Compare(distance(a, q.in(s)), distance(b, q.in(s))) })
		edges = append(edges, v.search(ctx, s, q, true, nearest))
	}
	for _, way := range ways {
		if len(edges) == 0 || !edges[len(edges)-1].nearFailure() {
			edges = append(edges, v.search(ctx, s, q, false, way...))
		}
	}
	v.keep(edges...)
}

func distance(a, b int64) int64 { return max(a, b) - min(a, b) }

func (v *surveyor) grainFor(q quantity) int64 {
	if q.part == percentage {
		return billion / 10_000
	}
	return v.grain
}

// keep files what the searches of one quantity found, of which only the last may have met a failure.
func (v *surveyor) keep(edges ...edge) {
	e := edges[len(edges)-1]
	q := e.quantity
	least, most := q.in(e.scenario), q.in(e.scenario)
	for _, other := range edges {
		least, most = min(least, other.holds), max(most, other.holds)
	}
	switch {
	case e.trace != nil && !e.undecided:
		v.keepLimit(e)
	case e.nearFailure() || least == most:
		v.found.Undecided = append(v.found.Undecided, q.name)
	default:
		v.found.Unlimited = append(v.found.Unlimited, Span{Vary: q.name, Least: q.word(least), Most: q.word(most)})
	}
}

func (v *surveyor) keepLimit(e edge) {
	q := e.quantity
	limit := Limit{Vary: q.name, Given: q.word(q.in(e.scenario)), Holds: q.word(e.holds), Fails: q.word(e.fails), Trace: e.trace}
	if e.race == nil {
		v.found.Other = append(v.found.Other, limit)
		return
	}
	// With no pause, an inequality that has one in it is the same as that without.
	at := slices.IndexFunc(v.found.Inequalities, func(known Inequality) bool {
		return known.race.without(pause).String() == e.race.without(pause).String()
	})
	if at < 0 {
		at, v.found.Inequalities = len(v.found.Inequalities), append(v.found.Inequalities, Inequality{})
	}
	known := &v.found.Inequalities[at]
	known.Limits = append(known.Limits, limit)
	if known.race == nil || q.name == pause.name {
		left, right := e.race.sums(e.scenario)
		known.race, known.Text, known.Shorter, known.Longer = e.race, e.race.String(), e.race.valued(e.race.shorter, e.scenario), e.race.valued(e.race.longer, e.scenario)
		known.Left, known.Right = traces.Time(math.Round(left)), traces.Time(math.Round(right))
	}
}
