package lesson

import (
	"context"
	"fmt"
	"slices"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

func (e *explainer) normalRun(ctx context.Context, l *Lesson) error {
	s := e.calm
	up := slices.DeleteFunc(s.Order(), func(id model.ID) bool { return slices.Contains(s.Down, id) })
	// With a clock the nodes mostly wake by their own timers, so a run that only one of them starts is not a normal one.
	if s.Initiators == nil && len(up) > 0 && !s.HasClock() {
		s.Initiators = []model.ID{slices.Min(up)}
	}
	// Every whole run violates this.
	ends := invariants.EventuallyAlways("ends", func(model.View) bool { return false })
	s, err := s.Resolve(e.Info)
	if err != nil {
		return err
	}
	t, err := inOrder(ctx, e.Asking(s, ends))
	if t == nil || err != nil {
		// A search finds a shortest whole run, or meets the same defect and can tell the way there.
		report, err := e.ask(ctx, s, manner{beside: 1}, ends)
		if err != nil || report.Properties[0].Trace == nil {
			return err
		}
		t = report.Properties[0].Trace
	}
	conclusion, err := outcomeOf(t)
	l.NormalRun = example(t, conclusion)
	if !sleeps(t) {
		l.NormalRun.Scenario.Initiators = e.calm.Initiators
	}
	return err
}

// outcomeOf says how many messages a whole run sends, and whom its nodes name in the end.
func outcomeOf(t *traces.Trace) (string, error) {
	play, sent := t.Play(), 0
	for i := range t.Steps {
		if err := play.Step(&t.Steps[i]); err != nil {
			return "", err
		}
		for _, effect := range t.Steps[i].Effects {
			if effect.Kind == rules.Send {
				sent++
			}
		}
	}
	var leaders []string
	for _, id := range t.Scenario.Order() {
		leader := play.Value(id, rules.FieldLeader)
		if play.Value(id, rules.FieldStatus) != rules.StatusDown && !slices.Contains(leaders, leader) {
			leaders = append(leaders, leader)
		}
	}
	outcome := "the nodes do not agree on a leader"
	switch {
	case len(leaders) == 0:
		outcome = "no node is up"
	case slices.Equal(leaders, []string{model.None.String()}):
		outcome = "no node names a leader"
	case len(leaders) == 1:
		outcome = "every node that is up names " + leaders[0]
	case len(leaders) == 2 && slices.Contains(leaders, model.None.String()):
		outcome = "only some nodes name a leader, " + leaders[1-slices.Index(leaders, model.None.String())]
	}
	conclusion := fmt.Sprintf("After %s, %s.", traces.Count(sent, "message"), outcome)
	if t.Loop != nil {
		conclusion += fmt.Sprintf(" The run never ends: it goes back to step %d.", *t.Loop+1)
	}
	return conclusion, nil
}
