package kernel

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// Batch is the most states that a kernel takes at once. A byte indexes them.
const Batch = 256

// A Row holds a yes or no for each state of a batch.
type Row = [Batch]bool

// An Edge says which state of the batch a successor comes from, and by which outcome.
type Edge struct {
	From uint8
	Via  uint32
}

// A Cut is an enabled step that has no successor.
type Cut struct {
	Edge
	Kind rules.Cut
	Why  string
}

// A Defect is a state in which the model's code went wrong.
type Defect struct {
	From uint8
	*rules.Defect
}

// A Kernel evaluates some rules and conditions. Its results are valid until the next Run.
type Kernel struct {
	// Next holds the successors, Words words each, with nothing set beyond Width bytes.
	Next         []uint64
	Words, Width int
	// Edges has an entry for each successor.
	Edges []Edge
	// Settlings, if the program has a Settle rule, holds for each successor the ID of that rule's outcome, or tables.Unsettled.
	Settlings []uint32
	// Renamings, if the program has a Symmetry, holds for each successor how its nodes were renamed.
	Renamings []rules.Permutation
	// Active marks the states that are not at rest.
	Active *Row
	// Omitted, unless nil, marks by their IDs the outcomes that are to have no successor and no edge.
	Omitted []bool
	// Unwanted, unless nil, marks the conditions whose row of False may be wrong, if that saves time.
	Unwanted []bool
	// False marks, for each condition, the states where it is false.
	False   []Row
	Cuts    []Cut
	Defects []Defect

	shared *Shared
	ctx    context.Context //nolint:containedctx // set for one Run, so that learning can stop early
	// marks holds a row that nothing reads, then Active, then False.
	marks []Row
	rules []source
	// settler applies Program.Settle to the successors.
	settler *Kernel
	// renamer applies Program.Symmetry to them.
	renamer *renamer

	n       int
	states  []uint64
	columns []column
	folds   []*folded
	// live holds the walks that are at a question, done those that reached a leaf.
	live, spare, done []walk
	requests          []request
	sink              uint64
	scratch           []uint64
	// overflowed lists the successors that overfill a channel.
	overflowed []int
	// stale is set when a successor turns out to need more words than there are.
	stale bool
	// full is set when the successors do not fit in the budget.
	full bool

	glancer glancer
	flatTables
}

// A source is a rule, and the row of marks that its outcomes set.
type source struct {
	*rules.Rule
	mark int
}

const (
	markNothing = iota
	markActive
	markFalse
)

// New returns a kernel that takes the steps of these rules and tests these conditions.
func New(shared *Shared, steps []*rules.Rule, conditions []rules.Condition) *Kernel {
	k := newKernel(shared, steps, conditions)
	if settle := shared.Tables.Program.Settle; settle != nil && len(steps) > 0 {
		k.settler = newKernel(shared, []*rules.Rule{settle}, nil)
	}
	if shared.Tables.Program.Symmetry != nil && len(steps) > 0 {
		k.renamer = newRenamer(shared)
	}
	return k
}

// NewScout returns a kernel that only finds which steps there are. Its successors are not in their final form.
func NewScout(shared *Shared, steps []*rules.Rule, conditions []rules.Condition) *Kernel {
	return newKernel(shared, steps, conditions)
}

func newKernel(shared *Shared, steps []*rules.Rule, conditions []rules.Condition) *Kernel {
	k := &Kernel{shared: shared, marks: make([]Row, markFalse+len(conditions)), columns: make([]column, len(shared.places))}
	k.Active, k.False = &k.marks[markActive], k.marks[markFalse:]
	shared.Lock()
	shared.kernels = append(shared.kernels, k)
	shared.Unlock()
	for _, r := range steps {
		k.rules = append(k.rules, source{r, markActive})
	}
	for i, condition := range conditions {
		for _, r := range condition {
			k.rules = append(k.rules, source{r, markFalse + i})
		}
	}
	return k
}

// Run evaluates up to Batch states of that many words each. It fails only if ctx ends or memory runs short.
func (k *Kernel) Run(ctx context.Context, states []uint64, words int) error {
	k.ctx, k.n = ctx, len(states)/words
	for {
		k.stale, k.full = false, false
		k.syncLayout()
		k.states = widen(k.states[:0], states, words, k.Words)
		k.unpack()
		k.fold()
		k.descend()
		k.glance()
		k.apply()
		k.omit()
		if k.settler != nil && !k.stale && !k.full {
			k.settle()
		}
		if k.renamer != nil && !k.stale && !k.full {
			k.rename()
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if k.full {
			return memory.ErrLimit
		}
		if !k.stale {
			k.Width = min(k.shared.Width(), 8*k.Words)
			return nil
		}
	}
}

// widen appends states to dst with zero words added to each.
func widen(dst, states []uint64, from, to int) []uint64 {
	if from == to {
		return append(dst, states...)
	}
	for state := range slices.Chunk(states, from) {
		dst = append(append(dst, state...), make([]uint64, to-from)...)
	}
	return dst
}

// settle applies Program.Settle to the successors, in place. One that settles in several ways is repeated.
func (k *Kernel) settle() {
	s, count := k.settler, len(k.Edges)
	k.Settlings = grown(k.Settlings, count)
	for i := range k.Settlings {
		k.Settlings[i] = tables.Unsettled
	}
	for first := 0; first < count; first += Batch {
		k.stale = s.Run(k.ctx, k.Next[first*k.Words:min(first+Batch, count)*k.Words], k.Words) != nil || s.Words != k.Words
		if k.stale {
			k.full = s.full
			return
		}
		for i, e := range s.Edges {
			at, next := first+int(e.From), s.Next[i*k.Words:][:k.Words]
			if k.Settlings[at] == tables.Unsettled {
				copy(k.Next[at*k.Words:], next)
				k.Settlings[at] = e.Via
			} else {
				k.Next, k.Edges, k.Settlings = append(k.Next, next...), append(k.Edges, k.Edges[at]), append(k.Settlings, e.Via)
			}
		}
	}
}

// State returns state i of the batch, unpacked.
func (k *Kernel) State(i uint8) rules.State {
	state := make(rules.State, len(k.columns))
	for slot := range state {
		state[slot] = k.columns[slot].values[i]
	}
	return state
}

// reader shows the tables one state of the batch.
type reader struct {
	k *Kernel
	i uint8
}

func (r reader) Read(p *rules.Probe) uint32 {
	if p.Parts != nil {
		return p.Fold(r)
	}
	return p.Ask(r.k.columns[p.Slot].values[r.i])
}
