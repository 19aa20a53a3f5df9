// Package rules is the form in which a model reaches an engine. Protocol
// authors do not need it.
//
// A [Program] is a set of guarded rules over slots. A state gives each slot a
// small integer, which stands for an interned value. A [Rule] learns about the
// state only by asking [Probe]s, each a function of one slot, and answers with
// [Outcome]s, whose [Update]s are each a function of one slot too.
//
// That one statement of the step rules is read three ways. [Program.Steps]
// evaluates it directly: the plain step. The search remembers the questions and
// outcomes as decision trees, so that a rule runs once for millions of states.
// The prover turns each path of those trees into a relation. Probes and updates
// of channels are also given as data, so that it can hold channels in another form.
//
// A Program interns values as it meets them, and is not safe for concurrent use.
package rules
