package lesson_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/catalogue/changroberts"
	"github.com/recount/recount/traces"
)

func TestANormalRunDeliversInTheOrderOfSending(t *testing.T) {
	// The run needs no search, so it is there although every check runs out of time.
	l, err := lesson.Explain(t.Context(), bully.Protocol(), explore.Options{Scenario: model.Scenario{N: 7}, Timeout: time.Nanosecond})
	require.NoError(t, err)
	var delivered []int
	for _, step := range l.NormalRun.Steps {
		if step.Message != nil {
			delivered = append(delivered, step.Message.ID)
		}
	}
	assert.Greater(t, len(delivered), 42)
	assert.IsIncreasing(t, delivered)
	assert.Contains(t, l.NormalRun.Conclusion, "every node that is up names P6")

	text := l.Text(traces.Style{})
	assert.Contains(t, text, "With 7 nodes, started by P0, no faults.")
	for _, trial := range l.Trials {
		for _, cell := range trial.Cells {
			assert.Equal(t, explore.Incomplete, cell.Verdict)
		}
	}
	assert.Equal(t, 1, strings.Count(text, "The table lacks 60 verdicts, under 12 kinds of fault: time ran out."))
	assert.Contains(t, text, "Not every cost could be counted for one-election, victory-timer and challenge.")
}

func TestAFailureKeepsTheGivenNodesOrSaysThatItWasShrunk(t *testing.T) {
	l := lessonIn(t, changroberts.Protocol(), model.Scenario{Ring: []model.ID{3, 5, 0, 1}, Down: []model.ID{5}, Initiators: []model.ID{1}})
	runs := 0
	for _, trial := range l.Trials {
		for _, cell := range trial.Cells {
			if cell.Trace != nil {
				runs++
				assert.Equal(t, l.Scenario.Ring, cell.Trace.Scenario.Ring)
				assert.Contains(t, cell.Minimal.Command, "--initiators 1")
			}
		}
	}
	assert.Positive(t, runs)
	assert.NotContains(t, l.HTML(), "shrunk")

	l = lessonIn(t, changroberts.Protocol(), model.Scenario{N: 3})
	for _, document := range []string{l.Text(traces.Style{}), l.HTML()} {
		assert.Contains(t, document, "With 2 nodes, up to 1 crash, started by any node. The cluster is shrunk from 3 nodes to 2.")
	}
}
