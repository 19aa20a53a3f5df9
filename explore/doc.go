// Package explore checks models.
//
// [Check] decides the properties of a model in one scenario. Each verdict is
// [Holds], [Violated] with a trace, or [Incomplete]: a limit, a timeout or an
// unfinished search is never a pass. Every trace has been replayed with the
// plain step function, which caches nothing, before it is returned.
//
// Nothing here prints, exits or knows a protocol or a property by name.
package explore
