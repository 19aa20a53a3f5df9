// Package traces holds runs of a model: as data, as files and as stories.
//
// A [Trace] gives the scenario, every field of the first state and, for each
// [Step], what happened and what came of it. Steps are recorded by meaning (who
// received which message from whom) and values as text, so a trace can be read
// and shown without the model's code. [Trace.Story] tells it in words, and
// [Trace.Play] follows its state step by step.
//
// # Files
//
// [Trace.Save] writes JSON that names its format and [Version], and ends in a
// checksum. [Load] and [Read] accept a file whose layout, line endings or
// byte-order mark have changed, and refuse one that is cut off, edited or from a
// newer format. The checksum catches accidents; it is not a signature. A trace
// that loads agrees with itself, which does not show that the model allows it.
//
// A trace may come from anywhere, so stories pass its text through [Printable].
// Do the same before you print a field yourself.
package traces
