package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"slices"
)

var errShared = errors.New("shares a pointer or map with another field, or with itself, which a copy would not; store separate values")

var errOverlap = errors.New("shares its array with another slice, which a copy would not; store a clone")

type encoder struct {
	types  *registry
	shift  int64
	out    []byte
	traits Traits
	// seen holds the maps and pointers met so far, and arrays the memory behind the slices.
	seen   map[uintptr]bool
	arrays [][2]uintptr
}

func (e *encoder) uint(x uint64) { e.out = binary.AppendUvarint(e.out, x) }

func (e *encoder) text(s string) {
	e.uint(uint64(len(s)))
	e.out = append(e.out, s...)
}

// value appends v. The path of an error is built on the way out, so that success costs nothing.
func (e *encoder) value(v reflect.Value, depth int) *FieldError {
	if depth > MaxDepth {
		return &FieldError{Err: ErrTooLarge}
	}
	var err *FieldError
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		e.uint(1)
	case kind == reflect.Bool:
		e.uint(0)
	case v.CanInt():
		e.int(v)
	case v.CanUint():
		e.uint(v.Uint())
	case v.CanFloat():
		e.uint(math.Float64bits(v.Float()))
	case v.CanComplex():
		e.uint(math.Float64bits(real(v.Complex())))
		e.uint(math.Float64bits(imag(v.Complex())))
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Struct:
		err = e.fields(v, depth)
	case kind == reflect.Array:
		err = e.elements(v, depth)
	case v.IsNil():
		e.uint(0)
	default:
		err = e.reference(v, depth)
	}
	if err == nil && len(e.out) > MaxSize {
		err = &FieldError{Err: ErrTooLarge}
	}
	return err
}

func (e *encoder) int(v reflect.Value) {
	x := v.Int()
	if v.Type() == e.types.epoch {
		x += e.shift
		if !e.traits.HasEpoch || x < e.traits.LeastEpoch {
			e.traits.HasEpoch, e.traits.LeastEpoch = true, x
		}
	}
	e.out = binary.AppendVarint(e.out, x)
}

func (e *encoder) fields(v reflect.Value, depth int) *FieldError {
	largest, most := 0, -1
	for i := range v.NumField() {
		start := len(e.out)
		err := e.value(field(v, i), depth+1)
		size := len(e.out) - start
		if size > most {
			largest, most = i, size
		}
		if err == nil {
			continue
		}
		if errors.Is(err, ErrTooLarge) && (largest != i || depth > 2) {
			// Blame the field that grew, not the one that happened to cross the limit.
			i, err.Path = largest, ""
		}
		err.Path = "." + v.Type().Field(i).Name + err.Path
		return err
	}
	return nil
}

func (e *encoder) elements(v reflect.Value, depth int) *FieldError {
	if v.Len() > MaxSize { // elements may be of zero size
		return &FieldError{Err: ErrTooLarge}
	}
	for i := range v.Len() {
		if err := e.value(v.Index(i), depth+1); err != nil {
			return inside(err)
		}
	}
	return nil
}

// inside places an error in an element of a slice or map, unless it is the whole that is too large.
func inside(err *FieldError) *FieldError {
	if errors.Is(err, ErrTooLarge) {
		err.Path = ""
	} else {
		err.Path = "[]" + err.Path
	}
	return err
}

// reference appends a slice, interface, pointer or map that is not nil.
func (e *encoder) reference(v reflect.Value, depth int) *FieldError {
	switch v.Kind() {
	case reflect.Slice:
		if from, to := v.Pointer(), v.Pointer()+uintptr(v.Cap())*v.Type().Elem().Size(); from < to {
			if slices.ContainsFunc(e.arrays, func(a [2]uintptr) bool { return a[0] < to && from < a[1] }) {
				return &FieldError{Err: errOverlap}
			}
			e.arrays = append(e.arrays, [2]uintptr{from, to})
		}
		e.uint(uint64(v.Len()) + 1)
		return e.elements(v, depth)
	case reflect.Interface:
		name, err := e.types.name(v.Elem().Type())
		if err != nil {
			return err
		}
		e.text(name)
		return e.value(addressable(v.Elem()), depth+1)
	}
	if v.Kind() == reflect.Map || v.Type().Elem().Size() > 0 {
		if e.seen[v.Pointer()] {
			return &FieldError{Err: errShared}
		}
		if e.seen == nil {
			e.seen = map[uintptr]bool{}
		}
		e.seen[v.Pointer()] = true
	}
	if v.Kind() == reflect.Map {
		return e.entries(v, depth)
	}
	e.uint(1)
	return e.value(v.Elem(), depth+1)
}

// entries appends a map's entries, sorted by their bytes.
func (e *encoder) entries(v reflect.Value, depth int) *FieldError {
	e.uint(uint64(v.Len()) + 1)
	e.traits.Unordered = e.traits.Unordered || v.Len() > 1
	start := len(e.out)
	entries := make([][]byte, 0, v.Len())
	for it := v.MapRange(); it.Next(); {
		from := len(e.out)
		for _, half := range []reflect.Value{it.Key(), it.Value()} {
			if err := e.value(addressable(half), depth+1); err != nil {
				return inside(err)
			}
		}
		entries = append(entries, bytes.Clone(e.out[from:]))
	}
	slices.SortFunc(entries, bytes.Compare)
	e.out = e.out[:start]
	for _, entry := range entries {
		e.out = append(e.out, entry...)
	}
	return nil
}
