// Package page builds web pages that play traces. A page is one file: it loads
// nothing, and its content security policy lets only its own script and style run.
//
// Put the result of a trace's Player method in the body of a [Page], as often as
// you like. Each player is independent, and takes the keys while it has the focus.
//
// A page's own script can also make and drive players:
//
//	const player = recount.player(element, reel) // reel is a Reel, as JSON
//	recount.player(element, reel, 0)             // one that opens at a step, and not at the last
//	recount.players                              // those that the body held, in order
//	player.show(3)                               // the state after step 3; 0 is the first state
//	player.load(reel)                            // another run, at its last step
//	player.load(reel, 0)                         // or at a step
//	player.step, player.last
//	player.press(event)                          // acts on a key that was pressed elsewhere
//	recount.direction(event)                     // 1 or -1 if a key means on or back, as a clicker's do
//
// A player fills its element, whose height the page may set, and lays itself out for that box.
// The element sends a "step" event, which bubbles, whenever it shows a step.
package page
