// Package codec turns plain Go values into canonical bytes and back.
//
// The bytes are a value's identity and decoding them is its copy, so protocol
// authors write no Clone, Equal or Hash. Two values share an encoding only if
// no handler could tell them apart: unexported fields count, and so does the
// difference between nil and empty. What cannot be represented is refused,
// since skipping a field would merge distinct states.
package codec

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

const (
	// MaxSize is the most bytes that one value may encode to.
	MaxSize = 8 << 10
	// MaxDepth is the deepest that one value may nest.
	MaxDepth = 1000
)

// ErrTooLarge marks a value past MaxSize or MaxDepth.
var ErrTooLarge = errors.New("grew past the size limit of one value (8 KiB, nested 1,000 deep)")

// A FieldError says which part of a value could not be encoded.
type FieldError struct {
	Path string
	Err  error
}

func (e *FieldError) Error() string { return e.Path + " " + e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// Options vary an encoding or a decoding. The zero value is the plain one.
type Options struct {
	// Shift is added to every epoch.
	Shift int64
	// Durable restricts the work to fields tagged `recount:"durable"`.
	Durable bool
	// Order selects the order in which decoding fills maps.
	Order int
}

// Traits are facts about a value that encoding it brings to light.
type Traits struct {
	// HasEpoch says whether it holds an epoch, and LeastEpoch is then the least.
	HasEpoch   bool
	LeastEpoch int64
	// Unordered says whether it holds a map of two or more entries.
	Unordered bool
}

// A Codec encodes and decodes values of type T. It is not safe for concurrent use.
type Codec[T any] struct {
	root  string
	types *registry
	// scratch lends its buffers to the next encoding.
	scratch encoder
}

// New returns a codec for T. Errors call the whole value root. Integers of
// type epoch are subject to Options.Shift.
func New[T any](root string, epoch reflect.Type) (*Codec[T], error) {
	if err := vet(reflect.TypeFor[T](), root, true, map[reflect.Type]bool{}); err != nil {
		return nil, err
	}
	return &Codec[T]{root: root, types: &registry{
		epoch:  epoch,
		byName: map[string]reflect.Type{},
		names:  map[reflect.Type]string{},
	}}, nil
}

// Encode returns the canonical bytes of *v.
func (c *Codec[T]) Encode(v *T, o Options) (string, Traits, error) {
	e := encoder{types: c.types, shift: o.Shift, out: c.scratch.out[:0], arrays: c.scratch.arrays[:0]}
	defer func() { c.scratch = e }()
	for _, part := range parts(reflect.ValueOf(v).Elem(), o.Durable) {
		if err := e.value(part, 0); err != nil {
			err.Path = c.root + err.Path
			return "", Traits{}, err
		}
	}
	return string(e.out), e.traits, nil
}

// Decode stores in *v, which must be zero, a fresh copy of the value that Encode turned into data.
func (c *Codec[T]) Decode(data string, v *T, o Options) {
	d := decoder{types: c.types, in: data, shift: o.Shift, order: o.Order}
	for _, part := range parts(reflect.ValueOf(v).Elem(), o.Durable) {
		d.value(part)
	}
}

// Disjoint reports an error if two values that were built separately share a
// pointer or a map, which must then belong to neither.
func (c *Codec[T]) Disjoint(a, b *T) error {
	var e encoder
	for _, v := range []*T{a, b} {
		e = encoder{types: c.types, seen: e.seen}
		if err := e.value(reflect.ValueOf(v).Elem(), 0); err != nil && errors.Is(err, errShared) {
			return &FieldError{c.root + err.Path, errors.New("refers to memory outside it, such as a global; store a copy")}
		}
	}
	return nil
}

// registry names the dynamic types met inside interfaces.
type registry struct {
	epoch  reflect.Type
	byName map[string]reflect.Type
	names  map[reflect.Type]string
}

func (r *registry) name(t reflect.Type) (string, *FieldError) {
	if name, ok := r.names[t]; ok {
		return name, nil
	}
	if err := vet(t, "", false, map[reflect.Type]bool{}); err != nil {
		return "", err
	}
	name := t.String()
	for r.byName[name] != nil { // types declared in different scopes can print alike
		name += "'"
	}
	r.byName[name], r.names[t] = t, name
	return name, nil
}

// vet refuses the types whose values have no representation. A durable tag is
// allowed only where direct is true: on the way down through nested structs.
func vet(t reflect.Type, path string, direct bool, seen map[reflect.Type]bool) *FieldError {
	if !direct {
		if seen[t] {
			return nil
		}
		seen[t] = true
	}
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return &FieldError{path, fmt.Errorf("is a %s, which cannot be encoded", t.Kind())}
	case reflect.Pointer:
		return vet(t.Elem(), path, false, seen)
	case reflect.Slice, reflect.Array:
		return vet(t.Elem(), path+"[]", false, seen)
	case reflect.Map:
		if err := vet(t.Key(), path+"[key]", false, seen); err != nil {
			return err
		}
		return vet(t.Elem(), path+"[]", false, seen)
	case reflect.Struct:
		for f := range t.Fields() {
			at := path + "." + f.Name
			if tag, ok := f.Tag.Lookup("recount"); ok && tag != "durable" {
				return &FieldError{at, fmt.Errorf(`has the unknown tag recount:%q; the only tag is recount:"durable"`, tag)}
			} else if ok && !direct {
				return &FieldError{at, errors.New("is tagged durable behind a pointer, slice, map or interface; tag the field that holds it")}
			}
			if err := vet(f.Type, at, direct, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// parts returns v itself, or only its durable fields.
func parts(v reflect.Value, durable bool) []reflect.Value {
	if !durable {
		return []reflect.Value{v}
	}
	var found []reflect.Value
	eachDurable(v, "", func(_ string, f reflect.Value) { found = append(found, f) })
	return found
}

func eachDurable(v reflect.Value, prefix string, visit func(name string, f reflect.Value)) {
	if v.Kind() != reflect.Struct {
		return
	}
	for i := range v.NumField() {
		if f := v.Type().Field(i); f.Tag.Get("recount") == "durable" {
			visit(prefix+f.Name, field(v, i))
		} else {
			eachDurable(field(v, i), prefix+f.Name+".", visit)
		}
	}
}

// field returns field i of an addressable struct, writable even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

// addressable copies a map entry or an interface's value to where field can reach it.
func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}
