// Package simulate lets you choose a run one step at a time. It is what `recount serve` is built on.
//
// A check tries every step. Here you pick one, to see what comes of it. A [Position] is the run so far,
// the moves that are possible next, and how each property stands. [Begin] returns the first position, and [Resume] the one
// at the end of a saved trace. [Position.Take] makes a move and [Position.Rewind] goes back. Both return
// a new position and leave the old as it was, so keep one to try another move from it.
//
// [Position.Outlook] checks every run that goes on from a position. Asking it after each move finds
// the step after which a failure is no longer possible.
//
// A [Route] is a position in a few numbers, which another process can [Position.Follow] to the same place.
package simulate
