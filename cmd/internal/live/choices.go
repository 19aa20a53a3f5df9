package live

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/fault"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A group is the moves of one sort.
type group struct {
	Name    string   `json:"name"`
	Fault   bool     `json:"fault"`
	Choices []choice `json:"choices"`
	// Nodes, unless empty, are those to pick a partition's side from, since there are too many sides to list.
	Nodes []string `json:"nodes,omitempty"`
}

// A choice is a move. Its variants are the same step with a crash point or a doubt.
type choice struct {
	Move     int      `json:"move"`
	Headline string   `json:"headline"`
	Detail   string   `json:"detail"`
	Blocked  bool     `json:"blocked,omitempty"`
	Variants []choice `json:"variants,omitempty"`
	// Side is the smaller side of a partition.
	Side []string `json:"side,omitempty"`
}

// smallCluster is the most nodes for which every partition is listed, and the faults are still in view below the steps.
const smallCluster = 4

func names(ids []model.ID) (texts []string) {
	for _, id := range ids {
		texts = append(texts, traces.Printable(id.String()))
	}
	return texts
}

func groupName(step rules.StepKind) (name string, isFault bool) {
	if kind, ok := fault.Of(step); ok {
		return kind.Row().Group, true
	}
	if step == rules.Deliver {
		return "Deliveries", false
	}
	return "Steps", false
}

func groupsOf(moves []simulate.Move, nodes []model.ID) []group {
	groups := []group{}
	// The plain steps go first, so that each variant finds its own.
	for _, variants := range []bool{false, true} {
		for i, m := range moves {
			if variants != (m.Step.CrashAfter > 0 || m.Step.Doubt != nil) {
				continue
			}
			name, isFault := groupName(m.Step.Kind)
			at := slices.IndexFunc(groups, func(g group) bool { return g.Name == name })
			if at < 0 {
				at = len(groups)
				groups = append(groups, group{Name: name, Fault: isFault})
			}
			list := &groups[at].Choices
			if variants {
				if plain := slices.IndexFunc(*list, func(c choice) bool { return sameEvent(moves[c.Move].Step, m.Step) }); plain >= 0 {
					list = &(*list)[plain].Variants
				}
			}
			*list = append(*list, choice{
				Move: i, Headline: traces.Printable(distinctHeadline(m.Step, moves)), Blocked: m.Blocked != "",
				Detail: traces.Printable(cmp.Or(m.Blocked, strings.Join(m.Step.Deeds(), "; "))), Side: names(m.Step.Side),
			})
		}
	}
	var steps, faults []group
	for _, g := range groups {
		if g.Choices[0].Side != nil {
			slices.SortStableFunc(g.Choices, func(a, b choice) int { return cmp.Or(len(a.Side)-len(b.Side), slices.Compare(a.Side, b.Side)) })
			if len(nodes) > smallCluster {
				g.Nodes = names(nodes)
			}
		}
		if g.Fault {
			faults = append(faults, g)
		} else {
			steps = append(steps, g)
		}
	}
	if len(nodes) > smallCluster {
		return append(append(groups[:0], faults...), steps...)
	}
	return append(append(groups[:0], steps...), faults...)
}

// distinctHeadline spells out a step's message if its String method gives another on offer the same text.
func distinctHeadline(s traces.Step, moves []simulate.Move) string {
	if s.Message != nil && slices.ContainsFunc(moves, func(m simulate.Move) bool {
		other := m.Step.Message
		return other != nil && other.Text == s.Message.Text && other.Content() != s.Message.Content()
	}) {
		s.Message = &traces.Message{Text: s.Message.Content()}
	}
	return s.Headline()
}

// sameEvent reports whether two steps begin alike, whatever the handler then does.
func sameEvent(a, b traces.Step) bool {
	event := func(s traces.Step) string {
		s.CrashAfter, s.Doubt = 0, nil
		s.Choices, s.Drawn = nil, 0
		if s.Message != nil {
			s.Message = &traces.Message{Text: s.Message.Content()}
		}
		return s.Headline()
	}
	return a.Kind == b.Kind && traces.OrNone(a.Node) == traces.OrNone(b.Node) && event(a) == event(b)
}
