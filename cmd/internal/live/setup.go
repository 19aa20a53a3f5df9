package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
)

// A check in a browser has defaultMemory, which a phone can spare. WebAssembly cannot address much more than MaxMemory.
const (
	defaultMemory = 512 << 20
	MaxMemory     = 2 << 30
)

// A Setup is what an exported page tells its checker, so that it begins the session that serve would have.
type Setup struct {
	Edition    string         `json:"edition"`
	Protocol   string         `json:"protocol"`
	Foreign    bool           `json:"foreign"`
	Scenario   model.Scenario `json:"scenario"`
	Properties []string       `json:"properties"`
	Engine     explore.Engine `json:"engine"`
	Timeout    time.Duration  `json:"timeout"`
	MaxMemory  int64          `json:"maxMemory"`
	Start      simulate.Route `json:"start"`
	// Challenges are found beforehand, so that no student waits for them.
	Challenges Challenges `json:"challenges"`
}

// SetupOf returns the setup for a session that begins as start, which was made with these options.
func SetupOf(start *simulate.Position, o explore.Options, challenges Challenges) Setup {
	s := Setup{
		Edition: edition(), Protocol: start.Trace.Protocol, Foreign: start.Trace.Foreign, Scenario: start.Trace.Scenario,
		Engine: o.Engine, Timeout: o.Timeout, MaxMemory: cmp.Or(o.MaxMemory, defaultMemory), Start: start.Route(), Challenges: challenges,
	}
	for _, standing := range start.Standings {
		s.Properties = append(s.Properties, standing.Name)
	}
	return s
}

// Session begins the session, with the one of these models that the setup names.
func (s Setup) Session(ctx context.Context, models []model.Model) (*Session, error) {
	if s.Edition != edition() {
		return nil, errors.New("this page and its checker come from different versions of recount; install recount again from its source, and export again")
	}
	i := slices.IndexFunc(models, func(m model.Model) bool { return m.Describe().Name == s.Protocol })
	if i < 0 {
		return nil, fmt.Errorf("the checker beside this page does not hold %s; export it again, and publish both files", s.Protocol)
	}
	first, err := simulate.Begin(ctx, models[i], explore.Options{
		Scenario: s.Scenario, Properties: s.Properties, Engine: s.Engine, Timeout: s.Timeout, MaxMemory: s.MaxMemory, Foreign: s.Foreign,
	})
	if err != nil {
		return nil, err
	}
	start, err := first.Follow(ctx, s.Start)
	if err != nil {
		return nil, err
	}
	return NewSession(start, func() Challenges { return s.Challenges }), nil
}
