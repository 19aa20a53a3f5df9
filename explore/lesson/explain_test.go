package lesson_test

import (
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/traces"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // by default much of the time goes on collecting garbage
	m.Run()
}

func lessonOn(t *testing.T, m model.Model) *lesson.Lesson {
	t.Helper()
	return lessonIn(t, m, model.Scenario{N: 2, Crashes: 1})
}

// lessonIn allows each check nearly twice the usual time, which is not enough to make a quick one larger.
func lessonIn(t *testing.T, m model.Model, s model.Scenario) *lesson.Lesson {
	t.Helper()
	l, err := lesson.Explain(t.Context(), m, explore.Options{Scenario: s, Timeout: 19 * time.Second})
	require.NoError(t, err)
	return l
}

func TestAFalseLemmaIsRefutedWithATrace(t *testing.T) {
	p := bully.Protocol()
	p.Lemmas = append(p.Lemmas, invariants.Always("p0-never-leads", func(v model.View) bool { return v.Leader(0) != 0 }))
	l := lessonOn(t, p)
	refuted := l.Lemmas[len(l.Lemmas)-1]
	require.Equal(t, explore.Violated, refuted.Verdict)
	assert.Len(t, refuted.Trace.Steps, 3)
	assert.Contains(t, l.Text(traces.Style{}), "so that proves nothing")
}

func TestLemmasThatAreTooWeakAreReported(t *testing.T) {
	p := bully.Protocol()
	p.Lemmas = []model.Property{invariants.Always("nobody-follows-down", func(v model.View) bool { return v.Leader(1) != 0 })}
	l := lessonOn(t, p)
	assert.Equal(t, explore.Holds, l.Lemmas[0].Verdict)
	require.Equal(t, explore.Violated, l.Implication.Verdict)
	assert.Equal(t, "P0 and P1 both lead", l.Implication.Reason)
	assert.Contains(t, l.Implication.Combination, "P0: up, leader P0, Phase idle")
}

func TestALessonSaysWhatNeverFiredAndWhoCanWin(t *testing.T) {
	p := model.Protocol[int, string]{Name: "modest", Start: func(n *model.Node[int, string]) { n.SetLeader(1) }}
	l := lessonOn(t, p)
	var neverFired []string
	for _, trial := range l.Trials {
		if trial.NeverFired {
			neverFired = append(neverFired, trial.Fault)
		}
	}
	assert.Equal(t, []string{"1 loss", "1 duplicate", "1 early timeout", "1 false suspicion"}, neverFired)
	assert.Equal(t, "P0 takes no part, and can never lead, whatever crashes.", l.Nodes[0].Summary())
	assert.Equal(t, "P1 takes no part, and can lead with no crash.", l.Nodes[1].Summary())

	l = lessonOn(t, bully.Protocol())
	assert.Equal(t, "P0 takes part, and can lead after 1 crash, and no fewer.", l.Nodes[0].Summary())
	recovery := l.Trials[2].Cells[0]
	require.NotNil(t, recovery.GivesWay)
	assert.Equal(t, 4, recovery.GivesWay.Step)
}

func TestALessonLeavesOutWhatTheClusterIsTooLargeFor(t *testing.T) {
	quiet := model.Protocol[bool, string]{Name: "quiet", Start: func(*model.Node[bool, string]) {}, Properties: []model.Property{invariants.AtMostOneLeader()}}
	l, err := lesson.Explain(t.Context(), quiet, explore.Options{Scenario: model.Scenario{N: 13}, Timeout: time.Nanosecond})
	require.NoError(t, err)
	assert.False(t, slices.ContainsFunc(l.Trials, func(t lesson.Trial) bool { return t.Scenario.Partitions > 0 }))
	assert.Contains(t, l.Text(traces.Style{}), "Partitions are not tried")
	assert.Contains(t, l.HTML(), "Partitions are not tried")
}
