package codec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Text returns *v as a short line for people. Numbers and strings that have a
// String method print through it; all else is spelled out, so that no field hides.
func Text[T any](v *T) string { return text(reflect.ValueOf(v).Elem()) }

// Fields calls visit with the name and text of each field of *v, or of its
// durable fields only. A value that is not a struct is one field, called whole.
func Fields[T any](v *T, whole string, durable bool, visit func(name, text string)) {
	switch rv := reflect.ValueOf(v).Elem(); {
	case durable:
		eachDurable(rv, "", func(name string, f reflect.Value) { visit(name, text(f)) })
	case rv.Kind() == reflect.Struct:
		for i := range rv.NumField() {
			visit(rv.Type().Field(i).Name, text(field(rv, i)))
		}
	default:
		visit(whole, text(rv))
	}
}

// Message returns the kind of the message *v and its whole text. The kind is
// the value of a struct's field called Kind, else the name of its type; a
// message that is a named constant is its own kind.
func Message[T any](v *T) (kind, whole string) {
	rv := reflect.ValueOf(v).Elem()
	for (rv.Kind() == reflect.Interface || rv.Kind() == reflect.Pointer) && !rv.IsNil() {
		rv = addressable(rv.Elem())
	}
	kind = cmp.Or(rv.Type().Name(), "message")
	if rv.Kind() != reflect.Struct {
		if whole = text(rv); isWord(whole) && reflect.TypeFor[T]().Kind() != reflect.Interface {
			return whole, whole
		}
		return kind, kind + "(" + whole + ")"
	}
	var shown []string
	for i := range rv.NumField() {
		name, f := rv.Type().Field(i).Name, field(rv, i)
		if strings.EqualFold(name, "kind") {
			kind = text(f)
		} else if !f.IsZero() || f.CanInt() || f.CanUint() || f.Kind() == reflect.Struct {
			shown = append(shown, name+"="+text(f))
		}
	}
	if len(shown) == 0 {
		return kind, kind
	}
	return kind, kind + "(" + strings.Join(shown, ", ") + ")"
}

// isWord reports whether s reads well without quotes.
func isWord(s string) bool {
	for i, r := range s {
		if !unicode.IsLetter(r) && (i == 0 || !unicode.IsNumber(r) && r != '_' && r != '-') {
			return false
		}
	}
	return s != ""
}

func text(v reflect.Value) string {
	var items []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		elem := addressable(v.Elem())
		if v.Kind() == reflect.Interface && elem.Kind() == reflect.Struct {
			return elem.Type().Name() + text(elem)
		} else if v.Kind() == reflect.Interface && elem.Type().PkgPath() != "" {
			return elem.Type().Name() + "(" + text(elem) + ")"
		}
		return text(elem)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			items = append(items, text(v.Index(i)))
		}
		return "[" + strings.Join(items, " ") + "]"
	case reflect.Map:
		for it := v.MapRange(); it.Next(); {
			item := text(addressable(it.Key()))
			if it.Value().Type().Size() > 0 {
				item += ":" + text(addressable(it.Value()))
			}
			items = append(items, item)
		}
		slices.Sort(items)
		return "{" + strings.Join(items, " ") + "}"
	case reflect.Struct:
		for i := range v.NumField() {
			items = append(items, v.Type().Field(i).Name+"="+text(field(v, i)))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	s := fmt.Sprint(v.Interface())
	if v.Kind() == reflect.String && !isWord(s) {
		return strconv.Quote(s)
	}
	return s
}
