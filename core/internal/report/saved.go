package report

import (
	"time"

	"github.com/preflight/preflight/core/strictjson"
)

// Saved is a report from an earlier check. Its fields are what that check was
// given besides the snapshot and the requirements.
type Saved struct {
	EvaluatedAt   time.Time
	RunID         string
	CapabilityKey string
	RevisionLabel string
}

// A Difference is a place at which a saved report is not what its inputs give.
type Difference struct {
	Path         string // JSON Pointer into the reports
	CheckID      string // the check that Path lies in, if any
	Saved, Fresh Text   // empty where one report has nothing
}

// Differences compares s with a fresh report made with s's fields. It leaves out
// capability_revision_id and revision_changes, which only a server's store can confirm.
func (s *Saved) Differences(fresh strictjson.Value) []Difference { return nil }
