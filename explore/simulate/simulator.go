package simulate

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/options"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A simulator makes the positions of one model in one scenario.
type simulator struct {
	*subject.Subject
	// options are for Outlook.
	options explore.Options
}

func newSimulator(m model.Model, o explore.Options) (*simulator, error) {
	s, err := options.Subject(m, o)
	if err != nil {
		return nil, err
	}
	o.Minimize = false // a smaller scenario would not begin with the run so far
	return &simulator{Subject: s, options: o}, nil
}

// Begin returns the position at a model's first state. If it has several, the position is Unchosen.
func Begin(ctx context.Context, m model.Model, o explore.Options) (*Position, error) {
	s, err := newSimulator(m, o)
	if err != nil {
		return nil, err
	}
	return s.begin(ctx)
}

// Resume returns the position at the end of a trace, whose scenario replaces that of the options.
// Their With, Without and Set override its rules and settings. It fails if a step is no longer possible.
func Resume(ctx context.Context, m model.Model, t *traces.Trace, o explore.Options) (*Position, error) {
	var err error
	o.Scenario, err = subject.ScenarioOf(m, t, o.Scenario)
	if err != nil {
		return nil, err
	}
	o.Foreign = o.Foreign || t.Foreign
	if len(o.Properties) == 0 && t.Property != "" {
		o.Properties = append([]string{t.Property}, invariants.Names(invariants.Promised(m.Describe()))...)
	}
	s, err := newSimulator(m, o)
	if err != nil {
		return nil, err
	}
	route, err := s.routeOf(ctx, t)
	if err != nil {
		return nil, err
	}
	return s.follow(ctx, *route)
}

func (s *simulator) begin(ctx context.Context) (*Position, error) {
	return subject.Supervised(ctx, s.Subject, func(plain *rules.Program) (*Position, error) {
		run := &runs.Run{Program: plain, Start: plain.Initial[0], Loop: runs.NoLoop}
		if len(plain.Initial) == 1 {
			return s.positionAfter(run, Route{})
		}
		p := &Position{Trace: s.Record(run, ""), Moves: []Move{}, FirstStates: len(plain.Initial), Unchosen: true, simulator: s, route: Route{First: Unchosen}}
		p.Trace.Conclusion = "It can begin in any of " + traces.Count(p.FirstStates, "state") + "."
		for i, open := range slices.Concat(openFields(plain)...) {
			if open {
				p.Trace.Initial[i].Value = "?"
			}
		}
		for _, property := range s.Properties {
			p.Standings = append(p.Standings, Standing{Name: property.Name, Doc: property.Doc, Kind: property.Kind})
		}
		return p, nil
	})
}

func (s *simulator) position(ctx context.Context, route Route, find func(*rules.Program) (*runs.Run, error)) (*Position, error) {
	return subject.Supervised(ctx, s.Subject, func(plain *rules.Program) (*Position, error) {
		run, err := find(plain)
		if err != nil {
			return nil, err
		}
		return s.positionAfter(run, route)
	})
}

// positionAfter returns the position at the end of a run, which takes the route's moves. It fills in the route's loop and times.
func (s *simulator) positionAfter(run *runs.Run, route Route) (*Position, error) {
	plain := run.Program
	run.Remember()
	steps, err := run.Enabled()
	if defect, ok := errors.AsType[*rules.Defect](err); ok {
		return nil, s.Blame(defect, run)
	}
	if err := run.Schedule(); err != nil {
		return nil, err
	}
	p := &Position{
		AtRest: rules.AtRest(steps), Moves: []Move{}, FirstStates: len(plain.Initial), Clock: clockOf(run),
		simulator: s, offered: len(steps), run: new(atomic.Pointer[runs.Run]),
	}
	p.NoOutlook = noOutlook(run, p.Clock)
	if p.AtRest {
		p.Unfair = runs.Unfair(steps)
	}
	for i, t := range steps {
		if !p.Clock.allows(&t.Step) {
			continue
		}
		move := Move{Step: run.Describe(&t.Step), Blocked: t.Why, index: i}
		if t.Cut == rules.OutOfBounds {
			move.Blocked = "it is out of the model's bounds"
		}
		p.Moves = append(p.Moves, move)
	}
	for i := range plain.Properties {
		standing, err := s.standing(run, i, p.AtRest)
		if err != nil {
			return nil, err
		}
		wait, err := waitOf(run, plain.Properties[i])
		if err != nil {
			return nil, err
		}
		p.Standings, p.waits = append(p.Standings, standing), append(p.waits, wait)
	}
	violated, judgement, err := violation(run, route.Property)
	if err != nil {
		return nil, err
	}
	if violated < 0 || !plain.Properties[violated].Kind.OfRuns() {
		run.Loop = runs.NoLoop
	}
	p.trail, p.Trace = run.Trail(), s.Record(run, "")
	if violated >= 0 {
		judgement.Conclude(p.Trace, plain.Properties[violated])
	}
	route.Loop, route.Times = p.Trace.Loop, run.Times
	p.route = route
	p.run.Store(run)
	return p, nil
}

// violation is run.Violation, except that one property goes before the others.
func violation(run *runs.Run, first string) (int, runs.Judgement, error) {
	for i, p := range run.Program.Properties {
		if p.Name != first || p.Kind == rules.Sometimes {
			continue
		}
		if j, err := run.Judge(p); err != nil || j.Decides {
			return i, j, err
		}
	}
	return run.Violation(false)
}

func (s *simulator) standing(run *runs.Run, i int, atRest bool) (Standing, error) {
	p := run.Program.Properties[i]
	judgement, err := run.Judge(p)
	if err != nil {
		return Standing{}, err
	}
	st := Standing{Name: p.Name, Doc: s.Properties[i].Doc, Kind: p.Kind, Decided: judgement.Decides, Now: atRest}
	switch p.Kind {
	case rules.Terminates:
	case rules.LeadsTo:
		st.Now, st.Why, err = run.Program.Test(p.Q, run.Last())
	default:
		st.Now, st.Why, err = run.Program.Test(p.P, run.Last())
	}
	if st.Decided {
		st.Why, st.Steps = judgement.Why, judgement.Steps
	}
	return st, err
}
