// Package random makes small arbitrary models from a seed, for testing engines against one another.
package random

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

// State is that of a random protocol's node.
type State struct {
	Mode int
	Kept int `recount:"durable"`
}

type (
	node    = model.Node[State, int]
	cluster = model.Cluster[State, int]
)

// dice returns a generator that depends on the seed and these inputs alone.
func dice(seed uint64, inputs ...int) *rand.Rand {
	h := fnv.New64a()
	for _, x := range inputs {
		h.Write([]byte{byte(x)})
	}
	return rand.New(rand.NewPCG(seed, h.Sum64()))
}

// Protocol returns a protocol that uses, by chance, every part of the API but
// epochs, and a scenario with a few faults. It promises properties of every kind.
func Protocol(seed uint64) (model.Protocol[State, int], model.Scenario) {
	r := dice(seed)
	kinds := []model.TimerKind{model.ReplyTimer, model.QuietTimer, model.QuietTimer, model.StaggeredTimer, model.FreeTimer}
	g := generator{seed: seed, modes: 2 + r.IntN(2), messages: 1 + r.IntN(3), sendRate: 0.2 + r.Float64()/2, bounded: r.IntN(8) == 0}
	for i := range r.IntN(3) {
		g.timers = append(g.timers, model.Timer{Name: fmt.Sprint("t", i), Kind: kinds[r.IntN(len(kinds))]})
	}
	p := model.Protocol[State, int]{
		Name:     fmt.Sprint("random-", seed),
		Start:    func(n *node) { g.handle(n, 0, 0) },
		Receive:  func(n *node, from model.ID, m int) { g.handle(n, 1+m, int(from)) },
		PeerDown: func(n *node, peer model.ID) { g.handle(n, 10, int(peer)) },
		Timeout:  func(n *node, t model.Timer) { g.handle(n, 11, int(t.Name[1])) },
		Timers:   g.timers,
		Quorum:   r.IntN(5) == 0,
	}
	modes := func(salt, rarity int) func(cluster) bool {
		return func(c cluster) bool { return dice(seed, salt, c.State(0).Mode, c.State(1).Mode).IntN(rarity) != 0 }
	}
	p.Properties = append(invariants.Election(), invariants.OneLeaderPerTerm(),
		invariants.Always("always", modes(20, 6)),
		invariants.Sometimes("sometimes", func(c cluster) bool { return !modes(21, 3)(c) }),
		invariants.EventuallyAlways("eventually", modes(22, 4)),
		invariants.LeadsTo("leads", modes(23, 2), modes(24, 2)),
		invariants.EventuallyAlways("drains", func(c cluster) bool { return c.Empty(0, 1) && !c.Holds(1, 0, 0) }),
		invariants.Always("short", func(c cluster) bool { return len(c.Messages(0, 1)) < 2 }),
		invariants.EveryMessage("messages", func(c cluster, e model.Envelope[int]) bool {
			return dice(seed, 25, e.Message, c.State(e.To).Mode).IntN(8) != 0
		}))
	return p, scenario(r)
}

func scenario(r *rand.Rand) model.Scenario {
	s := model.Scenario{N: 2 + r.IntN(3)/2, Reorder: r.IntN(4) == 0, MaxQueue: 3}
	for range r.IntN(3) {
		*s.Budget(model.Fault(r.IntN(int(model.FaultKinds))))++
	}
	if s.Recoveries > 0 && r.IntN(2) == 0 {
		s.Down = []model.ID{1}
	} else if s.Recoveries > 0 || r.IntN(4) == 0 {
		s.Crashes = 1
	}
	if r.IntN(3) == 0 {
		s.Initiators = []model.ID{0}
	}
	return s
}

type generator struct {
	seed            uint64
	modes, messages int
	sendRate        float64
	bounded         bool
	timers          []model.Timer
}

func (g generator) handle(n *node, event, subject int) {
	r := dice(g.seed, int(n.ID()), n.State.Mode, n.State.Kept, event, subject)
	if r.IntN(8) == 0 {
		r = dice(r.Uint64(), n.Choose(2))
	}
	ids := n.IDs()
	anyone := func() model.ID { return ids[r.IntN(len(ids))] }
	if r.IntN(8) == 0 && !n.Reaches(anyone()) {
		r = dice(r.Uint64())
	}
	if g.bounded && r.IntN(20) == 0 {
		n.OutOfBounds()
		return
	}
	n.State.Mode = r.IntN(g.modes)
	deeds := []func(){
		func() { n.SetLeader(anyone()) },
		func() { n.SetLeader(ids[len(ids)-1]) },
		func() { n.SetLeader(ids[len(ids)-1]) },
		func() { n.Watch(anyone()) },
		func() { n.Monitor(anyone()) },
		func() { n.Unwatch(anyone()) },
		func() { n.State.Kept = r.IntN(2); n.Persist() },
		func() { n.Claim(r.IntN(2)) },
		n.StopAll,
	}
	for _, t := range g.timers {
		deeds = append(deeds, func() { n.Arm(t) }, func() { n.Arm(t) }, func() { n.Stop(t) })
	}
	for range r.IntN(3) {
		deeds[r.IntN(len(deeds))]()
	}
	for sent := 0; sent < 2 && r.Float64() < g.sendRate; sent++ {
		to := anyone()
		if r.IntN(2) == 0 {
			to = n.Next()
		}
		[]func(model.ID, int){n.Send, n.Request, n.Reply}[r.IntN(3)](to, r.IntN(g.messages))
	}
}

// System returns a plain transition system of at most 12 states, with weak and strong fairness.
func System(seed uint64) *model.System {
	r := dice(seed)
	s := &model.System{Name: fmt.Sprint("random-", seed)}
	x, y := model.NewVar(s, "x", 0, r.IntN(2)), model.NewVar(s, "y", 0)
	var actions []model.Action
	for a := range 2 + r.IntN(4) {
		blind := r.IntN(4) == 0
		actions = append(actions, s.Action(fmt.Sprint("a", a), func(m *model.Move) bool {
			r := dice(seed, a, x.Get(m))
			if !blind {
				r = dice(r.Uint64(), y.Get(m))
			}
			if r.IntN(2) == 0 {
				x.Set(m, (r.IntN(4)+m.Choose(1+r.IntN(2)))%4)
			} else {
				y.Set(m, r.IntN(3))
			}
			return r.IntN(2) == 0
		}))
	}
	for _, a := range actions {
		[]func(...model.Action){s.WeaklyFair, s.StronglyFair, func(...model.Action) {}}[r.IntN(3)](a)
	}
	s.WeaklyFair(actions[:r.IntN(3)]...)
	chance := func(salt, rarity int) func(model.View) bool {
		return func(v model.View) bool { return dice(seed, salt, x.Get(v), y.Get(v)).IntN(rarity) != 0 }
	}
	s.Properties = []model.Property{
		invariants.Always("always", chance(20, 10)), invariants.Termination(),
		invariants.EventuallyAlways("eventually", chance(21, 4)), invariants.LeadsTo("leads", chance(22, 2), chance(23, 2)),
	}
	return s
}
