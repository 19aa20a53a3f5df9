// Package prover is the symbolic engine. It proves properties of clusters that have too many states to list.
//
// Most of those states differ only in the order and number of the messages in flight. The prover
// forgets both, and keeps one bit for each distinct message of a channel:
//
//	the channel    [Election, Answer, Election]
//	becomes        Election: 1, Answer: 1, Victory: 0
//
// Any message whose bit is set may be delivered next. The bit may then stay set, since there
// may have been a second copy. So this abstraction has every run of the model and more. What holds
// in it holds in the model, but what fails in it may not, so the prover never finds a property violated.
//
// Sets of abstract states are decision diagrams (package mdd). They are built for one world at a
// time, where a world says who is up, how the network is split, and what is left of the budgets.
// A proof goes in stages:
//
//  1. Find each world's cover: the values and messages that may occur there (closing.go).
//  2. Try to show from the covers' steps alone that every run ends (ending.go, view.go).
//  3. Turn the steps that a cover allows into relations on diagrams (frame.go).
//  4. Find the bad states of each property (examine.go, and liveness.go for endless runs).
//  5. Show that no initial state leads to one, going backward from the bad states
//     (backward.go) or, failing that, forward from the initial ones (forward.go).
//
// For whatever is left unproved, it goes forward once more with exact channels, which
// forgets nothing (exact.go).
//
// docs/prover.md gives the argument in full.
package prover
