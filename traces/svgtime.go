package traces

import "github.com/recount/recount/traces/draw"

// One run may hold waits of a nanosecond and of minutes, so no scale would show every step. The time axis keeps
// the rows as they are. It is solid between steps at the same time, and broken, with the length written in, where time passes.

// A tick is a moment on the time axis, and how long after the one above it that is.
type tick struct{ at, after Time }

// gap words the time that passes before a tick.
func (t tick) gap() string { return "+" + t.after.String() }

// ticks returns one for each step, and then one for the end.
func (t *Trace) ticks() (ticks []tick) {
	var before Time
	for _, at := range t.Times() {
		ticks = append(ticks, tick{Time(at), Time(at) - before})
		before = Time(at)
	}
	return ticks
}

const axisNote = "not to scale"

// addAxis makes room for the time axis, if the run has times.
func (d *diagram) addAxis() {
	ticks := d.trace.ticks()
	if ticks == nil {
		return
	}
	width, padding := draw.Width(axisNote, 11), 16.0
	if d.slim {
		width, padding = draw.Width("time", 11), 11
	}
	for _, t := range ticks {
		width = max(width, draw.Width(t.at.String(), 14), draw.Width(t.gap(), 11))
	}
	d.axisX = d.captionX + width + padding
	d.captionX = d.axisX + 10
}

func (d *diagram) drawAxisHead(c *draw.Canvas) {
	switch {
	case d.axisX == 0:
	case d.slim:
		c.Text("strong end", draw.At(d.axisX, 31), "time")
	default:
		c.Text("strong end", draw.At(d.axisX, 22), "time")
		c.Text("small faint end", draw.At(d.axisX, 36), axisNote)
	}
}

func (d *diagram) drawAxis() {
	above := float64(headsHeight - 4)
	for i, t := range d.trace.ticks() {
		y := d.end + 9
		if i < len(d.rows) {
			y = d.rows[i].y
		}
		line, label := "stroke faint", "faint end"
		if t.after > 0 {
			line, label = "stroke dashed timer", "strong end"
		}
		if t.after > 0 && i > 0 {
			d.marks.Text("small timer end", draw.At(d.axisX-9, (above+y)/2+4), t.gap())
		}
		d.lines.Line(line, draw.At(d.axisX, above), draw.At(d.axisX, y))
		d.lines.Line("stroke faint", draw.At(d.axisX-4, y), draw.At(d.axisX+4, y))
		d.marks.Text(label, draw.At(d.axisX-9, y+4), t.at.String())
		above = y
	}
}
