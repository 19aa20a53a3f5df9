package simulate

import (
	"context"
	"errors"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// Outlook checks the runs that go on from here, with what is left of the budgets, for at most the options' Timeout.
// Each of its traces is a whole run that begins with this one. If the position is Unchosen, it checks the runs from every first state.
func (p *Position) Outlook(ctx context.Context) (*explore.Report, error) {
	if p.NoOutlook != "" {
		return nil, errors.New(p.NoOutlook)
	}
	if p.Unchosen || p.Clock != nil {
		return explore.Check(ctx, p.simulator.Subject, p.simulator.options)
	}
	var asked, twins []model.Property
	for i, property := range p.simulator.Properties {
		if p.waits[i] != pastWait {
			asked = append(asked, property)
		}
		if p.waits[i] == openWait {
			property.Name += twinSuffix
			twins = append(twins, property)
		}
	}
	report := &explore.Report{Protocol: p.Trace.Protocol, Scenario: p.Trace.Scenario, Depth: -1}
	if len(asked) > 0 {
		s := p.simulator.Asking(p.simulator.Scenario, slices.Concat(asked, twins)...)
		s.Model, s.From, s.AllowVacuous = withTwins{s.Model, len(twins)}, new(p.trail.Path()), true
		var err error
		report, err = explore.Check(ctx, s, p.simulator.options)
		if err != nil {
			return nil, err
		}
	}
	results := make([]explore.Result, len(p.Standings))
	for i, s := range p.Standings {
		switch p.waits[i] {
		case noWait:
			results[i] = report.Property(s.Name)
		case openWait:
			results[i] = both(report.Property(s.Name), report.Property(s.Name+twinSuffix))
		case pastWait:
			results[i] = explore.Result{Verdict: explore.Holds, Method: explore.BySearch}
		}
		results[i].Name, results[i].Doc = s.Name, s.Doc
	}
	report.Properties = results
	return report, nil
}

// A wait is what a run so far means for "P leads to Q". A check that begins at the run's end does not see it.
type wait int

const (
	// noWait says that the check misses nothing.
	noWait wait = iota
	// openWait says that P was true in an earlier state, and that Q has not been since.
	openWait
	// pastWait says that Q is asked for only once, and has been true.
	pastWait
)

func waitOf(run *runs.Run, p rules.Property) (wait, error) {
	if p.Kind != rules.LeadsTo || p.P == nil && !p.Once {
		return noWait, nil
	}
	last := len(run.Steps)
	for i := last; i >= 0; i-- {
		answered, _, err := run.Program.Test(p.Q, run.State(i))
		switch {
		case err != nil || answered && !p.Once:
			return noWait, err
		case answered:
			return pastWait, nil
		case p.Once:
			continue
		}
		asked, _, err := run.Program.Test(p.P, run.State(i))
		switch {
		case err != nil || asked && i == last:
			return noWait, err
		case asked:
			return openWait, nil
		}
	}
	return noWait, nil
}

// twinSuffix ends the name of a twin: the copy of a property that stands for its open wait.
const twinSuffix = "-already-awaited"

// withTwins is a model whose last few properties are twins.
type withTwins struct {
	model.Model
	twins int
}

// Compile has an engine, which begins at the end of the run so far, ask of each twin that Q comes at all.
// What an engine finds is judged as a whole run, and there a twin is the property itself.
func (m withTwins) Compile(b model.Build) (*rules.Program, error) {
	program, err := m.Model.Compile(b)
	if err != nil {
		return nil, err
	}
	for i := len(program.Properties) - m.twins; i < len(program.Properties); i++ {
		twin := &program.Properties[i]
		twin.Name = twin.Name[:len(twin.Name)-len(twinSuffix)]
		if b.Cached {
			twin.P, twin.Once = nil, true
		}
	}
	return program, nil
}

// both returns the result for two properties taken as one.
func both(a, b explore.Result) explore.Result {
	if explore.Worst(a.Verdict, b.Verdict) != a.Verdict {
		return b
	}
	if a.Verdict == explore.Holds {
		a.Bounded, a.AlmostSurely = a.Bounded || b.Bounded, a.AlmostSurely || b.AlmostSurely
	}
	return a
}

// Failures looks for the runs that violate each property, or bear witness to it, from the very beginning, for at most
// the options' Timeout. It calls found with each verdict as soon as it is known, and again if a shorter run turns up.
// It proves nothing of a scenario that is too large to search.
func (p *Position) Failures(ctx context.Context, found func(explore.Result)) (*explore.Report, error) {
	s, o := *p.simulator.Subject, p.simulator.options
	s.NoProver, s.MaxMemory = "only runs were looked for", min(s.MaxMemory, failuresMemory)
	o.Engine, o.Decided = explore.Auto, found
	return explore.Check(ctx, &s, o)
}

// failuresMemory leaves room for an Outlook at the same time.
const failuresMemory = 1 << 30
