package core

import (
	"github.com/preflight/preflight/core/internal/draft"
	"github.com/preflight/preflight/core/strictjson"
)

// A DraftResult holds drafted Requirements as JSON text, and in Omitted the
// Tool, Claim and Reason of whatever was left out of them.
type DraftResult = draft.Result

// Draft writes requirements that pass against s today: for the named tools, or
// for all if there are none. calls is absent, or an array of recorded tools/call
// requests or their params; the draft then covers only what they use.
func Draft(s *Snapshot, tools []string, calls strictjson.Value) (*DraftResult, error) {
	return nil, &Error{Status: 500, Code: "INTERNAL_ERROR", Message: "not available in this build"}
}
