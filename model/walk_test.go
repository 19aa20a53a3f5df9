package model_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// state serves most protocols of these tests.
type state struct {
	Count int
	Term  int `recount:"durable"`
}

type (
	node     = model.Node[state, string]
	protocol = model.Protocol[state, string]
	cluster  = model.Cluster[state, string]
	ids      = []model.ID
)

var (
	reply     = model.Timer{Name: "reply", Kind: model.ReplyTimer}
	quiet     = model.Timer{Name: "quiet", Kind: model.QuietTimer}
	staggered = model.Timer{Name: "staggered", Kind: model.StaggeredTimer}
	free      = model.Timer{Name: "free", Kind: model.FreeTimer}
)

// starting returns a protocol with every timer, whose other handlers only count their calls.
func starting(start func(*node)) protocol {
	return protocol{
		Name:     "test",
		Start:    start,
		Receive:  func(n *node, _ model.ID, _ string) { n.State.Count++ },
		PeerDown: func(n *node, _ model.ID) { n.State.Count++ },
		Timeout:  func(n *node, _ model.Timer) { n.State.Count++ },
		Timers:   []model.Timer{reply, quiet, staggered, free},
	}
}

// initially is starting with an Init handler instead, so that no node sleeps.
func initially(init func(*node)) protocol {
	p := starting(nil)
	p.Init = init
	return p
}

// sending returns a protocol whose nodes start by sending messages to P1.
func sending(messages ...string) protocol {
	return starting(func(n *node) {
		for _, m := range messages {
			n.Send(1, m)
		}
	})
}

// byP0 returns a scenario in which only P0 starts.
func byP0(s model.Scenario) model.Scenario {
	s.Initiators = ids{0}
	return s
}

// A walk is a state reached by the plain step function. Steps are named as label names them.
type walk struct {
	t       *testing.T
	program *rules.Program
	state   rules.State
}

func begin(t *testing.T, m model.Model, s model.Scenario, properties ...model.Property) walk {
	t.Helper()
	program, err := m.Compile(model.Build{Scenario: s, Properties: properties})
	require.NoError(t, err)
	return walk{t, program, program.Initial[0]}
}

// label gives a step's kind, node, peer, name and message, as in "deliver P1 P0 ping",
// and then any choices, doubt and crash point, as in "start P0 [1] doubt P2 crash@1".
func (w walk) label(s rules.Step) string {
	words := []string{string(s.Kind)}
	add := func(given bool, word string) {
		if given {
			words = append(words, word)
		}
	}
	add(s.Node != model.None, s.Node.String())
	add(s.Peer != model.None, s.Peer.String())
	add(s.Name != "", s.Name)
	if s.Message != rules.NoItem {
		words = append(words, w.program.Message(s.Message).Text)
	}
	add(len(s.Side) > 0, fmt.Sprint(s.Side))
	add(len(s.Choices) > 0, fmt.Sprint(s.Choices))
	add(s.Doubt != model.None, "doubt "+s.Doubt.String())
	add(s.CrashAfter > 0, fmt.Sprint("crash@", s.CrashAfter))
	return strings.Join(words, " ")
}

func (w walk) steps() []rules.Transition {
	w.t.Helper()
	steps, err := w.program.Steps(w.state)
	require.NoError(w.t, err)
	return steps
}

func (w walk) labels() (labels []string) {
	w.t.Helper()
	for _, s := range w.steps() {
		labels = append(labels, w.label(s.Step))
	}
	return labels
}

func (w walk) step(label string) rules.Transition {
	w.t.Helper()
	require.Contains(w.t, w.labels(), label)
	return w.steps()[slices.Index(w.labels(), label)]
}

// take returns the walk after some steps, and leaves w where it is.
func (w walk) take(labels ...string) walk {
	w.t.Helper()
	for _, label := range labels {
		w.state = w.step(label).Next
		require.NotNil(w.t, w.state, "%s is cut", label)
	}
	return w
}

// offers asserts that these steps are enabled, and no others.
func (w walk) offers(want ...string) {
	w.t.Helper()
	assert.ElementsMatch(w.t, want, w.labels())
}

// offersOf is offers for the steps whose labels have a prefix.
func (w walk) offersOf(prefix string, want ...string) {
	w.t.Helper()
	assert.ElementsMatch(w.t, want, slices.DeleteFunc(w.labels(), func(l string) bool { return !strings.HasPrefix(l, prefix) }))
}

// shown maps the name of a node's field ("P0 Count"), of a channel ("P0→P1")
// or of another field ("claims") to its text.
type shown map[string]string

func (w walk) shows(want shown) {
	w.t.Helper()
	got := shown{}
	for i, slot := range w.program.Slots {
		for _, f := range slot.Fields(w.state[i]) {
			name := f.Name
			if slot.Channel != nil {
				name = fmt.Sprintf("%v→%v", slot.Channel.From, slot.Channel.To)
			} else if slot.Node != model.None {
				name = slot.Name + " " + f.Name
			}
			if _, ok := want[name]; ok {
				got[name] = f.Text
			}
		}
	}
	assert.Equal(w.t, want, got)
}

func (w walk) atRest() bool { return rules.AtRest(w.steps()) }

// test evaluates the first property's predicate.
func (w walk) test() (ok bool, why string) {
	w.t.Helper()
	ok, why, err := w.program.Test(w.program.Properties[0].P, w.state)
	require.NoError(w.t, err)
	return ok, why
}

func always[V model.Viewer[V]](good func(V) bool) model.Property {
	return model.Property{Name: "good", Kind: rules.Always, P: model.When(good)}
}

// firstError returns what goes wrong in compiling a model as an engine does, or in its first state.
func firstError(m model.Model, s model.Scenario, properties ...model.Property) error {
	program, err := m.Compile(model.Build{Scenario: s, Properties: properties, Cached: true})
	if err != nil {
		return err
	}
	_, err = program.Steps(program.Initial[0])
	for _, p := range program.Properties {
		_, _, failed := program.Test(p.P, program.Initial[0])
		err = cmp.Or(err, failed)
	}
	return err
}
