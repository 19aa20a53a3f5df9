package changroberts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/exploretest"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/examples/changroberts"
)

var explicit = exploretest.With(explore.Options{Engine: explore.Explicit})

func TestPublishedCount(t *testing.T) {
	report := explicit.Holds(t, changroberts.System(), model.Scenario{}, "smallest-wins", "one-wins")
	assert.EqualValues(t, 137, report.States)
	assert.Empty(t, report.NeverFired)
}

func TestOtherSizes(t *testing.T) {
	for _, n := range []int{1, 2, 4} {
		exploretest.Holds(t, changroberts.New(n), model.Scenario{})
	}
}
