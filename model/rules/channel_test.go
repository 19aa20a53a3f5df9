package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model/rules"
)

// The messages are numbered against the order of their keys.
const (
	c rules.Item = iota
	b
	a
)

type items = []rules.Item

func newChannel(reorder bool) (*rules.Program, *rules.Channel) {
	p := &rules.Program{
		Spent: func(rules.Value) int { return 0 },
		Message: func(it rules.Item) rules.Message {
			name := []string{c: "c", b: "b", a: "a"}[it]
			return rules.Message{Key: name, Text: name}
		},
	}
	ch := &rules.Channel{From: 0, To: 1, Reorder: reorder, Max: 3}
	p.AddChannel(ch)
	return p, ch
}

func holding(ch *rules.Channel, messages ...rules.Item) rules.Value {
	return ch.Update(rules.ChannelOp{Take: rules.NoItem, Push: messages}).Apply(0)
}

func TestQueueOffersItsHead(t *testing.T) {
	_, ch := newChannel(false)
	v := holding(ch, b, a, b)
	assert.Empty(t, ch.Offers(0, false))
	assert.Equal(t, items{b}, ch.Offers(v, false))
	assert.Equal(t, items{a, b}, ch.Offers(v, true))
	assert.NotEqual(t, v, holding(ch, a, b, b))
	assert.Equal(t, []rules.Field{{Name: "messages", Text: "b, a, b"}}, ch.Fields(v))
}

func TestMultisetForgetsOrderButNotCounts(t *testing.T) {
	_, ch := newChannel(true)
	v := holding(ch, b, a, b)
	assert.Equal(t, items{a, b}, ch.Offers(v, false))
	assert.Equal(t, v, holding(ch, a, b, b))
	assert.Equal(t, items{a, b}, ch.Items(ch.Update(rules.ChannelOp{Take: b}).Apply(v)))
}

func TestChannelOpAppliesInTheOrderOfItsFields(t *testing.T) {
	_, ch := newChannel(false)
	apply := func(op rules.ChannelOp) rules.Value { return ch.Update(op).Apply(holding(ch, a, b, c)) }
	assert.Equal(t, items{b, c, a}, ch.Items(apply(rules.ChannelOp{Take: a, Push: items{a}})))
	assert.Equal(t, rules.Overflow, apply(rules.ChannelOp{Take: rules.NoItem, Push: items{a}}))
	assert.Zero(t, apply(rules.ChannelOp{Take: rules.NoItem, Push: items{a}, Clear: true}))
	mirror := func(it rules.Item) rules.Item { return a - it }
	assert.Equal(t, items{b, a, c}, ch.Items(apply(rules.ChannelOp{Take: a, Push: items{a}, Map: mirror})))
}

func TestEqualOpsShareAnUpdate(t *testing.T) {
	_, ch := newChannel(false)
	update := ch.Update(rules.ChannelOp{Take: a, Push: items{b}})
	assert.Same(t, update, ch.Update(rules.ChannelOp{Take: a, Push: items{b}}))
	assert.NotEqual(t, update.ID, ch.Update(rules.ChannelOp{Take: a, Push: items{c}}).ID)
}

func TestChannelProbeLooksPastTheHead(t *testing.T) {
	_, ch := newChannel(false)
	probe := ch.NewProbe(func(it rules.Item) bool { return it == b })
	assert.EqualValues(t, 1, probe.Ask(holding(ch, a, b)))
	assert.Zero(t, probe.Ask(holding(ch, a, c)))
}

func TestStatesCompareByFaultsAndThenByContent(t *testing.T) {
	p, ch := newChannel(false)
	withB, withA := rules.State{holding(ch, b)}, rules.State{holding(ch, a)}
	assert.Negative(t, p.Compare(withA, withB))
	assert.Zero(t, p.Compare(withA, withA))

	other, otherChannel := newChannel(false)
	assert.Equal(t, p.Keys(withA), other.Keys(rules.State{holding(otherChannel, a)}))

	p.Spent = func(v rules.Value) int { return int(rules.Bit(v == withA[rules.World])) }
	assert.Positive(t, p.Compare(withA, withB))
}
