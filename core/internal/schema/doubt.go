package schema

import "github.com/preflight/preflight/core/strictjson"

// A Doubt is the reason why a question has no answer.
type Doubt struct {
	Code   string
	Reason string
	Place  strictjson.Value // may be absent
	Kinds  Types            // on a node: the kinds of value that it concerns
}

// The codes of doubts.
const (
	CodeMalformed       = "SCHEMA_MALFORMED"
	CodeUnknownDialect  = "DIALECT_UNKNOWN"
	CodeRemoteRef       = "REF_REMOTE"
	CodeDanglingRef     = "REF_DANGLING"
	CodeRefLoop         = "REF_LOOP"
	CodePattern         = "PATTERN_UNDECIDED"
	CodeFormatReading   = "FORMAT_DEPENDENT"
	CodeNullableReading = "NULLABLE_DEPENDENT"
	CodeBudget          = "BUDGET_EXHAUSTED"
	CodeUndecided       = "UNDECIDED"
)

// NewDoubt returns a doubt about every kind of value.
//
//go:noinline
func NewDoubt(code string, place strictjson.Value, reason string) *Doubt {
	return &Doubt{Code: code, Reason: reason, Place: place, Kinds: Anything}
}

// OutOfBudget is the doubt of work that stopped at place.
func OutOfBudget(place strictjson.Value) *Doubt {
	return NewDoubt(CodeBudget, place, "the work budget ran out on this schema")
}

// TooDeep is the doubt of recursion that stopped at place.
func TooDeep(place strictjson.Value) *Doubt {
	return NewDoubt(CodeBudget, place, "the schema nests or refers too deeply to be followed")
}
