package explore

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
)

// An Engine is a way of checking.
type Engine string

// The engines.
const (
	// Auto enumerates a small space. For a large one the search, the prover and
	// random walks work side by side, and the first sound answer for each property wins.
	Auto Engine = "auto"
	// Explicit enumerates every state. It stops early only at a limit, or when
	// properties were asked for by name and all of those are violated.
	Explicit Engine = "explicit"
	// Symbolic only proves, by the prover or by symmetry: each property holds or is incomplete. With a clock it may also find a violation.
	Symbolic Engine = "symbolic"
)

// Engines lists the engines.
func Engines() []Engine { return []Engine{Auto, Explicit, Symbolic} }

// MaxWorkers is the most workers that may be asked for.
const MaxWorkers = subject.MaxWorkers

// Options say what to check, and with what. Replay and the packages under this one take them too.
type Options struct {
	// Scenario is required for a protocol, and must be zero for a plain system.
	Scenario model.Scenario
	// Properties names those to check. If empty, they are those the model promises.
	Properties []string
	// Engine is Auto if empty.
	Engine Engine
	// Workers is the number of threads. If 0, there is one for each core.
	Workers int
	// MaxMemory is in bytes. If 0, it is three quarters of what is free in the
	// machine and the container, and falls if other programs take more during the check.
	MaxMemory int64
	// Timeout is how long one check may take. If 0, there is no limit. A sweep or a lesson makes
	// many checks, and gives each this long. To limit such a call as a whole, give its context a deadline.
	Timeout time.Duration
	// Patience is how long one call of the model's code may take. If 0, it is five seconds.
	Patience time.Duration

	// NoProver, unless empty, keeps the prover from running, and is the reason given for what stays unproved.
	// The prover calls handlers on inputs that no run may reach, so a handler that
	// meets an impossible input with os.Exit would end the process.
	NoProver string
	// Speculating, if not nil, is called before the prover calls any of the model's code. Calls may be concurrent.
	Speculating func()

	// Minimize makes each counterexample that of the smallest scenario that has
	// one: the fewest nodes, then faults, then steps, within this scenario's budgets.
	Minimize bool
	// Source is how a command line names the model. If empty, that is by its name.
	Source string
	// Foreign marks the traces as those of a user's package; see traces.Trace.
	Foreign bool

	// Progress, if not nil, is called a few times a second.
	Progress func(Progress)
	// Decided, if not nil, is called with each verdict as soon as it is known. It
	// is called again if a counterexample that loops is bettered by one that ends.
	// Neither function is called concurrently, or after the check has returned.
	Decided func(Result)
}

// Progress is how far a check has got: the States found, the Depth being searched, the
// prover's Cases and CasesDone, the Memory in use in bytes, and the time Elapsed.
type Progress = subject.Progress

// Validate returns an error if the options are wrong whatever the model. Check calls it.
func (o Options) Validate() error {
	switch {
	case o.Engine != "" && !slices.Contains(Engines(), o.Engine):
		return fmt.Errorf("unknown engine %q", o.Engine)
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return fmt.Errorf("the number of workers is from 1 to %d, not %d", MaxWorkers, o.Workers)
	case o.MaxMemory < 0 || o.Timeout < 0 || o.Patience < 0:
		return errors.New("MaxMemory, Timeout and Patience cannot be negative")
	}
	return nil
}

// newSubject has a twin in internal/options, for the packages that import this one.
func newSubject(m model.Model, o Options) (*subject.Subject, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	return subject.New(m, subject.Settings{
		Scenario:    o.Scenario,
		Names:       o.Properties,
		MaxMemory:   o.MaxMemory,
		Patience:    o.Patience,
		NoProver:    o.NoProver,
		Speculating: o.Speculating,
		Foreign:     o.Foreign,
		Progress:    o.Progress,
	})
}
