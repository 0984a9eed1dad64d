package core

import "github.com/preflight/preflight/core/strictjson"

// A Request is the input of Check. Snapshot and Requirements are required.
type Request struct {
	Snapshot     *Snapshot
	Requirements *Requirements

	// CapabilityKey and RevisionLabel name the server and its revision in the
	// report, in at most 128 characters each.
	CapabilityKey, RevisionLabel string

	// RevisionID is the id under which Snapshot is stored, if it is.
	RevisionID string
	// PreviousRevision, stored under PreviousRevisionID, makes the report list
	// the changes since then as revision_changes.
	PreviousRevisionID string
	PreviousRevision   *Snapshot

	// Previous asks for a revision receipt.
	Previous *Previous
}

// Previous is the earlier check that a receipt compares with.
type Previous struct {
	Snapshot *Snapshot
	// Report and Receipt are optional. Without a report, the previous snapshot
	// is evaluated as of now and the baseline is NOT_AVAILABLE.
	Report, Receipt strictjson.Value
}

// A Shape is a set of members that a request may have.
type Shape uint8

// The shapes.
const (
	// InlineCheck is {snapshot, requirements, capability_key?, revision_label?,
	// previous?}, the request of Call("check").
	InlineCheck Shape = iota
	// ToolCheck is the arguments of the MCP tool: an InlineCheck that requires
	// capability_key, and a report in previous.
	ToolCheck
	// RevisionCheck is {capability_key, revision_label, source_kind, profile,
	// requirements, snapshot, previous}.
	RevisionCheck
	// StoredCheck is {capability_revision_id, previous_capability_revision_id?,
	// profile, requirements, source_kind}. The caller loads what the ids name
	// into Snapshot, CapabilityKey, RevisionLabel and PreviousRevision.
	StoredCheck
	// Capability is {capability_key, revision_label, snapshot}, a revision to store.
	Capability
)

// ReadRequest reads and validates a request of the given shape.
func ReadRequest(shape Shape, v strictjson.Value) (*Request, error) { return nil, errPending }
