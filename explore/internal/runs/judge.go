package runs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A Judgement says whether a run decides a property: violates it or, for
// rules.Sometimes, bears witness to it.
type Judgement struct {
	Decides bool
	// Why is a sentence that says how it does, or why it does not.
	Why string
	// Steps is how many of the run's steps it takes to decide.
	Steps int
	// Fact, if the run decides a property of states, is the sentence that is true after those steps.
	Fact string
}

// Conclude makes a trace of the run say that it decides the property.
func (j Judgement) Conclude(t *traces.Trace, p rules.Property) {
	t.Property, t.Witness, t.Conclusion = p.Name, p.Kind == rules.Sometimes, j.Why
	if !p.Kind.OfRuns() {
		t.DecidedAt = &j.Steps
	}
}

// Violation returns the index of the first property that the run violates, or -1, and the last judgement made.
// A run that was cut short can violate only a property of states.
func (r *Run) Violation(cutShort bool) (property int, j Judgement, err error) {
	for i, p := range r.Program.Properties {
		if p.Kind == rules.Sometimes || cutShort && p.Kind.OfRuns() {
			continue
		}
		j, err = r.Judge(p)
		if err != nil || j.Decides {
			return i, j, err
		}
	}
	return -1, j, nil
}

// Unfair explains why a system's run may stop in a state at rest with these steps. It is empty if no action is enabled.
func Unfair(steps []rules.Transition) string {
	var names []string
	for _, t := range steps {
		if name := fmt.Sprintf("%q", t.Step.Name); t.Step.Kind == rules.Act && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	const remedy = "A run must go on only while an action that was passed to System.WeaklyFair or StronglyFair is enabled."
	switch len(names) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("The run may stop here: %s is enabled, but is not declared fair. %s", names[0], remedy)
	}
	return fmt.Sprintf("The run may stop here: %s are enabled, but none is declared fair. %s", traces.Some(names, 8), remedy)
}

// Judge holds the run against a property of its program.
func (r *Run) Judge(p rules.Property) (Judgement, error) {
	if !p.Kind.OfRuns() {
		return r.judgeStates(p)
	}
	if r.Program.Clock != nil {
		return r.judgeTimed(p)
	}
	flaw, err := r.flaw()
	if err != nil || flaw != "" {
		return Judgement{Why: flaw}, err
	}
	j, err := r.judgeWhole(p)
	if err != nil || !j.Decides {
		return j, err
	}
	excuses, err := r.excuses()
	j.Why += excuses
	return j, err
}

// Screen is Judge for a caller that needs no reason why a run does not decide a property.
// It looks at fairness, which takes the longest, only if all else is against the property.
func (r *Run) Screen(p rules.Property) (Judgement, error) {
	if p.Kind.OfRuns() && r.Program.Clock == nil && r.Loop != NoLoop {
		if j, err := r.judgeWhole(p); err == nil && !j.Decides {
			return Judgement{}, nil
		}
	}
	return r.Judge(p)
}

// judgeWhole is Judge for a property of runs, if the run is a whole fair one.
func (r *Run) judgeWhole(p rules.Property) (Judgement, error) {
	tail := r.tail()
	setting, unfair := "At rest, ", ""
	switch r.Loop {
	case NoLoop:
		steps, err := r.Program.Steps(r.Last())
		if err != nil {
			return Judgement{}, err
		}
		unfair = Unfair(steps)
	case len(r.Steps) - 1:
		setting = fmt.Sprintf("Step %d can repeat for ever, and ", len(r.Steps))
	default:
		setting = fmt.Sprintf("Steps %d to %d can repeat for ever, and ", r.Loop+1, len(r.Steps))
	}
	if r.Loop != NoLoop && !slices.Equal(r.State(r.Loop), r.Last()) {
		setting = strings.Replace(setting, "for ever,", "for ever, with the epochs further apart each time,", 1)
	}
	decided := func(format string, args ...any) Judgement {
		return Judgement{Decides: true, Why: strings.TrimSpace(fmt.Sprintf(format, args...) + " " + unfair), Steps: len(r.Steps)}
	}
	switch p.Kind {
	case rules.Terminates:
		if r.Loop == NoLoop {
			return Judgement{Why: strings.TrimSpace("The run comes to rest. " + unfair)}, nil
		}
		return decided("%sthe loop is fair: it neglects no step that is owed a turn.", setting), nil
	case rules.LeadsTo:
		since, why, err := r.unanswered(p, tail)
		if err != nil || since < 0 {
			return Judgement{Why: "Nothing is left waiting."}, err
		}
		if why != "" {
			why = r.recurring(len(r.Steps), why)
		}
		if p.P == nil {
			return decided("From %s on, the goal of %s is not met. %s%s.", after(since), p.Name, setting, cmp.Or(why, "it never is")), nil
		}
		return decided("From %s on, %s awaits its consequence. %s%s.", after(since), p.Name, setting, cmp.Or(why, "that never comes")), nil
	}
	// The state before a loop is also the one after its last step, which is where the story shows it.
	for i := min(tail+1, len(r.Steps)); i <= len(r.Steps); i++ {
		ok, why, err := r.testAt(p.P, i)
		if err != nil {
			return Judgement{}, err
		}
		if !ok {
			return decided("%s%s.", setting, r.recurring(i, cmp.Or(why, p.Name+" is false"))), nil
		}
	}
	return Judgement{Why: "The run ends well."}, nil
}

// recurring says where in the run's loop, if it has one, a fact is true.
func (r *Run) recurring(step int, fact string) string {
	if r.Loop == NoLoop {
		return fact
	}
	return fmt.Sprintf("on every round, after step %d, %s", step, fact)
}

func after(steps int) string {
	if steps == 0 {
		return "the start"
	}
	return fmt.Sprintf("step %d", steps)
}

func (r *Run) judgeStates(p rules.Property) (Judgement, error) {
	i := 0
	if r.notes != nil {
		i = r.notes.cleared[p.Name]
		defer func() { r.notes.cleared[p.Name] = i }()
	}
	for ; i <= len(r.Steps); i++ {
		ok, why, err := r.Program.Test(p.P, r.State(i))
		switch {
		case err != nil:
			return Judgement{}, err
		case ok && p.Kind == rules.Sometimes:
			return r.decidedAt(i, p.Name+" is true here."), nil
		case !ok && p.Kind == rules.Always:
			return r.decidedAt(i, cmp.Or(why, p.Name+" is false here")+"."), nil
		}
	}
	return Judgement{Why: fmt.Sprintf("%s is %t in every state of the run.", p.Name, p.Kind == rules.Always)}, nil
}

func (r *Run) decidedAt(step int, fact string) Judgement {
	j := Judgement{Decides: true, Why: fact, Steps: step, Fact: fact}
	if step < len(r.Steps) {
		j.Why = traces.Earlier(step, fact)
	}
	return j
}

// unanswered returns the first state where P is true and Q never again, or -1,
// and the reason that Q gives at the end.
func (r *Run) unanswered(p rules.Property, tail int) (since int, why string, err error) {
	since = -1
	for i := len(r.Steps); i >= 0; i-- {
		answered, reason, err := r.testAt(p.Q, i)
		if err != nil || answered && i >= tail {
			return -1, "", err
		}
		if answered && p.Once {
			return -1, "", nil
		}
		if answered {
			break
		}
		asked, _, err := r.testAt(p.P, i)
		if err != nil {
			return -1, "", err
		}
		if i == len(r.Steps) {
			why = reason
		}
		if asked {
			since = i
		}
	}
	return since, why, nil
}
