package compile

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The layout of Go's function table, which debug/gosym reads too. Its magic number
// changes whenever the layout does, and then the build fails here.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	// Offsets in the header.
	headerFunctionCount = 8
	headerNames         = 32
	headerValues        = 56
	headerFunctions     = 64

	// Offsets in a function's record.
	recordName      = 4
	recordStackSize = 16
	recordFile      = 20
	recordLine      = 24
	recordDataCount = 28
	recordUnit      = 32
	recordStartLine = 36
	recordData      = 44
)

// The runtime reads a function's name for two things besides a stack trace: to tell
// its own goroutines by their prefix, and to word the panic of a method on a nil
// pointer, which it does by parsing. So two names serve for all.
const (
	runtimePrefix = "runtime."
	runtimeName   = "\x00" + runtimePrefix + "f"
	otherName     = "\x00p.(*T).f"
)

// dropTraceTables clears the names of functions, and the tables that map code to
// files and lines. They survive the linker's -s -w and hardly compress, yet serve
// only to print a stack trace. The tables that the collector and recover need are
// packed together, unchanged.
func dropTraceTables(memory []byte) error {
	start := bytes.Index(memory, []byte(tableMagic))
	if start < 0 || start != bytes.LastIndex(memory, []byte(tableMagic)) {
		return errLayout
	}
	table := memory[start:]
	header := func(offset int) int { return int(binary.LittleEndian.Uint64(table[offset:])) }
	functions, values := table[header(headerFunctions):], table[header(headerValues):header(headerFunctions)]

	oldNames, old := slices.Clone(table[header(headerNames):header(headerValues)]), slices.Clone(values)
	clear(table[header(headerNames):header(headerFunctions)])
	copy(table[header(headerNames):], runtimeName+otherName)
	moved, end := map[uint32]uint32{0: 0}, 1 // offset 0 means that there is no table
	keep := func(field []byte) {
		from := binary.LittleEndian.Uint32(field)
		if _, done := moved[from]; !done {
			moved[from] = uint32(end)
			end += copy(values[end:], valueTable(old[from:]))
		}
		binary.LittleEndian.PutUint32(field, moved[from])
	}
	for i := range header(headerFunctionCount) {
		record := functions[binary.LittleEndian.Uint32(functions[8*i+4:]):]
		for _, field := range []int{recordFile, recordLine, recordUnit, recordStartLine} {
			clear(record[field:][:4])
		}
		name := 1
		if !bytes.HasPrefix(oldNames[binary.LittleEndian.Uint32(record[recordName:]):], []byte(runtimePrefix)) {
			name += len(runtimeName)
		}
		binary.LittleEndian.PutUint32(record[recordName:], uint32(name))
		keep(record[recordStackSize:])
		for j := range binary.LittleEndian.Uint32(record[recordDataCount:]) {
			keep(record[recordData+4*j:])
		}
	}
	return nil
}

// valueTable returns the table at the start of data: pairs of varints, ended by a
// zero in the place of any pair but the first.
func valueTable(data []byte) []byte {
	in := reader{rest: data}
	for first := true; in.number() != 0 || first; first = false {
		in.number()
	}
	return data[:len(data)-len(in.rest)]
}
