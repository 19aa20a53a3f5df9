package model

import "slices"

// MaxAlternatives is the most ways that one call of a handler or action may go by choosing.
const MaxAlternatives = 4096

// A chooser answers one run's calls of Choose: as scripted, and then with 0.
type chooser struct {
	script []int
	// made and sizes record each answer given and how many there were to give.
	made, sizes []int
	// earlier is how many runs came before this one.
	earlier int
}

func (c *chooser) choose(k int) int {
	if k < 1 {
		misuse("chose among %d alternatives", k)
	}
	if k > MaxAlternatives || c.earlier >= MaxAlternatives || len(c.made) >= MaxAlternatives {
		misuse("chose among more than %d alternatives", MaxAlternatives)
	}
	answer := 0
	if len(c.made) < len(c.script) {
		answer = min(c.script[len(c.made)], k-1)
	}
	c.made, c.sizes = append(c.made, answer), append(c.sizes, k)
	return answer
}

// eachAlternative calls run once for every sequence of choices that it can make.
func eachAlternative(run func(*chooser)) {
	for c := new(chooser); ; {
		run(c)
		last := len(c.made) - 1
		for last >= 0 && c.made[last] == c.sizes[last]-1 {
			last--
		}
		if last < 0 {
			return
		}
		script := slices.Clone(c.made[:last+1])
		script[last]++
		c = &chooser{script: script, earlier: c.earlier + 1}
	}
}
