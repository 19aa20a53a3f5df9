package lesson_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue"
)

// BenchmarkExplain makes the lesson of each built-in protocol, in the command's default scenario.
func BenchmarkExplain(b *testing.B) {
	for _, m := range catalogue.All() {
		b.Run(m.Describe().Name, func(b *testing.B) {
			for b.Loop() {
				l, err := lesson.Explain(b.Context(), m, explore.Options{Scenario: model.Scenario{N: 3, Crashes: 1}})
				require.NoError(b, err)
				b.ReportMetric(float64(len(l.Undecided)), "doubts")
			}
		})
	}
}
