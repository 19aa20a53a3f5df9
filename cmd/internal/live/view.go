package live

import (
	"cmp"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A view is what can be done at a position, and how the properties stand there, in words.
type view struct {
	Note       string    `json:"note"`
	Groups     []group   `json:"groups"`
	Properties []finding `json:"properties"`
	// OffersFirsts says that a first state can be chosen here.
	OffersFirsts bool `json:"offersFirsts"`
	// Clock is nil unless time is measured.
	Clock *clock `json:"clock,omitempty"`
	// NoOutlook, unless empty, says why "can it still fail?" cannot be asked here.
	NoOutlook string `json:"noOutlook,omitempty"`
	// Route is what to ask that of.
	Route simulate.Route `json:"route"`
}

// A tone is how good a piece of news is. Only what is certain is good.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	unsure  tone = "unsure"
	neutral tone = "neutral"
)

// A finding is news about one property.
type finding struct {
	Name   string `json:"name"`
	Doc    string `json:"doc"`
	Tone   tone   `json:"tone"`
	Words  string `json:"words"`
	Detail string `json:"detail"`
	// Load, unless nil, is a run that shows it.
	Load *simulate.Route `json:"load,omitempty"`
}

func viewOf(p *simulate.Position) view {
	v := view{Groups: groupsOf(p.Moves, p.Trace.Participants()), Properties: []finding{}, Clock: clockOf(p.Clock), NoOutlook: p.NoOutlook, Route: p.Route()}
	v.OffersFirsts = p.FirstStates > 1 && len(p.Trace.Steps) == 0
	switch {
	case p.Unchosen:
		v.Note = "Choose a first state."
	case len(p.Moves) == 0 && p.Clock != nil && len(p.Clock.Moments) > 0:
		v.Note = "Nothing can happen until time has passed."
	case len(p.Moves) == 0:
		v.Note = "At rest, and nothing more can happen."
	case p.AtRest:
		v.Note = traces.Printable(cmp.Or(p.Unfair, "At rest: the run may end here."))
	}
	for _, s := range p.Standings {
		f := standingOf(s)
		if p.Unchosen {
			f.Words = ""
		}
		v.Properties = append(v.Properties, f)
	}
	return v
}

func standingOf(s simulate.Standing) finding {
	f := finding{Name: traces.Printable(s.Name), Doc: traces.Printable(s.Doc), Tone: neutral, Words: "not yet", Detail: traces.Printable(s.Why)}
	switch {
	case s.Decided && s.Kind == rules.Sometimes:
		f.Tone, f.Words = good, "reached"
	case s.Decided:
		f.Tone, f.Words = bad, "violated"
	case s.Now && s.Kind == rules.Terminates:
		f.Words = "at rest"
	case s.Now:
		f.Words = "true now"
	}
	return f
}
