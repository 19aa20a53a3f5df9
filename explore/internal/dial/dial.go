// Package dial reads and writes the values of a resolved scenario, where they are known to be well formed,
// for the packages that move them. A time is in nanoseconds, and a drift in billionths.
package dial

import (
	"cmp"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/recount/recount/model"
)

// Percent is a drift of 1%.
const Percent = 10_000_000

// Ends reads a time or a range. A time is both of its ends.
func Ends(text string) (least, most int64) {
	first, second, _ := strings.Cut(text, "..")
	low, _ := time.ParseDuration(first)
	high, _ := time.ParseDuration(cmp.Or(second, first))
	return int64(low), int64(high)
}

// Drift reads a drift, which may be empty.
func Drift(text string) int64 {
	percent, _ := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	return int64(math.Round(percent * Percent))
}

// TimeText returns a time as a flag takes it.
func TimeText(v int64) string { return time.Duration(v).String() }

// RangeText returns a range as a flag takes it.
func RangeText(least, most int64) string { return TimeText(least) + ".." + TimeText(most) }

// DriftText returns a drift as a flag takes it.
func DriftText(v int64) string { return strconv.FormatFloat(float64(v)/Percent, 'f', -1, 64) + "%" }

// Set returns a copy of a scenario with another value for one setting.
func Set(s model.Scenario, name, value string) model.Scenario {
	set := map[string]string{}
	maps.Copy(set, s.Set)
	set[name], s.Set = value, set
	return s
}
