package oracle

import (
	"iter"
	"maps"
	"slices"
)

// Shrink makes a value smaller for as long as keep holds for the smaller one.
func Shrink(value any, keep func(any) bool) any {
	for progress := true; progress; {
		progress = false
		for candidate := range smaller(value) {
			if keep(candidate) {
				value, progress = candidate, true
				break
			}
		}
	}
	return value
}

// smaller yields the value with one part removed, or replaced by something inside it.
func smaller(value any) iter.Seq[any] {
	return func(yield func(any) bool) {
		for _, part := range parts(value) {
			if !yield(part.without()) {
				return
			}
		}
		for _, part := range parts(value) {
			for _, inner := range append(parts(part.value), part) {
				if AsObject(inner.value) != nil && !yield(inner.value) {
					return
				}
			}
			for candidate := range smaller(part.value) {
				if !yield(part.with(candidate)) {
					return
				}
			}
		}
	}
}

// A part is a member or an element, with the means to copy its parent without it or with another.
type part struct {
	value   any
	without func() any
	with    func(any) any
}

func parts(value any) []part {
	var all []part
	object, array := AsObject(value), AsArray(value)
	for _, key := range Keys(object) {
		all = append(all, part{
			object[key],
			func() any { parent := maps.Clone(object); delete(parent, key); return parent },
			func(other any) any { parent := maps.Clone(object); parent[key] = other; return parent },
		})
	}
	for i, item := range array {
		all = append(all, part{
			item,
			func() any { return slices.Delete(slices.Clone(array), i, i+1) },
			func(other any) any { return slices.Replace(slices.Clone(array), i, i+1, other) },
		})
	}
	return all
}
