package template

import (
	"testing"

	"github.com/recount/recount/explore/exploretest"
	"github.com/recount/recount/model"
)

func TestSurvivesCrashes(t *testing.T) {
	exploretest.Holds(t, Protocol(), model.Scenario{N: 3, Crashes: 2})
}

// With no quorum, each side of a partition elects its own leader.
func TestSplitsUnderAPartition(t *testing.T) {
	exploretest.Violates(t, Protocol(), model.Scenario{N: 3, Partitions: 1}, "agreement")
}

// Every trace saved under testdata is a bug that must stay fixed.
func TestRegressions(t *testing.T) {
	exploretest.Regressions(t, Protocol())
}
