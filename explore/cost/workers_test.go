package cost_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/catalogue/itairodeh"
)

// The spaces are wide enough for their levels to be shared out.
func TestWorkersChangeNoFigureOrRun(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		model    model.Model
		scenario model.Scenario
	}{
		"queues":    {bully.Protocol(), model.Scenario{N: 3, Crashes: 1}},
		"reordered": {bully.Protocol(), model.Scenario{N: 3, Crashes: 1, Reorder: true}},
		"loops":     {itairodeh.Protocol(), model.Scenario{N: 3, Crashes: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			costWith := func(workers int) string {
				measured, err := cost.Measure(t.Context(), c.model, cost.Options{Options: explore.Options{Scenario: c.scenario, Workers: workers}})
				require.NoError(t, err)
				require.NotNil(t, measured.Turnaround)
				text, err := json.Marshal(measured)
				require.NoError(t, err)
				return string(text)
			}
			alone := costWith(1)
			for _, workers := range []int{2, 7} {
				assert.JSONEq(t, alone, costWith(workers), "%d workers", workers)
			}
		})
	}
}

// Its states fit, as the count shows, but its steps do not.
func TestStepsAreChargedToTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it has 7.5 million states")
	}
	options := explore.Options{Scenario: model.Scenario{N: 4}, MaxMemory: 300 << 20}
	measured, err := cost.Measure(t.Context(), bully.Protocol(), cost.Options{Options: options})
	require.NoError(t, err)
	assert.EqualValues(t, 7_484_974, measured.States)
	assert.Contains(t, measured.Incomplete, "memory limit")
	assert.Nil(t, measured.Messages)
}
