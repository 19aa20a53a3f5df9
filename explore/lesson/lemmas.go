package lesson

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/prover"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

func (e *explainer) lemmas(ctx context.Context, l *Lesson) error {
	if len(e.Info.Lemmas) == 0 {
		return nil
	}
	report, err := e.ask(ctx, e.Scenario, manner{}, e.Info.Lemmas...)
	if err == nil {
		l.Lemmas = report.Properties
	}
	return err
}

// invariantsOf returns the properties that speak of every state.
func invariantsOf(properties []model.Property) []model.Property {
	return slices.DeleteFunc(slices.Clone(properties), func(p model.Property) bool { return p.Kind != rules.Always })
}

func (e *explainer) implication(ctx context.Context, l *Lesson) error {
	premises, conclusions := invariantsOf(e.Info.Lemmas), invariantsOf(e.Properties)
	if len(premises) == 0 || len(conclusions) == 0 {
		return nil
	}
	name := conclusions[0].Name
	if e.Scenario.HasClock() {
		l.Implication = &Implication{Property: name, Verdict: explore.Incomplete, Reason: "that cannot be checked with a clock"}
		return nil
	}
	if !e.BeginSpeculating() {
		l.Implication = &Implication{Property: name, Verdict: explore.Incomplete, Reason: e.NoProver}
		return nil
	}
	premises = slices.DeleteFunc(premises, func(p model.Property) bool { return p.Name == name })
	s := e.Asking(e.Scenario, append(premises, conclusions[0])...)
	o, leave := e.enter(s, manner{})
	defer leave()
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	d := &deduction{job: s.NewJob()}
	stopped, err := d.job.Run(ctx, d.run)
	if err != nil {
		return err
	}
	l.Implication = cmp.Or(d.found.Load(), &Implication{Verdict: explore.Incomplete, Reason: stopped, stopped: true})
	l.Implication.Property = name
	return nil
}

// A deduction finds out whether the last of a job's properties follows from the others.
type deduction struct {
	job *subject.Job
	// found is atomic, since the work may be left behind in a handler that hangs.
	found atomic.Pointer[Implication]
}

func (d *deduction) run(ctx context.Context) error {
	err := d.job.Supervise(ctx, model.Build{Split: true}, d.withoutSearch)
	// Learning without a search tries inputs that may not be reachable, so a defect there may not be the model's.
	_, isDefect := errors.AsType[*rules.Defect](err)
	if d.found.Load() != nil || err != nil && !isDefect {
		return err
	}
	return d.job.Supervise(ctx, model.Build{Split: true}, d.afterSearch)
}

func (d *deduction) withoutSearch(ctx context.Context, program *rules.Program) error {
	learned, err := prover.Learn(ctx, program)
	if !learned {
		return err
	}
	return d.combine(ctx, program)
}

func (d *deduction) afterSearch(ctx context.Context, program *rules.Program) error {
	result, err := search.Run(ctx, search.Config{
		Program: program, Workers: 1, Budget: d.job.Budget, Meter: &d.job.Meter,
		Found: func(int, runs.Path) error { return nil }, Enough: func() bool { return false },
	})
	if err != nil || result.OverLimit != "" {
		d.job.Stop(result.OverLimit)
		return err
	}
	return d.combine(ctx, program)
}

// combine tries every combination of the values that the program has met.
func (d *deduction) combine(ctx context.Context, program *rules.Program) error {
	result, err := prover.Implies(ctx, program, d.job.Budget)
	if err != nil {
		return err
	}
	d.found.Store(implicationOf(program, result))
	return nil
}

func implicationOf(p *rules.Program, result prover.Implication) *Implication {
	im := &Implication{Verdict: explore.Holds, Reason: result.Undecided, LocalStates: result.Locals, Messages: result.Messages}
	if result.Undecided != "" {
		im.Verdict = explore.Incomplete
	}
	s := result.Counterexample
	if s == nil {
		return im
	}
	im.Verdict = explore.Violated
	_, im.Reason, _ = p.Test(p.Properties[len(p.Properties)-1].P, s) // the prover has run it on this input without a defect
	for i, slot := range p.Slots {
		var words []string
		for _, f := range fieldsAlone(slot, s[i]) {
			if f.Name != rules.FieldStatus && slot.Channel == nil && f.Text != "" {
				f.Text = f.Name + " " + f.Text
			}
			if f.Text != "" {
				words = append(words, f.Text)
			}
		}
		if slot.Node != model.None && slot.Channel == nil && words[0] == rules.StatusDown {
			words = words[:1]
		}
		if len(words) > 0 {
			im.Combination = append(im.Combination, slot.Name+": "+strings.Join(words, ", "))
		}
	}
	return im
}

// fieldsAlone returns the fields of a slot's value that is part of no run. Nothing can then tell a disk
// of zero values from the blank one that a node begins with, so it is shown as blank.
func fieldsAlone(slot rules.SlotInfo, v rules.Value) []rules.Field {
	fields, first := slot.Fields(v), slot.Fields(0)
	onDisk := func(f rules.Field) bool { return strings.HasPrefix(f.Name, rules.DiskPrefix) }
	written := slices.ContainsFunc(fields, func(f rules.Field) bool { return onDisk(f) && !slices.Contains(first, f) })
	for i, f := range fields {
		if onDisk(f) && !written {
			fields[i].Text = traces.Blank
		}
	}
	return fields
}

// findLapse finds the lemma that gives way in a cell's counterexample. That is quick, so it is done even if time has run out.
func (e *explainer) findLapse(ctx context.Context, cell *TrialCell) (err error) {
	cell.GivesWay, err = e.firstLapse(context.WithoutCancel(ctx), cell.Trace)
	if err != nil && cell.Trace.Scenario.N < e.Scenario.N {
		cell.lemmasUnfit = true
		return nil //nolint:nilerr // a lemma need not work at every size
	}
	return err
}

// firstLapse returns where a lemma first becomes false in a trace, or nil.
func (e *explainer) firstLapse(ctx context.Context, t *traces.Trace) (*Lapse, error) {
	s := e.Asking(t.Scenario, invariantsOf(e.Info.Lemmas)...)
	return subject.Supervised(ctx, s, func(plain *rules.Program) (*Lapse, error) {
		run, _, err := runs.Retrace(ctx, plain, t)
		if err != nil {
			return nil, err
		}
		var first *Lapse
		for _, lemma := range plain.Properties {
			j, err := run.Judge(lemma)
			if err != nil {
				return nil, err
			}
			if j.Decides && (first == nil || j.Steps < first.Step) {
				first = &Lapse{Lemma: lemma.Name, Step: j.Steps, Why: j.Fact}
			}
		}
		return first, nil
	})
}
