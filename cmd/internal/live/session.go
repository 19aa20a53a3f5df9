package live

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/traces/page"
)

// ErrStale refuses a call about a run that is no longer the session's.
var ErrStale = errors.New("the run was changed in another window, so nothing was done; this is the run as it is now")

// maxUndo is how many earlier runs are kept. Past them, undo takes back a step at a time.
const maxUndo = 100

// A Session is the run that every window shares.
type Session struct {
	// start stands for the model, the scenario and the properties.
	start *simulate.Position
	known func() Challenges
	// checking lets one check run at a time, since each may take most of the memory.
	checking chan struct{}

	mu       sync.Mutex
	now      attempt
	earlier  []attempt
	revision int
}

// An attempt is a run, and how many of its first steps the checker chose.
type attempt struct {
	*simulate.Position
	given int
}

// NewSession returns a session whose run begins as start. It calls known for the challenges that have been found so far.
func NewSession(start *simulate.Position, known func() Challenges) *Session {
	// Revisions start from the clock, so that a window left open does not pass for current after a restart.
	return &Session{start: start, known: known, checking: make(chan struct{}, 1), now: attempt{Position: start}, revision: int(time.Now().UnixMilli() % 1e9)}
}

// A run is the whole run, as the page shows it.
type run struct {
	Revision int  `json:"revision"`
	CanUndo  bool `json:"canUndo"`
	// Unchosen says that the run has no first state yet.
	Unchosen bool       `json:"unchosen"`
	Reel     *page.Reel `json:"reel"`
}

func (s *Session) current(context.Context, request) (run, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.shown(), nil
}

func (s *Session) shown() run {
	return run{Revision: s.revision, CanUndo: len(s.earlier) > 0 || begun(s.now.Position), Unchosen: s.now.Unchosen, Reel: s.now.Trace.Reel()}
}

// begun reports whether a run has a step, or one of several first states.
func begun(p *simulate.Position) bool {
	return len(p.Trace.Steps) > 0 || p.FirstStates > 1 && !p.Unchosen
}

// inView returns the run, if it is the one that a request is about.
func (s *Session) inView(r request) (attempt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Revision != s.revision {
		return attempt{}, ErrStale
	}
	return s.now, nil
}

// change replaces the run by what next returns, which is called with the lock held.
func (s *Session) change(r request, next func() (attempt, error)) (run, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Revision != s.revision {
		return run{}, ErrStale
	}
	a, err := next()
	if err != nil {
		return run{}, err
	}
	s.now = a
	s.revision++
	return s.shown(), nil
}

// advance is change, in a way that can be undone. Given is as in attempt.
func (s *Session) advance(r request, next func() (p *simulate.Position, given int, err error)) (run, error) {
	return s.change(r, func() (attempt, error) {
		p, given, err := next()
		if err == nil {
			s.earlier = append(s.earlier[max(0, len(s.earlier)+1-maxUndo):], s.now)
		}
		return attempt{p, given}, err
	})
}

func (s *Session) look(ctx context.Context, r request) (view, error) {
	now, err := s.inView(r)
	if err != nil {
		return view{}, err
	}
	p, err := now.Rewind(ctx, r.Step)
	if err != nil {
		return view{}, err
	}
	return viewOf(p), nil
}

func (s *Session) firsts(ctx context.Context, r request) (firsts, error) {
	selection, err := s.start.Select(ctx, r.Filter, r.Skip, firstsAtOnce)
	if err != nil {
		return firsts{}, err
	}
	return firstsOf(selection, max(0, r.Skip)), nil
}

func (s *Session) challenges(_ context.Context, r request) (scoreboard, error) {
	now, err := s.inView(r)
	if err != nil {
		return scoreboard{}, err
	}
	return scoreboardOf(s.known(), now), nil
}

