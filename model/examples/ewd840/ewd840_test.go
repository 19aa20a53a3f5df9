package ewd840_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/exploretest"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/examples/ewd840"
)

var explicit = exploretest.With(explore.Options{Engine: explore.Explicit})

func TestPublishedCount(t *testing.T) {
	report := explicit.Holds(t, ewd840.System(), model.Scenario{}, "detection-is-sound", "termination-is-detected")
	assert.EqualValues(t, 302, report.States)
	assert.Empty(t, report.NeverFired)
}

func TestOtherSizes(t *testing.T) {
	for _, n := range []int{1, 2, 4} {
		exploretest.Holds(t, ewd840.New(n), model.Scenario{})
	}
}

func TestRestingInTurnIsNotTermination(t *testing.T) {
	report := explicit.Violates(t, ewd840.Intermittent(3), model.Scenario{})
	assert.EqualValues(t, 302, report.States)
	assert.NotNil(t, report.Property("ends-detected").Trace.Loop)
}
