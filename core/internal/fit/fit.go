// Package fit checks what a workflow sends to one tool, and reads from it,
// against the tool's schemas.
package fit

import (
	"strconv"

	"github.com/preflight/preflight/core/internal/budget"
	"github.com/preflight/preflight/core/internal/finding"
	"github.com/preflight/preflight/core/strictjson"
)

// Inputs holds the members of a tool's requirement that concern its arguments,
// already validated. A member that the requirement lacks is absent.
type Inputs struct {
	Provided strictjson.Value // provided_input_fields
	Optional strictjson.Value // optional_input_fields; shares no name with Provided
	Schema   strictjson.Value // provided_input_schema
	Examples strictjson.Value // example_calls
}

// Outputs holds the members of a tool's requirement that concern its results,
// already validated. A member that the requirement lacks is absent.
type Outputs struct {
	Required strictjson.Value // required_output_paths
	Optional strictjson.Value // optional_output_paths; shares no path with Required
	When     strictjson.Value // output_when
	Accepted strictjson.Value // accepted_output_schema
	Examples strictjson.Value // example_results
}

// CheckIDs lists the checks that CheckInputs makes, in its order, for a caller
// that cannot run them. The input schema is needed if there are any.
func (in Inputs) CheckIDs(tool string) []string {
	prefix := "tool:" + tool + ":"
	ids := appendKeys(appendKeys(nil, prefix+"input:", in.Provided), prefix+"input:", in.Optional)
	if in.Provided.Exists() || in.Optional.Exists() {
		ids = append(ids, prefix+"required-inputs", prefix+"input")
	} else if in.Schema.Exists() {
		ids = append(ids, prefix+"input")
	}
	return appendIndexes(ids, prefix+"call:", in.Examples)
}

// CheckIDs lists the checks that CheckOutputs makes, in its order, for a caller
// that cannot run them. The output schema is needed if there are any.
func (out Outputs) CheckIDs(tool string) []string {
	prefix := "tool:" + tool + ":"
	ids := appendKeys(appendKeys(nil, prefix+"output:", out.Required), prefix+"output:", out.Optional)
	if out.Accepted.Exists() || out.When.Exists() {
		ids = append(ids, prefix+"output")
	}
	return appendIndexes(ids, prefix+"result:", out.Examples)
}

func appendKeys(ids []string, prefix string, object strictjson.Value) []string {
	for i := range object.Len() {
		ids = append(ids, prefix+object.At(i).Key())
	}
	return ids
}

func appendIndexes(ids []string, prefix string, array strictjson.Value) []string {
	for i := range array.Len() {
		ids = append(ids, prefix+strconv.Itoa(i))
	}
	return ids
}

// A Session runs the checks of one report. It is not safe for concurrent use.
type Session struct {
	budget   *budget.Budget
	warnings []finding.Warning
}

// NewSession returns a session that spends b.
func NewSession(b *budget.Budget) *Session { return &Session{budget: b} }

// Release lets a later session reuse this one's memory. What it returned stays valid.
func (s *Session) Release() {}

// Warnings returns the warnings that the checks so far have raised.
func (s *Session) Warnings() []finding.Warning { return s.warnings }

// Assumptions returns, as sentences for a report's limitations, the assumptions
// on which the checks so far have rested.
func (s *Session) Assumptions() []string { return nil }

// Readable returns the check of a tool's schema itself, which the caller gives
// its id: PASS, or UNSUPPORTED when nothing in the schema can be read.
func (s *Session) Readable(schema strictjson.Value) finding.Finding {
	if kind := schema.Kind(); kind != strictjson.Object && kind != strictjson.Bool {
		return finding.Finding{Result: finding.Unsupported, Code: "SCHEMA_MALFORMED", Evidence: schema, Reason: "the schema is not an object"}
	}
	return finding.Finding{Result: finding.Pass, Evidence: schema}
}

// CheckInputs appends the findings for a tool's readable input schema.
func (s *Session) CheckInputs(dst []finding.Finding, tool string, schema strictjson.Value, in Inputs) []finding.Finding {
	return appendUndecided(dst, in.CheckIDs(tool), schema)
}

// CheckOutputs appends the findings for a tool's readable output schema.
func (s *Session) CheckOutputs(dst []finding.Finding, tool string, schema strictjson.Value, out Outputs) []finding.Finding {
	return appendUndecided(dst, out.CheckIDs(tool), schema)
}

func appendUndecided(dst []finding.Finding, ids []string, schema strictjson.Value) []finding.Finding {
	for _, id := range ids {
		dst = append(dst, finding.Finding{CheckID: id, Result: finding.Unsupported, Code: "UNDECIDED", Evidence: schema, Reason: "no proof either way"})
	}
	return dst
}
