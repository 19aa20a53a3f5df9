package lesson

import (
	"context"
	"fmt"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

// ever turns the verdict on the claim that something never happens into that on whether it can.
func ever(never explore.Result) explore.Verdict {
	switch {
	case never.Verdict == explore.Violated:
		return explore.Holds
	case never.Verdict == explore.Holds && !never.Bounded: // it may happen beyond the bounds
		return explore.Violated
	}
	return explore.Incomplete
}

// prospects asks of each node whether it ever takes part or leads. Each question is put as the
// claim that it never does, since that the prover can show and a run can refute.
func (e *explainer) prospects(ctx context.Context, l *Lesson) error {
	ids := slices.Sorted(slices.Values(e.calm.Order()))
	peers := slices.Concat(ids, e.Info.Services)
	var silent []model.Property
	for _, id := range ids {
		silent = append(silent, invariants.Always(fmt.Sprint(id, " is silent"), func(v model.View) bool {
			return !slices.ContainsFunc(peers, func(peer model.ID) bool { return !v.Empty(id, peer) || !v.Empty(peer, id) })
		}))
	}
	report, err := e.ask(ctx, e.calm, manner{vacuous: true}, silent...)
	if err != nil {
		return err
	}
	l.Nodes = make([]Prospect, len(ids))
	return each(ctx, len(ids), func(ctx context.Context, i int) error {
		l.Nodes[i] = Prospect{Node: ids[i], TakesPart: ever(report.Properties[i]), CanLead: explore.Violated}
		return e.findLead(ctx, &l.Nodes[i])
	})
}

// findLead allows ever more crashes, until the node can lead.
func (e *explainer) findLead(ctx context.Context, p *Prospect) error {
	id := p.Node
	neverLeads := invariants.Always(fmt.Sprint(id, " never leads"), func(v model.View) bool { return v.Leader(id) != id })
	for s := e.calm; s.Crashes < s.N && p.CanLead == explore.Violated; s.Crashes++ {
		report, err := e.ask(ctx, s, manner{vacuous: true}, neverLeads)
		if err != nil {
			return err
		}
		p.CanLead = ever(report.Properties[0])
		if p.CanLead == explore.Holds {
			p.Crashes = new(s.Crashes)
			p.Trace = example(report.Properties[0].Trace, fmt.Sprintf("%v leads.", id))
		}
	}
	return nil
}
