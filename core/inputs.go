package core

import "github.com/preflight/preflight/core/strictjson"

// Parse reads strict JSON for the Read functions. It is strictjson.Parse, with a
// syntax error turned into an *Error.
func Parse(data []byte) (strictjson.Value, error) { return strictjson.Value{}, errPending }

// A Snapshot is a server's tools/list result.
type Snapshot struct{}

// ReadSnapshot reads a snapshot in any form: with or without a version, inside a
// JSON-RPC response, or as a bare array of tools.
func ReadSnapshot(v strictjson.Value) (*Snapshot, error) { return nil, errPending }

// ParseSnapshot is ReadSnapshot for JSON text.
func ParseSnapshot(data []byte) (*Snapshot, error) { return nil, errPending }

// Stored returns the canonical text of the members that count. Read again, it
// gives the same digest and the same reports.
func (s *Snapshot) Stored() []byte { return nil }

// Digest returns the digest of the stored form.
func (s *Snapshot) Digest() string { return "" }

// Locate follows a pointer into the stored form, such as an evidence_path, to the
// same place in the document that was read. If nothing is there, it returns the
// nearest value above. The value's Position, Offset and Pointer place it in the file.
func (s *Snapshot) Locate(pointer string) strictjson.Value { return strictjson.Value{} }

// Requirements say what a workflow needs from a server.
type Requirements struct{}

// ReadRequirements reads requirements of any version. An error lists every problem.
func ReadRequirements(v strictjson.Value) (*Requirements, error) { return nil, errPending }

// ParseRequirements is ReadRequirements for JSON text.
func ParseRequirements(data []byte) (*Requirements, error) { return nil, errPending }

// ReadReport reads a report that an earlier check wrote, on its own or as the
// member "check" of a response.
func ReadReport(v strictjson.Value) (*SavedReport, error) { return nil, errPending }

var errPending = &Error{Status: 500, Code: "INTERNAL_ERROR", Message: "not available in this build"}
