package runs

import (
	"slices"

	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// Record fills in the first state, the steps and the loop of a trace.
func (r *Run) Record(t *traces.Trace) {
	t.Initial, t.Steps, t.Loop = r.Fields(r.Start), make([]traces.Step, len(r.Steps)), nil
	if r.Loop != NoLoop {
		t.Loop = new(r.Loop)
	}
	post := post{queues: map[rules.Slot][]letter{}}
	for i := range r.Steps {
		step := &r.Steps[i]
		s := r.Describe(&step.Step)
		post.carry(r.Program, step, &s)
		if step.Settled == nil {
			s.Changes = r.changes(r.State(i), step.Next)
		} else {
			s.Changes = r.changes(r.State(i), step.Unsettled)
			s.Lowering = &traces.Lowering{Note: step.Settled.Why, Changes: r.changes(step.Unsettled, step.Next)}
		}
		t.Steps[i] = s
	}
}

// Fields returns every field of a state, channels aside.
func (r *Run) Fields(s rules.State) []traces.Field {
	fields := []traces.Field{}
	for i, slot := range r.Program.Slots {
		if slot.Channel == nil {
			for _, f := range slot.Fields(s[i]) {
				fields = append(fields, traces.Field{Node: traces.Optional(slot.Node), Name: f.Name, Value: f.Text})
			}
		}
	}
	return fields
}

func (r *Run) changes(from, to rules.State) (changes []traces.Change) {
	for i, slot := range r.Program.Slots {
		if slot.Channel != nil || from[i] == to[i] {
			continue
		}
		was := slot.Fields(from[i])
		for j, f := range slot.Fields(to[i]) {
			if f != was[j] {
				changes = append(changes, traces.Change{Field: traces.Field{Node: traces.Optional(slot.Node), Name: f.Name, Value: f.Text}, Was: was[j].Text})
			}
		}
	}
	return changes
}

// Describe returns a step's meaning and effects, with its messages not yet numbered.
func (r *Run) Describe(s *rules.Step) traces.Step {
	message := func(item rules.Item) *traces.Message {
		if item == rules.NoItem {
			return nil
		}
		m := r.Program.Message(item)
		return &traces.Message{Kind: m.Kind, Text: m.Text, Mark: m.Mark}
	}
	described := traces.Step{
		Kind: s.Kind, Node: traces.Optional(s.Node), Peer: traces.Optional(s.Peer), Name: s.Name, Message: message(s.Message),
		Side: s.Side, Choices: s.Choices, Doubt: traces.Optional(s.Doubt), CrashAfter: s.CrashAfter, Fault: s.IsFault(),
	}
	for _, e := range s.Effects {
		described.Effects = append(described.Effects, traces.Effect{
			Kind: e.Kind, To: traces.Optional(e.To), Message: message(e.Message), Discarded: e.Discarded, Term: e.Term,
		})
	}
	return described
}

// Headline says in words who does what in a step.
func (r *Run) Headline(s *rules.Step) string {
	described := r.Describe(s)
	return described.Headline()
}

// A post numbers each send, and follows it to its delivery or its loss.
type post struct {
	queues map[rules.Slot][]letter
	sent   int
}

type letter struct {
	item rules.Item
	id   int
}

func (p *post) carry(program *rules.Program, t *rules.Transition, s *traces.Step) {
	if s.Message != nil {
		slot := program.Between(t.Step.Peer, t.Step.Node)
		at := slices.IndexFunc(p.queues[slot], func(l letter) bool { return l.item == t.Step.Message })
		if s.Message.ID = p.queues[slot][at].id; s.Kind != rules.Duplicate {
			p.queues[slot] = slices.Delete(p.queues[slot], at, at+1)
		}
	}
	for i, e := range t.Step.Effects {
		if e.Kind != rules.Send {
			continue
		}
		p.sent++
		if s.Effects[i].Message.ID = p.sent; !e.Discarded {
			slot := program.Between(t.Step.Node, e.To)
			p.queues[slot] = append(p.queues[slot], letter{e.Message, p.sent})
		}
	}
	updates := t.Updates
	if t.Settled != nil {
		updates = slices.Concat(updates, t.Settled.Updates)
	}
	for _, u := range updates {
		for i, l := range p.queues[u.Slot] {
			if u.Channel.Clear {
				s.Dropped = append(s.Dropped, l.id)
				delete(p.queues, u.Slot)
			} else if u.Channel.Map != nil {
				p.queues[u.Slot][i].item = u.Channel.Map(l.item)
			}
		}
	}
}
