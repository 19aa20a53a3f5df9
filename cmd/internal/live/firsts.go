package live

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/traces"
)

// firstsAtOnce is how many first states the page lists. There may be a million.
const firstsAtOnce = 20

// firsts is one page of the first states that match a filter.
type firsts struct {
	Note   string                `json:"note"`
	States []simulate.FirstState `json:"states"`
	// Previous and Next are what to skip for the pages beside this one. They are nil at the ends.
	Previous *int `json:"previous"`
	Next     *int `json:"next"`
}

func firstsOf(s *simulate.Selection, skipped int) firsts {
	f := firsts{Note: "No first state matches.", States: s.States}
	for i := range f.States {
		f.States[i].Text = traces.Printable(f.States[i].Text)
	}
	end := skipped + len(s.States)
	if len(s.States) > 0 {
		f.Note = fmt.Sprintf("%d to %d of %s", skipped+1, end, humanize.Comma(int64(s.Matches)))
	}
	if skipped > 0 {
		f.Previous = new(max(0, skipped-firstsAtOnce))
	}
	if end < s.Matches {
		f.Next = &end
	}
	return f
}
