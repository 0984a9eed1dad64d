package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors/oracle"
)

func TestFreshnessAtItsEdges(t *testing.T) {
	for age, want := range map[time.Duration]string{
		time.Minute:                       "PASS",
		time.Minute + time.Millisecond:    "NOT_RUN SNAPSHOT_STALE",
		-5 * time.Minute:                  "PASS",
		-5*time.Minute - time.Millisecond: "NOT_RUN SNAPSHOT_FROM_FUTURE",
	} {
		snapshot := object{"captured_at": env.Now.Add(-age).In(time.FixedZone("", -9000)), "tools": []any{}}
		if got := outcome(check(t, snapshot, workflow("1.0", `{"name":"a"}`, `"max_snapshot_age_seconds":60`)), "snapshot:freshness"); got != want {
			t.Errorf("at the age %v: got %s, want %s", age, got, want)
		}
	}
	ancient := object{"captured_at": "0001-01-01T00:00:00Z"}
	if got := outcome(check(t, ancient, workflow("1.0", `{"name":"a"}`, `"max_snapshot_age_seconds":9223372036854775807`)), "snapshot:freshness"); got != "PASS" {
		t.Errorf("under the largest limit: got %s", got)
	}
}

func TestRulesOnHowASchemaIsWritten(t *testing.T) {
	const outside, malformed, badHeader = "UNSUPPORTED KEYWORD_OUTSIDE_PROFILE", "UNSUPPORTED SCHEMA_MALFORMED", "FAIL HEADER_INVALID"
	for _, c := range []struct{ version, property, id, want string }{
		{"0.2", `{"type":"string","default":{"enum":1},"examples":[{"$ref":1}]}`, "input-schema", "PASS"},
		{"0.2", `{"properties":{"format":{},"$ref":{}}}`, "input-schema", "PASS"},
		{"0.2", `{"items":{"additionalProperties":{"x-order":1}}}`, "input-schema", outside},
		{"0.2", `{"items":[{"minimum":1}]}`, "input-schema", outside},
		{"0.2", `{"format":"date"}`, "input-schema", outside},
		{"0.2", `{"type":["string"]}`, "input-schema", outside},
		{"0.2", `{"type":"text"}`, "input-schema", malformed},
		{"0.2", `{"required":[1]}`, "input-schema", malformed},
		{"0.2", `"string"`, "input-schema", malformed},
		{"0.2", `{"x-mcp-header":"A"}`, "x-mcp-header", ""},
		{"0.3", `{"format":7}`, "input-schema", malformed},
		{"0.3", `{"type":"string","readOnly":false,"writeOnly":true,"deprecated":true}`, "input:x", "PASS"},
		{"0.3", `{"type":"array","items":{"format":"unheard-of"}}`, "input:x", outside},
		{"1.0", `{"type":"string","format":"date","readOnly":true,"x-order":1}`, "input:x", "PASS"},

		{"1.0", `{"type":["array","null"]}`, "input-array-items", "FAIL ARRAY_WITHOUT_ITEMS"},
		{"1.0", `{"anyOf":[{"type":"array","prefixItems":[{}]}]}`, "input-array-items", "FAIL ARRAY_WITHOUT_ITEMS"},
		{"1.0", `{"type":"array","items":true,"default":{"type":"array"}}`, "input-array-items", "PASS"},
		{"1.0", `{"type":"array","items":null}`, "input-array-items", malformed},

		{"1.0", `{"type":["string","null"],"x-mcp-header":"A"}`, "x-mcp-header", "PASS"},
		{"1.0", `{"type":"integer","maximum":9007199254740991,"x-mcp-header":"A"}`, "x-mcp-header", "PASS"},
		{"1.0", `{"type":"integer","maximum":9007199254740992,"x-mcp-header":"A"}`, "x-mcp-header", badHeader},
		{"1.0", `{"type":"string","x-mcp-he\u0061der":""}`, "x-mcp-header", badHeader},
		{"1.0", `{"type":"string","x-mcp-header":"\u212a"}`, "x-mcp-header", badHeader},
		{"1.0", `{"type":"string","x-mcp-header":7}`, "x-mcp-header", badHeader},
		{"1.0", `{"x-mcp-header":"A"}`, "x-mcp-header", badHeader},
		{"1.0", `{"$defs":{"properties":{"items":{"type":"string","x-mcp-header":"A"}}}}`, "x-mcp-header", badHeader},
		{"1.0", `{"properties":{"x-mcp-header":{}},"default":{"x-mcp-header":1}}`, "x-mcp-header", ""},
	} {
		r := check(t, listing(`{"name":"a","inputSchema":{"type":"object","properties":{"x":`+c.property+`}}}`),
			workflow(c.version, `{"name":"a","provided_input_fields":{"x":"string"},"array_item_schema_requirements":[{"schema_location":"input"}]}`))
		if got := outcome(r, "tool:a:"+c.id); got != c.want {
			t.Errorf("%s in %s: %s is %q, want %q", c.property, c.version, c.id, got, c.want)
		}
	}
}

