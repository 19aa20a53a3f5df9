package extremes

import "context"

// A turnaround follows chains of messages through runs.
type turnaround struct {
	*runs
	shapes *shapes
}

// turnaround returns the least and the most messages that the longest chain of a run can have.
// Split must return once the runs are split, which the first part of the work does not need.
func (r *runs) turnaround(ctx context.Context, split func() error) (*Span, error) {
	shapes, err := newShapes(ctx, r)
	if err != nil {
		return nil, err
	}
	if err := split(); err != nil {
		return nil, err
	}
	t := &turnaround{r, shapes}
	least, err := t.least(ctx)
	if err != nil {
		return nil, err
	}
	most, err := t.most(ctx)
	if err != nil {
		return nil, err
	}
	return &Span{least, most}, nil
}
