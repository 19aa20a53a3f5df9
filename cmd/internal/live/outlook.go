package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// An outlook answers "can it still fail from here?".
type outlook struct {
	Tone       tone      `json:"tone"`
	Answer     string    `json:"answer"`
	Properties []finding `json:"properties"`
	// More says that this was a glance, and that a full check may decide more.
	More bool `json:"more,omitempty"`
}

// glanceTime is how long a glance takes at most. Most failures are found at once, and should not wait for what is hard to decide.
const glanceTime = 2 * time.Second

func outlookOf(ctx context.Context, p *simulate.Position, glance bool) (o outlook, err error) {
	checking := ctx
	if glance {
		var cancel context.CancelFunc
		checking, cancel = context.WithTimeout(ctx, glanceTime)
		defer cancel()
	}
	report, err := p.Outlook(checking)
	if err != nil {
		return o, err
	}
	cutShort := glance && checking.Err() != nil
	for i, r := range report.Properties {
		f, shown := prospectOf(p.Standings[i], r, len(p.Trace.Steps))
		if cutShort && f.Tone == unsure {
			o.More, f.Detail = true, "not decided yet"
		}
		if shown != nil {
			f.Load, err = p.RouteOf(ctx, shown)
			if err != nil {
				return o, err
			}
		}
		o.Properties = append(o.Properties, f)
	}
	o.Tone, o.Answer = answerOf(p, report, o.Properties)
	return o, nil
}

func answerOf(p *simulate.Position, report *explore.Report, findings []finding) (tone, string) {
	some := func(t tone) bool {
		return slices.ContainsFunc(findings, func(f finding) bool { return f.Tone == t })
	}
	switch {
	case some(bad):
		return bad, "Yes."
	case some(unsure):
		return unsure, "Not known: it may still fail."
	}
	var limits []string
	if slices.ContainsFunc(report.Properties, func(r explore.Result) bool { return r.Bounded }) {
		limits = append(limits, "within the model's bounds")
	}
	if slices.ContainsFunc(report.Properties, func(r explore.Result) bool { return r.AlmostSurely }) {
		limits = append(limits, "with probability 1")
	}
	if p.Trace.Scenario.HasCluster() {
		limits = append(limits, "with what is left of the budgets")
	}
	if p.Unchosen {
		limits = append(limits, "from any first state")
	}
	return good, strings.TrimSuffix("No, "+traces.List(limits), ", ") + "."
}

// prospectOf words a result, and returns the run that shows it, if there is one.
func prospectOf(s simulate.Standing, r explore.Result, steps int) (finding, *traces.Trace) {
	f := standingOf(s)
	sometimes := s.Kind == rules.Sometimes
	if s.Decided && !s.Kind.OfRuns() { // no later step takes that back
		f.Words = "already " + f.Words
		return f, nil
	}
	f.Detail = traces.Printable(r.Reason)
	switch {
	case r.Verdict == explore.Violated && sometimes:
		f.Tone, f.Words = neutral, "out of reach" // other runs may reach it, so this one has not failed
	case r.Verdict == explore.Violated:
		f.Tone, f.Words = bad, "can fail"
	case r.Verdict != explore.Holds:
		f.Tone, f.Words = unsure, "incomplete"
	case sometimes:
		f.Tone, f.Words = good, "can be reached"
	case r.Bounded:
		f.Tone, f.Words = good, "holds, bounded"
	case r.AlmostSurely:
		f.Tone, f.Words = good, "holds with probability 1"
	default:
		f.Tone, f.Words = good, "holds"
	}
	if r.Trace != nil {
		f.Detail = traces.Printable(r.Trace.Conclusion)
		if more := len(r.Trace.Steps) - steps; more > 0 {
			f.Detail = fmt.Sprintf("After %s: %s", traces.Count(more, "more step"), f.Detail)
		}
	}
	return f, cmp.Or(r.Trace, r.ToBound)
}