// failing returns a request whose report has one long failure for each of ten tools, and a passing field in each.
func failing(version string, keyLength int) (snapshot, requirements raw) {
	const n = 10
	key := strings.Repeat("k", keyLength)
	return listing(numbered(n, `{"name":"t%d","inputSchema":{"type":"object","properties":{"ok":{"type":"string"},"`+key+`":{"type":"string"}}}}`)),
		workflow(version, numbered(n, `{"name":"t%d","provided_input_fields":{"ok":"string","`+key+`":"integer"}}`))
}

func TestReportsShedDetailButNoOutcome(t *testing.T) {
	seen := map[string]bool{}
	for keyLength := 1; keyLength < 1600; keyLength += 13 {
		snapshot, requirements := failing("0.1", keyLength)
		small := check(t, snapshot, requirements)
		if size := len(small.JSON()); size > 16<<10 {
			t.Fatalf("keys of %d: the report has %d bytes", keyLength, size)
		}
		note := small.Limitations[len(small.Limitations)-1]
		if seen[note], seen[small.Verdict] = true, true; small.Verdict == "SYSTEM_ERROR" {
			continue
		}
		_, unbounded := failing("1.0", keyLength)
		for _, c := range check(t, snapshot, unbounded).Checks {
			if got, want := outcome(small, c.CheckID), strings.TrimSpace(c.Result+" "+c.Code); got != want {
				t.Fatalf("keys of %d: %.40s is %q, want %q", keyLength, c.CheckID, got, want)
			}
		}
		if lost := small.Checks[4].EvidencePath == ""; lost != strings.Contains(note, "shed") {
			t.Fatalf("keys of %d: detail lost is %t, and the last limitation is %q", keyLength, lost, note)
		}
	}
	if !seen["FAIL"] || !seen["SYSTEM_ERROR"] || len(seen) < 6 {
		t.Errorf("the sizes did not reach enough steps of shedding: %v", seen)
	}
}

func TestStoredChecksListWhatFitsAndCanBeVerified(t *testing.T) {
	for _, keyLength := range []int{1, 60, 200} {
		snapshot, requirements := failing("0.1", keyLength)
		request := core.Request{Snapshot: must(core.ParseSnapshot(snapshot)), Requirements: must(core.ParseRequirements(requirements)), CapabilityKey: "key"}
		stored := request
		stored.RevisionID, stored.PreviousRevisionID = "new", "old"
		stored.PreviousRevision = must(core.ParseSnapshot(listing(numbered(500, `{"name":"gone%d"}`))))
		r := must(core.Check(&stored, core.Env{Now: env.Now, RunID: "run"})).Report
		text, changes := r.JSON(), r.RevisionChanges
		if len(text) > 16<<10 || len(text) < 16<<10-200 || changes.Total != 510 || changes.Changes[0].Scope != "REQUIRED_TOOL" || r.Subject.RevisionID != "new" {
			t.Errorf("keys of %d: %d bytes, with %+v", keyLength, len(text), changes)
		}

		differences := func(text string) string {
			saved := must(core.ReadReport(must(core.Parse([]byte(text)))))
			fresh := must(core.Check(&request, core.Env{Now: saved.EvaluatedAt, RunID: saved.RunID}))
			return fmt.Sprint(saved.Differences(must(core.Parse(fresh.JSON()))))
		}
		if got := differences(`{"check": ` + string(oracle.EncodeShuffled(oracle.Seeded(1), oracle.Decode(text))) + `}`); got != "[]" {
			t.Errorf("an honest report differs in %s", got)
		}
		forged := strings.Replace(string(text), `"result":"PASS"`, `"result":"FAIL","x":1`, 1)
		if got := differences(forged); got != `[{/checks/0/result snapshot:schema-version "FAIL" "PASS"} {/checks/0/x snapshot:schema-version 1 }]` {
			t.Errorf("a forged report differs in %s", got)
		}
	}
	if _, err := core.ReadReport(must(core.Parse(listing()))); refusalOf(t, err).Code != "INVALID_REPORT" {
		t.Errorf("a snapshot as a report: got %v", err)
	}
}
