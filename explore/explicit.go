package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/explore/internal/wording"
	"github.com/recount/recount/explore/internal/zones"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// exact is the model.Build.Precision that merges no states, and finest the highest that is tried before it.
const exact, finest = 0, 3

// search runs the explicit engine. Enough and pace are as in search.Config.
//
// It begins with the coarsest abstraction, which in most models merges nothing. If that gives a
// counterexample that no real run matches, it starts over with a finer one, and in the end with none.
func (c *check) search(ctx context.Context, budget *memory.Budget, enough func() bool, pace func(context.Context) int) error {
	for precision := 1; ; {
		a := &attempt{check: c, precision: precision, next: precision}
		err := c.Supervise(ctx, model.Build{Precision: precision}, func(ctx context.Context, program *rules.Program) error {
			return a.run(ctx, search.Config{Program: program, Workers: c.workers, Budget: budget, Meter: &c.Meter, Pace: pace, Enough: enough})
		})
		if err != nil || ctx.Err() != nil || a.next == precision {
			return err
		}
		precision = a.next
		c.Meter.Depth.Store(0)
	}
}

// searchAlone is search with no other engine beside it.
func (c *check) searchAlone(ctx context.Context) error {
	return c.search(ctx, c.Budget, func() bool { return c.allViolated() || c.Outgrown() }, nil)
}

func (c *check) allViolated() bool { return len(c.Names) > 0 && c.board.all(Violated) }

// An attempt is a search at one precision.
type attempt struct {
	*check
	// next is the precision to try after this one, if it is another.
	precision, next int
	// spurious lists the properties for which it found a run that is not real.
	spurious []int
}

func (a *attempt) run(ctx context.Context, config search.Config) error {
	program, enough := config.Program, config.Enough
	unsound := program.Abstraction.Misleads
	// A search that starts over must get as far as before, to audit what it found there.
	before := a.Meter.Depth.Load()
	config.Enough = func() bool { return a.Meter.Depth.Load() >= before && (enough() || unsound() || a.onlySpuriousLeft()) }
	config.Found = func(property int, path runs.Path) error { return a.found(ctx, program, property, path) }
	config.Safe = func(result search.Result) error {
		if unsound() {
			return nil
		}
		return a.postAll(ctx, program, result, func(p rules.Property) bool { return !p.Kind.OfRuns() })
	}
	engine := search.Run
	if program.Clock != nil {
		engine = zones.Run
	}
	result, err := engine(ctx, config)
	// A state where the model goes wrong must be one that a real run reaches.
	_, failed := errors.AsType[*runs.Failure](err)
	if failed && program.Abstraction.Inexact() || err == nil && unsound() && !enough() {
		a.next = exact
		return nil
	}
	a.board.update(func(r *Report) {
		r.Exhausted = result.Exhausted && result.OverLimit == "" && !unsound()
		r.Growing, r.Merged, r.NeverFired = result.Growing, nil, nil
		if program.Abstraction.Inexact() {
			r.Merged = program.Abstraction.Used
		}
		if r.Exhausted {
			r.NeverFired = result.Unused
		}
	})
	if result.Thorough && !unsound() {
		err = cmp.Or(a.postAll(ctx, program, result, func(rules.Property) bool { return true }), err)
	}
	if err == nil && slices.ContainsFunc(a.spurious, a.board.wanted) {
		a.next = (a.precision + 1) % (finest + 1)
	}
	return err
}

// postAll posts what a search says of the properties of which it is thorough.
func (a *attempt) postAll(ctx context.Context, program *rules.Program, result search.Result, thorough func(rules.Property) bool) error {
	for i, p := range program.Properties {
		if !thorough(p) {
			continue
		}
		r, err := a.conclude(ctx, program, i, result)
		if err != nil {
			return err
		}
		a.board.post(i, r)
	}
	return nil
}

// conclude returns what a thorough search says of a property for which it found no deciding run. That may be nothing.
func (a *attempt) conclude(ctx context.Context, program *rules.Program, i int, result search.Result) (r Result, err error) {
	p, nothing := program.Properties[i], Result{Verdict: Incomplete}
	if slices.Contains(a.spurious, i) || !a.board.wanted(i) {
		return nothing, nil
	}
	r = a.unlessVacuous(p, result.Fired, unrefuted(p, i, result))
	if r.Reason == subject.BeyondBounds && !program.Abstraction.Inexact() {
		run, err := a.Follow(program.Guard, *result.ToBound[i])
		if err != nil {
			return r, err
		}
		r.ToBound = a.Record(run, "A step from here is out of the model's bounds.")
	}
	if worst, ok := result.Worst[i]; ok && r.Verdict == Holds {
		r.Within = new(traces.Time(worst.Within))
		r.Since = wording.Since(a.Scenario, p)
		r.Worst, err = a.worstRun(ctx, program, i, worst)
	}
	if slices.Contains(a.spurious, i) {
		return nothing, err
	}
	return r, err
}

