package simulate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

// counter is a shop's counter. A customer orders, and then waits until she is served or forgotten. Once served she may order again.
func counter() *model.System {
	s := &model.System{Name: "counter"}
	stage := model.NewVar(s, "stage", "idle")
	for _, a := range [][3]string{
		{"order", "idle", "ordered"}, {"wait", "ordered", "waiting"}, {"forget", "waiting", "forgotten"},
		{"cook", "waiting", "cooking"}, {"serve", "cooking", "served"}, {"reorder", "served", "ordered"},
	} {
		s.WeaklyFair(s.Action(a[0], func(m *model.Move) bool {
			if stage.Get(m) != a[1] {
				return false
			}
			stage.Set(m, a[2])
			return true
		}))
	}
	is := func(want string) func(model.View) bool {
		return func(v model.View) bool { return stage.Get(v) == want }
	}
	s.Properties = []model.Property{
		invariants.LeadsTo("orders-are-served", is("ordered"), is("served")),
		invariants.LeadsTo("food-is-served", is("cooking"), is("served")),
		invariants.LeadsTo("the-first-is-served", is("idle"), is("served")),
		invariants.Eventually("one-is-served", is("served")),
	}
	return s
}

func TestAnOutlookCountsTheWaitsThatHaveBegun(t *testing.T) {
	const holds, fails = explore.Holds, explore.Violated
	p, err := simulate.Begin(t.Context(), counter(), explore.Options{})
	require.NoError(t, err)
	for _, c := range []struct {
		steps []string
		want  []explore.Verdict
	}{
		{nil, []explore.Verdict{fails, holds, fails, fails}},
		{[]string{"order", "wait"}, []explore.Verdict{fails, holds, fails, fails}},
		{[]string{"order", "wait", "cook"}, []explore.Verdict{fails, holds, holds, holds}},
		{[]string{"order", "wait", "cook", "serve", "reorder", "wait", "forget"}, []explore.Verdict{fails, holds, holds, holds}},
	} {
		report, err := take(t, p, c.steps...).Outlook(t.Context())
		require.NoError(t, err, c.steps)
		require.Len(t, report.Properties, len(c.want))
		for i, r := range report.Properties {
			assert.Equal(t, c.want[i], r.Verdict, "%s after %v", r.Name, c.steps)
			if r.Trace == nil {
				continue
			}
			replayed, err := explore.Replay(t.Context(), counter(), r.Trace, explore.Options{})
			require.NoError(t, err)
			assert.Equal(t, explore.StillViolates, replayed.Fate)
			assert.Equal(t, r.Name, r.Trace.Property)
		}
	}
}
