package runs

import (
	"fmt"
	"slices"

	"github.com/recount/recount/model/rules"
)

// excuses says why a fair loop may pass over steps that are enabled on it, which a reader would take for unfair.
// It has a sentence, with a space in front, for the first such step of each kind.
func (r *Run) excuses() (string, error) {
	if r.Loop == NoLoop {
		return "", nil
	}
	enabled := make([][]*rules.Outcome, len(r.Steps)-r.Loop)
	seen := map[rules.Action]bool{}
	for i := range enabled {
		var err error
		enabled[i], err = r.enabledAt(r.Loop + i)
		if err != nil {
			return "", err
		}
		for _, a := range r.Steps[r.Loop+i].Enables {
			seen[a] = true
		}
	}
	sentences, told := "", map[rules.StepKind]bool{}
	for _, o := range slices.Concat(enabled...) {
		// A step's first action is its own.
		if len(o.Enables) == 0 || seen[o.Enables[0]] || told[o.Step.Kind] {
			continue
		}
		seen[o.Enables[0]] = true
		if why := r.excuse(o, enabled); why != "" {
			told[o.Step.Kind] = true
			sentences += fmt.Sprintf(" It is fair that %q never happens: %s.", r.Headline(&o.Step), why)
		}
	}
	return sentences, nil
}

// excuse says why the loop owes nothing to a step that it never takes, given the steps enabled in each of its states.
func (r *Run) excuse(o *rules.Outcome, enabled [][]*rules.Outcome) string {
	action := o.Enables[0]
	serves := slices.IndexFunc(r.Steps[r.Loop:], func(t rules.Transition) bool { return slices.Contains(t.Serves, action) })
	lapses := slices.IndexFunc(enabled, func(outcomes []*rules.Outcome) bool {
		return !slices.ContainsFunc(outcomes, func(other *rules.Outcome) bool { return slices.Contains(other.Enables, action) })
	})
	switch {
	case serves >= 0 && o.Step.Kind == rules.Detect:
		return fmt.Sprintf("on every round step %d renews or ends that watch, so none is left waiting", r.Loop+serves+1)
	case serves >= 0 && (o.Step.Kind == rules.Timeout || o.Step.Kind == rules.EarlyTimeout):
		return fmt.Sprintf("on every round step %d restarts or stops that timer, so it need never run out", r.Loop+serves+1)
	case lapses >= 0 && r.Program.Weak(action):
		return fmt.Sprintf("it is only weakly fair, and on every round it is not enabled just before step %d", r.Loop+lapses+1)
	}
	return ""
}
