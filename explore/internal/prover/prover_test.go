package prover_test

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/prover"
	"github.com/recount/recount/explore/internal/random"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/catalogue/flood"
	"github.com/recount/recount/model/catalogue/ring"
	"github.com/recount/recount/model/rules"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // heaps are small here, and by default are collected all the time
	random.Main(m, 50)
}

type engine func(context.Context, prover.Config) error

// tally counts, by kind, the properties that the search finds to hold or to fail, and those proved.
type tally struct{ holds, violated, proved map[rules.Kind]int }

func newTally() *tally {
	return &tally{map[rules.Kind]int{}, map[rules.Kind]int{}, map[rules.Kind]int{}}
}

// Both engines are bounded by work and not by time, so that a busy machine checks no less.
const (
	// Of a large space only the beginning is searched, which is where violations are.
	mostStates = 30_000
	// A few random protocols have no structure for a diagram to use. Giving up on them is sound.
	mostWork = 300_000
)

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	require.TestingT
	Context() context.Context
}

func compile(t tester, m model.Model, s model.Scenario, loose bool) *rules.Program {
	program, err := m.Compile(model.Build{Scenario: s, Properties: invariants.Promised(m.Describe()), Cached: true, Split: true, Loose: loose})
	require.NoError(t, err)
	return program
}

// refute searches, and marks the properties that it finds a run for.
func refute(t tester, program *rules.Program) (result search.Result, refuted []bool) {
	refuted, meter := make([]bool, len(program.Properties)), new(search.Meter)
	result, err := search.Run(t.Context(), search.Config{
		Program: program, Workers: 1, Budget: memory.NewBudget(1 << 30), Meter: meter,
		Enough: func() bool { return meter.States.Load() > mostStates || meter.Depth.Load() > 200 },
		Found: func(i int, _ runs.Path) error {
			refuted[i] = true
			return nil
		},
	})
	require.NoError(t, err)
	return result, refuted
}

// compare requires that no engine proves what the search refutes.
func (c *tally) compare(t tester, m model.Model, s model.Scenario, engines ...engine) {
	searched, refuted := refute(t, compile(t, m, s, false))
	for _, prove := range engines {
		program := compile(t, m, s, true)
		told := make([]bool, len(program.Properties))
		err := prove(t.Context(), prover.Config{
			Program: program, Workers: 1, Budget: memory.NewBudget(1 << 30), Meter: new(prover.Meter), Allowance: mostWork,
			Wanted: func(int) bool { return true }, Abandoned: func(i int, _ string) { told[i] = true },
			Proved: func(i int, proof prover.Proof) error {
				p := program.Properties[i]
				told[i] = true
				c.proved[p.Kind]++
				assert.False(t, refuted[i], "%v: %s is violated", s, p.Name)
				assert.Empty(t, searched.Stall, "%v: %s", s, p.Name)
				assert.True(t, !searched.Bounded || proof.Bounded && p.Kind == rules.Always, "%v: %s is bounded", s, p.Name)
				if searched.Exhausted && searched.OverLimit == "" {
					assert.Subset(t, searched.Unused, proof.Unused)
				}
				return nil
			},
		})
		if errors.Is(err, mdd.ErrAllowance) {
			continue
		}
		require.NoError(t, err)
		assert.False(t, slices.Contains(told, false), "%v: each property gets an answer", s)
		for i, p := range program.Properties {
			c.holds[p.Kind] += int(rules.Bit(!refuted[i] && searched.Thorough && searched.OverLimit == "" && program.Settle == nil))
			c.violated[p.Kind] += int(rules.Bit(refuted[i]))
		}
	}
}

// requireTeeth makes sure that the comparison had something to get wrong, and that the prover is not merely silent.
func (c *tally) requireTeeth(t *testing.T, kinds ...rules.Kind) {
	t.Helper()
	t.Logf("%+v", *c)
	if testing.Short() {
		return // it draws too few to be sure of that
	}
	for _, kind := range kinds {
		assert.Positive(t, c.violated[kind], kind)
		assert.Greater(t, 3*c.proved[kind], c.holds[kind], kind)
	}
}

