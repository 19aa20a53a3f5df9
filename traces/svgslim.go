package traces

import (
	"strconv"

	"github.com/recount/recount/traces/draw"
)

// The measures of a slim diagram, in pixels. Seven lanes fit a phone, or a third of a projector.
const (
	slimLanes     = 252 // the width of all the lanes, unless each would be under slimLane
	slimLane      = 36
	slimRowHeight = 46
)

// slimDiagram returns the diagram for a player. It has no captions, since the player tells each step itself,
// and so it fits beside the cluster without being scaled down until its labels cannot be read.
func (t *Trace) slimDiagram() *diagram {
	d := &diagram{trace: t, slim: true, inset: 2, captionX: 4}
	if t.Loop != nil {
		d.captionX += loopMargin - 12
	}
	d.addLanes(max(slimLane, slimLanes/float64(max(2, len(t.Participants())))), 8)
	d.width = max(slimLanes, d.captionX+draw.Width(strconv.Itoa(len(t.Steps)), 11)+10)
	top := headsHeight + 8.0
	if !t.Scenario.HasCluster() {
		top += 14 // below the first values
	}
	for i := range t.Steps {
		if t.Loop != nil && *t.Loop == i {
			d.marks.Text("strong halo loop", draw.At(loopMargin+14, top+26), "repeats for ever")
			top += 32
		}
		class := "small end faint"
		if t.Steps[i].Fault {
			class = "small end bold fault"
		}
		d.marks.Text(class, draw.At(d.width-6, top+17), strconv.Itoa(i+1))
		d.rows = append(d.rows, diagramRow{top, top + 13, top + slimRowHeight})
		top += slimRowHeight
	}
	d.end = top + 16
	d.drawRun()
	return d
}
