package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/traces"
)

// A request holds the arguments of any call.
type request struct {
	// Revision is that of the run that the page shows, and Step how far into it the page is looking.
	Revision int `json:"revision"`
	Step     int `json:"step"`
	Move     int `json:"move"`
	// Until is the time to wait for.
	Until traces.Time `json:"until"`
	// Route is the run to load, or to check the ways on from.
	Route simulate.Route `json:"route"`
	// Glance asks for what a short check can tell.
	Glance bool `json:"glance"`
	// Link is the run to open.
	Link string `json:"link"`
	// First is the index of a first state. Filter and Skip say which of those to list.
	First  int    `json:"first"`
	Filter string `json:"filter"`
	Skip   int    `json:"skip"`
}

// Call answers one of the page's calls. Both the request and the answer are JSON.
func (s *Session) Call(ctx context.Context, name string, body io.Reader) ([]byte, error) {
	answer, known := map[string]handler{
		"run": handle(s.current), "look": handle(s.look), "firsts": handle(s.firsts), "challenges": handle(s.challenges),
		"choose": handle(s.choose), "take": handle(s.take), "wait": handle(s.wait), "undo": handle(s.undo), "restart": handle(s.restart),
		"outlook": handle(s.outlook), "load": handle(s.load), "save": handle(s.save), "link": handle(s.link), "open": handle(s.open),
	}[name]
	if !known {
		return nil, fmt.Errorf("there is no call %q", name)
	}
	var r request
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r); err != nil {
		return nil, err
	}
	return answer(ctx, r)
}

type handler func(context.Context, request) ([]byte, error)

func handle[T any](answer func(context.Context, request) (T, error)) handler {
	return func(ctx context.Context, r request) ([]byte, error) {
		result, err := answer(ctx, r)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// Explain words an error for the page, as a sentence.
func Explain(err error) string {
	if defect, ok := errors.AsType[*explore.Defect](err); ok {
		return "Faulty model: " + defect.Text(traces.Style{})
	}
	first, size := utf8.DecodeRuneInString(err.Error())
	return traces.Printable(string(unicode.ToUpper(first)) + strings.TrimSuffix(err.Error()[size:], ".") + ".")
}