func (a *attempt) onlySpuriousLeft() bool {
	for i := range a.Properties {
		if a.board.wanted(i) && !slices.Contains(a.spurious, i) {
			return false
		}
	}
	return len(a.spurious) > 0
}

// found is search.Config.Found.
func (a *attempt) found(ctx context.Context, program *rules.Program, property int, path runs.Path) error {
	genuine, err := a.realPath(ctx, program, property, path, func(run *runs.Run) (bool, error) {
		j, err := run.Judge(run.Program.Properties[property])
		return j.Decides, err
	})
	if genuine == nil {
		return err
	}
	method := BySearch
	if path.Roundabout {
		method = ByProof
	}
	return a.check.found(program, method)(property, *genuine)
}

// worstRun returns the trace of a worst case, once it has been replayed with its times. It is nil if there is no run to show.
func (a *attempt) worstRun(ctx context.Context, program *rules.Program, property int, worst search.Worst) (*traces.Trace, error) {
	if worst.Path == nil {
		return nil, nil
	}
	var conclusion string
	takesThatLong := func(run *runs.Run) (bool, error) {
		took, words, err := run.Prolong(run.Program.Properties[property])
		conclusion = words
		return took == worst.Within, err
	}
	genuine, err := a.realPath(ctx, program, property, *worst.Path, takesThatLong)
	if genuine == nil {
		return nil, err
	}
	run, err := a.Follow(program.Guard, *genuine)
	if err != nil {
		return nil, err
	}
	if ok, err := takesThatLong(run); !ok {
		return nil, cmp.Or(err, fmt.Errorf("%w (its worst case did not take %v)", runs.ErrDiverged, worst.Within))
	}
	return a.Record(run, conclusion), nil
}

// realPath returns a path that the search found or, if states were merged, one with the same steps on true
// numbers and counts that shows the same. If there is none it returns nil, and notes the property as spurious.
func (a *attempt) realPath(ctx context.Context, program *rules.Program, property int, path runs.Path, shows func(*runs.Run) (bool, error)) (*runs.Path, error) {
	if !program.Abstraction.Inexact() {
		return &path, nil
	}
	// Following the path in the search's own program would number values behind its back.
	abstract, err := a.EngineProgram(model.Build{Guard: program.Guard, Precision: a.precision})
	if err != nil {
		return nil, err
	}
	concrete, err := a.EngineProgram(model.Build{Guard: program.Guard})
	if err != nil {
		return nil, err
	}
	run, err := runs.Follow(abstract, path)
	if err != nil {
		return nil, err
	}
	genuine := false
	run, err = run.Concretise(ctx, tables.New(concrete).Cached(), property)
	if run != nil {
		genuine, err = shows(run)
	}
	if _, defect := errors.AsType[*rules.Defect](err); err != nil && !defect {
		return nil, err
	}
	if !genuine {
		a.spurious = append(a.spurious, property)
		return nil, nil
	}
	return new(run.Path()), nil
}

// unrefuted is the result for a property of which a thorough search found no deciding run.
func unrefuted(p rules.Property, index int, result search.Result) Result {
	bounded := result.Bounded && (p.Kind == rules.Always || result.ToBound[index] != nil)
	switch {
	case result.OverLimit != "":
		return Result{Verdict: Incomplete, Reason: result.OverLimit}
	case bounded && p.Kind != rules.Always:
		return Result{Verdict: Incomplete, Reason: subject.BeyondBounds}
	case result.Stall != "":
		return Result{Verdict: Incomplete, Reason: result.Stall, Vacuous: true}
	case p.Kind == rules.Sometimes:
		return Result{Verdict: Violated, Method: BySearch, Reason: "no reachable state satisfies it"}
	}
	return Result{Verdict: Holds, Method: BySearch, Bounded: bounded, AlmostSurely: result.Random && p.Kind.OfRuns()}
}
