package runs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// Retrace takes a trace's steps, by their meaning, in a program whose code may
// have changed since. If one is impossible, it returns the run so far and why.
// If loose, a message need only be of the same kind.
func Retrace(p *rules.Program, t *traces.Trace, loose bool) (r *Run, why string, err error) {
	r = &Run{Program: p, Start: p.Initial[0], Loop: NoLoop}
	if len(p.Initial) > 1 {
		at := slices.IndexFunc(p.Initial, func(s rules.State) bool { return reflect.DeepEqual(r.Fields(s), t.Initial) })
		if at < 0 {
			return r, "its first state is not an initial one", nil
		}
		r.Start = p.Initial[at]
	}
	if why, err = r.take(t.Steps, loose); why != "" || err != nil || t.Loop == nil {
		return r, why, err
	}
	r.Loop = *t.Loop
	// Changed code may need a few rounds of the same loop before a state recurs.
	const mostRounds = 8
	unrolled, round := *r, t.Steps[r.Loop:]
	for range mostRounds {
		for at := r.Loop; at < len(unrolled.Steps); at += len(round) {
			if slices.Equal(unrolled.State(at), unrolled.Last()) {
				unrolled.Loop = at
				return &unrolled, "", nil
			}
		}
		if why, err := unrolled.take(round, loose); why != "" || err != nil {
			return r, "", err
		}
	}
	return r, "", nil
}

func (r *Run) take(steps []traces.Step, loose bool) (why string, err error) {
	for i := range steps {
		if why, err := r.Take(&steps[i], loose); why != "" || err != nil {
			return why, err
		}
	}
	return "", nil
}

// Take extends the run by the step that means the same as want, or says why there is none.
func (r *Run) Take(want *traces.Step, loose bool) (why string, err error) {
	enabled, err := r.Program.Steps(r.Last())
	if err != nil {
		return "", err
	}
	var best *rules.Transition
	bestFit := unlike
	for i := range enabled {
		if got := r.Describe(&enabled[i].Step); fit(&got, want, loose) > bestFit {
			best, bestFit = &enabled[i], fit(&got, want, loose)
		}
	}
	switch {
	case bestFit == unlike:
		return r.obstacle(want), nil
	case best.Cut == rules.OutOfBounds:
		return "the step is out of the model's bounds", nil
	case best.Cut == rules.OverLimit:
		return best.Why, nil
	case bestFit == sameTrigger && want.CrashAfter > 0:
		return fmt.Sprintf("the handler has no point after %s at which to crash", traces.Count(want.CrashAfter, "effect")), nil
	case bestFit == sameTrigger:
		return "the handler does not make the same choices, or ask about the same peers", nil
	}
	r.Steps = append(r.Steps, *best)
	return "", nil
}

// How closely one step fits another.
const (
	unlike = iota
	sameTrigger
	sameStep
	sameMark
)

func fit(got, want *traces.Step, loose bool) int {
	switch {
	case got.Kind != want.Kind || got.Name != want.Name || !slices.Equal(got.Side, want.Side),
		traces.OrNone(got.Node) != traces.OrNone(want.Node) || traces.OrNone(got.Peer) != traces.OrNone(want.Peer),
		got.Message != nil && got.Message.Text != want.Message.Text && (!loose || got.Message.Kind != want.Message.Kind):
		return unlike
	case got.CrashAfter != want.CrashAfter || traces.OrNone(got.Doubt) != traces.OrNone(want.Doubt) || !slices.Equal(got.Choices, want.Choices):
		return sameTrigger
	case got.Message != nil && (got.Message.Mark != want.Message.Mark || got.Message.Text != want.Message.Text):
		return sameStep
	}
	return sameMark
}

// obstacle says why nothing in the last state sets off a step.
func (r *Run) obstacle(s *traces.Step) string {
	node, peer := traces.OrNone(s.Node), traces.OrNone(s.Peer)
	has := func(name, word string) bool {
		return slices.ContainsFunc(r.Fields(r.Last()), func(f traces.Field) bool {
			return traces.OrNone(f.Node) == node && f.Name == name && slices.ContainsFunc(strings.Split(f.Value, ", "), func(item string) bool {
				return item == word || strings.HasPrefix(item, word+" (")
			})
		})
	}
	timer, watch := s.Kind == rules.Timeout || s.Kind == rules.EarlyTimeout, s.Kind == rules.Detect || s.Kind == rules.FalseSuspicion
	switch {
	case s.Kind != rules.Recover && s.Kind != rules.CutLink && has(rules.FieldStatus, rules.StatusDown):
		return fmt.Sprintf("%v is down", node)
	case s.Kind == rules.Start:
		return fmt.Sprintf("%v is not asleep", node)
	case s.Message != nil:
		return r.absence(s)
	case timer && !has(rules.FieldTimers, s.Name):
		return fmt.Sprintf("%v's %s timer is not armed", node, s.Name)
	case s.Kind == rules.Timeout:
		return fmt.Sprintf("%v's %s timer is not yet due", node, s.Name)
	case timer:
		return fmt.Sprintf("%v's %s timer is due, so it cannot fire early", node, s.Name)
	case watch && !has(rules.FieldWatching, peer.String()):
		return fmt.Sprintf("%v is not watching %v", node, peer)
	case s.Kind == rules.Detect:
		return fmt.Sprintf("%v reaches %v", node, peer)
	}
	return "it is not enabled"
}

func (r *Run) absence(s *traces.Step) string {
	slot := r.Program.Between(*s.Peer, *s.Node)
	var texts []string
	for _, item := range r.Program.Slots[slot].Channel.Offers(r.Last()[slot], false) {
		texts = append(texts, r.Program.Message(item).Text)
	}
	if len(texts) == 0 {
		return fmt.Sprintf("no message is in flight from %v to %v", *s.Peer, *s.Node)
	}
	return fmt.Sprintf("what %v can next receive from %v is %s", *s.Node, *s.Peer, strings.Join(texts, " or "))
}
