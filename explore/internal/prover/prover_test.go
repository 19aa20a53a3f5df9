package prover_test

import (
	"context"
	"errors"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/prover"
	"github.com/recount/recount/explore/internal/random"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/bully"
	"github.com/recount/recount/model/catalogue"
	"github.com/recount/recount/model/rules"
)

var seeds = flag.Uint64("seeds", 80, "how many random models to try")

type engine func(context.Context, prover.Config) error

// tally counts, by kind, the properties that the search finds to hold or to fail, and those proved.
type tally struct{ holds, violated, proved map[rules.Kind]int }

func newTally() *tally {
	return &tally{map[rules.Kind]int{}, map[rules.Kind]int{}, map[rules.Kind]int{}}
}

// compare requires that no engine proves what the search refutes.
func (c *tally) compare(t *testing.T, m model.Model, s model.Scenario, engines ...engine) {
	t.Helper()
	// Of a large space only the beginning is searched, which is where violations are.
	limited, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := explore.Check(limited, m, explore.Options{Scenario: s, Engine: explore.Explicit, Workers: 1, Progress: func(explore.Progress) { cancel() }})
	require.NoError(t, err)
	for _, prove := range engines {
		program, err := m.Compile(model.Build{Scenario: s, Properties: invariants.Promised(m.Describe()), Cached: true, Split: true})
		require.NoError(t, err)
		told := make([]bool, len(program.Properties))
		// A few random protocols have no structure for a diagram to use. Giving up on them is sound.
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		err = prove(ctx, prover.Config{
			Program: program, Workers: 2, Budget: memory.NewBudget(1 << 30), Meter: new(prover.Meter),
			Wanted: func(int) bool { return true }, Abandoned: func(i int, _ string) { told[i] = true },
			Proved: func(i int, proof prover.Proof) {
				r := report.Properties[i]
				told[i] = true
				c.proved[program.Properties[i].Kind]++
				assert.NotEqual(t, explore.Violated, r.Verdict, "%s %v: %s", report.Protocol, s, r.Name)
				assert.True(t, proof.Bounded || !r.Bounded, "%s %v: %s is bounded", report.Protocol, s, r.Name)
				assert.True(t, !report.Exhausted || report.Stopped != "" || r.Verdict == explore.Holds, "%s %v: %s", report.Protocol, s, r.Name)
				if report.Exhausted {
					assert.Subset(t, report.NeverFired, proof.Unused)
				}
			},
		})
		if cancel(); errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		require.NoError(t, err)
		assert.False(t, slices.Contains(told, false), "%s %v: each property gets an answer", report.Protocol, s)
		for i, r := range report.Properties {
			c.holds[program.Properties[i].Kind] += int(rules.Bit(r.Verdict == explore.Holds))
			c.violated[program.Properties[i].Kind] += int(rules.Bit(r.Verdict == explore.Violated))
		}
	}
}

// requireTeeth makes sure that the comparison had something to get wrong, and that the prover is not merely silent.
func (c *tally) requireTeeth(t *testing.T, kinds ...rules.Kind) {
	t.Helper()
	t.Logf("%+v", *c)
	for _, kind := range kinds {
		assert.Positive(t, c.violated[kind], kind)
		assert.Greater(t, 3*c.proved[kind], c.holds[kind], kind)
	}
}

func TestSoundOnRandomProtocols(t *testing.T) {
	t.Parallel()
	c := newTally()
	for seed := range *seeds {
		if p, s := random.Protocol(seed); s.N == 2 || !testing.Short() && seed%4 == 0 {
			c.compare(t, p, s, prover.Run, prover.RunForward)
		}
	}
	c.requireTeeth(t, rules.Always, rules.EventuallyAlways, rules.LeadsTo, rules.Terminates)
}

func TestSoundOnRandomSystems(t *testing.T) {
	t.Parallel()
	c := newTally()
	for seed := range *seeds {
		c.compare(t, random.System(seed), model.Scenario{}, prover.Run, prover.RunForward)
	}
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
					if s.With, s.Without = nil, []string{r.Name}; r.Off {
						s.With, s.Without = s.Without, nil
					}
					c.compare(t, m, s, prover.Run)
				}
			}
		})
	}
}

// counter sends one message, and counts its arrivals. Only in the abstraction does it arrive twice.
func counter(onSecond func()) model.Protocol[int, int] {
	return model.Protocol[int, int]{
		Name:  "counter",
		Start: func(n *model.Node[int, int]) { n.SetLeader(0); n.Send(0, 0) },
		Receive: func(n *model.Node[int, int], _ model.ID, _ int) {
			if n.State++; n.State == 2 {
				onSecond()
			}
		},
	}
}

func TestWhatOnlyTheAbstractionMeetsIsNoFault(t *testing.T) {
	for want, onSecond := range map[string]func(){
		"panics":              func() { panic("twice") },
		"did not return":      func() { <-t.Context().Done() },
		"growing without end": func() {},
	} {
		o := explore.Options{Scenario: model.Scenario{N: 1}, Engine: explore.Symbolic, Patience: 200 * time.Millisecond}
		report, err := explore.Check(t.Context(), counter(onSecond), o)
		require.NoError(t, err, want)
		for _, r := range report.Properties {
			assert.Equal(t, explore.Incomplete, r.Verdict, want)
			assert.Contains(t, r.Reason, want)
		}
	}
}

func TestAPropertyThatPanicsIsNotProved(t *testing.T) {
	p := bully.Protocol()
	p.Properties = []model.Property{invariants.EventuallyAlways("fragile", func(v model.View) bool { return 1/int(v.Leader(0)-model.None) < 2 })}
	report, err := explore.Check(t.Context(), p, explore.Options{Scenario: model.Scenario{N: 2}, Engine: explore.Symbolic})
	require.NoError(t, err)
	assert.Equal(t, explore.Incomplete, report.Verdict())
}

func TestTheProverKeepsToTheMemoryLimit(t *testing.T) {
	report, err := explore.Check(t.Context(), bully.Protocol(), explore.Options{Scenario: model.Scenario{N: 12}, Engine: explore.Symbolic, MaxMemory: 64 << 20})
	require.NoError(t, err)
	assert.Equal(t, explore.Incomplete, report.Verdict())
	assert.Equal(t, "the memory limit was reached", report.Stopped)
}
