// Command unwind does what makes the runtime read its function table: it grows a
// stack, collects garbage that only the stack keeps alive, and recovers from a panic.
package main

import "runtime"

func main() {}

var last *int32

func descend(depth int32, sum *int32) {
	if depth == 0 {
		runtime.GC()
		for range 100_000 {
			last = new(int32) // would overwrite whatever was freed wrongly
		}
		_ = make([]int, depth)[depth]
	}
	last = new(depth)
	mine := last
	defer func() { *sum += *mine }()
	descend(depth-1, sum)
}

type value struct{ n int32 }

func (v value) get() int32 { return v.n }

var nilPointer interface{ get() int32 } = (*value)(nil)

// callOnNil raises the one panic that the runtime words from a function's name.
func callOnNil() {
	defer func() { _ = recover() }()
	nilPointer.get()
}

//go:wasmexport survive
func survive(depth int32) (sum int32) {
	callOnNil()
	defer func() { _ = recover() }()
	descend(depth, &sum)
	return -1
}

//go:wasmexport die
func die() { descend(1, new(int32)) }
