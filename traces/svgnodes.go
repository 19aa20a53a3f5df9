package traces

import (
	"cmp"
	"slices"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces/draw"
)

// How bad it is for a label to cover something.
const (
	coversLine = 1
	coversText = 40
)

// A role is what a node is doing about leadership: as a class, in words, and as a sign for a narrow lane, if it has one.
type role struct{ class, words, sign string }

const leaderSign = "★"

func (p *Playback) role(id model.ID) role {
	switch status, leader := p.Value(id, rules.FieldStatus), p.Value(id, rules.FieldLeader); {
	case status == rules.StatusDown:
		return role{"down", "down", ""}
	case status == rules.StatusPaused && leader == id.String():
		return role{"leader", "leads, paused", leaderSign}
	case status == rules.StatusPaused:
		return role{"paused", "paused", ""}
	case id.IsService() && status != rules.StatusAsleep:
		return role{"service", "service", ""}
	case leader == id.String():
		return role{"leader", "leads", leaderSign}
	case leader != model.None.String() && leader != "":
		name := draw.Clip(Printable(leader), 6)
		return role{"follower", "follows " + name, name}
	case status == rules.StatusAsleep:
		return role{"asleep", "asleep", ""}
	}
	return role{"undecided", "no leader", ""}
}

// laneOf returns a node's lane.
func (d *diagram) laneOf(id model.ID) lane {
	name := id.String()
	return d.lanes[max(0, slices.IndexFunc(d.lanes, func(l lane) bool { return l.name == name }))]
}

// A lifeline is how far a node's line has been drawn.
type lifeline struct {
	role  role
	since float64
	// armed is the height since which some timer has been, or 0.
	armed float64
}

func (d *diagram) drawNodes() {
	play, nodes := d.trace.Play(), d.trace.Participants()
	lives := make([]lifeline, len(nodes))
	for n, id := range nodes {
		lives[n].role, lives[n].since = play.role(id), headsHeight-4
		d.drawTimers(n, &lives[n], headsHeight, play.Value(id, rules.FieldTimers) != "")
	}
	for i := range d.trace.Steps {
		s, y := &d.trace.Steps[i], d.rows[i].y
		_ = play.Step(s) // see Playback.Step
		for n, id := range nodes {
			if now := play.role(id); now != lives[n].role {
				d.drawLife(n, lives[n], y)
				if now.class == "leader" || now.class == "follower" {
					d.drawRole(now, d.lanes[n], y+22)
				}
				lives[n].role, lives[n].since = now, y
			}
			d.drawTimers(n, &lives[n], y, play.Value(id, rules.FieldTimers) != "")
		}
		d.drawStep(i)
	}
	for n := range nodes {
		d.drawLife(n, lives[n], d.end)
		d.drawTimers(n, &lives[n], d.end, false)
		d.drawRole(lives[n].role, d.lanes[n], d.end+9)
	}
}

func (d *diagram) drawRole(r role, l lane, y float64) {
	text, at := r.words, draw.At(l.x, y)
	if d.slim && draw.PillWidth(text) > l.width {
		text = r.sign
		d.shown[symbolSigns] = true
	}
	if text != "" {
		d.marks.Pill(r.class, at, text)
		d.crowd.Add(draw.Level(at, draw.PillWidth(text), 18), coversText)
	}
}

func (d *diagram) drawLife(n int, life lifeline, until float64) {
	d.shown[symbol(life.role.class)] = true
	d.lines.Line("life "+life.role.class, draw.At(d.lanes[n].x, life.since), draw.At(d.lanes[n].x, until))
}

func (d *diagram) drawTimers(n int, life *lifeline, y float64, armed bool) {
	if armed {
		life.armed = cmp.Or(life.armed, y)
	} else if life.armed != 0 {
		x := d.lanes[n].x - 7
		d.shown[symbolArmed] = true
		d.ground.Line("armed", draw.At(x, life.armed), draw.At(x, y))
		life.armed = 0
	}
}

func (d *diagram) drawStep(i int) {
	s, y := &d.trace.Steps[i], d.rows[i].y
	at := draw.At(d.laneOf(OrNone(s.Node)).x, y)
	switch s.Kind {
	case rules.Lose, rules.Heal: // drawn with the message and the partition
	case rules.Partition:
		d.drawPartition(i)
	case rules.CutLink, rules.CutOneWay:
		d.drawCut(at, draw.At(d.laneOf(*s.Peer).x, y), s.Kind == rules.CutOneWay)
	case rules.Pause:
		d.drawPause(i)
		d.stamp(symbolPause, at)
	case rules.Resume:
		d.stamp(symbolResume, at)
	case rules.Crash:
		d.stamp(symbolCrash, at)
	case rules.Recover:
		d.stamp(symbolRecovery, at)
	case rules.Timeout, rules.EarlyTimeout:
		d.stamp(symbolTimeout, at)
	case rules.Detect, rules.FalseSuspicion:
		d.stamp(symbolSuspicion, at)
	default:
		d.stamp(symbolStep, at)
	}
	if s.CrashAfter > 0 {
		d.stamp(symbolCrash, at.Plus(0, 20))
	}
}

func (d *diagram) drawCut(from, to draw.Point, oneWay bool) {
	d.lines.Line("stroke thick dashed bad", from, to)
	d.marks.Circle("bad", from, 4)
	middle := from.Toward(to, d.lanes[0].width/2, 0)
	if oneWay {
		d.shown[symbolOneWayCut] = true
		d.marks.Tip("bad", from, to.Toward(from, 3, 0))
		symbolCut.draw(&d.marks, middle)
		d.crowd.Add(draw.Level(middle, 16, 16), coversText)
	} else {
		d.marks.Circle("bad", to, 4)
		d.stamp(symbolCut, middle)
	}
}

// drawPause shades a lifeline until its node resumes or crashes.
func (d *diagram) drawPause(i int) {
	id := *d.trace.Steps[i].Node
	ends := func(s Step) bool { return OrNone(s.Node) == id && (s.Kind == rules.Resume || s.Crashes()) }
	top, bottom := d.span(i, ends)
	d.shown[symbolPaused] = true
	d.ground.Box("frozen", draw.At(d.laneOf(id).x-15, top), 30, bottom-top, 8)
}

// span returns the heights of a step and of the next that ends what it began, or else of the run's end.
func (d *diagram) span(i int, ends func(Step) bool) (top, bottom float64) {
	if n := slices.IndexFunc(d.trace.Steps[i:], ends); n >= 0 {
		return d.rows[i].y, d.rows[i+n].y
	}
	return d.rows[i].y, d.end
}

func (d *diagram) stamp(s symbol, at draw.Point) {
	d.shown[s] = true
	s.draw(&d.marks, at)
	d.crowd.Add(draw.Level(at, 16, 16), coversText)
}

// drawPartition shades the lanes of one side until the partition heals. A wall
// between lanes would not do, since the nodes of a side need not be neighbours.
func (d *diagram) drawPartition(i int) {
	top, bottom := d.span(i, func(s Step) bool { return s.Kind == rules.Heal })
	d.shown[symbolPartition] = true
	for rest := d.trace.Participants(); len(rest) > 0; {
		n := 0
		for n < len(rest) && slices.Contains(d.trace.Steps[i].Side, rest[n]) {
			n++
		}
		if n > 0 {
			first, last := d.laneOf(rest[0]), d.laneOf(rest[n-1])
			left, right := first.x-first.width/2+6, last.x+last.width/2-6
			d.ground.Box("apart", draw.At(left, top), right-left, bottom-top, 8)
		}
		rest = rest[max(n, 1):]
	}
}
