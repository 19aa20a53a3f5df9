// Package suggest matches names as people type them.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Find returns the index of the name that typed stands for, forgiving letter
// case, surrounding spaces and underscores for hyphens. Otherwise the error
// calls it an unknown noun, and offers the nearest name or else all of them.
func Find(noun, typed string, names []string) (int, error) {
	want, found := fold(typed), -1
	for i, name := range names {
		if name == typed {
			return i, nil
		}
		if fold(name) == want && found < 0 {
			found = i
		}
	}
	if found >= 0 {
		return found, nil
	}
	if len(names) == 0 {
		return -1, fmt.Errorf("unknown %s %q; there are none", noun, typed)
	}
	nearest, distance := "", len(want)/3+2
	for _, name := range names {
		d := levenshtein.ComputeDistance(want, fold(name))
		if len(want) > 2 && strings.Contains(fold(name), want) {
			d = min(d, 1)
		}
		if d < distance {
			nearest, distance = name, d
		}
	}
	if nearest != "" {
		return -1, fmt.Errorf("unknown %s %q; did you mean %q?", noun, typed, nearest)
	}
	return -1, fmt.Errorf("unknown %s %q; choose from %s", noun, typed, strings.Join(names, ", "))
}

func fold(s string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "_", "-")
}
