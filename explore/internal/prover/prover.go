package prover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/recount/recount/explore/internal/graph"
	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/explore/internal/yield"
	"github.com/recount/recount/model/rules"
)

// Config says what to prove. Every field but Allowance is required.
type Config struct {
	// Program is used by this prover alone.
	Program *rules.Program
	Workers int
	Budget  *memory.Budget
	Meter   *Meter
	// Allowance, unless 0, bounds the work on the diagrams of any one world. Past it, Run returns mdd.ErrAllowance.
	Allowance int
	// Wanted reports whether a property still needs proving.
	Wanted func(property int) bool
	// Abandoned is told, once, why a property could not be proved. Exact channels may yet prove it.
	Abandoned func(property int, why string)
	// Proved is told of each property that holds.
	Proved func(property int, proof Proof) error
}

// A Meter shows the progress of a proof to other goroutines. A case is one
// value of the world: who is up, how the network is split, and what is left of the budgets.
type Meter struct{ Done, Known atomic.Int64 }

// A Proof is what is known along with a property's holding.
type Proof struct {
	// Bounded says that some step may be out of the model's bounds, so that it holds within them.
	Bounded bool
	// Unused lists features that no step uses. There may be more.
	Unused []string
}

type prover struct {
	Config
	order *order
	// covers holds a closed cover for each world, or is nil if there are none to be had.
	covers map[rules.Value]*cover
	// exact says that channels are kept as they are. There are then no covers.
	exact bool

	// mu guards the rest, and the program.
	mu     sync.Mutex
	tables *tables.Tables
	worlds graph.Worlds
	// companies holds that of each closed cover, once one has been needed.
	companies map[rules.Value]company
	// provable says of each property that nothing has yet stood in the way of proving it.
	provable []bool
	// abandoned marks the properties that were given up on.
	abandoned []bool
	bounded   bool
	// retry marks the properties that this pass leaves out or gave up on, but that the next may prove.
	retry []bool
}

func locked[T any](p *prover, do func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return do()
}

func (p *prover) open(property int) bool {
	p.provable[property] = p.provable[property] && p.Wanted(property)
	return p.provable[property]
}

func (p *prover) abandon(property int, why error) {
	if p.open(property) {
		p.provable[property] = false
		if !p.abandoned[property] {
			p.abandoned[property] = true
			p.Abandoned(property, why.Error())
		}
	}
}

// Run tries to prove the program's properties. An error is a limit, or a model
// that did not behave the same way twice.
func Run(ctx context.Context, c Config) error {
	return run(ctx, c, (*prover).prove, (*prover).proveExactly)
}

// run tries each method on the properties that those before it gave up on.
func run(ctx context.Context, c Config, methods ...func(*prover, context.Context) error) error {
	p := &prover{Config: c, tables: tables.New(c.Program), provable: slices.Repeat([]bool{true}, len(c.Program.Properties))}
	p.abandoned = make([]bool, len(p.provable))
	for _, method := range methods {
		if err := p.try(ctx, method); err != nil {
			return err
		}
		copy(p.provable, p.abandoned)
	}
	return nil
}

func (p *prover) try(ctx context.Context, method func(*prover, context.Context) error) error {
	for i, property := range p.Program.Properties {
		if property.Kind == rules.Sometimes {
			p.abandon(i, errors.New("only a real run can show that something is reachable"))
		}
	}
	if len(p.goals()) == 0 {
		return nil
	}
	err := checkProgram(p.Program)
	if err == nil {
		err = method(p, ctx)
	}
	_, refused := errors.AsType[unsupported](err)
	if _, gaveUp := errors.AsType[unprovable](err); !refused && !gaveUp {
		return err
	}
	for i := range p.provable {
		p.abandon(i, err)
	}
	return nil
}

// prove tries the steps alone and then backward, if the covers close, and then forward for whatever is left.
func (p *prover) prove(ctx context.Context) error {
	waves, err := p.closeCovers(ctx)
	p.order = newOrder(p.tables)
	if err == nil {
		err = p.tryEnding(ctx, waves)
	}
	// Properties of states go next: they are often much the cheaper, and should not have to wait.
	for _, ofRuns := range []bool{false, true} {
		if err == nil {
			err = p.attempt(ctx, func(q rules.Property) bool { return q.Kind.OfRuns() == ofRuns }, func() error { return p.backward(ctx, waves) })
		}
	}
	if err != nil && !errors.Is(err, errTooManyCases) && !errors.Is(err, mdd.ErrAllowance) {
		return err
	}
	if err := p.forward(ctx); err != nil {
		return err
	}
	return p.conclude(ctx)
}

