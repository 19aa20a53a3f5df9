package host

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/recount/recount/model/internal/codec"
	"github.com/recount/recount/model/rules"
)

// An Auditor makes sure that user code means to the engines what it means in Go.
// They run each call once, on copies of its values, and reuse the result. So each
// call is repeated in ways that must make no difference, and is refused if one does.
type Auditor struct {
	Guard *rules.Guard
	Heap  *codec.Heap
	// Enabled is false if no result is reused, so that there is nothing to audit.
	Enabled bool
	// Brief says that the repeats which few calls leave to spare are not made.
	Brief bool
	// Stride is the protocol's EpochStride, and Lowered says that some step has lowered epochs.
	Stride  int64
	Lowered bool
	// Gaps is nil unless gaps between epochs are abstracted.
	Gaps *Gaps
	// Host is nil unless the model is a protocol.
	Host *Host
	// Relied says that verdicts rest on its claim to be symmetric.
	Relied bool

	trials []trial
	// relearn is set once a rule has been made to read more.
	relearn bool
}

// A trial is one call, ready to be repeated.
type trial struct {
	site  rules.Site
	group group
	// fresh says that it starts a node, whose epochs are then true zeros: none is lowered while one may recover.
	fresh bool
	// rerun repeats the call, and names the part of its result that differs, if any.
	rerun func(variation) (difference string)
	// shifts says that its epochs are relative, unordered that it met a map of
	// several entries, and slices that its node's state holds a slice.
	shifts, unordered, slices bool
	// apart holds the epochs that it was given, if there is a wide gap between any.
	apart []int64
}

// A group is calls that seem to take the same path through the code. Each group
// gets its share of reruns, so that a rare path is not lost among common ones.
type group struct {
	name    string
	results int
	changes bool
}

func (a *Auditor) newRun(v variation) Run { return Run{memory: a.Heap.NewCall(v.Variation)} }

// discovering returns the result of a call whose values are stored as Go would have them.
// A pointer that two runs of the call both store was made by neither. It is a
// global, such as a sentinel error, and from then on is stored by identity.
func discovering[C interface{ copies() *codec.Call }](site rules.Site, call func() C) C {
	first := call()
	for first.copies().StoredReferences() && first.copies().LearnGlobals(call().copies()) {
		first = call()
	}
	if err := first.copies().Err(); err != nil {
		panic(&rules.Defect{Where: site.Where(), Cause: err.Error()})
	}
	return first
}

// remember keeps a trial for Audit, after the reruns that are worth making while the run that led to it is known.
func (a *Auditor) remember(first *Run, t trial) {
	a.test(first, &t)
	a.trials = append(a.trials, t)
}

func (a *Auditor) test(first *Run, t *trial) {
	t.unordered, t.slices = first.unordered, first.slices
	t.shifts = a.Stride > 0 && !t.fresh && len(first.loaded)+len(first.stored) > 0
	if twins := first.memory.Twins(); len(twins) > 0 {
		t.check(merged(twins))
	}
	if t.shifts {
		t.check(shifted(a.Stride))
		t.check(a.far())
	}
	if first.stamps {
		t.check(stretched())
	}
	if a.Gaps != nil {
		a.Gaps.check(first, t)
	}
}

// far returns the variation that raises every epoch by a great deal.
func (a *Auditor) far() variation { return shifted(max(2, farShift/a.Stride) * a.Stride) }

// check raises a defect unless the call goes the same way under a variation.
func (t *trial) check(v variation) {
	if defect := t.try(v); defect != nil {
		panic(defect)
	}
}

// try is check, but returns the defect, or nil.
func (t *trial) try(v variation) *rules.Defect {
	var difference string
	var err error
	func() {
		defer rules.Catch(&err)
		difference = t.rerun(v)
	}()
	if defect, ok := errors.AsType[*rules.Defect](err); ok {
		return &rules.Defect{Where: defect.Where, Cause: fmt.Sprintf("%s (it %s)", v.cause(), defect.Cause), Stack: defect.Stack}
	}
	if difference != "" {
		return &rules.Defect{Where: t.site.Where(), Cause: fmt.Sprintf("%s (it differed in %s)", v.cause(), difference)}
	}
	return nil
}

// Audit implements rules.Auditor.
func (a *Auditor) Audit(ctx context.Context, effort int) error {
	if len(a.trials) == 0 {
		return nil
	}
	reruns := slices.Concat(a.reorderings(effort), a.shiftings(effort))
	for i, t := range a.trials {
		if t.slices {
			reruns = append(reruns, rerun{trial: int32(i), spare: true})
		}
	}
	// Shuffling brings out calls that talk to each other through a global.
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(reruns), func(i, j int) { reruns[i], reruns[j] = reruns[j], reruns[i] })
	for _, r := range reruns {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		a.trials[r.trial].check(r.variation(a.Stride))
	}
	for _, r := range a.widenings(effort) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		a.Gaps.measure(&a.trials[r.trial], r.strides)
	}
	if a.Host != nil {
		if err := a.Host.audit(ctx, effort); err != nil {
			return err
		}
	}
	if !a.relearn {
		if effort > 0 {
			a.trials = nil // they have had all the reruns that they will get
		}
		return nil
	}
	// New tables will call every predicate and action again. Handlers keep their results.
	a.relearn = false
	a.trials = slices.DeleteFunc(a.trials, func(t trial) bool {
		_, reads := t.site.(*Site)
		return reads
	})
	return rules.ErrRelearn
}

