package lesson

import (
	"cmp"
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// longestRun is the most steps of a run in order. No class would sit through more.
const longestRun = 400

// inOrder returns the run that a textbook would draw, or nil if that does not decide the subject's one property.
// The nodes start, messages arrive in the order in which they were sent, and so round by round, and timers fire last.
func inOrder(ctx context.Context, s *subject.Subject) (*traces.Trace, error) {
	return subject.Supervised(ctx, s, func(plain *rules.Program) (*traces.Trace, error) {
		o := &orderly{Run: &runs.Run{Program: plain, Start: plain.Initial[0], Loop: runs.NoLoop}, sent: map[model.Link][]int{}, fired: map[timerOf]int{}}
		for len(o.Steps) < longestRun && ctx.Err() == nil {
			moved, err := o.step()
			if err != nil {
				return nil, err
			}
			whole, err := o.close(!moved)
			if whole {
				return s.Record(o.Run, ""), nil
			}
			if err != nil || !moved {
				return nil, err
			}
		}
		return nil, nil
	})
}

// An orderly is a run with no fault that serves whatever has waited longest.
type orderly struct {
	*runs.Run
	// sent holds the numbers of the messages in each channel, of which there have been sends in all.
	sent  map[model.Link][]int
	sends int
	// fired holds the number of steps after which each timer last fired.
	fired map[timerOf]int
	// choices counts the steps that chose or drew. Each takes the next alternative, so that they do not all tie.
	choices int
}

type timerOf struct {
	node model.ID
	name string
}

// compare orders two steps by which is due first.
func (o *orderly) compare(a, b rules.Transition) int {
	kinds := []rules.StepKind{rules.Start, rules.Detect, rules.Deliver, rules.Timeout}
	since := func(s *rules.Step) int {
		if queue := o.sent[model.Link{s.Peer, s.Node}]; s.Kind == rules.Deliver && len(queue) > 0 {
			return queue[0]
		}
		return o.fired[timerOf{s.Node, s.Name}]
	}
	return cmp.Or(slices.Index(kinds, a.Step.Kind)-slices.Index(kinds, b.Step.Kind), since(&a.Step)-since(&b.Step))
}

// step takes the step that is due first, and reports whether there is one.
func (o *orderly) step() (bool, error) {
	steps, err := o.Enabled()
	steps = slices.DeleteFunc(steps, func(t rules.Transition) bool {
		longer := runs.Run{Program: o.Program, Start: o.Start, Steps: append(slices.Clip(o.Steps), t)}
		return t.Next == nil || o.Program.Clock != nil && longer.Course().Possible() < len(longer.Steps)
	})
	if err != nil || len(steps) == 0 {
		return false, err
	}
	next := slices.MinFunc(steps, o.compare)
	if first := next.Step; len(first.Choices) > 0 {
		steps = slices.DeleteFunc(steps, func(t rules.Transition) bool {
			t.Step.Choices = first.Choices
			return !runs.SameEvent(&t.Step, &first)
		})
		next = steps[o.choices%len(steps)]
		o.choices++
	}
	o.Steps = append(o.Steps, next)
	s := &next.Step
	if link := (model.Link{s.Peer, s.Node}); s.Kind == rules.Deliver && len(o.sent[link]) > 0 {
		o.sent[link] = o.sent[link][1:]
	}
	if s.Kind == rules.Timeout {
		o.fired[timerOf{s.Node, s.Name}] = len(o.Steps)
	}
	for _, effect := range s.Effects {
		if link := (model.Link{s.Node, effect.To}); effect.Kind == rules.Send && !effect.Discarded {
			o.sends++
			o.sent[link] = append(o.sent[link], o.sends)
		}
	}
	return true, nil
}

// close reports whether the run is whole: at rest, or back at a state with a loop that can go on for ever, which it then marks.
func (o *orderly) close(atRest bool) (bool, error) {
	loops := []int{runs.NoLoop}
	if !atRest {
		loops = nil
		for i := len(o.Steps) - 1; i >= 0 && len(loops) < mostLoops; i-- {
			if slices.Equal(o.State(i), o.Last()) {
				loops = append(loops, i)
			}
		}
	}
	for _, o.Loop = range loops {
		if j, err := o.Judge(o.Program.Properties[0]); err != nil || j.Decides {
			return j.Decides, err
		}
	}
	o.Loop = runs.NoLoop
	return false, nil
}

// mostLoops is how many earlier visits to a state are tried as the start of a loop.
const mostLoops = 4