func TestSoundOnRandomProtocols(t *testing.T) {
	t.Parallel()
	c := newTally()
	provedWith := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		script := random.Scripts().Draw(t, "script")
		// The prover takes on no model whose values are renumbered, which one case in a few is enough to show.
		if !random.OneIn(t, 4, "renumbered") {
			script.Stride, script.Stamps = 0, false
		}
		s, before := script.Scenario, c.proved[rules.EventuallyAlways]
		c.compare(t, script.Protocol(), s, prover.Run, prover.RunForward, prover.RunExactly)
		for name, used := range map[string]bool{
			"pause": s.Pauses > 0, "timer order": script.Slower > 0, "service": script.Service, "one-way cut": s.OneWayCuts > 0 || s.OneWayCut != nil,
		} {
			provedWith[name] = provedWith[name] || used && c.proved[rules.EventuallyAlways] > before
		}
	})
	for name, proved := range provedWith {
		assert.True(t, proved || testing.Short(), "a property of runs is proved of some protocol with a %s", name)
	}
	c.requireTeeth(t, rules.Always, rules.EventuallyAlways, rules.LeadsTo, rules.Terminates)
}

func TestSoundOnRandomSystems(t *testing.T) {
	t.Parallel()
	c := newTally()
	rapid.Check(t, func(t *rapid.T) {
		c.compare(t, random.Machines().Draw(t, "machine").System(), model.Scenario{}, prover.Run, prover.RunForward)
	})
	c.requireTeeth(t, rules.Always, rules.EventuallyAlways, rules.LeadsTo, rules.Terminates)
}

func TestSoundOnEveryBuiltInWithEachRuleSwitched(t *testing.T) {
	for _, m := range catalogue.All() {
		t.Run(m.Describe().Name, func(t *testing.T) {
			t.Parallel()
			c := newTally()
			for _, s := range []model.Scenario{{N: 3, Crashes: 1}, {N: 2, Crashes: 1, Recoveries: 1}, {N: 2, Losses: 1, EarlyTimeouts: 1}} {
				if testing.Short() && s.N > 2 {
					continue
				}
				c.compare(t, m, s, prover.Run)
				for _, r := range m.Describe().Rules {
					s.With, s.Without = nil, []string{r.Name}
					if r.Off {
						s.With, s.Without = s.Without, nil
					}
					c.compare(t, m, s, prover.Run)
				}
			}
		})
	}
}

// counter sends a message so many times, and counts its arrivals. Only in the abstraction is there one too many.
func counter(copies int, onExtra func()) model.Protocol[int, int] {
	return model.Protocol[int, int]{
		Name: "counter",
		Start: func(n *model.Node[int, int]) {
			n.SetLeader(0)
			for range copies {
				n.Send(0, 0)
			}
		},
		Receive: func(n *model.Node[int, int], _ model.ID, _ int) {
			n.State++
			if n.State == copies+1 {
				onExtra()
			}
		},
	}
}

func TestWhatOnlyTheAbstractionMeetsIsNoFault(t *testing.T) {
	for name, test := range map[string]struct {
		onExtra func()
		want    explore.Verdict
	}{
		"a panic":             {func() { panic("once too often") }, explore.Holds},
		"growing without end": {func() {}, explore.Holds},
		"a hang":              {func() { <-t.Context().Done() }, explore.Incomplete},
	} {
		o := explore.Options{Scenario: model.Scenario{N: 1}, Engine: explore.Symbolic, Patience: 200 * time.Millisecond}
		report, err := explore.Check(t.Context(), counter(2, test.onExtra), o)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, report.Verdict(), name)
	}
}

