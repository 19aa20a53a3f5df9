package tables

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/recount/recount/model/rules"
)

// Tables holds the trees of one program. Like the program, it is not safe for concurrent use.
type Tables struct {
	Program *rules.Program
	// Outcomes lists every outcome learned, by ID.
	Outcomes []*Outcome

	roots    map[root]*Node
	children map[branch]*Node
	steps    map[*rules.Rule]bool
	// leaves counts those of each rule.
	leaves map[*rules.Rule]int
	opaque map[opaqueKey]*Outcome
}

type root struct {
	rule *rules.Rule
	item rules.Item
}

type branch struct {
	parent *Node
	answer uint32
}

// A Node is a question if Probe is not nil, else a leaf.
type Node struct {
	Rule  *rules.Rule
	Item  rules.Item
	Probe *rules.Probe
	// A leaf has Outcomes, or a Defect, or neither if the rule is not enabled.
	Outcomes []*Outcome
	Defect   *rules.Defect
	// Depth is the number of questions above it.
	Depth int

	branch
}

// An Outcome is one result of a rule, with its index in Tables.Outcomes and the leaf that holds it.
type Outcome struct {
	rules.Outcome
	ID   uint32
	Leaf *Node
	// Opaque says that it stands for steps that were only glanced at; see glance.go. It has no Updates, and may change any of Touches.
	Opaque  bool
	Touches []rules.Slot
}

// Unsettled stands for the ID of an outcome of Program.Settle, where that leaves a state as it is.
const Unsettled = ^uint32(0)

// An Answer is what a probe gave.
type Answer struct {
	Probe *rules.Probe
	Value uint32
}

// New returns tables that know nothing yet.
func New(p *rules.Program) *Tables {
	t := &Tables{Program: p, roots: map[root]*Node{}, children: map[branch]*Node{}, steps: map[*rules.Rule]bool{}}
	t.leaves, t.opaque = map[*rules.Rule]int{}, map[opaqueKey]*Outcome{}
	for _, rule := range p.Rules {
		t.steps[rule] = true
	}
	return t
}

// IsStep reports whether an outcome is a step, and not a settling or a condition being false.
func (t *Tables) IsStep(o *Outcome) bool { return t.steps[o.Leaf.Rule] }

// Settlings returns the outcomes of Program.Settle.
func (t *Tables) Settlings() []*Outcome {
	if t.Program.Settle == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Outcomes), func(o *Outcome) bool { return o.Leaf.Rule != t.Program.Settle })
}

// Root returns the root of a rule's tree for one message, or for rules.NoItem.
// State is as for Child.
func (t *Tables) Root(rule *rules.Rule, item rules.Item, state rules.Reader) *Node {
	n := t.roots[root{rule, item}]
	if n == nil {
		n = t.learn(&Node{Rule: rule, Item: item}, state)
		t.roots[root{rule, item}] = n
	}
	return n
}

// Child returns the node that follows an answer. If state is not nil it must
// lead there, and the rest of its path is learned by the same run of the rule.
func (t *Tables) Child(parent *Node, answer uint32, state rules.Reader) *Node {
	n := t.children[branch{parent, answer}]
	if n == nil {
		n = t.learn(t.grow(parent, answer), state)
	}
	return n
}

func (t *Tables) grow(parent *Node, answer uint32) *Node {
	n := &Node{Rule: parent.Rule, Item: parent.Item, Depth: parent.Depth + 1, branch: branch{parent, answer}}
	t.children[n.branch] = n
	return n
}

// Path returns the answers that lead to n, last first.
func (n *Node) Path() []Answer {
	path := make([]Answer, 0, n.Depth+2)
	for ; n.parent != nil; n = n.parent {
		path = append(path, Answer{n.parent.Probe, n.answer})
	}
	return path
}

// Allows reports whether a value of a slot gives the answers that lead to n.
func (n *Node) Allows(slot rules.Slot, v rules.Value) bool {
	for ; n.parent != nil; n = n.parent {
		if p := n.parent.Probe; p.Slot == slot && p.Ask(v) != n.answer {
			return false
		}
	}
	return true
}

