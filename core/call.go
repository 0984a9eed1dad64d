package core

import (
	"time"

	"github.com/preflight/preflight/core/strictjson"
)

// Env is what the core cannot find out for itself.
type Env struct {
	Now   time.Time
	RunID string // optional; by default it derives from the digests and Now
}

// Call answers a JSON request with JSON. The op is check, lint, diff, hosts or
// draft. The response shares no memory with the request.
func Call(op string, request []byte, env Env) (response []byte, err error) { return nil, errPending }

// CallValue is Call for a request that has been parsed already.
func CallValue(op string, request strictjson.Value, env Env) (response []byte, err error) {
	return nil, errPending
}

// Check evaluates a snapshot against requirements.
func Check(request *Request, env Env) (*CheckResult, error) { return nil, errPending }

// Lint lists the preconditions that a check of the two values would stumble on.
// It answers however wrong they are.
func Lint(snapshot, requirements strictjson.Value, env Env) *LintResult { return &LintResult{} }

// Diff says what changed between two snapshots, and whether a well-behaved
// caller of the first breaks.
func Diff(before, after *Snapshot) *DiffResult { return &DiffResult{} }
