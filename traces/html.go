package traces

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces/draw"
	"github.com/recount/recount/traces/page"
)

// HTML returns one page, which needs no other file and no network, that plays the run. It opens at the last step.
func (t *Trace) HTML() string {
	return page.Page{Title: Printable(t.Title()), Body: `<main class="alone">` + t.Player() + "</main>"}.HTML()
}

// Player returns an element that plays the run, for the body of a [page.Page]. A page may hold any number.
func (t *Trace) Player() string {
	// Marshalling text and finite numbers cannot fail, and it escapes "<", so nothing can end the script.
	data, _ := json.Marshal(t.Reel())
	return `<div class="player"><script type="application/json">` + string(data) + "</script></div>"
}

// Reel returns all that a player shows of the run.
func (t *Trace) Reel() *page.Reel {
	passages := t.Passages()
	d, cluster := t.slimDiagram(), t.clusterView()
	r := &page.Reel{Title: Printable(t.Title()), Conclusion: Printable(t.Conclusion), Violated: t.conclusionClass() == "bad"}
	r.ConcludesAt = *cmp.Or(t.DecidedAt, new(len(t.Steps)))
	r.Heads, r.Diagram, r.Legend = d.forPlayer()
	r.Tables, r.Ending = t.stateTables(), t.ending()

	var values rules.Interner[string]
	play := t.Play()
	add := func(f page.Frame, s *Step) {
		f.Values = make([]int, len(play.Fields))
		for i, field := range play.Fields {
			f.Values[i] = int(values.ID(Printable(cmp.Or(field.Value, "none"))))
		}
		if cluster != nil {
			f.Scene = cluster.after(s, play)
		}
		r.Frames = append(r.Frames, f)
	}
	add(page.Frame{Headline: "The first state", Detail: Printable(t.Opening()), Top: headsHeight, Bottom: headsHeight + 8}, nil)
	for i, p := range passages {
		s := &t.Steps[i]
		_ = play.Step(s) // see Playback.Step
		add(page.Frame{
			Headline: Printable(s.timedHeadline(p.Headline)),
			Detail:   Printable(strings.Join(p.Deeds, "; ")), Changes: Printable(strings.Join(p.Differences, "; ")),
			Fault: s.Fault, Looping: t.Loop != nil && i >= *t.Loop, Top: d.rows[i].top, Bottom: d.rows[i].bottom,
		}, s)
	}
	r.Values = values.All()
	if cluster != nil {
		r.Cluster = cluster.cluster()
	}
	return r
}

// forPlayer returns the diagram in three pictures of one width, so that its middle can scroll.
func (d *diagram) forPlayer() (heads, body, legend string) {
	var h, b, l, symbols draw.Canvas
	h.Open(d.width, 0, headsHeight-4, "The lifelines' names")
	h.WriteString(d.heads())
	b.Open(d.width, headsHeight-4, d.bottom, "Space-time diagram")
	b.WriteString(d.body())
	b.Box("curtain", draw.At(0, d.bottom), d.width, d.bottom, 0)
	b.Box("cursor", draw.At(d.inset, 0), d.width-2*d.inset, 0, 6)
	l.Open(d.width, 0, d.legend(&symbols, 0), "Legend")
	l.WriteString(symbols.String())
	return h.Close(), b.Close(), l.Close()
}

// stateTables arranges the fields: the nodes' in a table with a column each, and the others in a list.
func (t *Trace) stateTables() []page.Table {
	nodes := t.Participants()
	var ofNodes, others page.Table
	for _, id := range nodes {
		ofNodes.Columns = append(ofNodes.Columns, id.String())
	}
	rowOf := map[string]int{}
	for i, f := range t.Initial {
		if t.isBookkeeping(f) {
			continue
		}
		if OrNone(f.Node) == model.None {
			if len(nodes) == 0 || f.Value != "" || t.changes(f) {
				others.Rows = append(others.Rows, page.Row{Name: Printable(f.Name), Fields: []int{i}})
			}
			continue
		}
		if _, ok := rowOf[f.Name]; !ok {
			rowOf[f.Name] = len(ofNodes.Rows)
			ofNodes.Rows = append(ofNodes.Rows, page.Row{Name: Printable(f.Name), Fields: slices.Repeat([]int{-1}, len(nodes))})
		}
		ofNodes.Rows[rowOf[f.Name]].Fields[slices.Index(nodes, *f.Node)] = i
	}
	return slices.DeleteFunc([]page.Table{ofNodes, others}, func(table page.Table) bool { return len(table.Rows) == 0 })
}

// changes reports whether any step changes a field that is no node's.
func (t *Trace) changes(f Field) bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool {
		return slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Node == nil && c.Name == f.Name })
	})
}
