// Package invariants makes the properties that a model is checked against.
//
// [Always], [EveryMessage] and [Sometimes] speak of reachable states.
// [EventuallyAlways], [LeadsTo] and [Terminates] speak of fair runs: those that
// end at rest, and those that go on for ever without neglecting an enabled
// protocol step. Nothing obliges a fault to happen.
//
// A predicate takes a [model.View], which suits any protocol, or a
// [model.Cluster], which also shows one protocol's states and messages. It must
// depend on nothing else. To say in words what is wrong, return [model.View.Fail]
// instead of false: that is the last line of the counterexample.
//
// The five properties of [Election], and [OneLeaderPerTerm], are made with the
// same constructors. A protocol promises those five unless it lists its own.
package invariants
