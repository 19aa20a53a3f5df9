package twophase_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/exploretest"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/examples/twophase"
)

var explicit = exploretest.With(explore.Options{Engine: explore.Explicit})

func TestPublishedCounts(t *testing.T) {
	for managers, states := range map[int]int64{3: 288, 5: 8_832, 7: 296_448} {
		t.Run(strconv.Itoa(managers), func(t *testing.T) {
			if testing.Short() && states > 100_000 {
				t.Skip("a large space")
			}
			report := explicit.Holds(t, twophase.New(managers), model.Scenario{})
			assert.Equal(t, states, report.States)
			assert.Empty(t, report.NeverFired)
			// Each manager prepares, is recorded and commits, and the coordinator commits once.
			assert.Len(t, report.Property("all-commit").Trace.Steps, 3*managers+1)
		})
	}
}
