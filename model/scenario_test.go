package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/model"
)

var switchable = model.Info{Name: "test", Rules: []model.Rule{{Name: "retry-timer"}, {Name: "challenge", Off: true}}}

func TestBadScenarios(t *testing.T) {
	for want, s := range map[string]model.Scenario{
		"a cluster has 1 to 32 nodes, not 0":                     {},
		"a cluster has 1 to 32 nodes, not 33":                    {N: 33},
		"-n is 3, but --ring lists 2 nodes":                      {N: 3, Ring: ids{0, 1}},
		"--ring lists node 1 twice":                              {Ring: ids{1, 2, 1}},
		"--ring: an ID is a number from 0 to 9999, not -1":       {Ring: ids{-1}},
		"--ring: an ID is a number from 0 to 9999, not 10000":    {Ring: ids{10000}},
		"--down: there is no node 0; the IDs are 5,3":            {Ring: ids{5, 3}, Down: ids{0}},
		"--initiators lists node 0 twice":                        {N: 2, Initiators: ids{0, 0}},
		"--cut: 1-1 does not join two different nodes":           {N: 2, Cut: []model.Link{{1, 1}}},
		"--cut: there is no node 2; the IDs are 0,1":             {N: 2, Cut: []model.Link{{1, 2}}},
		"--cut lists link 0-1 twice":                             {N: 2, Cut: []model.Link{{0, 1}, {1, 0}}},
		"--crashes is a budget from 0 to 1000, not -2":           {N: 2, Crashes: -2},
		"--losses is a budget from 0 to 1000, not -1":            {N: 2, Losses: model.AnyNumber},
		"--cuts is a budget from 0 to 1000, not 1001":            {N: 2, Cuts: 1001},
		"--partitions allows at most 12 nodes, not 13":           {N: 13, Partitions: 1},
		"--max-queue is from 1 to 1024, not 1025":                {N: 2, MaxQueue: 1025},
		`unknown test rule "retry"; did you mean "retry-timer"?`: {N: 2, Without: []string{"retry"}},
		"rule challenge is in both --with and --without":         {N: 2, With: []string{"challenge"}, Without: []string{"Challenge"}},
	} {
		_, err := s.Resolve(switchable)
		assert.EqualError(t, err, want)
	}
}

func TestResolveIsCanonical(t *testing.T) {
	for want, s := range map[string]model.Scenario{
		"-n 2 --crashes 0": {
			Ring: ids{0, 1}, Initiators: ids{1, 0}, MaxQueue: model.DefaultMaxQueue,
			With: []string{"retry-timer"}, Without: []string{"challenge"},
		},
		"--ring 2,0,1 --down 0,2 --cut 0-1,1-2 --initiators 1,2 --crashes 0": {
			Ring: ids{2, 0, 1}, Down: ids{2, 0}, Cut: []model.Link{{2, 1}, {1, 0}}, Initiators: ids{2, 1},
		},
		"-n 2 --initiators none --crashes any --early-timeouts 2 --reorder --with challenge --without retry-timer --max-queue 3": {
			N: 2, Initiators: ids{}, Crashes: model.AnyNumber, EarlyTimeouts: 2, Reorder: true, MaxQueue: 3,
			With: []string{"challenge", "challenge"}, Without: []string{"Retry_Timer"},
		},
	} {
		given := s.String()
		resolved, err := s.Resolve(switchable)
		require.NoError(t, err)
		assert.Equal(t, want, resolved.String())
		assert.Equal(t, given, s.String(), "the caller's lists should be left alone")
		again, err := resolved.Resolve(switchable)
		require.NoError(t, err)
		assert.Equal(t, resolved, again)
	}
}

func TestTheLargestClusterWorks(t *testing.T) {
	p := starting(func(n *node) { n.Watch(31); n.Send(n.Next(), "a") })
	w := begin(t, p, model.Scenario{N: model.MaxNodes, Initiators: ids{30, 31}, Crashes: 1}).take("start P31", "start P30")
	w.offersOf("de", "deliver P0 P31 a", "deliver P31 P30 a")
	w.take("crash P31").offers("deliver P0 P31 a", "detect P30 P31")
}