// proveExactly goes forward with exact channels, for a while. Where queues are long and varied it would go on until memory ran out.
func (p *prover) proveExactly(ctx context.Context) error {
	if !slices.ContainsFunc(p.Program.Slots, func(s rules.SlotInfo) bool { return s.Channel != nil }) {
		return nil
	}
	p.exact, p.covers, p.bounded, p.order = true, nil, false, exactOrder(p.tables)
	p.Allowance = cmp.Or(p.Allowance, exactWork)
	err := p.forward(ctx)
	if errors.Is(err, mdd.ErrAllowance) || errors.Is(err, memory.ErrLimit) {
		return errTooManyCases
	} else if err != nil {
		return err
	}
	return p.conclude(ctx)
}

// attempt makes a pass for some of the properties, and leaves to a later pass what it does not settle.
func (p *prover) attempt(ctx context.Context, chosen func(rules.Property) bool, pass func() error) error {
	p.retry = make([]bool, len(p.provable))
	for i, property := range p.Program.Properties {
		if !chosen(property) {
			p.retry[i], p.provable[i] = p.provable[i], false
		}
	}
	err := pass()
	if err == nil {
		err = p.conclude(ctx)
	}
	for i, again := range p.retry {
		p.provable[i] = p.provable[i] || again
	}
	p.retry = nil
	return err
}

// conclude reports the properties that a whole pass has left standing.
func (p *prover) conclude(ctx context.Context) error {
	if len(p.goals()) == 0 {
		return nil
	}
	const effort = 2_000_000 // a proof covers more states than any search
	if err := p.Program.Audit(ctx, effort); err != nil {
		return err
	}
	for i := range p.provable {
		if p.open(i) {
			p.provable[i] = false
			if err := p.Proved(i, Proof{Bounded: p.bounded, Unused: p.tables.Unused()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// wave visits worlds side by side, until one fails or nothing is left to prove.
func (p *prover) wave(parent context.Context, worlds []rules.Value, visit func(context.Context, rules.Value) error) error {
	ctx, fail := context.WithCancelCause(parent)
	defer fail(nil)
	ctx = yield.Context(ctx)
	var next atomic.Int64
	var done sync.WaitGroup
	for range min(p.Workers, len(worlds)) {
		done.Add(1)
		go func() {
			for i := next.Add(1) - 1; i < int64(len(worlds)) && ctx.Err() == nil && len(p.goals()) > 0; i = next.Add(1) - 1 {
				if err := visit(ctx, worlds[i]); err != nil {
					fail(err)
				}
				p.Meter.Done.Add(1)
			}
			done.Done() // not deferred: if user code ends the goroutine, its work must not pass for done
		}()
	}
	done.Wait()
	return context.Cause(ctx)
}

func (p *prover) firstWorld() rules.Value { return p.Program.Initial[0][rules.World] }

// firstCover returns the cover of the initial states.
func (p *prover) firstCover() *cover {
	c := p.newCover(p.firstWorld())
	for _, state := range p.Program.Initial {
		for slot, v := range state {
			if rules.Slot(slot) != rules.World {
				c.hold(rules.Slot(slot), v)
			}
		}
	}
	return c
}

// initial returns the initial states.
func (p *prover) initial(ctx context.Context) (s snapshot, err error) {
	defer mdd.Catch(&err)
	f := p.bareFrame(ctx, p.firstCover(), nil)
	defer f.Close()
	states, choices := mdd.Empty, make([][]uint32, f.Levels)
	for _, state := range p.Program.Initial {
		for i, v := range f.variables {
			choices[i] = state[v.slot : v.slot+1]
			if v.item != rules.NoItem {
				choices[i] = []uint32{rules.Bit(slices.Contains(p.Program.Slots[v.slot].Channel.Items(state[v.slot]), v.item))}
			}
		}
		states = f.Union(states, f.Product(choices))
	}
	return f.save(states), nil
}
