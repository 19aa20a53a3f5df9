package subject

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/prover"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/yield"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// Progress is how far a check has got.
type Progress struct {
	States int64
	// Depth is that of the states being expanded.
	Depth int
	// Of the prover's Cases so far, CasesDone are behind it. A case is who is up,
	// how the network is split, and what is left of the budgets.
	Cases, CasesDone int
	Memory           int64
	Elapsed          time.Duration
}

// A Job is one piece of work by the engines, such as a check. They share its memory and its meters.
type Job struct {
	*Subject
	Budget *memory.Budget
	Meter  search.Meter
	// Reduced is that of a search reduced by symmetry.
	Reduced search.Meter
	Cases   prover.Meter
	// OnStop, if not nil, is told of each limit that an engine reaches.
	OnStop func(why string)

	// An engine that is stuck in the model's code is left behind, so these are used even after Run returns.
	mu      sync.Mutex
	ended   bool
	stopped string
}

// NewJob returns a job that has not begun.
func (s *Subject) NewJob() *Job {
	if s.sharesMemory {
		return &Job{Subject: s, Budget: memory.NewYieldingBudget(s.MaxMemory, memory.Available)}
	}
	return &Job{Subject: s, Budget: memory.NewBudget(s.MaxMemory)}
}

// Run calls work, and reports progress until it returns. Stopped is the last limit reached, if any was.
func (j *Job) Run(ctx context.Context, work func(context.Context) error) (stopped string, err error) {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	if j.Progress != nil {
		go j.showProgress(ctx, time.Now())
	}
	err = work(ctx)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.ended = true
	return j.stopped, public(err)
}

// Supervise runs an engine with a program of its own. A limit that it reaches is no error, and goes to Stop.
func (j *Job) Supervise(ctx context.Context, b model.Build, engine func(context.Context, *rules.Program) error) error {
	ctx, stop := j.Budget.Watch(ctx)
	defer stop()
	ctx = yield.Context(ctx)
	b.Guard = new(rules.Guard)
	err := b.Guard.Supervise(ctx, j.Patience, func() error {
		program, err := j.EngineProgram(b)
		if err != nil {
			return err
		}
		err = engine(ctx, program)
		for errors.Is(err, rules.ErrRelearn) {
			err = engine(ctx, program)
		}
		if failure, ok := errors.AsType[*runs.Failure](err); ok {
			err = j.blamePath(b.Guard, failure)
		}
		if errors.Is(err, runs.ErrDiverged) {
			// An audit may be able to say which call is at fault.
			if defect, ok := errors.AsType[*rules.Defect](program.Audit(ctx, 0)); ok {
				return defect
			}
		}
		return err
	})
	why, isLimit := Limit(ctx, err)
	if !isLimit {
		return err
	}
	if !errors.Is(err, ErrSettled) {
		j.Stop(why)
	}
	return nil
}

// Outgrown reports whether the search has passed MaxStates, and if so records that limit.
func (j *Job) Outgrown() bool {
	outgrown := j.MaxStates > 0 && max(j.Meter.States.Load(), j.Meter.Zones.Load()) > j.MaxStates
	if outgrown {
		j.Stop("there are too many states")
	}
	return outgrown
}

// Stop records a limit that an engine reached.
func (j *Job) Stop(why string) {
	j.unlessEnded(func() {
		j.stopped = why
		if j.OnStop != nil {
			j.OnStop(why)
		}
	})
}

func (j *Job) unlessEnded(do func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.ended {
		do()
	}
}

func (j *Job) showProgress(ctx context.Context, began time.Time) {
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		j.unlessEnded(func() {
			j.Progress(Progress{
				States:    j.Meter.States.Load() + j.Reduced.States.Load(),
				Depth:     int(max(j.Meter.Depth.Load(), j.Reduced.Depth.Load())),
				Cases:     int(j.Cases.Known.Load()),
				CasesDone: int(j.Cases.Done.Load()),
				Memory:    j.Budget.Used(),
				Elapsed:   time.Since(began),
			})
		})
	}
}
