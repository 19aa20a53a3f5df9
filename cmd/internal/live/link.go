package live

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/traces"
)

// A link holds a run as a route, in base64:
//
//	checksum  model  story  numbers  property
//
// The first three are digests, one for each way in which a link can be wrong. The checksum is of all that follows it. The
// model is the protocol's name and the scenario. The story is what the steps meant, since in changed code a route may lead elsewhere.
const digestSize = 4

// maxLink is the most characters in a link's run. A step takes one or two, and a few more with a clock.
const maxLink = 8000

var errDamaged = errors.New("the link is damaged: it may have been cut short or changed when it was copied")

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:digestSize]
}

// command is how a command line names a trace's model and scenario.
func command(t *traces.Trace) string {
	return strings.TrimSpace(t.Protocol + " " + t.Scenario.String())
}

func storyOf(t *traces.Trace) []byte {
	initial, _ := json.Marshal(t.Initial) // neither holds anything that could fail
	steps, _ := json.Marshal(t.Steps)
	return digest(append(initial, steps...))
}

// linkTo returns the text that stands for a run in a link.
func linkTo(p *simulate.Position) (string, error) {
	body := slices.Concat(digest([]byte(command(p.Trace))), storyOf(p.Trace), packRoute(p.Route()))
	link := base64.RawURLEncoding.EncodeToString(slices.Concat(digest(body), body))
	if len(link) > maxLink {
		return "", fmt.Errorf("a run of %d steps is too long for a link; save it as a trace instead", len(p.Trace.Steps))
	}
	return link, nil
}

// followLink returns the run in a link, which must be of start's model and scenario.
func followLink(ctx context.Context, start *simulate.Position, link string) (*simulate.Position, error) {
	if len(link) > maxLink {
		return nil, fmt.Errorf("the link is too long: its run may take at most %d characters", maxLink)
	}
	data, err := base64.RawURLEncoding.DecodeString(link)
	if err != nil || len(data) < 3*digestSize || !bytes.Equal(data[:digestSize], digest(data[digestSize:])) {
		return nil, errDamaged
	}
	model, story := data[digestSize:2*digestSize], data[2*digestSize:3*digestSize]
	if !bytes.Equal(model, digest([]byte(command(start.Trace)))) {
		return nil, fmt.Errorf("the link is to a run of another protocol or scenario; this page has %s", command(start.Trace))
	}
	route, ok := unpackRoute(data[3*digestSize:])
	if !ok {
		return nil, errDamaged
	}
	p, err := start.Follow(ctx, route)
	if _, faulty := errors.AsType[*explore.Defect](err); faulty || ctx.Err() != nil {
		return p, err
	}
	if err != nil || !bytes.Equal(story, storyOf(p.Trace)) {
		return nil, fmt.Errorf("the link was made with another version of %s, in which its steps meant something else", start.Trace.Protocol)
	}
	return p, nil
}

func packRoute(r simulate.Route) (data []byte) {
	put := func(n int64) { data = binary.AppendVarint(data, n) }
	put(int64(r.First))
	if r.Loop == nil {
		put(-1)
	} else {
		put(int64(*r.Loop))
	}
	put(int64(len(r.Moves)))
	for _, move := range r.Moves {
		put(int64(move))
	}
	put(int64(len(r.Times)))
	var before time.Duration
	for _, at := range r.Times {
		put(int64(at - before))
		before = at
	}
	return append(data, r.Property...)
}

func unpackRoute(data []byte) (r simulate.Route, ok bool) {
	ok = true
	next := func() int64 {
		n, size := binary.Varint(data)
		ok = ok && size > 0
		data = data[max(0, size):]
		return n
	}
	r.First = int(next())
	if loop := next(); loop >= 0 {
		r.Loop = new(int(loop))
	}
	for left := next(); left > 0 && ok; left-- {
		r.Moves = append(r.Moves, int(next()))
	}
	var at time.Duration
	for left := next(); left > 0 && ok; left-- {
		at += time.Duration(next())
		r.Times = append(r.Times, at)
	}
	r.Property = string(data)
	return r, ok
}
