package traces

import (
	"maps"
	"slices"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces/page"
)

// mostFlights is how many messages in flight a scene names. It counts the rest.
const mostFlights = 200

// A clusterView follows a run, and says what a player's picture of the nodes shows after each step.
// Where each thing goes is left to the player, which knows the size of its window and of its text.
type clusterView struct {
	page.Cluster

	nodes    []model.ID
	roles    rules.Interner[page.Role]
	messages rules.Interner[page.Message]
	kinds    rules.Interner[string]
	// cut holds each direction that is cut.
	cut  map[page.Pair]bool
	side []int
}

// clusterView returns the view at the first state, or nil for a plain system.
// It joins neighbours, and any others that the run joins, so a ring looks like one and a mesh does too.
func (t *Trace) clusterView() *clusterView {
	v := &clusterView{nodes: t.Participants(), cut: map[page.Pair]bool{}}
	if len(v.nodes) == 0 {
		return nil
	}
	for _, id := range v.nodes {
		v.Nodes = append(v.Nodes, page.Node{Name: id.String(), Service: id.IsService()})
	}
	links := map[page.Pair]bool{}
	join := func(a, b model.ID) {
		if a != b {
			links[v.pair(min(a, b), max(a, b))] = true
		}
	}
	ring := t.Scenario.Order()
	for i, id := range ring {
		join(id, ring[(i+1)%len(ring)])
	}
	for _, l := range t.Scenario.Cut {
		v.cut[v.pair(l[1], l[0])] = true
	}
	for _, l := range slices.Concat(t.Scenario.Cut, t.Scenario.OneWayCut) {
		v.cut[v.pair(l[0], l[1])] = true
		join(l[0], l[1])
	}
	for _, s := range t.Steps {
		if s.cuts() {
			join(*s.Node, *s.Peer)
		}
		for _, e := range s.Effects {
			if e.To != nil {
				join(*s.Node, *e.To)
			}
		}
	}
	v.Links = sortedPairs(links)
	return v
}

func sortedPairs(set map[page.Pair]bool) []page.Pair {
	return slices.SortedFunc(maps.Keys(set), func(a, b page.Pair) int { return slices.Compare(a[:], b[:]) })
}

func (v *clusterView) place(id model.ID) int { return slices.Index(v.nodes, id) }

func (v *clusterView) pair(from, to model.ID) page.Pair { return page.Pair{v.place(from), v.place(to)} }

func (v *clusterView) message(f Flight) int {
	return int(v.messages.ID(page.Message{ID: f.ID, From: v.place(f.From), To: v.place(f.To), Kind: int(v.kinds.ID(f.Kind)), Text: Printable(f.Text)}))
}

// after returns the scene after a step, which is nil for the first state.
func (v *clusterView) after(s *Step, play *Playback) *page.Scene {
	scene := &page.Scene{}
	if s != nil {
		v.take(s, scene)
	}
	scene.Side, scene.Cut = v.side, sortedPairs(v.cut)
	for _, id := range v.nodes {
		r := play.role(id)
		scene.Roles = append(scene.Roles, int(v.roles.ID(page.Role{Class: r.class, Words: r.words, Paused: play.paused(id)})))
	}
	flights := play.InFlight()
	scene.More = max(0, len(flights)-mostFlights)
	for _, f := range flights[:len(flights)-scene.More] {
		scene.Flights = append(scene.Flights, v.message(f))
	}
	return scene
}

// take notes what a step does to the network, and tells the scene what it did.
func (v *clusterView) take(s *Step, scene *page.Scene) {
	switch s.Kind {
	case rules.Partition, rules.Heal:
		v.side = nil
		for _, id := range s.Side {
			v.side = append(v.side, v.place(id))
		}
	case rules.CutLink:
		v.cut[v.pair(*s.Node, *s.Peer)] = true
		v.cut[v.pair(*s.Peer, *s.Node)] = true
	case rules.CutOneWay:
		v.cut[v.pair(*s.Node, *s.Peer)] = true
	case rules.Lose:
	default:
		if s.Node != nil {
			scene.Actor = new(v.place(*s.Node))
		}
		if s.Message != nil {
			scene.Received = new(v.message(Flight{From: *s.Peer, To: *s.Node, Message: *s.Message}))
		}
	}
	for _, e := range s.Effects {
		if e.Kind != rules.Send {
			continue
		}
		scene.Sent = append(scene.Sent, e.Message.ID)
		if e.Discarded {
			scene.Discarded = append(scene.Discarded, v.pair(*s.Node, *e.To))
		}
	}
}

// cluster returns all that the scenes so far refer to.
func (v *clusterView) cluster() *page.Cluster {
	v.Roles, v.Messages = v.roles.All(), v.messages.All()
	return &v.Cluster
}
