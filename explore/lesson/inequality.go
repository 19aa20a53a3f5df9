package lesson

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/explore/internal/timing"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A run that fails with some durations and is impossible with others has lost a race: one chain of waits, such as a
// leader's sleep and its deadline, has lasted as long as another, such as a standby's lease. That the first chain
// is the shorter is the inequality. Handlers may compute their timers, so what each wait is
// made of is found by experiment: one quantity is nudged, and the waits that move with it contain it.

// A Term is a multiple of one quantity, on one side of an inequality.
type Term struct {
	// Name is that of a setting, or "delay", "least delay", "pause" and so on. It is empty for a time that is written into the protocol.
	Name  string  `json:"name,omitempty"`
	Times float64 `json:"times"`
	// Value is the quantity's, in the lesson's scenario.
	Value traces.Time `json:"value"`
	// Drifts says that a timer measures it, so that drift lengthens it on the shorter side and shortens it on the longer.
	Drifts bool `json:"drifts,omitempty"`
}

// A race says that the sum of some terms is less than that of others.
type race struct {
	shorter, longer []Term
	// quantities has all that the terms may name.
	quantities []quantity
}

// nudge is how far a quantity is moved to see what moves with it.
const nudge = int64(10 * time.Microsecond)

// raceIn returns the race that keeps a counterexample from happening in a scenario with other times. It is nil if none is found.
func (e *explainer) raceIn(ctx context.Context, t *traces.Trace, safe model.Scenario) *race {
	failing, prevented := e.course(ctx, t, t.Scenario), e.course(ctx, t, safe)
	if failing == nil || prevented == nil {
		return nil
	}
	conflict := failing.ConflictIn(prevented)
	if conflict == nil {
		return nil
	}
	boundsIn := func(s model.Scenario) []time.Duration {
		if course := e.course(ctx, t, s); course != nil {
			return conflict.Bounds(course)
		}
		return nil
	}
	steady := drift.at(safe, 0)
	bounds, drifting := boundsIn(steady), boundsIn(drift.at(safe, billion/2))
	if bounds == nil || drifting == nil {
		return nil
	}
	r := &race{quantities: lengths(e.Info, safe)}
	rest := slices.Clone(bounds)
	for _, q := range r.quantities {
		by := nudge
		if q.part == lowerEnd && q.in(steady) >= nudge {
			by = -nudge // the range may have no room above
		}
		for i, moved := range boundsIn(q.at(steady, q.in(steady)+by)) {
			times := math.Round(1000*float64(moved-bounds[i])/float64(by)) / 1000
			rest[i] -= time.Duration(math.Round(times * float64(q.in(steady))))
			r.add(Term{Name: q.name, Times: times, Value: traces.Time(q.in(e.Scenario)), Drifts: drifting[i] != bounds[i]}, bounds[i]+moved < 0)
		}
	}
	for i, fixed := range rest {
		r.add(Term{Times: math.Copysign(1, float64(fixed)), Value: traces.Time(fixed.Abs()), Drifts: drifting[i] != bounds[i]}, bounds[i] < 0)
	}
	r.simplify()
	return r
}

// course returns the steps of a trace with the times of some scenario, which may not allow them. It is nil if they are not the same steps there.
func (e *explainer) course(ctx context.Context, t *traces.Trace, s model.Scenario) *timing.Course {
	s, err := s.Resolve(e.Info)
	if err != nil {
		return nil
	}
	once := *t
	once.Loop = nil
	// An error says only that the model does not work with those times.
	course, _ := subject.Supervised(ctx, e.Asking(s), func(plain *rules.Program) (*timing.Course, error) {
		untimed := *plain
		untimed.Clock = nil
		run, why, err := runs.Retrace(ctx, &untimed, &once)
		if err != nil || why != "" {
			return nil, err
		}
		course := timing.NewCourse(plain, run.Start, run.Steps)
		if t.Loop != nil {
			course.Repeat(*t.Loop, 1) // a race may span two rounds
		}
		return course, nil
	})
	return course
}

// add adds a term of a conflict's bound. A most is part of the chain that must be shorter. A least, which is negated, is part of the other.
func (r *race) add(t Term, isLeast bool) {
	side := &r.shorter
	if isLeast {
		side, t.Times = &r.longer, -t.Times
	}
	if at := slices.IndexFunc(*side, t.isLike); at >= 0 {
		(*side)[at].Times += t.Times
	} else {
		*side = append(*side, t)
	}
}

func (t Term) isLike(other Term) bool {
	t.Times = other.Times
	return t == other
}