func TestExactChannelsLoseNoCopy(t *testing.T) {
	for copies := 1; copies <= 4; copies++ {
		p := counter(copies, nil)
		p.Receive = func(n *model.Node[int, int], _ model.ID, _ int) {
			n.State = min(n.State+1, copies)
			if n.State == copies {
				n.SetLeader(model.None)
			}
		}
		c := newTally()
		c.compare(t, p, model.Scenario{N: 1}, prover.RunExactly)
		assert.Positive(t, c.violated[rules.EventuallyAlways])
	}
}

func TestRunsThatEndOnlyAtTheBoundAreNotProvedToEnd(t *testing.T) {
	p := counter(1, nil)
	p.Receive = func(n *model.Node[int, int], _ model.ID, _ int) { n.OutOfBounds() }
	c := newTally()
	c.compare(t, p, model.Scenario{N: 1}, prover.Run)
	assert.Zero(t, c.proved[rules.Terminates])
}

func TestSendingForEverToNobodyIsNotProvedToEnd(t *testing.T) {
	beat := model.Timer{Name: "beat", Kind: model.FreeTimer}
	send := func(n *model.Node[int, int]) { n.Send(0, 0); n.Arm(beat) }
	p := counter(1, nil)
	p.Timers, p.Start, p.Timeout = []model.Timer{beat}, send, func(n *model.Node[int, int], _ model.Timer) { send(n) }
	program := compile(t, p, model.Scenario{N: 1}, true)
	program.Rules = slices.DeleteFunc(program.Rules, func(r *rules.Rule) bool { return r.Channel != rules.NoSlot })
	assert.False(t, proves(t, program, rules.Terminates))
}

// proves reports whether the prover, asked only for the properties of one kind, proves them all.
func proves(t *testing.T, program *rules.Program, kind rules.Kind) bool {
	t.Helper()
	proved, abandoned := false, false
	require.NoError(t, prover.Run(t.Context(), prover.Config{
		Program: program, Workers: 1, Budget: memory.NewBudget(1 << 30), Meter: new(prover.Meter), Allowance: mostWork,
		Wanted:    func(i int) bool { return program.Properties[i].Kind == kind },
		Abandoned: func(int, string) { abandoned = true },
		Proved:    func(int, prover.Proof) error { proved = true; return nil },
	}))
	return proved && !abandoned
}

// Each of these takes many times the allowance unless the argument that it is named for applies.
func TestProofsWithinLittleWork(t *testing.T) {
	for name, test := range map[string]struct {
		model    model.Model
		scenario model.Scenario
		kind     rules.Kind
	}{
		"tables":    {flood.Protocol(), model.Scenario{N: 5, Partitions: 1}, rules.Terminates},
		"views":     {bully.Protocol(), model.Scenario{N: 7, Crashes: 1, Recoveries: 1}, rules.Terminates},
		"companies": {ring.Protocol(), model.Scenario{N: 6, Crashes: 1, Initiators: []model.ID{0, 3}}, rules.EventuallyAlways},
	} {
		assert.True(t, proves(t, compile(t, test.model, test.scenario, true), test.kind), name)
	}
}

func TestAPropertyThatPanicsInTheFirstStateIsAFault(t *testing.T) {
	p := bully.Protocol()
	p.Properties = []model.Property{invariants.EventuallyAlways("fragile", func(v model.View) bool { return 1/int(v.Leader(0)-model.None) < 2 })}
	_, err := explore.Check(t.Context(), p, explore.Options{Scenario: model.Scenario{N: 2}, Engine: explore.Symbolic})
	var defect *explore.Defect
	require.ErrorAs(t, err, &defect)
	assert.Contains(t, defect.Error(), "property fragile panicked")
	assert.Empty(t, defect.Trace.Steps)
}

func TestTheProverKeepsToTheMemoryLimit(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100)) // garbage counts against the limit
	report, err := explore.Check(t.Context(), bully.Protocol(), explore.Options{Scenario: model.Scenario{N: 12}, Engine: explore.Symbolic, MaxMemory: 64 << 20})
	require.NoError(t, err)
	assert.Equal(t, explore.Incomplete, report.Verdict())
	assert.Equal(t, "the memory limit was reached", report.Stopped)
}
