// Package subject holds what checking, replaying, costs, lessons and the simulator share: a model
// in one scenario, the programs compiled from it, and the supervision of work that calls its code.
//
// It knows nothing of verdicts or reports. Those are package explore's, which imports this one.
package subject

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// Settings are the fields of explore.Options that any work on a model needs, and mean the same.
type Settings struct {
	Scenario    model.Scenario
	Names       []string // explore.Options.Properties
	MaxMemory   int64
	Patience    time.Duration
	NoProver    string
	Speculating func()
	Foreign     bool
	Progress    func(Progress)
}

// A Subject is a model in one scenario, with the properties asked of it.
//
// It is a model.Model itself, and [New] takes one as it is. That is how a lesson or the simulator
// asks explore.Check for what no option offers: a property that has no name, or a run to go on from.
type Subject struct {
	model.Model
	Settings
	Info       model.Info
	Properties []model.Property
	// From, unless nil, is a run that has already happened. Engines then begin where it ends.
	From *runs.Path
	// AllowVacuous lets a property hold although it could not have failed, where that is the very question.
	AllowVacuous bool
	// MaxStates, unless 0, ends a search after the level at which it has more states, or zones, than that.
	// Unlike a timeout, it ends at the same place on every machine.
	MaxStates int64
	// BriefAudit is as model.Build.Brief.
	BriefAudit bool
	// KeepNodes makes minimizing leave the cluster as it is, and look only for fewer faults and steps.
	KeepNodes bool
	// AnyBound, with a clock, gives up soon on an exact worst case, and lets a property that has some bound hold without one.
	AnyBound bool

	// sharesMemory says that MaxMemory is the default, which yields to other programs.
	sharesMemory bool
}

// MaxWorkers is the most workers that a search may have.
const MaxWorkers = 256

// Workers returns how many workers to use, given how many were asked for, or 0.
func Workers(asked int) int { return cmp.Or(asked, min(runtime.GOMAXPROCS(0), MaxWorkers)) }

// New checks the settings against a model, and fills in what is unset. If m is a Subject, it has its own already.
func New(m model.Model, settings Settings) (*Subject, error) {
	if m == nil {
		return nil, errors.New("the model is nil")
	}
	if prepared, ok := m.(*Subject); ok {
		return prepared, nil
	}
	s := &Subject{Model: m, Settings: settings, Info: m.Describe()}
	s.Patience = cmp.Or(s.Patience, rules.DefaultPatience)
	var err error
	s.Scenario, err = s.Scenario.Resolve(s.Info)
	if err != nil {
		return nil, err
	}
	if s.MaxMemory == 0 {
		s.sharesMemory = true
		s.MaxMemory, err = memory.DefaultLimit()
		if err != nil {
			return nil, err
		}
	}
	s.Properties, err = invariants.Select(s.Info, s.Names)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// ScenarioOf checks a saved trace, and returns its scenario with the rules and settings of another applied.
func ScenarioOf(m model.Model, t *traces.Trace, switches model.Scenario) (model.Scenario, error) {
	if err := t.Validate(); err != nil {
		return model.Scenario{}, fmt.Errorf("the trace is not valid: %w", err)
	}
	return t.Scenario.Adjusted(m.Describe(), switches)
}

// Asking returns the subject with another resolved scenario, and these properties in place of its own.
func (s *Subject) Asking(scenario model.Scenario, properties ...model.Property) *Subject {
	other := *s
	other.Scenario = scenario
	other.Properties = properties
	other.Names = invariants.Names(properties)
	return &other
}

// BeginSpeculating reports whether the prover may run, and if so announces that it will.
func (s *Subject) BeginSpeculating() bool {
	if s.NoProver != "" {
		return false
	}
	if s.Speculating != nil {
		s.Speculating()
	}
	return true
}

// Assumptions lists what every verdict takes for granted.
func (s *Subject) Assumptions() []string {
	if s.Info.Plain {
		return nil
	}
	all := s.timerKinds()
	if s.Scenario.HasClock() {
		all = s.times()
	}
	all = append(all, "each handler is atomic")
	if !s.Scenario.Reorder {
		all = append(all, "each channel delivers in order")
	}
	if s.Scenario.FalseSuspicions == 0 {
		all = append(all, "no reachable node is taken for down")
	}
	if s.Scenario.Partitions > 0 && !s.Scenario.HasClock() {
		all = append(all, "every partition heals")
	}
	if s.Scenario.Pauses > 0 && !s.Scenario.HasClock() {
		all = append(all, "every pause ends, and delays nothing that the node has already sent")
	}
	if len(s.Info.Ignore) > 0 {
		all = append(all, "what is ignored makes no difference ("+strings.Join(s.Info.Ignore, ", ")+")")
	}
	return all
}

// timerKinds lists what is assumed of timers with no clock.
func (s *Subject) timerKinds() (all []string) {
	for _, t := range s.Info.Timers {
		if t.Kind == model.FreeTimer {
			continue
		}
		text := fmt.Sprintf("the %s timer %s", t.Name, t.Kind.Assumption())
		if s.Scenario.EarlyTimeouts > 0 {
			text += ", early timeouts aside"
		}
		all = append(all, text)
	}
	for _, order := range s.Info.TimerOrder {
		all = append(all, order.Assumption())
	}
	return all
}

// times lists what is assumed of time with a clock.
func (s *Subject) times() []string {
	scenario := s.Scenario
	all := []string{"a message takes " + scenario.Delay, "a handler takes no time"}
	if drift := scenario.Drift; drift == "" || drift == "0%" {
		all = append(all, "no clock drifts")
	} else {
		all = append(all, "a clock drifts by at most "+drift)
	}
	if scenario.Pauses == 0 {
		return append(all, "no node pauses")
	}
	return append(all, "a pause lasts at most "+scenario.Pause)
}