// A rerun is a trial, by its index, with a variation.
type rerun struct {
	strides int64
	trial   int32
	order   uint8
	spare   bool
}

func (r rerun) variation(stride int64) variation {
	switch {
	case r.strides != 0:
		return shifted(r.strides * stride)
	case r.spare:
		return withSpare()
	}
	return reordered(int(r.order))
}

// spare returns how many reruns may be shared out however small the space, given the usual number.
func (a *Auditor) spare(usual int) int {
	if a.Brief {
		return 0
	}
	return usual
}

// groups returns the indices of the wanted trials, by group.
func (a *Auditor) groups(wanted func(*trial) bool) (groups [][]int32, total int) {
	var numbers rules.Interner[group]
	for i := range a.trials {
		if t := &a.trials[i]; wanted(t) {
			g := int(numbers.ID(t.group))
			if g == len(groups) {
				groups = append(groups, nil)
			}
			groups[g] = append(groups[g], int32(i))
			total++
		}
	}
	return groups, total
}

// reorderings plans the reruns that fill maps in other orders.
func (a *Auditor) reorderings(effort int) (reruns []rerun) {
	// Two entries of a map swap in only one range out of eight, so it takes
	// some dozens of rounds to be fairly sure of seeing it.
	const sure, unorderedRounds, leastReruns, statesPerRerun = 96, 8, 4_000, 500
	groups, total := a.groups(func(*trial) bool { return true })
	affordable := min((a.spare(leastReruns)+effort/statesPerRerun)/max(1, total), sure)
	for _, g := range groups {
		for _, i := range g {
			rounds := max(affordable, (sure+len(g)-1)/len(g))
			if a.trials[i].unordered {
				rounds = max(rounds, unorderedRounds)
			}
			for round := range rounds {
				reruns = append(reruns, rerun{trial: i, order: uint8(round + 2)})
			}
		}
	}
	return reruns
}

// farShift is past any threshold that code might test, within 32 bits. It is prime.
const farShift = 1_073_741_789

// shiftings plans the reruns that raise every epoch. A lowered state stands for
// all those above it, and code might single out any one.
func (a *Auditor) shiftings(effort int) []rerun {
	if !a.Lowered {
		return nil // every epoch has had its true value
	}
	return a.shareOut(effort, telltaleStrides(a.Stride), func(t *trial) bool { return t.shifts })
}

// widenings plans the reruns that widen gaps. A wide gap stands for all those wider, and code might single out any one.
func (a *Auditor) widenings(effort int) []rerun {
	if a.Gaps == nil {
		return nil
	}
	// Several gaps are widened at once, and their sum must not overflow.
	strides := slices.DeleteFunc(telltaleStrides(a.Stride), func(k int64) bool { return k*a.Stride > a.Gaps.Far })
	return a.shareOut(effort, strides, func(t *trial) bool { return t.apart != nil })
}

// shareOut gives each wanted trial as many of the first strides as are affordable, and each group shares out the rest.
func (a *Auditor) shareOut(effort int, strides []int64, wanted func(*trial) bool) (reruns []rerun) {
	const leastEach, leastReruns, statesPerRerun = 4, 30_000, 100
	groups, total := a.groups(wanted)
	each := min(max(leastEach, (a.spare(leastReruns)+effort/statesPerRerun)/max(1, total)), len(strides))
	for _, g := range groups {
		for n, k := range strides {
			sharers := g
			if n >= each {
				sharers = g[n%len(g):][:1]
			}
			for _, i := range sharers {
				reruns = append(reruns, rerun{trial: i, strides: k})
			}
		}
	}
	return reruns
}

// telltaleStrides lists the numbers of strides by which to shift: each of the
// first few hundred, and those that bring a small epoch to a round number.
func telltaleStrides(stride int64) (strides []int64) {
	const dense, window = 300, 4
	for k := range int64(dense) {
		strides = append(strides, k+2)
	}
	var landmarks []int64
	for n := int64(512); n <= 1<<32; n *= 2 {
		landmarks = append(landmarks, n)
	}
	for n := int64(100); n <= 1e9; n *= 10 {
		landmarks = append(landmarks, 5*n, 10*n)
	}
	for _, n := range append(landmarks, math.MaxInt/2) {
		for k := max(dense+2, (n-window)/stride); k*stride <= min(n, math.MaxInt/2); k++ {
			strides = append(strides, k)
		}
	}
	return strides
}
