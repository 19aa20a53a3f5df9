package lesson

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// defaultTimeout is how long one check may take, unless the options say.
const defaultTimeout = 10 * time.Second

// The most states of a quick check, by what a state costs. Each is about half a second's work.
const (
	quickStates = 900_000
	// quickDear is for real objects, and for epochs and stamps, which every step must renumber.
	quickDear  = 150_000
	quickZones = 30_000
)

// quicklyProved is the most nodes for which the prover takes no longer than a quick search.
const quicklyProved = 3

// laneMemory is the least memory that is worth giving to one of several checks that run side by side.
const laneMemory = 256 << 20

// A checker makes the many checks of one lesson: side by side, and none of them twice.
//
// Most checks are quick ones. Those search with one worker and stop at a number of states, not at a time,
// so what they find does not depend on the machine or on what runs beside them.
type checker struct {
	*subject.Subject
	workers int
	timeout time.Duration
	// source is explore.Options.Source.
	source string
	// lanes holds a token for each equal share of the workers and the memory that is in use.
	lanes    chan struct{}
	entering sync.Mutex

	compiled memo[*rules.Program]
	checked  memo[*explore.Report]
	counted  memo[*cost.Cost]
}

// A memo makes each answer once, however many goroutines ask for it.
type memo[T any] struct {
	mu    sync.Mutex
	known map[string]func() (T, error)
}

func (m *memo[T]) get(key string, find func() (T, error)) (T, error) {
	m.mu.Lock()
	if m.known == nil {
		m.known = map[string]func() (T, error){}
	}
	if m.known[key] == nil {
		m.known[key] = sync.OnceValues(find)
	}
	answer := m.known[key]
	m.mu.Unlock()
	return answer()
}

func newChecker(s *subject.Subject, o explore.Options) *checker {
	c := &checker{Subject: new(*s), workers: subject.Workers(o.Workers), timeout: cmp.Or(o.Timeout, defaultTimeout), source: o.Source}
	c.AnyBound, c.KeepNodes = true, hasParts(s.Scenario)
	lanes := max(1, min(c.workers, int(s.MaxMemory/laneMemory)))
	c.lanes = make(chan struct{}, lanes)
	if s.Progress != nil {
		var mu sync.Mutex
		began := time.Now()
		c.Progress = func(p explore.Progress) {
			mu.Lock()
			defer mu.Unlock()
			p.Elapsed = time.Since(began)
			s.Progress(p)
		}
	}
	return c
}

// effort returns the most states of a quick check in a scenario. A longer timeout than the default allows more.
func (c *checker) effort(s model.Scenario) int64 {
	states := int64(quickStates)
	switch {
	case s.HasClock():
		states = quickZones
	case c.Info.Real || c.renumbers(s):
		states = quickDear
	}
	if s.N <= 2 && s.N < c.Scenario.N && !s.HasClock() {
		states /= 3 // two nodes that have so many seldom have an end of them
	}
	return states * max(1, int64(c.timeout/defaultTimeout))
}

// renumbers reports whether, with a scenario's rules, every step ends by bringing the state to a normal form.
func (c *checker) renumbers(s model.Scenario) bool {
	// A model that does not compile is reported by the check that follows.
	program, err := c.compiled.get(fmt.Sprint(s.With, s.Without), func() (*rules.Program, error) {
		s, err := s.Resolve(c.Info)
		if err != nil {
			return nil, err
		}
		return subject.Supervised(context.Background(), c.Asking(s), func(p *rules.Program) (*rules.Program, error) { return p, nil })
	})
	return err == nil && program.Settle != nil
}

// A manner is how a check is made.
type manner struct {
	// states, unless 0, makes it a search that stops at so many. With prove it is a proof. Otherwise it has every engine.
	states int64
	prove  bool
	// beside is how many checks share the workers and the memory, itself included. If 0, as many as can.
	beside   int
	minimize bool
	// vacuous lets a property hold although it could not have failed.
	vacuous bool
}

// quickly makes a quick check: a search and, in a small cluster, a proof of what that leaves open.
// If there are too many states for that, its report says that it stopped.
func (c *checker) quickly(ctx context.Context, s model.Scenario, properties ...model.Property) (*explore.Report, error) {
	searched, err := c.ask(ctx, s, manner{states: c.effort(s)}, properties...)
	if err != nil || searched.Stopped == "" || s.N > quicklyProved || c.Info.Real || s.HasClock() || c.renumbers(s) {
		return searched, err
	}
	open := slices.DeleteFunc(slices.Clone(properties), func(p model.Property) bool { return searched.Property(p.Name).Verdict != explore.Incomplete })
	if len(open) == 0 {
		return searched, nil
	}
	proved, err := c.ask(ctx, s, manner{prove: true}, open...)
	if err != nil || proved.Verdict() != explore.Holds {
		return searched, err
	}
	both := *searched
	both.Stopped, both.NeverFired, both.Properties = "", proved.NeverFired, slices.Clone(searched.Properties)
	for i, r := range both.Properties {
		if r.Verdict == explore.Incomplete {
			both.Properties[i] = proved.Property(r.Name)
		}
	}
	return &both, nil
}

// ask checks some properties in a scenario. The report is shared with all who ask the same.
func (c *checker) ask(ctx context.Context, s model.Scenario, how manner, properties ...model.Property) (*explore.Report, error) {
	s, err := s.Resolve(c.Info)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%v %v %q", s, how, invariants.Names(properties))
	return c.checked.get(key, func() (*explore.Report, error) { return c.check(ctx, c.Asking(s, properties...), how) })
}

func (c *checker) check(ctx context.Context, s *subject.Subject, how manner) (*explore.Report, error) {
	o, leave := c.enter(s, how)
	defer leave()
	return explore.Check(ctx, s, o)
}

// enter waits for a check's lanes, and gives a subject their share of the limits. Call leave when the work is over.
func (c *checker) enter(s *subject.Subject, how manner) (o explore.Options, leave func()) {
	all := cap(c.lanes)
	own := max(1, all/cmp.Or(how.beside, all))
	c.entering.Lock() // or two could each get half of what they need
	for range own {
		c.lanes <- struct{}{}
	}
	c.entering.Unlock()
	s.MaxMemory = s.MaxMemory / int64(all) * int64(own)
	s.MaxStates, s.AllowVacuous = how.states, how.vacuous
	// The model as given is audited in full, under each fault. So is a switch, with no fault.
	switches := slices.ContainsFunc(c.Info.Rules, func(r model.Rule) bool { return s.Scenario.On(r) != c.Scenario.On(r) })
	s.BriefAudit = switches && faultsOf(s.Scenario) != noFault
	o = explore.Options{Workers: c.workers * own / all, Timeout: c.timeout, Minimize: how.minimize, Source: c.source}
	switch {
	case how.states > 0:
		o.Engine, o.Workers = explore.Explicit, 1
	case how.prove:
		o.Engine = explore.Symbolic
	}
	return o, func() {
		for range own {
			<-c.lanes
		}
	}
}

// each calls work for every index below n, side by side. An error ends the others' context, and that of the lowest index is returned.
func each(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	errs := make([]error, n)
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() {
			errs[i] = work(ctx, i)
			if errs[i] != nil {
				cancel()
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}

// unlessLimit returns an error unless it says only that a limit was reached.
func unlessLimit(ctx context.Context, err error) error {
	if _, isLimit := subject.Limit(ctx, err); isLimit {
		return nil
	}
	return err
}
