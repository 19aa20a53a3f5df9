package traces

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/recount/recount/traces/draw"
	"github.com/recount/recount/traces/page"
)

// SVG returns the run as a space-time diagram that needs no other file. Time
// runs down a lifeline for each node and service or, in a plain system, for each variable
// that changes. Its colours follow the viewer's light or dark scheme.
func (t *Trace) SVG() string {
	d := t.captionedDiagram()
	var top, bottom draw.Canvas
	y := d.paragraph(&top, "title", 16, 8, t.Title())
	y = d.paragraph(&top, "faint", 13, y, t.Opening()) + 4
	end := d.paragraph(&bottom, "strong "+t.conclusionClass(), 15, d.bottom, t.Conclusion)
	end = d.legend(&bottom, end+10) + 8

	var c draw.Canvas
	c.Open(d.width, 0, y+end, Printable(strings.TrimSpace(t.Title()+". "+t.Conclusion)))
	c.WriteString("<style>\n" + page.PictureStyle() + "</style>\n")
	c.Box("paper", draw.At(0, 0), d.width, y+end, 8)
	c.WriteString(top.String())
	fmt.Fprintf(&c, "<g transform=\"translate(0 %.0f)\">\n%s%s%s</g>\n", y, d.heads(), d.body(), bottom.String())
	return c.Close()
}

func (t *Trace) conclusionClass() string {
	if t.Witness || t.Property == "" {
		return "plain"
	}
	return "bad"
}

// The diagram's measures, in pixels.
const (
	diagramMargin = 20
	loopMargin    = 26 // the room for the loop's arrow
	headsHeight   = 44
	captionWidth  = 370
	numberWidth   = 40
)

// A diagram is a trace laid out. Its heights count from the top of the lanes' heads.
type diagram struct {
	trace *Trace
	// slim says that it has no captions, and narrow lanes.
	slim  bool
	lanes []lane
	rows  []diagramRow
	// The captions begin at captionX. The lifelines end at end, and their feet at bottom.
	captionX, width, end, bottom float64
	// inset is how far the rows' bands keep from the sides.
	inset float64

	// axisX is where the time axis runs, or 0 if there is none.
	axisX float64

	// The layers, from the lowest up.
	ground, lines, marks draw.Canvas
	crowd                draw.Crowd
	// shown holds the symbols that the legend must explain.
	shown map[symbol]bool
}

// A lane is the column of one node or variable.
type lane struct {
	name, variable string
	x, width       float64
}

// A diagramRow is the band of one step, which happens at y.
type diagramRow struct{ top, y, bottom float64 }

func (t *Trace) captionedDiagram() *diagram {
	d := &diagram{trace: t, inset: 8, captionX: 8 + loopMargin}
	d.addLanes(min(150, max(88, 420/float64(len(t.Participants())))), 22)
	d.captionX += numberWidth
	d.width = d.captionX + captionWidth + diagramMargin
	d.drawCaptions(t.Passages())
	d.drawRun()
	return d
}

// addLanes adds the time axis and the lanes. A node's has a width, or more if its name and some padding need it.
func (d *diagram) addLanes(width, padding float64) {
	d.addAxis()
	if !d.trace.Scenario.HasCluster() {
		d.addVariableLanes()
	}
	for _, id := range d.trace.Participants() {
		d.addLane(id.String(), max(width, draw.Width(id.String(), 15)+padding))
	}
}

// drawRun draws all that follows from the lanes and the rows.
func (d *diagram) drawRun() {
	d.crowd, d.shown = draw.Crowd{}, map[symbol]bool{}
	d.bottom = d.end + 30
	for i, row := range d.rows {
		if i%2 == 0 {
			d.ground.Box("stripe", draw.At(d.inset, row.top), d.width-2*d.inset, row.bottom-row.top, 6)
		}
	}
	d.drawLoop()
	d.drawAxis()
	if d.trace.Scenario.HasCluster() {
		d.drawNodes()
		d.drawMessages()
	} else {
		d.drawVariables()
	}
}

func (d *diagram) addLane(name string, width float64) {
	d.lanes = append(d.lanes, lane{name: name, x: d.captionX + width/2, width: width})
	d.captionX += width
}

