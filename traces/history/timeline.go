package history

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// An opID indexes the operations of a timeline.
type opID = int32

// A timeline is the operations that matter, in order.
//
// Of the unfinished ones only acquires do. An unfinished act or query changes
// nothing, or else vacates as a release does, and vacating never makes another
// operation legal. So each may as well never have happened.
type timeline struct {
	*log
	// The first so many of ops are finished, and sorted by return; unfinished acquires follow.
	finished opID
	byCall   []opID
	skew     int64
	// acts has an entry for the epoch of each unfinished acquire.
	acts map[int64]actSpan
	// plain says whether any acquire lacks an epoch.
	plain bool
}

// An actSpan is when the first act at some epoch starts, and which returns last, or -1.
type actSpan struct {
	start int64
	last  opID
}

func newTimeline(l *log, skew int64) *timeline {
	l.ops = slices.DeleteFunc(l.ops, func(o op) bool { return o.failed || !o.finished && o.kind != acquire })
	t := &timeline{log: l, skew: skew, byCall: make([]opID, len(l.ops)), acts: map[int64]actSpan{}}
	// Ties are broken by content before place, so that the order of lines does not matter.
	slices.SortFunc(l.ops, func(a, b op) int {
		switch {
		case a.finished && !b.finished:
			return -1
		case b.finished && !a.finished:
			return 1
		case a.ret != b.ret:
			return cmp.Compare(a.ret, b.ret)
		}
		return cmp.Or(cmp.Compare(a.call, b.call), cmp.Compare(a.kind, b.kind), cmp.Compare(a.epoch, b.epoch),
			strings.Compare(l.names[a.node], l.names[b.node]), strings.Compare(l.names[a.answer], l.names[b.answer]),
			cmp.Compare(a.source, b.source), cmp.Compare(a.line, b.line))
	})
	for i := range l.ops {
		o := &l.ops[i]
		t.byCall[i], t.plain = opID(i), t.plain || o.plainAcquire()
		if o.finished {
			t.finished++
		} else if o.epoch != noEpoch {
			t.acts[o.epoch] = actSpan{math.MaxInt64, -1}
		}
	}
	for id := range t.finished {
		if o := &l.ops[id]; o.kind == act {
			if span, ok := t.acts[o.epoch]; ok {
				t.acts[o.epoch] = actSpan{min(span.start, t.start(id)), id}
			}
		}
	}
	slices.SortFunc(t.byCall, func(a, b opID) int { return cmp.Or(cmp.Compare(l.ops[a].call, l.ops[b].call), cmp.Compare(a, b)) })
	return t
}

// start and end bound the instants at which an operation may have happened.
func (t *timeline) start(id opID) int64 { return max(t.ops[id].call, math.MinInt64+t.skew) - t.skew }

func (t *timeline) end(id opID) int64 {
	if id >= t.finished {
		return math.MaxInt64
	}
	return min(t.ops[id].ret, math.MaxInt64-t.skew) + t.skew
}
