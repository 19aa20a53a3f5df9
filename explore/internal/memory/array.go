package memory

import (
	"fmt"
	"unsafe"
)

// Plain is an element type that holds no pointers.
type Plain interface {
	~bool | ~uint8 | ~int32 | ~uint32 | ~uint64
}

const (
	// HugePage is the size of the pages behind large arrays.
	HugePage = 2 << 20
	// small is the size below which an array is left to the Go heap.
	small = 128 << 10
)

func bytesOf[T Plain](n int) int { return n * int(unsafe.Sizeof(*new(T))) }

// Make returns n zeroed elements, which must be given back to Free.
func Make[T Plain](b *Budget, n int) ([]T, error) {
	size := bytesOf[T](n)
	if size < small {
		return make([]T, n), nil
	}
	if int64(size) > b.Room() {
		return nil, ErrLimit
	}
	data, err := mapPages(size)
	if err != nil {
		return nil, fmt.Errorf("%w: the system refused %d bytes more (%w)", ErrLimit, size, err)
	}
	b.add(size)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), n), nil
}

// Free releases an array from Make, which nothing may use afterwards. Nil is allowed.
func Free[T Plain](b *Budget, array []T) {
	if size := bytesOf[T](cap(array)); size >= small {
		unmapPages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), size))
		b.add(-size)
	}
}

// A Pool frees arrays together.
type Pool struct {
	Budget *Budget
	frees  []func()
	// Err is the first failure. Once it is set, Take returns nil.
	Err error
}

// Take is Make for an array that lives as long as the pool.
func Take[T Plain](p *Pool, n int) []T {
	if p.Err != nil {
		return nil
	}
	var array []T
	array, p.Err = Make[T](p.Budget, n)
	p.frees = append(p.frees, func() { Free(p.Budget, array) })
	return array
}

// Free releases every array taken.
func (p *Pool) Free() {
	for _, free := range p.frees {
		free()
	}
	p.frees = nil
}

// A List grows a page at a time on the Go heap, so it never needs room for two
// copies of itself. The zero value is empty.
type List[T any] struct {
	pages []*[pageSize]T
	n     int
}

const pageSize = 1 << 12

// Len returns the number of elements.
func (l *List[T]) Len() int { return l.n }

// At returns a pointer to element i.
func (l *List[T]) At(i int) *T { return &l.pages[uint(i)/pageSize][uint(i)%pageSize] }

// Push appends an element.
func (l *List[T]) Push(v T) {
	if l.n == len(l.pages)*pageSize {
		l.pages = append(l.pages, new([pageSize]T))
	}
	*l.At(l.n) = v
	l.n++
}

// Pop removes and returns the last element.
func (l *List[T]) Pop() T {
	l.n--
	return *l.At(l.n)
}
