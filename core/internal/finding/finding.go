// Package finding holds the outcome of a check as a value.
package finding

import "github.com/preflight/preflight/core/strictjson"

// Result is what one check concluded. The values rise in precedence.
type Result uint8

// The results. Zero is invalid, so a forgotten result cannot pass.
const (
	Pass Result = iota + 1
	NotRun
	Unsupported
	Fail
	Error
)

// String returns the result's name in a report.
func (r Result) String() string {
	switch r {
	case Pass:
		return "PASS"
	case NotRun:
		return "NOT_RUN"
	case Unsupported:
		return "UNSUPPORTED"
	case Fail:
		return "FAIL"
	default:
		return "ERROR"
	}
}

// A Finding is the outcome of one check.
type Finding struct {
	CheckID string
	Result  Result
	Code    string // stable and upper case; empty on a pass
	Reason  string // `search requires "region", which the workflow never sends`
	Hint    string // `add "region" to provided_input_fields`

	Expected, Observed string // canonical JSON text, or empty

	Evidence    strictjson.Value // the place in the snapshot, if any
	Requirement strictjson.Value // the place in the requirements, if any

	Counterexample Counterexample
}

// A Counterexample is a value that shows a failure. The zero value is none.
type Counterexample struct {
	Instance string // canonical JSON text of a whole arguments object or result
	Path     string // JSON Pointer to the offending part of Instance, which may be a missing key
}

// A Warning is worth knowing but never changes the verdict.
type Warning struct {
	CheckID  string // the check that raised it
	Code     string
	Reason   string
	Hint     string
	Evidence strictjson.Value // the place in the snapshot, if any
}
