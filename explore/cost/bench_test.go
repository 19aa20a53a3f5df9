package cost_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/catalogue/hirschbergsinclair"
)

func benchmark(b *testing.B, m model.Model, n int) {
	b.Helper()
	for b.Loop() {
		measured, err := cost.Measure(b.Context(), m, cost.Options{Options: explore.Options{Scenario: model.Scenario{N: n}}})
		require.NoError(b, err)
		require.Empty(b, measured.Incomplete)
	}
}

func BenchmarkBullyWithFourNodes(b *testing.B) { benchmark(b, bully.Protocol(), 4) }

// Most of its time goes on the least turnaround.
func BenchmarkHirschbergSinclairWithSevenNodes(b *testing.B) {
	benchmark(b, hirschbergsinclair.Protocol(), 7)
}
