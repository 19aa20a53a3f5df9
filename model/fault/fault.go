// Package fault is the one table of the kinds of fault that a scenario can allow.
// Flags, stories, trace files, sweeps and lessons all work from it.
//
// To add a kind, give it a row here, a budget in model.Scenario under the name
// that the row gives, and a step rule in model/internal/cluster.
package fault

import (
	"strconv"

	"github.com/recount/recount/model/rules"
)

// A Kind is a kind of fault that has a budget.
type Kind int

// The kinds of fault.
const (
	Crash Kind = iota
	Recovery
	Loss
	Duplicate
	EarlyTimeout
	FalseSuspicion
	Partition
	Cut
	OneWayCut
	Pause
	// Kinds is how many there are, so `for k := range Kinds` visits all.
	Kinds
)

// A Row is all that is said of one kind.
type Row struct {
	// Flag names its budget on the command line, and Field in model.Scenario. Usage is the flag's help.
	Flag, Field, Usage string
	// One and Many are the nouns for a single fault and for several.
	One, Many string
	// Step is the kind of step that spends the budget.
	Step rules.StepKind
	// Headline tells such a step. It says by naming them which of {node}, {peer}, {message}, {timer} and {side} the step has.
	Headline string
	// Group heads the kinds that are offered together where a person chooses steps.
	Group string
}

var table = [Kinds]Row{
	Crash: {
		Flag: "crashes", Field: "Crashes", Usage: `crashes allowed in a run, or "any"`, One: "crash", Many: "crashes",
		Step: rules.Crash, Headline: "{node} crashes", Group: "Crashes and recoveries",
	},
	Recovery: {
		Flag: "recoveries", Field: "Recoveries", Usage: "recoveries of down nodes", One: "recovery", Many: "recoveries",
		Step: rules.Recover, Headline: "{node} recovers", Group: "Crashes and recoveries",
	},
	Loss: {
		Flag: "losses", Field: "Losses", Usage: "lost messages", One: "loss", Many: "losses",
		Step: rules.Lose, Headline: "{message} from {peer} to {node} is lost", Group: "Losses and duplicates",
	},
	Duplicate: {
		Flag: "duplicates", Field: "Duplicates", Usage: "duplicated messages", One: "duplicate", Many: "duplicates",
		Step: rules.Duplicate, Headline: "{node} receives a duplicate of {message} from {peer}", Group: "Losses and duplicates",
	},
	EarlyTimeout: {
		Flag: "early-timeouts", Field: "EarlyTimeouts", Usage: "timers that fire before they are due", One: "early timeout", Many: "early timeouts",
		Step: rules.EarlyTimeout, Headline: "{node}'s {timer} timer fires too early", Group: "Early timeouts and false suspicions",
	},
	FalseSuspicion: {
		Flag: "false-suspicions", Field: "FalseSuspicions", Usage: "reachable nodes taken for down", One: "false suspicion", Many: "false suspicions",
		Step: rules.FalseSuspicion, Headline: "{node} wrongly suspects {peer}", Group: "Early timeouts and false suspicions",
	},
	Partition: {
		Flag: "partitions", Field: "Partitions", Usage: "partitions, each of which heals", One: "partition", Many: "partitions",
		Step: rules.Partition, Headline: "a partition cuts off {side} from the rest", Group: "Partitions",
	},
	Cut: {
		Flag: "cuts", Field: "Cuts", Usage: "links cut for good", One: "cut", Many: "cuts",
		Step: rules.CutLink, Headline: "the link between {node} and {peer} is cut", Group: "Cut links",
	},
	OneWayCut: {
		Flag: "one-way-cuts", Field: "OneWayCuts", Usage: "directions of links cut for good", One: "one-way cut", Many: "one-way cuts",
		Step: rules.CutOneWay, Headline: "the link from {node} to {peer} is cut, that way only", Group: "Cut links",
	},
	Pause: {
		Flag: "pauses", Field: "Pauses", Usage: "pauses of a node, each of which ends", One: "pause", Many: "pauses",
		Step: rules.Pause, Headline: "{node} pauses", Group: "Pauses",
	},
}

// Row returns the kind's row of the table.
func (k Kind) Row() Row { return table[k] }

// Of returns the kind of fault that a kind of step is, if it is one.
func Of(step rules.StepKind) (Kind, bool) {
	for k := range Kinds {
		if table[k].Step == step {
			return k, true
		}
	}
	return 0, false
}

// String returns the name of the kind's flag.
func (k Kind) String() string { return table[k].Flag }

// Feature is how a report lists the kind if it never fired.
func (k Kind) Feature() string { return "fault " + k.String() }

// Unlimited is the budget of crashes that lets every node crash whenever it is up.
const Unlimited = -1

// Count words a number of faults: "1 crash", "2 early timeouts".
func (k Kind) Count(n int) string {
	switch n {
	case Unlimited:
		return "any number of " + table[k].Many
	case 1:
		return "1 " + table[k].One
	}
	return strconv.Itoa(n) + " " + table[k].Many
}