func (d *diagram) heads() string {
	var c draw.Canvas
	d.drawAxisHead(&c)
	for _, l := range d.lanes {
		width := min(l.width-3, max(52, draw.Width(l.name, 15)+14))
		c.Box("head", draw.At(l.x-width/2, 12), width, 28, 7)
		c.Text("strong middle", draw.At(l.x, 31), l.name)
	}
	return c.String()
}

func (d *diagram) body() string { return d.ground.String() + d.lines.String() + d.marks.String() }

// drawCaptions writes each step's caption, which decides the height of its row.
func (d *diagram) drawCaptions(passages []Passage) {
	top := headsHeight + 8.0
	for i, p := range passages {
		if d.trace.Loop != nil && *d.trace.Loop == i {
			d.marks.Text("strong loop", draw.At(d.captionX, top+23), "The steps from here repeat for ever")
			top += 32
		}
		class := "strong"
		if d.trace.Steps[i].Fault {
			class = "strong fault"
		}
		y := top + 26
		d.marks.Text("faint end", draw.At(d.captionX-10, y), strconv.Itoa(i+1))
		write := func(class string, size float64, most int, text string) {
			for _, line := range draw.Wrap(Printable(text), size, captionWidth, most) {
				d.marks.Text(class, draw.At(d.captionX, y), line)
				y += 17
			}
		}
		write(class, 15, 3, p.Headline)
		write("detail", 12, 3, strings.Join(p.Deeds, "; "))
		write("detail faint", 12, 3, strings.Join(p.Differences, "; "))
		row := diagramRow{top, top + 21, max(y-5, top+54)}
		d.rows, top = append(d.rows, row), row.bottom
	}
	d.end = top + 36
}

func (d *diagram) drawLoop() {
	if d.trace.Loop == nil {
		return
	}
	top, bottom := d.rows[*d.trace.Loop].top, d.rows[len(d.rows)-1].bottom
	d.ground.Box("looped", draw.At(d.inset, top-30), d.width-2*d.inset, bottom-top+32, 8)
	d.marks.Path("stroke thick loop", fmt.Sprintf("M%.0f %.0fh-14q-8 0 -8 -8V%.0fq0 -8 8 -8h8", d.inset+loopMargin+2, bottom-10, top-2))
	d.marks.Tip("loop", draw.At(0, top-10), draw.At(d.inset+loopMargin+5, top-10))
}

// paragraph writes text across the diagram below a height, and returns the height at which it ends.
func (d *diagram) paragraph(c *draw.Canvas, class string, size, y float64, text string) float64 {
	for _, line := range draw.Wrap(Printable(text), size*1.1, d.width-2*diagramMargin, 8) {
		y += size + 6
		c.Text(class, draw.At(diagramMargin, y), line)
	}
	return y
}

// A plain system's diagram has lanes for at most this many variables, and cuts off their values. The captions tell the rest.
const mostVariables, mostValueLength = 12, 20

func (d *diagram) addVariableLanes() {
	widths := map[string]float64{}
	for _, s := range d.trace.Steps {
		for _, c := range s.Changes {
			widths[c.Name] = max(widths[c.Name], draw.PillWidth(laneText(c.Value)), draw.PillWidth(laneText(c.Was)))
		}
	}
	for _, f := range d.trace.Initial {
		if width, changes := widths[f.Name]; (changes || len(widths) == 0) && len(d.lanes) < mostVariables {
			name := laneText(f.Name)
			d.addLane(name, max(52, width, draw.PillWidth(laneText(f.Value)), draw.Width(name, 15)+14)+10)
			d.lanes[len(d.lanes)-1].variable = f.Name
		}
	}
}

func laneText(s string) string { return draw.Clip(Printable(s), mostValueLength) }

func (d *diagram) drawVariables() {
	for _, l := range d.lanes {
		d.lines.Line("life", draw.At(l.x, headsHeight-4), draw.At(l.x, d.end))
		value := ""
		for _, f := range d.trace.Initial {
			if f.Name == l.variable {
				value = f.Value
			}
		}
		d.marks.Pill("faint", draw.At(l.x, headsHeight+9), laneText(value))
		for i, s := range d.trace.Steps {
			for _, c := range s.Changes {
				if c.Name == l.variable {
					value = c.Value
					d.marks.Pill("message", draw.At(l.x, d.rows[i].y+6), laneText(value))
				}
			}
		}
		d.marks.Pill("plain", draw.At(l.x, d.end+9), laneText(value))
	}
}