// simplify takes out what is on both sides and what counts for nothing, and divides by a common factor.
func (r *race) simplify() {
	for i := range r.shorter {
		if at := slices.IndexFunc(r.longer, r.shorter[i].isLike); at >= 0 && !r.shorter[i].Drifts {
			both := min(r.shorter[i].Times, r.longer[at].Times)
			r.shorter[i].Times -= both
			r.longer[at].Times -= both
		}
	}
	isNothing := func(t Term) bool {
		return math.Abs(t.Times) < 1e-6 || t.Value == 0 && (t.Name == "" || strings.HasPrefix(t.Name, "least "))
	}
	r.shorter, r.longer = slices.DeleteFunc(r.shorter, isNothing), slices.DeleteFunc(r.longer, isNothing)
	all, factor := slices.Concat(r.shorter, r.longer), math.Inf(1)
	for _, t := range all {
		factor = min(factor, math.Abs(t.Times))
	}
	if slices.ContainsFunc(all, func(t Term) bool { return math.Mod(t.Times, factor) != 0 }) {
		return
	}
	for _, side := range [][]Term{r.shorter, r.longer} {
		for i := range side {
			side[i].Times /= factor
		}
	}
}

// valued returns some terms with the values that a scenario gives them.
func (r *race) valued(side []Term, s model.Scenario) []Term {
	side = slices.Clone(side)
	for i, t := range side {
		if at := slices.IndexFunc(r.quantities, func(q quantity) bool { return q.name == t.Name }); at >= 0 {
			side[i].Value = traces.Time(r.quantities[at].in(s))
		}
	}
	return side
}

// sums returns the two sides in a scenario, in nanoseconds.
func (r *race) sums(s model.Scenario) (shorter, longer float64) {
	sum := func(side []Term, rate float64) (total float64) {
		for _, t := range r.valued(side, s) {
			total += t.length(rate)
		}
		return total
	}
	rate := float64(drift.in(s)) / billion
	return sum(r.shorter, rate), sum(r.longer, -rate)
}

// length returns the term in nanoseconds, if a timer runs long by some part.
func (t Term) length(rate float64) float64 {
	if !t.Drifts {
		rate = 0
	}
	return t.Times * float64(t.Value) * (1 + rate)
}

// lostAt returns the nearest multiple of a grain at which moving a quantity from its value in a scenario makes the inequality false.
// It is not ok if the quantity makes no difference, or the inequality is false already.
func (r *race) lostAt(s model.Scenario, q quantity, grain int64) (value int64, ok bool) {
	slack := func(value int64) float64 {
		shorter, longer := r.sums(q.at(s, value))
		return longer - shorter
	}
	const far, tolerance = billion / 2, 1e-4
	from := q.in(s)
	slope := (slack(from+far) - slack(from)) / far
	if math.Abs(slope) < 1e-9 || slack(from) <= 0 {
		return 0, false
	}
	grains := (float64(from) - slack(from)/slope) / float64(grain)
	if slope < 0 {
		return int64(math.Ceil(grains-tolerance)) * grain, true
	}
	return int64(math.Floor(grains+tolerance)) * grain, grains > -tolerance
}

// without returns the race with a quantity left out.
func (r *race) without(q quantity) *race {
	others := func(side []Term) []Term {
		return slices.DeleteFunc(slices.Clone(side), func(t Term) bool { return t.Name == q.name })
	}
	return &race{others(r.shorter), others(r.longer), r.quantities}
}

func (r *race) String() string { return sideText(r.shorter, "+") + " < " + sideText(r.longer, "−") }

// sideText words a sum. Its timers come last, in brackets with the drift, which has some sign.
func sideText(side []Term, sign string) string {
	var steady, drifting []string
	for _, t := range side {
		if t.Drifts {
			drifting = append(drifting, t.String())
		} else {
			steady = append(steady, t.String())
		}
	}
	timers := strings.Join(drifting, " + ")
	if len(drifting) > 1 {
		timers = "(" + timers + ")"
	}
	if len(drifting) > 0 {
		steady = append(steady, timers+" × (1 "+sign+" "+driftName+")")
	}
	if len(steady) == 0 {
		return "0"
	}
	return strings.ReplaceAll(strings.Join(steady, " + "), "+ -", "− ")
}

// String words the term, without its drift: "2 × delay".
func (t Term) String() string {
	name := t.Name
	if name == "" {
		name = t.Value.String()
	}
	switch t.Times {
	case 1:
		return name
	case -1:
		return "-" + name
	}
	return strconv.FormatFloat(t.Times, 'g', 6, 64) + " × " + name
}