func (s *Session) choose(ctx context.Context, r request) (run, error) {
	return s.advance(r, func() (*simulate.Position, int, error) {
		p, err := s.start.Choose(ctx, r.First)
		return p, 0, err
	})
}

func (s *Session) restart(ctx context.Context, r request) (run, error) {
	return s.advance(r, func() (*simulate.Position, int, error) {
		p, err := s.start.Restart(ctx)
		return p, 0, err
	})
}

func (s *Session) load(ctx context.Context, r request) (run, error) {
	return s.advance(r, func() (*simulate.Position, int, error) {
		p, err := s.start.Follow(ctx, r.Route)
		return p, len(r.Route.Moves), err
	})
}

func (s *Session) take(ctx context.Context, r request) (run, error) {
	return s.goOn(ctx, r, func(p *simulate.Position) (*simulate.Position, error) { return p.Take(ctx, r.Move) })
}

func (s *Session) wait(ctx context.Context, r request) (run, error) {
	return s.goOn(ctx, r, func(p *simulate.Position) (*simulate.Position, error) { return p.Wait(ctx, r.Until) })
}

// goOn is advance from the step that a request is looking at.
func (s *Session) goOn(ctx context.Context, r request, next func(*simulate.Position) (*simulate.Position, error)) (run, error) {
	return s.advance(r, func() (*simulate.Position, int, error) {
		p, err := s.now.Rewind(ctx, r.Step)
		if err == nil {
			p, err = next(p)
		}
		return p, min(s.now.given, r.Step), err
	})
}

func (s *Session) undo(ctx context.Context, r request) (run, error) {
	return s.change(r, func() (a attempt, err error) {
		switch n, steps := len(s.earlier), len(s.now.Trace.Steps); {
		case n > 0:
			a, s.earlier = s.earlier[n-1], s.earlier[:n-1]
		case steps > 0:
			a.given = min(s.now.given, steps-1)
			a.Position, err = s.now.Rewind(ctx, steps-1)
		case begun(s.now.Position):
			a.Position, err = s.now.Restart(ctx)
		default:
			err = errors.New("there is nothing to undo")
		}
		return a, err
	})
}

// outlook does not use the session's run. So its answer is right whatever another window does, and a session in another worker can give it.
func (s *Session) outlook(ctx context.Context, r request) (outlook, error) {
	p, err := s.start.Follow(ctx, r.Route)
	if err != nil {
		return outlook{}, err
	}
	select {
	case s.checking <- struct{}{}:
		defer func() { <-s.checking }()
	case <-ctx.Done():
		return outlook{}, ctx.Err()
	}
	return outlookOf(ctx, p, r.Glance)
}

func (s *Session) link(_ context.Context, r request) (string, error) {
	now, err := s.inView(r)
	if err != nil || !begun(now.Position) && !begun(s.start) { // the page opens with that run anyway
		return "", err
	}
	return linkTo(now.Position)
}

func (s *Session) open(ctx context.Context, r request) (run, error) {
	p, err := followLink(ctx, s.start, r.Link)
	if err != nil {
		return run{}, err
	}
	if now, err := s.inView(r); err == nil && !begun(now.Position) {
		// There is no run to come back to, so undo can take back the link's steps one at a time.
		return s.change(r, func() (attempt, error) { return attempt{Position: p}, nil })
	}
	return s.advance(r, func() (*simulate.Position, int, error) { return p, 0, nil })
}

func (s *Session) save(_ context.Context, r request) (string, error) {
	now, err := s.inView(r)
	if err != nil {
		return "", err
	}
	return fileOf(now.Position)
}

// File returns the run as it is now, as the text of a saved trace.
func (s *Session) File() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fileOf(s.now.Position)
}

func fileOf(p *simulate.Position) (string, error) {
	if p.Unchosen {
		return "", errors.New("there is no run to save until a first state is chosen")
	}
	data, err := json.MarshalIndent(p.Trace, "", " ")
	return string(data) + "\n", err
}
