package cost

import (
	"context"
	"errors"
	"fmt"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/options"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
)

// A Method is a way of finding a cost.
type Method int

// The methods.
const (
	// Exact visits every state and step of the scenario.
	Exact Method = iota
	// AllOrders is Exact over every order of the nodes round the ring, for at most 8 nodes.
	// Each run has its own order in its scenario.
	AllOrders
	// Sampled looks for a costly run with no fault, in a cluster too large for Exact.
	// The cost is always incomplete, and has only a Sample.
	Sampled
)

// Options say what to measure, and how.
type Options struct {
	// Options gives the scenario, the limits, Workers and Progress. A cost is of no property.
	explore.Options
	// Method is Exact unless set.
	Method Method
	// SkipTurnaround counts only messages, which takes less time and memory.
	SkipTurnaround bool
}

// Measure returns what the runs of a protocol cost in one scenario.
// Reaching a limit is not an error: the cost then says why it is incomplete. A scenario with a clock is refused.
func Measure(ctx context.Context, m model.Model, o Options) (*Cost, error) {
	s, err := options.Subject(m, o.Options)
	if err != nil {
		return nil, err
	}
	if s.Scenario.HasClock() {
		return nil, refusal(s.Info)
	}
	s = s.Asking(s.Scenario) // no properties
	ctx, cancel := subject.Within(ctx, o.Timeout)
	defer cancel()
	switch o.Method {
	case Exact:
		return exact(ctx, s, o)
	case AllOrders:
		return overAllOrders(ctx, s, o)
	case Sampled:
		return sample(ctx, s)
	}
	return nil, fmt.Errorf("unknown method %d", o.Method)
}

// refusal is the error for a scenario with a clock. Every method ignores ages, and so would count runs for which there is no time.
func refusal(info model.Info) error {
	if info.Delay != "" {
		return fmt.Errorf("cost cannot count messages with a clock, and %s always has one; check gives its worst-case times", info.Name)
	}
	return errors.New("cost cannot count messages with a clock; leave out --delay, or use check for worst-case times")
}
