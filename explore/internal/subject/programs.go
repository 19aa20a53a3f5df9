package subject

import (
	"context"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// program returns a new program, for one goroutine.
func (s *Subject) program(b model.Build) (*rules.Program, error) {
	b.Scenario = s.Scenario
	if b.Properties == nil {
		b.Properties = s.Properties
	}
	program, err := s.Compile(b)
	if err != nil {
		return nil, err
	}
	return program, program.Check()
}

// EngineProgram returns a program for an engine to explore.
func (s *Subject) EngineProgram(b model.Build) (*rules.Program, error) {
	b.Cached, b.Brief = true, s.BriefAudit
	program, err := s.program(b)
	if err != nil || s.From == nil {
		return program, err
	}
	if a := program.Abstraction; a != nil {
		a.Off = true
		defer func() { a.Off = false }()
	}
	run, err := runs.Follow(program, *s.From)
	if err != nil {
		return nil, err
	}
	program.Initial = []rules.State{run.Last()}
	return program, nil
}

// Follow takes a path with the plain step function, in a program that has cached nothing.
func (s *Subject) Follow(guard *rules.Guard, path runs.Path) (*runs.Run, error) {
	plain, err := s.program(model.Build{Guard: guard})
	if err != nil {
		return nil, err
	}
	if s.From != nil {
		path = s.From.Then(path)
	}
	return runs.Follow(plain, path)
}

// Record returns the trace of a run.
func (s *Subject) Record(run *runs.Run, conclusion string) *traces.Trace {
	t := &traces.Trace{Protocol: s.Info.Name, Foreign: s.Foreign, Scenario: s.Scenario, Conclusion: conclusion}
	run.Record(t)
	return t
}

// Supervised gives work a program that caches nothing, and guards against the model's code hanging.
func Supervised[T any](ctx context.Context, s *Subject, work func(*rules.Program) (*T, error)) (*T, error) {
	guard := new(rules.Guard)
	return Guarded(ctx, s, guard, func() (*T, error) {
		plain, err := s.program(model.Build{Guard: guard})
		if err != nil {
			return nil, err
		}
		return work(plain)
	})
}

// Guarded is Supervised for more work on a program that exists, and has this guard.
func Guarded[T any](ctx context.Context, s *Subject, guard *rules.Guard, work func() (*T, error)) (*T, error) {
	var result *T
	err := guard.Supervise(ctx, s.Patience, func() (err error) {
		result, err = work()
		return err
	})
	if err != nil {
		return nil, public(err)
	}
	return result, nil
}
