package model

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/recount/recount/model/rules"
)

// An ID names a node. It prints as P0, P1 and so on.
type ID = rules.ID

// None stands where there is no node, such as the leader of a node that names none.
const None = rules.None

// A Model is something that can be checked: a [Protocol] or a [System]. Its methods are for the
// checker, as are Info and Build. An author only passes it on.
type Model interface {
	// Describe says what the model offers.
	Describe() Info
	// Compile states the model, in one scenario, as rules for an engine.
	Compile(Build) (*rules.Program, error)
}

// Info describes a Model. The fields are those of [Protocol].
type Info struct {
	Name, Doc  string
	Outline    []string
	Rules      []Rule
	Settings   []Setting
	Timers     []Timer
	TimerOrder []Order
	Delay      string
	Ignore     []string
	// Services holds their IDs, ascending.
	Services   []ID
	Properties []Property
	Lemmas     []Property
	Symmetric  bool
	// Real says that the nodes' state holds real objects.
	Real bool
	// Plain is true of a System, which has no cluster. Its scenario holds only settings and rules.
	Plain bool
}

// A Build is what an engine asks of Model.Compile.
type Build struct {
	Scenario   Scenario
	Properties []Property
	// Guard runs the model's code. If nil, the program gets its own.
	Guard *rules.Guard
	// Cached runs each handler once for each distinct input, and keeps every call
	// of the model's code for Program.Audit. Otherwise nothing is remembered.
	Cached bool
	// Brief gives each call only the repeats in Program.Audit that it would get in a large model. It is for one of many checks of the same code.
	Brief bool
	// Split makes a rule of each pair in an [EachPair] predicate. There are then more
	// rules to evaluate in a state, but each has few cases.
	Split bool
	// Precision, unless 0, lets the program take some states for alike, so that lagging epochs and
	// paused nodes leave it finite; see rules.Abstraction. The higher it is, the fewer it merges.
	Precision int
	// Loose allows steps that the model does not have, where that makes the rules simpler. It suits a proof.
	Loose bool
	// Reduced, for a Symmetric protocol, gives a program with a rules.Symmetry. It has every run of the model, up to renaming, and some more.
	Reduced bool
	// NoLapping leaves out a timeout that is not overdue while the same timer is overdue on
	// another node. One node's timer can otherwise lap another's without end, so no cost would have a bound.
	NoLapping bool
}

// plainName reports whether a name can be typed in a flag's list, and used as a file's.
func plainName(name string) bool {
	for i, r := range name {
		if !unicode.In(r, unicode.Letter, unicode.Number) && (i == 0 || !strings.ContainsRune("._ -", r)) {
			return false
		}
	}
	return name != "" && utf8.RuneCountInString(name) <= 100
}

// checkNames requires of each item a name of its own that is safe to use as a flag's value.
func checkNames[T any](noun string, items []T, name func(T) string) error {
	seen := map[string]bool{}
	for _, item := range items {
		n := name(item)
		if !plainName(n) {
			return fmt.Errorf("%s name %q must be 1 to 100 letters, digits, spaces, dots, hyphens or underscores, and start with a letter or digit", noun, n)
		}
		if seen[n] {
			return fmt.Errorf("%s %q is declared twice", noun, n)
		}
		seen[n] = true
	}
	return nil
}
