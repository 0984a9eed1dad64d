package core_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors"
	"github.com/preflight/preflight/testvectors/oracle"
)

type (
	object = oracle.Object
	raw    = json.RawMessage
)

var env = core.Env{Now: testvectors.Now()}

const protocol = `{"name":"mcp","revision":"2026-07-28","transport":"streamable-http"}`

// listing returns a snapshot of the tools that every profile accepts.
func listing(tools ...string) raw {
	return raw(`{"protocol":` + protocol + `,"tools":[` + strings.Join(tools, ",") + `]}`)
}

// workflow returns valid requirements of a version around the tools and further members.
func workflow(version, tools string, members ...string) raw {
	head := `"schema_version":"exactlane.consumer-requirements/` + version + `","protocol_revision":"2026-07-28","transport":"streamable-http"`
	return raw("{" + strings.Join(append(members, head, `"required_tools":[`+tools+`]`), ",") + "}")
}

// numbered joins n copies of format, each given its number.
func numbered(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func call(tb testing.TB, op string, request object, env core.Env) []byte {
	tb.Helper()
	response, err := core.CallWithoutRecovery(op, oracle.Encode(request), env)
	if err != nil {
		tb.Fatalf("%s was refused: %v", op, err)
	}
	return response
}

func decode[T any](tb testing.TB, text []byte) (value T) {
	tb.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		tb.Fatal(err)
	}
	return value
}

func check(tb testing.TB, snapshot, requirements any) *core.Report {
	tb.Helper()
	return decode[core.CheckResult](tb, call(tb, "check", object{"snapshot": snapshot, "requirements": requirements}, env)).Report
}

func refusalOf(tb testing.TB, err error) *core.Error {
	tb.Helper()
	refusal, ok := errors.AsType[*core.Error](err)
	if !ok {
		tb.Fatalf("got %v, want a refusal", err)
	}
	return refusal
}

// outcome returns a check's result and code, or "" if the report has no such check.
func outcome(r *core.Report, id string) string {
	for _, c := range r.Checks {
		if c.CheckID == id {
			return strings.TrimSpace(c.Result + " " + c.Code)
		}
	}
	return ""
}

// usingAll returns requirements that send each typed field of each tool, and require its typed outputs.
func usingAll(tools []object) object {
	typed := func(schema any) object {
		claims := object{}
		for key, property := range oracle.AsObject(oracle.AsObject(schema)["properties"]) {
			if name, ok := oracle.AsObject(property)["type"].(string); ok && !strings.ContainsAny(key, ".[]") {
				claims[key] = name
			}
		}
		return claims
	}
	var required []any
	for _, tool := range tools {
		required = append(required, object{
			"name": tool["name"], "provided_input_fields": typed(tool["inputSchema"]), "required_output_paths": typed(tool["outputSchema"]),
			"required_annotations": object{"readOnlyHint": true},
		})
	}
	return object{"required_tools": required}
}
