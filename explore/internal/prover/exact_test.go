package prover_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/prover"
	"github.com/recount/recount/explore/internal/random"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/catalogue/bullyhalt"
	"github.com/recount/recount/model/catalogue/ring"
	"github.com/recount/recount/model/rules"
)

// plainStates returns the states that the plain step function reaches, or nil if they are too many or a channel overflows.
func plainStates(t tester, program *rules.Program, most int) map[string]bool {
	seen := map[string]bool{}
	for queue := slices.Clone(program.Initial); len(queue) > 0; queue = queue[1:] {
		key := fmt.Sprint(queue[0])
		if seen[key] {
			continue
		}
		seen[key] = true
		steps, err := program.Steps(queue[0])
		require.NoError(t, err)
		for _, step := range steps {
			if step.Cut == rules.OverLimit || len(seen) > most {
				return nil
			} else if step.Next != nil {
				queue = append(queue, step.Next)
			}
		}
	}
	return seen
}

func requireSameStates(t tester, program *rules.Program, want map[string]bool, shuffle func([]rules.Slot) []rules.Slot) {
	states, err := prover.ExactStates(t.Context(), prover.Config{Program: program, Budget: memory.NewBudget(1 << 30)}, shuffle)
	require.NoError(t, err)
	got := map[string]bool{}
	for _, state := range states {
		got[fmt.Sprint(state)] = true
		require.True(t, want[fmt.Sprint(state)], "%v is unreachable", state)
	}
	require.Len(t, got, len(want))
}

func TestExactChannelsReachJustTheStatesOfRandomProtocols(t *testing.T) {
	t.Parallel()
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		script := random.Scripts().Draw(t, "script")
		script.Stride, script.Stamps = 0, false
		program := compile(t, script.Protocol(), script.Scenario, true)
		if want := plainStates(t, program, 1500); want != nil {
			compared++
			requireSameStates(t, program, want, func(nodes []rules.Slot) []rules.Slot { return rapid.Permutation(nodes).Draw(t, "order") })
		}
	})
	assert.True(t, compared > 10 || testing.Short(), compared)
}

func TestExactChannelsReachJustTheStatesOfBuiltIns(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		model    model.Model
		scenario model.Scenario
	}{
		{bullyhalt.Protocol(), model.Scenario{N: 3, Partitions: 1}},
		{bully.Protocol(), model.Scenario{N: 3, Losses: 1, Reorder: true}},
		{ring.Protocol(), model.Scenario{N: 3, Duplicates: 1, Initiators: []model.ID{1}}},
	} {
		program := compile(t, test.model, test.scenario, true)
		requireSameStates(t, program, plainStates(t, program, 50_000), slices.Clone)
	}
}

func TestExactChannelsProveWhatRestsOnOrderAndNumber(t *testing.T) {
	p := model.Protocol[int, int]{
		Name: "ordered",
		Start: func(n *model.Node[int, int]) {
			n.SetLeader(0)
			for _, m := range []int{0, 1, 1, 2} {
				n.Send(0, m)
			}
		},
		Receive: func(n *model.Node[int, int], _ model.ID, m int) {
			if m != []int{0, 1, 1, 2}[n.State] {
				n.SetLeader(model.None)
			}
			n.State++
		},
		Properties: []model.Property{
			invariants.EventualSingleLeader(),
			invariants.Always("four-in-all", func(c model.Cluster[int, int]) bool { return c.State(0)+len(c.Messages(0, 0)) <= 4 }),
		},
	}
	report, err := explore.Check(t.Context(), p, explore.Options{Scenario: model.Scenario{N: 1}, Engine: explore.Symbolic})
	require.NoError(t, err)
	assert.Equal(t, explore.Holds, report.Verdict())
}
