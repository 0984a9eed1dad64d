package core_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors/oracle"
)

var requestMembers = object{
	"capability_key": "key", "revision_label": "v2", "capability_revision_id": "id", "source_kind": "CALLER_PROVIDED",
	"profile": object{"id": "mcp-consumer-fit", "version": "0.2"}, "requirements": workflow("0.2", `{"name":"a"}`),
	"snapshot": listing(), "previous": object{"snapshot": listing(), "report": object{}},
}

var requiredMembers = map[core.Shape][]string{
	core.InlineCheck:   {"snapshot", "requirements"},
	core.ToolCheck:     {"capability_key", "snapshot", "requirements"},
	core.RevisionCheck: {"capability_key", "revision_label", "source_kind", "profile", "requirements", "snapshot", "previous"},
	core.StoredCheck:   {"capability_revision_id", "profile", "requirements", "source_kind"},
	core.Capability:    {"capability_key", "revision_label", "snapshot"},
}

// readRequest reads the least request of a shape, with some members replaced.
func readRequest(shape core.Shape, without string, with object) (*core.Request, error) {
	request := object{}
	for _, name := range requiredMembers[shape] {
		request[name] = requestMembers[name]
	}
	maps.Copy(request, with)
	delete(request, without)
	return core.ReadRequest(shape, must(core.Parse(oracle.Encode(request))))
}

func TestEachShapeNeedsItsMembers(t *testing.T) {
	for shape, names := range requiredMembers {
		r := must(readRequest(shape, "", nil))
		if (r.Snapshot != nil) != slices.Contains(names, "snapshot") || (r.CapabilityKey == "key") != slices.Contains(names, "capability_key") {
			t.Errorf("shape %d is read as %+v", shape, r)
		}
		for _, name := range names {
			_, missing := readRequest(shape, name, nil)
			_, null := readRequest(shape, "", object{name: nil})
			for _, err := range []error{missing, null} {
				if e := refusalOf(t, err); e.Status != 422 || len(e.Details.Problems) != 1 || e.Details.Problems[0].Path != "/"+name {
					t.Errorf("shape %d without %s: got %s", shape, name, e.JSON())
				}
			}
		}
	}
}

func TestRequestRules(t *testing.T) {
	profile := func(id, version string) object { return object{"profile": object{"id": id, "version": version}} }
	onlySnapshot := object{"previous": object{"snapshot": listing()}}
	for _, c := range []struct {
		shape core.Shape
		with  object
		want  string
	}{
		{core.InlineCheck, object{"capability_key": strings.Repeat("é", 128), "revision_label": nil, "previous": nil}, "accepted"},
		{core.InlineCheck, object{"capability_key": strings.Repeat("k", 129)}, "INVALID_REQUEST"},
		{core.InlineCheck, object{"revision_label": 2}, "INVALID_REQUEST"},
		{core.InlineCheck, object{"now": "2020-01-01T00:00:00Z"}, "INVALID_REQUEST"},
		{core.InlineCheck, object{"previous": "v1"}, "INVALID_REQUEST"},
		{core.InlineCheck, object{"previous": object{"snapshot": 1}}, "INVALID_SNAPSHOT"},
		{core.InlineCheck, onlySnapshot, "accepted"},
		{core.ToolCheck, onlySnapshot, "INVALID_REQUEST"},
		{core.RevisionCheck, onlySnapshot, "INVALID_REQUEST"},
		{core.StoredCheck, object{"previous_capability_revision_id": "old"}, "accepted"},
		{core.StoredCheck, object{"snapshot": listing()}, "INVALID_REQUEST"},
		{core.StoredCheck, profile("mcp-consumer-fit", "0.3"), "PROFILE_VERSION_MISMATCH"},
		{core.StoredCheck, object{"requirements": raw(`{"required_tools":[{"name":"a"}]}`)}, "PROFILE_VERSION_MISMATCH"},
		{core.StoredCheck, profile("mcp-consumer-fit", "2.0"), "UNSUPPORTED_PROFILE"},
		{core.StoredCheck, profile("other", "0.2"), "UNSUPPORTED_PROFILE"},
		{core.StoredCheck, object{"source_kind": 1}, "INVALID_REQUEST"},
		{core.StoredCheck, object{"source_kind": "LIVE_ENDPOINT", "requirements": 1}, "LIVE_MODE_DISABLED"},
		{core.Capability, object{"url": "https://example.com/mcp"}, "LIVE_MODE_DISABLED"},
		{core.Capability, object{"snapshot": "https://example.com/mcp"}, "LIVE_MODE_DISABLED"},
	} {
		got := ""
		if _, err := readRequest(c.shape, "", c.with); err != nil {
			got = refusalOf(t, err).Code
		}
		if got = cmp.Or(got, "accepted"); got != c.want {
			t.Errorf("shape %d with %s: got %s, want %s", c.shape, oracle.Encode(c.with), got, c.want)
		}
	}
}

func TestCheckRefusesAnUnfinishedRequest(t *testing.T) {
	s, req := must(core.ParseSnapshot(listing())), must(core.ParseRequirements(workflow("1.0", `{"name":"a"}`)))
	for i, request := range []*core.Request{
		nil, {Snapshot: s}, {Snapshot: &core.Snapshot{}, Requirements: req},
		{Snapshot: s, Requirements: req, Previous: &core.Previous{}},
		{Snapshot: s, Requirements: req, PreviousRevisionID: "not loaded"},
		{Snapshot: s, Requirements: req, RevisionLabel: strings.Repeat("v", 129)},
	} {
		if _, err := core.Check(request, env); refusalOf(t, err).Code != "INVALID_REQUEST" {
			t.Errorf("request %d: got %v", i, err)
		}
	}
	if _, err := core.Call("chek", []byte(`{}`), env); refusalOf(t, err).Code != "UNKNOWN_OPERATION" {
		t.Errorf("an unknown op: got %v", err)
	}
}
