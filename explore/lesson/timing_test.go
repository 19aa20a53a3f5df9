package lesson_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/explore/margin"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/lease"
	"github.com/recount/recount/model/catalogue/vrrp"
	"github.com/recount/recount/traces"
)

// limitsOf returns where each quantity of an inequality holds and fails.
func limitsOf(q lesson.Inequality) map[string][2]string {
	limits := map[string][2]string{}
	for _, m := range q.Limits {
		limits[m.Vary] = [2]string{m.Holds, m.Fails}
	}
	return limits
}

// handover has P0 lead for a while, and P1 take over after a wait that its handler computes.
func handover() model.Model {
	type node = model.Node[struct{}, string]
	term, wait := model.Duration{Name: "term", Default: time.Second}, model.Duration{Name: "wait", Default: 2 * time.Second}
	timer := model.Timer{Name: "turn"}
	return model.Protocol[struct{}, string]{
		Name: "handover",
		Start: func(n *node) {
			length := wait.Get(n)*3/2 + 500*time.Millisecond
			if n.ID() == 0 {
				n.SetLeader(0)
				length = 2 * term.Get(n)
			}
			n.ArmFor(timer, length, length)
		},
		Timeout: func(n *node, _ model.Timer) {
			n.SetLeader(1)
		},
		Timers: []model.Timer{timer}, Settings: []model.Setting{term, wait}, Delay: "0..10ms",
		Properties: []model.Property{invariants.AtMostOneLeader()},
	}
}

func TestAnInequalityIsReadOffTimersThatHandlersCompute(t *testing.T) {
	l := lessonIn(t, handover(), model.Scenario{N: 2, Start: "100ms"})
	require.Len(t, l.Timing.Inequalities, 1)
	q := l.Timing.Inequalities[0]
	assert.Equal(t, "start + pause + 2 × term × (1 + drift) < (1.5 × wait + 500ms) × (1 − drift)", q.Text)
	assert.Equal(t, "As given, that is 2.1s < 3.5s: a margin of 1.4s.", q.Summary())
	assert.Equal(t, map[string][2]string{
		"pause": {"1.399s", "1.4s"}, "term": {"1.699s", "1.7s"}, "wait": {"1.067s", "1.066s"}, "drift": {"25.45%", "25.46%"},
	}, limitsOf(q))
	assert.Equal(t, "delay", l.Timing.Unlimited[0].Vary, "it sends nothing")
	assert.Contains(t, l.HTML(), "1.5 × wait")
}

func TestLimitsAreThoseThatMarginFindsAndTheirRunsReplay(t *testing.T) {
	l := lessonOn(t, vrrp.Protocol())
	require.Len(t, l.Timing.Inequalities, 2)
	assert.Equal(t, "2 × delay + pause + down × (1 + drift) < (down + skew) × (1 − drift)", l.Timing.Inequalities[0].Text)
	for _, q := range l.Timing.Inequalities {
		for _, limit := range q.Limits {
			options := explore.Options{Scenario: l.Timing.Scenario, Properties: l.Timing.Properties}
			found, err := margin.Find(t.Context(), vrrp.Protocol(), margin.Options{Options: options, Vary: limit.Vary})
			require.NoError(t, err)
			assert.Equal(t, [2]string{found.Holds, found.Fails}, [2]string{limit.Holds, limit.Fails}, limit.Vary)
			replayed, err := explore.Replay(t.Context(), vrrp.Protocol(), limit.Trace, explore.Options{})
			require.NoError(t, err)
			assert.Equal(t, explore.StillViolates, replayed.Fate, limit.Vary)
		}
	}
}

func TestTimesThatBreakAnInequalityAreToldWhichAndNoMargin(t *testing.T) {
	l := lessonIn(t, handover(), model.Scenario{N: 2, Set: map[string]string{"term": "1500ms", "wait": "1s"}})
	require.True(t, l.Timing.Broken)
	require.Len(t, l.Timing.Inequalities, 1)
	assert.Equal(t, map[string][2]string{"wait": {"1.674s", "1.673s"}}, limitsOf(l.Timing.Inequalities[0]))
	text := l.Text(traces.Style{})
	assert.Contains(t, text, "As given, that is 3.01s < 2s, which is false.")
	assert.NotContains(t, text, "margin")
}

func TestTheLessonOnALeaseFindsItsFormulaAndLeavesNothingUndecided(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	l := lessonIn(t, lease.Protocol(), model.Scenario{N: 3, Crashes: 1})
	assert.Empty(t, l.Undecided)
	assert.Equal(t, "1 partition", l.Timing.Fault)
	require.Len(t, l.Timing.Inequalities, 1)
	q := l.Timing.Inequalities[0]
	assert.Equal(t, "delay + pause + (renew + retry) × (1 + drift) < lease × (1 − drift)", q.Text)
	assert.Equal(t, map[string][2]string{
		"delay": {"2.999s", "3s"}, "pause": {"2.998s", "2.999s"}, "drift": {"11.1%", "11.11%"},
		"lease": {"12.002s", "12.001s"}, "renew": {"12.998s", "12.999s"}, "retry": {"4.998s", "4.999s"},
	}, limitsOf(q))
}
