package lesson

import (
	"slices"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// A Lesson is what Explain computes about a protocol. Only Doc, Outline, and the
// Doc of each rule and lemma are the author's words.
type Lesson struct {
	Protocol string   `json:"protocol"`
	Doc      string   `json:"doc,omitempty"`
	Outline  []string `json:"outline,omitempty"`
	// Scenario is the one in which lemmas are checked. The other parts keep its cluster and vary its faults.
	Scenario    model.Scenario `json:"scenario"`
	Assumptions []string       `json:"assumptions,omitempty"`
	// NormalRun is a whole run with no fault and, unless there is a clock, one initiator. Its messages arrive in the
	// order in which they were sent, unless no such run is whole. It is nil if none was found.
	NormalRun *traces.Trace `json:"normalRun,omitempty"`
	// Trials say what the protocol assumes: each property against each kind of fault alone.
	Trials []Trial `json:"trials"`
	// LeftOut has a sentence for each kind of fault that cannot be tried in this scenario, and for costs if they cannot be counted.
	LeftOut []string `json:"leftOut,omitempty"`
	// Rules say why each switchable rule is there.
	Rules []RuleEffect `json:"rules"`
	// Partners are the rules that are needed together.
	Partners []Partnership `json:"partners,omitempty"`
	// Timing says what the protocol needs of its durations. It is nil with no clock.
	Timing *Timing `json:"timing,omitempty"`
	// Chance says why it ends, if that is only with probability 1. Otherwise it is nil.
	Chance *Chance `json:"chance,omitempty"`
	// Lemmas and Implication say why it is safe. Implication is nil if the protocol
	// has no lemma, or promises no "always" property.
	Lemmas      []explore.Result `json:"lemmas"`
	Implication *Implication     `json:"implication,omitempty"`
	// Nodes say who can win.
	Nodes []Prospect `json:"nodes"`
	// Undecided says, in a few sentences, all that the lesson could not find out.
	Undecided []string      `json:"undecided,omitempty"`
	Elapsed   time.Duration `json:"-"`

	// unluckyUnknown says that a limit kept Chance from being found.
	unluckyUnknown bool
}

// A Trial is the verdicts under one kind of fault.
type Trial struct {
	// Fault names it: "no fault", "1 crash", "reordering" and so on.
	Fault    string         `json:"fault"`
	Scenario model.Scenario `json:"scenario"`
	// NeverFired says that no run has the fault, so that its passes are empty.
	NeverFired bool `json:"neverFired,omitempty"`
	// Cells holds a verdict for each property. A counterexample is that of the smallest scenario,
	// but keeps every node if the lesson's scenario gives a ring, initiators, or nodes or links that are down.
	Cells []TrialCell `json:"properties"`
}

// A TrialCell is one verdict of a Trial.
type TrialCell struct {
	explore.Result
	// GivesWay is the first lemma to become false in the counterexample. It is nil if none does.
	GivesWay *Lapse `json:"givesWay,omitempty"`
	// Smaller, if the verdict is Incomplete, may give that of a smaller cluster. It says nothing certain of this one.
	Smaller *Smaller `json:"smaller,omitempty"`

	// stopped is the limit that ended its check, if any did.
	stopped string
	// lemmasUnfit says that the lemmas could not be asked about the counterexample's cluster.
	lemmasUnfit bool
}

// A Smaller is a verdict on a cluster with fewer nodes than the lesson's.
type Smaller struct {
	Nodes int `json:"nodes"`
	explore.Result
}

// A Lapse is where a lemma becomes false in a run.
type Lapse struct {
	Lemma string `json:"lemma"`
	// Step is how many steps have been taken by then.
	Step int    `json:"step"`
	Why  string `json:"why"`
}

// A RuleEffect is what comes of switching one rule, from On to its opposite.
type RuleEffect struct {
	Name string `json:"name"`
	Doc  string `json:"doc,omitempty"`
	// On says whether the rule is on in the lesson's scenario.
	On bool `json:"on"`
	// Breaks lists the verdicts that the switch turns into violations, and Repairs the violations
	// that it turns into passes. Undecided counts those that could not be compared, and Uncompared lists their faults.
	Breaks     []Shift  `json:"breaks,omitempty"`
	Repairs    []Shift  `json:"repairs,omitempty"`
	Undecided  int      `json:"undecided,omitempty"`
	Uncompared []string `json:"uncompared,omitempty"`
	// Smaller lists the faults under which the verdicts were compared in a smaller cluster, as in "1 pause (2 nodes)".
	Smaller []string `json:"smaller,omitempty"`
	// If no single fault changes a verdict, other scenarios are tried until one does, and Breaks then has just that.
	// Tried counts those that changed nothing. Weakens, which may be nil, is a lemma that the switch makes false.
	Tried   int    `json:"tried,omitempty"`
	Weakens *Shift `json:"weakens,omitempty"`
	// Costs compares the messages sent, with no fault and with crashes, where both are known. Uncounted lists the faults where they are not.
	Costs     []CostShift `json:"costs,omitempty"`
	Uncounted []string    `json:"uncounted,omitempty"`
}

// A Shift is the properties whose verdicts change under one kind of fault.
type Shift struct {
	Fault      string   `json:"fault"`
	Properties []string `json:"properties"`
	// Nodes, unless 0, is the size of the smaller cluster in which they change.
	Nodes int `json:"nodes,omitempty"`
	// Harder says that the scenario is none of the lesson's trials.
	Harder bool `json:"harder,omitempty"`
	// Trace is a counterexample to the first of them. Only a rule's first break has one.
	Trace *traces.Trace `json:"trace,omitempty"`

	// scenario is the one in which they change, before the switch, and with all the lesson's nodes.
	scenario model.Scenario
}

// A Partnership is some rules that a property needs under the same faults, though under no single fault does it need any one.
type Partnership struct {
	Rules    []string `json:"rules"`
	Property string   `json:"property"`
	// Rows has first the single faults that take every rule's absence to break the property, and last the faults that need them all.
	Rows []PartnerRow `json:"rows"`
}

// A PartnerRow is the verdicts of a Partnership under some faults.
type PartnerRow struct {
	Fault string `json:"fault"`
	// Nodes, unless 0, is the size of the smaller cluster that was checked.
	Nodes int `json:"nodes,omitempty"`
	// Results has the verdict with all the rules, without each in turn, and without any.
	Results []explore.Result `json:"results"`
}

// A CostShift is the messages sent before and after a switch. Its ranges have no runs.
type CostShift struct {
	Fault  string      `json:"fault"`
	Before *cost.Range `json:"before"`
	After  *cost.Range `json:"after"`
	// Nodes, unless 0, is the size of the smaller cluster in which they were counted.
	Nodes int `json:"nodes,omitempty"`
}

// An Implication says whether the lemmas together imply a property, over every
// combination of learned local states and messages present, reachable or not.
type Implication struct {
	Property string `json:"property"`
	// Verdict is Violated if the lemmas are too weak. Whether they are true is another matter.
	Verdict explore.Verdict `json:"verdict"`
	// Reason says what is wrong with Combination, or why the verdict is Incomplete.
	Reason      string `json:"reason,omitempty"`
	LocalStates int    `json:"localStates"`
	Messages    int    `json:"messages"`
	// Combination, if the verdict is Violated, satisfies every lemma and not the property: a line for each node and channel.
	Combination []string `json:"combination,omitempty"`

	// stopped says that a limit left it Incomplete.
	stopped bool
}

// A Prospect is what one node can hope for.
type Prospect struct {
	Node model.ID `json:"node"`
	// TakesPart is Holds if the node sends or is sent a message in some run with no fault, and Violated if in none.
	TakesPart explore.Verdict `json:"takesPart"`
	// CanLead is Holds if it names itself in some run with just crashes, and Violated if in none.
	CanLead explore.Verdict `json:"canLead"`
	// Crashes is then the fewest that it takes, and Trace such a run.
	Crashes *int          `json:"crashes,omitempty"`
	Trace   *traces.Trace `json:"trace,omitempty"`
}

// refuted reports whether a result has a counterexample.
func refuted(r explore.Result) bool { return r.Verdict == explore.Violated && r.Trace != nil }

// provesNothing reports whether the lemmas imply the property, but are not all known to be true.
func (l *Lesson) provesNothing() bool {
	inDoubt := func(r explore.Result) bool { return r.Verdict != explore.Holds }
	return l.Implication.Verdict == explore.Holds && slices.ContainsFunc(l.Lemmas, inDoubt)
}
