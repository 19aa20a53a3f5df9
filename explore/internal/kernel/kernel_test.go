package kernel_test

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/recount/recount/explore/internal/kernel"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/random"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/rules"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // heaps are small here, and by default are collected all the time
	random.Main(m, 60)
}

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	require.TestingT
	Context() context.Context
}

func TestRandomProtocolsStepAsInThePlainStepFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script := random.Scripts().Draw(t, "script")
		compare(t, script.Protocol(), script.Scenario, 12, kernel.Batch)
	})
}

func TestRandomSystemsStepAsInThePlainStepFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		compare(t, random.Machines().Draw(t, "machine").System(), model.Scenario{}, 12, kernel.Batch)
	})
}

// The random models fit in one word, and the kernel has other loops for two and for more.
func TestStatesThatOutgrowAWord(t *testing.T) {
	require.Equal(t, 2, compare(t, bully.Protocol(), model.Scenario{N: 8, Crashes: 1}, 40, 4))
	require.Greater(t, compare(t, bully.Protocol(), model.Scenario{N: 12, Crashes: 1}, 40, 4), 2)
}

// A view is all that a kernel says about one state.
type view struct {
	steps   []string
	active  bool
	isFalse []bool
}

// compare checks some batches of a depth-first search, and returns how many words a state came to take.
// Two kernels take turns, so that each must catch up with the bits that the other has added.
func compare(t tester, m model.Model, scenario model.Scenario, batches, size int) int {
	scenario, err := scenario.Resolve(m.Describe())
	require.NoError(t, err)
	program, err := m.Compile(model.Build{Scenario: scenario, Properties: invariants.Promised(m.Describe()), Cached: true})
	require.NoError(t, err)
	var conditions []rules.Condition
	for _, p := range program.Properties {
		conditions = append(conditions, p.P, p.Q)
	}
	shared := kernel.NewShared(program, memory.NewBudget(1<<30))
	defer shared.Close()
	kernels := []*kernel.Kernel{kernel.New(shared, program.Rules, conditions), kernel.New(shared, program.Rules, conditions)}

	states, seen := slices.Clone(program.Initial), map[string]bool{}
	for turn := 0; turn < batches && len(states) > 0; turn++ {
		rest := max(0, len(states)-size)
		k, batch := kernels[turn%2], slices.Clone(states[rest:])
		states = states[:rest]
		packed := shared.Pack(batch...)
		require.NoError(t, k.Run(t.Context(), packed, shared.Words()))
		require.Empty(t, k.Defects)
		for i, got := range kernelViews(shared, k, len(batch)) {
			require.Equal(t, batch[i], k.State(uint8(i)))
			require.Equal(t, plainView(t, program, conditions, batch[i]), got, "in state %v", batch[i])
		}
		for next := range slices.Chunk(k.Next, k.Words) {
			if key := fmt.Sprint(shared.Unpack(next)); !seen[key] {
				seen[key] = true
				states = append(states, shared.Unpack(next))
			}
		}
	}
	return shared.Words()
}

func describe(step rules.Step, cut rules.Cut, settled bool, next rules.State) string {
	return fmt.Sprint(step, cut, settled, next)
}

func kernelViews(shared *kernel.Shared, k *kernel.Kernel, n int) []view {
	views := make([]view, n)
	for i, e := range k.Edges {
		next := shared.Unpack(k.Next[i*k.Words:][:k.Words])
		views[e.From].steps = append(views[e.From].steps, describe(shared.Tables.Outcomes[e.Via].Step, rules.NotCut, k.Settlings != nil && k.Settlings[i] != tables.Unsettled, next))
	}
	for _, cut := range k.Cuts {
		views[cut.From].steps = append(views[cut.From].steps, describe(shared.Tables.Outcomes[cut.Via].Step, cut.Kind, false, nil))
	}
	for i := range views {
		slices.Sort(views[i].steps)
		// A step that overfills two channels is reported for each.
		views[i].steps = slices.Compact(views[i].steps)
		views[i].active = k.Active[i]
		for c := range k.False {
			views[i].isFalse = append(views[i].isFalse, k.False[c][i])
		}
	}
	return views
}

func plainView(t tester, program *rules.Program, conditions []rules.Condition, state rules.State) view {
	steps, err := program.Steps(state)
	require.NoError(t, err)
	v := view{active: !rules.AtRest(steps)}
	for _, s := range steps {
		v.steps = append(v.steps, describe(s.Step, s.Cut, s.Settled != nil, s.Next))
	}
	slices.Sort(v.steps)
	v.steps = slices.Compact(v.steps)
	for _, c := range conditions {
		ok, _, err := program.Test(c, state)
		require.NoError(t, err)
		v.isFalse = append(v.isFalse, !ok)
	}
	return v
}
