package lesson

import (
	"cmp"
	"context"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/fault"
)

// partners finds the rules that no single fault needs, and that one property needs under the same harder faults.
func (e *explainer) partners(ctx context.Context, switchers []*switcher) (all []Partnership, err error) {
	left := slices.DeleteFunc(slices.Clone(switchers), func(w *switcher) bool { return !w.On || len(w.Breaks) == 0 || !w.Breaks[0].Harder })
	for len(left) > 0 && err == nil {
		first := left[0].Breaks[0]
		var group []*switcher
		left = slices.DeleteFunc(left, func(w *switcher) bool {
			b := w.Breaks[0]
			same := b.Fault == first.Fault && b.Nodes == first.Nodes && slices.Contains(b.Properties, first.Properties[0])
			if same {
				group = append(group, w)
			}
			return same
		})
		if len(group) > 1 {
			all = append(all, Partnership{Property: first.Properties[0]})
			err = e.tabulate(ctx, &all[len(all)-1], group)
		}
	}
	return all, err
}

// tabulate fills in a partnership. The rules may cover for each other under a single fault, so it tries
// those of the same sort too, without any of them.
func (e *explainer) tabulate(ctx context.Context, p *Partnership, group []*switcher) error {
	for _, w := range group {
		p.Rules = append(p.Rules, w.Name)
	}
	var faults []Shift
	for _, c := range group[0].comparisons {
		if len(c.held) > 0 && akin(c.broken.scenario, group[0].Breaks[0].scenario) && sizeOf(c) <= e.effort(c.after.Scenario)/smallCheck {
			faults = append(faults, c.broken)
		}
	}
	faults = append(faults, group[0].Breaks[0])
	p.Rows = make([]PartnerRow, len(faults))
	err := each(ctx, len(faults), func(ctx context.Context, i int) error {
		p.Rows[i] = e.partnerRow(ctx, p, faults[i])
		return nil
	})
	p.Rows = slices.DeleteFunc(p.Rows, func(row PartnerRow) bool { return row.Results == nil })
	return err
}

// akin reports whether two scenarios have faults of one sort, such as a cut and a one-way cut.
func akin(a, b model.Scenario) bool {
	for f := range fault.Kinds {
		for g := range fault.Kinds {
			if *a.Budget(f) != 0 && *b.Budget(g) != 0 && f.Row().Group == g.Row().Group {
				return true
			}
		}
	}
	return a.Reorder && b.Reorder
}

// partnerRow returns the verdicts under some faults. It has none for a single fault that does no harm even without all the rules.
func (e *explainer) partnerRow(ctx context.Context, p *Partnership, faults Shift) PartnerRow {
	without := func(rules ...string) explore.Result {
		s := shrunk(faults.scenario, cmp.Or(faults.Nodes, e.Scenario.N))
		for _, rule := range rules {
			s = switched(s, rule, true)
		}
		return e.verdict(ctx, s, p.Property)
	}
	row, none := PartnerRow{Fault: faults.Fault, Nodes: faults.Nodes}, without(p.Rules...)
	if !faults.Harder && !refuted(none) {
		return row
	}
	row.Results = append(row.Results, without())
	for _, rule := range p.Rules {
		row.Results = append(row.Results, without(rule))
	}
	row.Results = append(row.Results, none)
	return row
}

// verdict returns that of a quick check on one property. It asks about all, as other parts of the lesson have.
func (e *explainer) verdict(ctx context.Context, s model.Scenario, property string) explore.Result {
	report, err := e.quickly(ctx, s, e.Properties...)
	if err != nil {
		return explore.Result{Name: property, Verdict: explore.Incomplete, Reason: err.Error()}
	}
	return report.Property(property)
}
