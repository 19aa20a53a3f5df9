package kernel

import "slices"

// A walk is one state of the batch at one node of a tree: a ref, shifted over the state's index.
type walk uint64

func newWalk(r ref, i uint8) walk { return walk(r)<<8 | walk(i) }
func (w walk) ref() ref           { return ref(w >> 8) }
func (w walk) state() uint8       { return uint8(w) }

// descend takes every state down every tree, and leaves in done the walks that found outcomes.
func (k *Kernel) descend() {
	k.live, k.done = k.live[:0], k.done[:0]
	for i := range k.roots {
		if r := &k.roots[i]; r.several {
			k.enterSeveral(r)
		} else {
			k.enter(r)
		}
	}
	for len(k.live) > 0 {
		k.live, k.spare = k.spare[:0], k.live
		k.answer(k.spare)
	}
}

// room returns live and done with space for n more each, and their lengths.
// Loops write each walk to both and advance only one, to avoid a branch.
func (k *Kernel) room(n int) (live, done []walk, lives, dones int) {
	lives, dones = len(k.live), len(k.done)
	return slices.Grow(k.live, n)[:lives+n], slices.Grow(k.done, n)[:dones+n], lives, dones
}

func (k *Kernel) enter(r *root) {
	live, done, lives, dones := k.room(k.n)
	byValue := r.byValue
	for i, v := range r.column.values[:k.n] {
		next := unknown
		if int(v) < len(byValue) {
			next = byValue[v]
		}
		if next == unknown {
			next = k.learnRoot(r, uint8(i))
			byValue = r.byValue
		}
		w := newWalk(next, uint8(i))
		live[lives], done[dones] = w, w
		lives += next.questions()
		dones += next.leaves()
	}
	k.live, k.done = live[:lives], done[:dones]
}

func (k *Kernel) enterSeveral(r *root) {
	for i, v := range r.column.values[:k.n] {
		if v == 0 {
			continue
		}
		if int(v) >= len(r.lists) || r.lists[v] == nil {
			k.learnRoots(r, uint8(i))
		}
		for _, next := range r.lists[v] {
			if next.questions() == 1 {
				k.live = append(k.live, newWalk(next, uint8(i)))
			} else if next.leaves() == 1 {
				k.done = append(k.done, newWalk(next, uint8(i)))
			}
		}
	}
}

// answer moves each walk past one question.
func (k *Kernel) answer(walks []walk) {
	live, done, lives, dones := k.room(len(walks))
	questions := k.questions
	for _, w := range walks {
		q := &questions[w.ref().index()]
		next := unknown
		if v := min(q.probe.values[w.state()], q.probe.top); int(v) < len(q.probe.answers) {
			if a := q.probe.answers[v]; int(a) < len(q.children) {
				next = q.children[a]
			}
		}
		if next == unknown {
			next = k.learnChild(w)
			questions = k.questions
		}
		w = newWalk(next, w.state())
		live[lives], done[dones] = w, w
		lives += next.questions()
		dones += next.leaves()
	}
	k.live, k.done = live[:lives], done[:dones]
}
