package model_test

import (
	"fmt"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

func TestClusterShowsTheState(t *testing.T) {
	p := starting(func(n *node) {
		n.State.Count = 7
		n.SetLeader(5)
		n.Claim(4)
		n.Send(5, "b")
		n.Request(5, "a")
	})
	look := always(func(c cluster) bool {
		assert.Equal(t, []ids{{2, 5, 9}, {9, 2, 5}, {2, 5}}, []ids{c.IDs(), c.Ring(), c.Up()})
		assert.Equal(t, []bool{true, false, false}, []bool{c.IsUp(2), c.IsUp(9), c.IsUp(model.None)})
		assert.Equal(t, []bool{true, false}, []bool{c.Reaches(2, 5), c.Reaches(2, 9)})
		assert.Equal(t, ids{5, model.None}, ids{c.Leader(2), c.Leader(5)})
		assert.Equal(t, []state{{Count: 7}, {}}, []state{c.State(2), c.State(9)})
		assert.Equal(t, []model.Claim{{Term: 4, Node: 2}}, c.Claims())
		assert.Equal(t, []bool{false, true}, []bool{c.Empty(2, 5), c.Empty(5, 2)})
		assert.Equal(t, []bool{true, false, false}, []bool{c.Holds(2, 5, "a"), c.Holds(2, 5, "c"), c.Holds(5, 2, "a")})
		assert.Equal(t, []model.Envelope[string]{{From: 2, To: 5, Message: "b"}, {From: 2, To: 5, Message: "a"}}, c.InFlight())
		return c.Fail("%v was seen", c.Leader(2))
	})
	ok, why := begin(t, p, model.Scenario{Ring: ids{9, 2, 5}, Down: ids{9}}, look).take("start P2").test()
	assert.False(t, ok)
	assert.Equal(t, "P5 was seen", why)
}

func TestEachMessageLooksPastTheHead(t *testing.T) {
	noB := model.EachMessage(func(c cluster, e model.Envelope[string]) bool { return e.Message != "b" || c.Fail("%v", e) })
	w := begin(t, sending("a", "b"), model.Scenario{N: 2}, model.Property{Name: "no-b", Kind: rules.Always, P: noB})
	ok, _ := w.test()
	assert.True(t, ok)
	_, why := w.take("start P0").test()
	assert.Equal(t, "{P0 P1 b}", why)
}

// majoritiesByDefinition tries every set of nodes.
func majoritiesByDefinition(v model.View) (found []ids) {
	n := len(v.IDs())
	members := func(set uint) (group ids) {
		for i, id := range v.IDs() {
			if set>>i&1 == 1 {
				group = append(group, id)
			}
		}
		return group
	}
	connected := func(set uint) bool {
		for _, a := range members(set) {
			for _, b := range members(set) {
				if !v.Reaches(a, b) {
					return false
				}
			}
		}
		return true
	}
	for set := range uint(1) << n {
		ok := 2*bits.OnesCount(set) > n && connected(set)
		for i := range n {
			ok = ok && (set>>i&1 == 1 || !connected(set|1<<i))
		}
		if ok {
			found = append(found, members(set))
		}
	}
	return found
}

func TestMajoritiesInEveryNetwork(t *testing.T) {
	for _, s := range []model.Scenario{{N: 4, Cuts: 2, Crashes: 1, Partitions: 1}, {N: 5, Cuts: 10}} {
		counts := map[int]bool{}
		w := begin(t, initially(func(*node) {}), s, always(func(v model.View) bool {
			counts[len(v.Majorities())] = true
			return assert.ElementsMatch(t, majoritiesByDefinition(v), v.Majorities())
		}))
		seen := map[string]bool{}
		for queue := []rules.State{w.state}; len(queue) > 0 && !t.Failed(); queue = queue[1:] {
			w.state = queue[0]
			w.test()
			for _, step := range w.steps() {
				if key := fmt.Sprint(step.Next); !seen[key] {
					seen[key], queue = true, append(queue, step.Next)
				}
			}
		}
		assert.True(t, counts[0] && counts[1] && counts[2], "networks with none, one and several should all occur")
	}
}