// A recorder is the reader with which a rule is learned. It repeats the answers on the path so
// far. A new question it answers from the state, or if there is none it stops the rule there.
type recorder struct {
	answers []Answer
	state   rules.Reader
	unknown *rules.Probe
}

func (r *recorder) Read(p *rules.Probe) uint32 {
	for _, a := range r.answers {
		if a.Probe == p {
			return a.Value
		}
	}
	if r.state == nil {
		// Kept here too, since user code could recover from the panic.
		r.unknown = cmp.Or(r.unknown, p)
		panic(rules.Unknown{Probe: p})
	}
	r.answers = append(r.answers, Answer{p, r.state.Read(p)})
	return r.answers[len(r.answers)-1].Value
}

// learn runs the rule once, and fills in first and the nodes below it that the run passes through.
func (t *Tables) learn(first *Node, state rules.Reader) *Node {
	r := recorder{answers: first.Path(), state: state}
	known := len(r.answers)
	var outcomes []rules.Outcome
	err := func() (err error) {
		defer rules.Catch(&err)
		rules.Attempt(func() { outcomes = first.Rule.Run(&r, first.Item) })
		return t.Program.CheckOutcomes(first.Rule, outcomes)
	}()
	n := first
	for _, a := range r.answers[known:] {
		n.Probe = a.Probe
		n = t.grow(n, a.Value)
	}
	n.Probe = r.unknown
	t.leaves[first.Rule]++
	if n.Probe != nil || errors.As(err, &n.Defect) {
		return first
	}
	for _, o := range outcomes {
		learned := &Outcome{Outcome: o, ID: uint32(len(t.Outcomes)), Leaf: n}
		t.Outcomes = append(t.Outcomes, learned)
		n.Outcomes = append(n.Outcomes, learned)
	}
	return first
}

// Compare orders the outcomes of one state, whatever the order in which they were learned.
func (t *Tables) Compare(a, b *Outcome) int {
	x, y := a.Leaf, b.Leaf
	switch {
	case x.Rule != y.Rule:
		return x.Rule.ID - y.Rule.ID
	case x.Item != y.Item:
		return strings.Compare(t.Program.Message(x.Item).Key, t.Program.Message(y.Item).Key)
	}
	if a.Opaque {
		return slices.Compare(a.Step.Choices, b.Step.Choices)
	}
	return cmp.Compare(a.ID, b.ID)
}

// Fired says of each of the program's features whether a learned outcome uses it.
func (t *Tables) Fired() []bool {
	fired := make([]bool, len(t.Program.Features))
	for _, o := range t.Outcomes {
		for _, f := range o.Features {
			fired[f] = true
		}
	}
	return fired
}

// Unused lists the program's features that no learned outcome uses.
func (t *Tables) Unused() []string { return Unused(t.Program, t.Fired()) }

// Unused lists the features of a program that have not fired.
func Unused(p *rules.Program, fired []bool) (names []string) {
	for f, name := range p.Features {
		if !fired[f] && name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Plain reports whether an update of the outcome, if it is of a channel, does only what a network
// does: takes the message that the rule was offered, adds some, or drops all.
func (t *Tables) Plain(o *Outcome, u *rules.Update) bool {
	channel, op, rule := t.Program.Slots[u.Slot].Channel, u.Channel, o.Leaf.Rule
	switch {
	case channel == nil:
		return true
	case op == nil || op.Map != nil || op.Repeats > 0:
		return false
	}
	return op.Take == rules.NoItem || rule.Channel == u.Slot && op.Take == o.Leaf.Item && (channel.Reorder || !rule.Every)
}

// Known returns the value of a slot on a path, if a probe read all of it.
func Known(path []Answer, slot rules.Slot) (rules.Value, bool) {
	for _, a := range path {
		if a.Probe.Slot == slot && a.Probe.Of == nil {
			return a.Value, true
		}
	}
	return 0, false
}

// Random reports whether any learned outcome is of a random step.
func (t *Tables) Random() bool {
	return slices.ContainsFunc(t.Outcomes, func(o *Outcome) bool { return o.Step.Drawn > 0 })
}
