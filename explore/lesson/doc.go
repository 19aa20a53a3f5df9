// Package lesson explains a protocol by experiment.
//
// A check says whether a protocol is right. [Explain] makes many checks, to say why:
//
//   - It takes a run with no fault, round by round, to show how the protocol normally goes.
//   - It tries each kind of fault alone. Those that break a property are what the protocol assumes never happens.
//   - It switches each of the protocol's rules on or off, to show what the rule is for.
//     If no single fault needs the rule, it tries harder ones.
//   - With a clock, it moves each duration until a property fails, and reads off that run the inequality which prevented it.
//   - If the protocol ends only with probability 1, it finds an unlucky run that does not, and the odds against it.
//   - It checks the protocol's lemmas, the smaller facts from which its author argues
//     that it is safe, and whether together they are enough.
//   - It finds which nodes can become the leader, and after how many crashes.
//
// The checks run side by side. Most are bounded by states, and are made in a smaller cluster where the
// given one has too many. The lesson says so, and lists in [Lesson.Undecided] what it could not find out.
//
// Violations are part of any [Lesson], and are not errors. Read one from its fields, print
// it with [Lesson.Text], or save [Lesson.HTML], a page that plays each run.
package lesson
