package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/recount/recount/model/internal/bitset"
	"github.com/recount/recount/model/internal/codec"
	"github.com/recount/recount/model/rules"
)

// This file tests a protocol's claim to be symmetric: with nodes renamed in a handler's
// event, it must do the same with nodes renamed. Only the order of sends to different nodes may change.

// An input is all that a handler was given.
type input struct {
	Event
	reach bitset.Set
}

// Groups returns Alike as lists.
func (h *Host) Groups() (groups [][]int) {
	for _, group := range h.Alike {
		groups = append(groups, slices.Collect(group.Each()))
	}
	return groups
}

// RenameID returns the ID of the node that has the new index of this one. Any other number stays as it is.
func (h *Host) RenameID(index func(int) int, id rules.ID) rules.ID {
	if i, ok := slices.BinarySearch(h.IDs, id); ok {
		return h.IDs[index(i)]
	}
	return id
}

// Renaming is RenameID for the IDs inside values.
func (h *Host) Renaming(index func(int) int) codec.Renaming {
	return codec.Renaming{IDs: func(id int64) int64 { return int64(h.RenameID(index, rules.ID(id))) }}
}

// auditSymmetry tests each input under the permutations that show most, and under as many more as are affordable.
func (h *Host) auditSymmetry(ctx context.Context, effort int) error {
	const leastCalls, statesPerCall, most = 3_000, 200, 24
	if len(h.inputs) == 0 {
		return nil
	}
	rounds := min((h.Auditor.spare(leastCalls)+effort/statesPerCall)/len(h.inputs), most)
	if h.Auditor.Relied {
		rounds = max(rounds, min(h.Members, rules.MaxAlike))
	}
	round := 0
	for p := range rules.Telltales(h.Groups()) {
		// With too little to spend, the inputs take turns.
		for i, in := range h.inputs {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if rounds > 0 || i%(len(h.inputs)/leastCalls+1) == 0 {
				h.requireSymmetric(in, p)
			}
		}
		round++
		if round >= rounds {
			break
		}
	}
	return nil
}

func (h *Host) requireSymmetric(in input, p rules.Permutation) {
	e, names, code := in.Event, h.Renaming(p.Of), h.Code[in.Node]
	e.Node, e.Leader = p.Of(e.Node), h.RenameID(p.Of, e.Leader)
	switch e.Handler {
	case Recover:
		e.State = code.Disks.Rename(e.State, names)
	case Receive:
		e.Message = h.Messages.Rename(e.Message, names)
		fallthrough
	case PeerDown:
		e.Subject = p.Of(e.Subject)
		fallthrough
	default:
		e.State = code.States.Rename(e.State, names)
	}
	var wanted, got []Result
	for _, r := range h.Handle(in.Event, in.reach) {
		wanted = append(wanted, h.renamed(*r, code, p))
	}
	var err error
	func() {
		defer rules.Catch(&err)
		EachAlternative(func(ch *Chooser) {
			c := h.call(e, in.reach.Map(p.Of), *ch, variation{})
			*ch = *c.Chooser
			got = append(got, h.renamed(*c.result(), code, rules.Identity))
		})
	}()
	lacks := func(some, others []Result) bool {
		return slices.ContainsFunc(some, func(a Result) bool { return !slices.ContainsFunc(others, a.same) })
	}
	if err != nil || lacks(wanted, got) || lacks(got, wanted) {
		panic(&rules.Defect{Where: (&Call{host: h, Event: in.Event}).Where(), Unfit: true, Cause: fmt.Sprintf(
			"behaved differently with %s, so the protocol is not Symmetric: it may compare IDs only for equality, and keep them only as a model.ID, not as an index or a bit, nor in sorted order; an ID left at zero is P0, so set it to None",
			h.wordRenaming(p))})
	}
}

// wordRenaming words a permutation.
func (h *Host) wordRenaming(p rules.Permutation) string {
	var moved []string
	for i, id := range h.IDs {
		if p.Of(i) != i {
			moved = append(moved, fmt.Sprintf("%v as %v", id, h.IDs[p.Of(i)]))
		}
	}
	return "nodes renamed (" + strings.Join(moved, ", ") + ")"
}

// renamed returns what counts of a result, with nodes renamed and each row of sends in order of receiver.
func (h *Host) renamed(r Result, code *Code, p rules.Permutation) Result {
	if r.Cut != rules.NotCut {
		return Result{Cut: r.Cut}
	}
	names := h.Renaming(p.Of)
	r.State, r.Leader, r.Asked, r.Consulted = code.States.Rename(r.State, names), h.RenameID(p.Of, r.Leader), 0, 0
	r.Dropped, r.Watch, r.Monitor = r.Dropped.Map(p.Of), r.Watch.Map(p.Of), r.Monitor.Map(p.Of)
	r.Effects = slices.Clone(r.Effects)
	first := 0
	for i := range r.Effects {
		switch e := &r.Effects[i]; e.Kind {
		case rules.Send:
			e.To, e.Value = p.Of(e.To), h.Messages.Rename(e.Value, names)
			slices.SortStableFunc(r.Effects[first:i+1], func(a, b Effect) int { return a.To - b.To })
			continue
		case rules.Persist:
			e.Value = code.Disks.Rename(e.Value, names)
		}
		first = i + 1
	}
	return r
}

func (r Result) same(other Result) bool {
	return r.Cut == other.Cut && r.Changes == other.Changes && r.Drawn == other.Drawn && slices.Equal(r.Effects, other.Effects)
}
