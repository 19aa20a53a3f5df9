package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
}

func outlookOf(ctx context.Context, p *simulate.Position) (outlook, error) {
	var o outlook
	report, err := p.Outlook(ctx)
	if err != nil {
		return o, err
	}
	for i, r := range report.Properties {
		f, shown := prospectOf(p.Standings[i], r, len(p.Trace.Steps))
		if shown != nil {
			f.Load, err = p.RouteOf(ctx, shown)
			if err != nil {
				return o, err
			}
		}
		o.Properties = append(o.Properties, f)
	}
	some := func(t tone) bool {
		return slices.ContainsFunc(o.Properties, func(f finding) bool { return f.Tone == t })
	}
	switch {
	case some(bad):
		o.Tone, o.Answer = bad, "Yes."
	case some(unsure):
		o.Tone, o.Answer = unsure, "Not known: it may still fail."
	default:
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
		o.Tone, o.Answer = good, strings.TrimSuffix("No, "+traces.List(limits), ", ")+"."
	}
	return o, nil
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
