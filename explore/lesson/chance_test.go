package lesson_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// dice has a node throw until it likes what it gets, and then lead.
func dice(likes func(*model.Node[struct{}, string]) bool) model.Model {
	throw := func(n *model.Node[struct{}, string]) {
		if likes(n) {
			n.SetLeader(n.ID())
			return
		}
		n.Send(n.ID(), "Again")
	}
	return model.Protocol[struct{}, string]{
		Name: "dice", Start: throw, Receive: func(n *model.Node[struct{}, string], _ model.ID, _ string) { throw(n) },
		Properties: []model.Property{invariants.EventualLeader(), invariants.Termination()},
	}
}

func TestAnUnluckyRunIsShownWithItsOdds(t *testing.T) {
	// A second draw follows only one outcome of the first, so the outcomes are not equally likely.
	l := lessonIn(t, dice(func(n *model.Node[struct{}, string]) bool { return n.Random(2) == 1 && n.Random(3) > 0 }), model.Scenario{N: 1})
	c := l.Chance
	require.NotNil(t, c)
	assert.Equal(t, []string{"eventual-leader", "termination"}, c.Properties)
	require.NotNil(t, c.Unlucky.Loop)
	assert.Empty(t, c.Unlucky.Property, "it is no counterexample")
	assert.Equal(t, 1, c.Draws)
	assert.InDelta(t, 2, c.OneIn, 0)
	require.Len(t, c.Odds, 6)
	for _, o := range c.Odds {
		assert.InDelta(t, math.Pow(2.0/3, float64(o.Draws)), o.Probability, 1e-12)
	}
	assert.Equal(t, "67%", c.Odds[0].Percent())
	assert.Contains(t, l.Text(traces.Style{}), "== Why it ends ==")
	assert.Contains(t, l.HTML(), "Play the unlucky run")
}

func TestDrawsThatCannotKeepARunGoingNeedNoExplaining(t *testing.T) {
	l := lessonIn(t, dice(func(n *model.Node[struct{}, string]) bool { return n.Random(2) < 2 }), model.Scenario{N: 1})
	assert.Nil(t, l.Chance)
	assert.Empty(t, l.Undecided)
}
