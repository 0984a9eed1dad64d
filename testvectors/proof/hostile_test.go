package proof

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors/oracle"
)

// allocated returns the bytes that do allocates, which bound its peak memory.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

const hostileMemory = 256 << 20

func TestBrokenJSONIsRefused(t *testing.T) {
	for _, c := range []struct{ name, snapshot, mentions string }{
		{"truncated", `{"tools":[{"name":"t","inputSchema":{"type":"obj`, "end"},
		{"duplicate keys", `{"tools":[{"name":"a","name":"b"}]}}`, `"name"`},
		{"100,000 nested arrays", strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}", "128"},
		{"invalid UTF-8", "[{\"name\":\"\xff\"}]}", "UTF-8"},
	} {
		for _, op := range []string{"check", "lint", "diff", "hosts", "draft"} {
			var err error
			memory := allocated(func() { _, err = core.Call(op, []byte(`{"snapshot":`+c.snapshot), env) })
			refusal, ok := errors.AsType[*core.Error](err)
			if !ok || refusal.Details.Line != 1 || refusal.Details.Column == 0 || !strings.Contains(refusal.Message, c.mentions) || memory > hostileMemory {
				t.Errorf("%s, %s: %d bytes allocated, and the error %v", c.name, op, memory, err)
			}
		}
	}
}

// Each case lists the results that would be honest.
var hostileSchemas = []struct{ name, sub, super, honest string }{
	{"a reference to itself", `{"type":"string"}`, `{"$ref":"#"}`, "UNSUPPORTED NOT_RUN"},
	{"a loop of two", `{"type":"string"}`, `{"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/b"},"b":{"allOf":[{"$ref":"#/$defs/a"}]}}}`, "UNSUPPORTED NOT_RUN"},
	{"a loop through not", `{"const":1}`, `{"not":{"$ref":"#"}}`, "UNSUPPORTED NOT_RUN"},
	{"a remote reference", `{"type":"string"}`, `{"$ref":"https://example.test/schema"}`, "UNSUPPORTED NOT_RUN"},
	{"a value without end", `{"type":"object","required":["a"],"properties":{"a":{"$ref":"#"}}}`, `{"type":"string"}`, "PASS UNSUPPORTED"},
	{"a huge bound", `{"type":"number","maximum":1e999999999}`, `{"maximum":5}`, "FAIL"},
	{"a huge constant", `{"const":1e999999999}`, `{"type":"integer","minimum":1e999999998}`, "PASS"},
	{"a huge multiple", `{"const":1e999999999}`, `{"multipleOf":3}`, "FAIL UNSUPPORTED"},
	{"a tiny divisor", `{"type":"integer"}`, `{"multipleOf":1e-999999999}`, "PASS UNSUPPORTED"},
	{"just past a huge bound", `{"type":"integer","exclusiveMinimum":1e999999999}`, `{"type":"string"}`, "FAIL UNSUPPORTED"},
	{"a huge length", `{"type":"string","minLength":1e999999999}`, `{"maxLength":5}`, "FAIL UNSUPPORTED"},
	{"a billion elements", `{"type":"array","minItems":1000000000}`, `{"maxItems":5}`, "FAIL UNSUPPORTED"},
	{"a billion elements, in layers", `{"type":"array","minItems":1000,"items":{"type":"array","minItems":1000,"items":{"type":"array","minItems":1000}}}`, `{"maxItems":5}`, "FAIL UNSUPPORTED"},
	{"a billion keys", `{"type":"object","minProperties":1000000000}`, `{"maxProperties":5}`, "FAIL UNSUPPORTED"},
	{"a catastrophic pattern", `{"const":"` + strings.Repeat("a", 5000) + `!"}`, `{"pattern":"^(a+)+$"}`, "FAIL UNSUPPORTED"},
	{"a catastrophic backreference", `{"const":"` + strings.Repeat("a", 5000) + `!"}`, `{"pattern":"^(a*)*(a*)*\\1\\2$"}`, "FAIL UNSUPPORTED"},
	{"a pattern with a huge automaton", `{"type":"string","pattern":"^[ab]*a[ab]{40}$"}`, `{"pattern":"^[abc]*a[abc]{40}$"}`, "PASS UNSUPPORTED"},
	{"a pattern with huge counts", `{"type":"string","pattern":"^((a{1000}){1000}){1000}$"}`, `{"pattern":"^b"}`, "FAIL UNSUPPORTED"},
	{"a deeply nested pattern", `{"const":"b"}`, `{"pattern":"` + strings.Repeat("(", 100_000) + "a" + strings.Repeat(")", 100_000) + `"}`, "FAIL UNSUPPORTED NOT_RUN"},
}

func TestHostileSchemasGetAnHonestResult(t *testing.T) {
	for _, c := range hostileSchemas {
		t.Run(c.name, func(t *testing.T) {
			sub, super := oracle.Decode(c.sub), oracle.Decode(c.super)
			field := func(schema any) any { return object{"type": "object", "properties": object{"a": schema}} }
			var got check
			memory := allocated(func() { got = input.within(sub, super) })
			t.Logf("%s %s, %d KB allocated", got.Result, got.Code, memory>>10)
			if !slices.Contains(strings.Fields(c.honest), got.Result) || memory > hostileMemory {
				t.Errorf("want one of %s in bounded memory, got %.300s", c.honest, got)
			}
			for _, s := range sides {
				var d diff
				if memory := allocated(func() { d = s.diff(field(sub), field(super)) }); d.Verdict == "REFUSED" || memory > hostileMemory {
					t.Errorf("a diff of %ss allocated %d KB and gave %.300s", s, memory>>10, d)
				}
			}
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, c := range hostileSchemas {
		benchmarkQuestion(b, c.name, oracle.Decode(c.sub), oracle.Decode(c.super))
	}
	sub, super := pigeonholes(12)
	benchmarkQuestion(b, "pigeonholes", sub, super)
}
