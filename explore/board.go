package explore

import (
	"cmp"
	"slices"
	"sync"
)

// A board collects verdicts from the engines. It keeps what they have found
// even if one of them has to be left behind, stuck in the model's code.
type board struct {
	mu      sync.Mutex
	report  Report
	decided func(Result)
	closed  bool
}

func newBoard(s *subject) *board {
	b := &board{decided: s.Decided}
	b.report = Report{Protocol: s.info.Name, Scenario: s.Scenario, Assumptions: assumptions(s.info, s.Scenario)}
	for _, p := range s.properties {
		b.report.Properties = append(b.report.Properties, Result{Name: p.Name, Doc: p.Doc, Verdict: Incomplete})
	}
	return b
}

// update changes the report, unless it has been handed over.
func (b *board) update(change func(*Report)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		change(&b.report)
	}
}

// post records a result for a property. The first verdict stands, but a better trace replaces its trace.
func (b *board) post(property int, r Result) {
	b.update(func(report *Report) {
		old := &report.Properties[property]
		better := r.Trace != nil && old.Trace != nil && r.Trace.Shortest && !old.Trace.Shortest
		if old.Verdict != Incomplete && !better {
			return
		}
		r.Name, r.Doc = old.Name, old.Doc
		if *old = r; r.Verdict != Incomplete && b.decided != nil {
			b.decided(r)
		}
	})
}

// all reports whether every property's result passes a test.
func (b *board) all(test func(Result) bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !slices.ContainsFunc(b.report.Properties, func(r Result) bool { return !test(r) })
}

// close hands over the report.
func (b *board) close() *Report {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	for i := range b.report.Properties {
		if r := &b.report.Properties[i]; r.Verdict == Incomplete {
			r.Reason = cmp.Or(r.Reason, b.report.Stopped)
		}
	}
	return &b.report
}
