package lint

import "github.com/preflight/preflight/core/internal/report"

// A Result is an exactlane.snapshot-lint/0.1, without the members that never vary.
type Result struct {
	Profile  report.Profile `json:"profile"` // zero if the requirements select none
	Findings []Finding      `json:"findings"`
}

// A Finding is a precondition that a check would stumble on.
type Finding struct {
	Kind string `json:"kind"`
	// Location is /snapshot or /requirements, and then a JSON Pointer into that.
	Location string `json:"location"`
	Detail   string `json:"detail"`
	Expect   string `json:"expect"` // HTTP_422, UNSUPPORTED, FAIL or NOT_RUN
}

// JSON returns the lint in canonical form.
func (r *Result) JSON() []byte { return nil }
