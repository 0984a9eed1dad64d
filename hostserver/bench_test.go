package hostserver_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/preflight/preflight/testvectors/testenv"
)

// These benchmarks print tables. Run them once each:
//
//	go test ./hostserver -run '^$' -bench . -benchtime 1x -timeout 30m

// A rig is the real program with its limits out of the way and its log in a
// file, and a workflow over three tools of a real 15 KB listing.
type rig struct {
	*process
	dataDir, databaseURL string
	user                 caller
	request, stored      object
}

func newRig(b *testing.B, databaseURL string) *rig {
	settings := []string{"DATABASE_URL=" + databaseURL, "ANONYMOUS_CHECKS=true"}
	for _, limit := range []string{
		"ANONYMOUS_PER_MINUTE", "GRANTS_PER_CLIENT_HOUR", "GRANTS_PER_CLIENT_DAY", "GRANTS_PER_HOUR", "GRANTS_PER_DAY",
		"AGENT_CAPABILITIES_PER_DAY", "AGENT_CHECKS_PER_DAY", "AGENT_STORED_BYTES",
	} {
		settings = append(settings, limit+"=1000000000000")
	}
	r := &rig{dataDir: b.TempDir(), databaseURL: databaseURL}
	command := serveCommand(b, r.dataDir, settings...)
	log, err := os.Create(filepath.Join(r.dataDir, "log"))
	must(b, err)
	defer log.Close()
	command.Stderr = log
	r.process = launch(b, command)

	listing := testenv.Read(b, testenv.Shared(b, "corpus", "github-legacy@2026-08-18.json"))
	var tools []object
	for _, tool := range gjson.GetBytes(listing, "tools").Array()[:3] {
		fields := object{}
		for _, name := range tool.Get("inputSchema.required").Array() {
			fields[name.Str] = tool.Get("inputSchema.properties." + name.Str + ".type").Str
		}
		tools = append(tools, object{"name": tool.Get("name").Str, "provided_input_fields": fields})
	}
	r.request = object{"snapshot": json.RawMessage(listing), "requirements": object{"required_tools": tools}}
	r.user = r.agent()
	id := r.user.post(capabilities, with(upload, "snapshot", r.request["snapshot"])).is(201).text("capability.id")
	r.stored = with(checkOf(id), "profile", profile("1.0"), "requirements", r.request["requirements"])
	return r
}

const passes = `"verdict":"PASS"`

func (r *rig) lints() workload {
	return posting("lint", r.process, r.caller, lint, r.request, `"findings":[]`)
}

func (r *rig) inlineChecks() workload {
	return posting("inline check", r.process, r.caller, inline, r.request, passes)
}

func (r *rig) storedChecks(name string) workload {
	return posting(name, r.process, r.user, checks, r.stored, passes)
}

func (r *rig) toolCalls(name string, p *process, c caller, expected string) workload {
	call := modernMessage("tools/call", object{"name": checkTool, "arguments": with(r.request, "capability_key", "github")})
	return posting(name, p, c.from(visitor).modernHeaders("tools/call").header("Mcp-Name", checkTool), "/mcp", call, expected)
}

func BenchmarkStatelessRoutes(b *testing.B) {
	r, reading, discarding := newRig(b, ""), baseline(b, "reading"), baseline(b, "discarding")
	compare(fmt.Sprintf("%.1f KB requests", float64(len(encode(r.request)))/1000),
		posting("bare net/http handler that reads the body", reading, reading.caller, "/", r.request, "{}"),
		posting("bare net/http handler that discards it", discarding, discarding.caller, "/", r.request, "{}"),
		r.lints(), r.inlineChecks())
}

func BenchmarkStoredChecks(b *testing.B) {
	r, pg := newRig(b, ""), newRig(b, postgresURL(b))
	report := len(r.user.post(checks, r.stored).is(201).body)
	compare("Checks of a stored snapshot", committing(b, report), r.storedChecks("SQLite"), pg.storedChecks("PostgreSQL"))
	compare("Checks that store their snapshot too, over MCP", committing(b, report+len(encode(r.request))),
		r.toolCalls("SQLite", r.process, r.user, passes), pg.toolCalls("PostgreSQL", pg.process, pg.user, passes))
}

func BenchmarkToolCalls(b *testing.B) {
	r, pg, sdk := newRig(b, ""), newRig(b, postgresURL(b)), baseline(b, "go-sdk")
	compare(checkTool+" on a grant", r.toolCalls("go-sdk, a tool that does nothing", sdk, sdk.caller, "done"),
		r.toolCalls("SQLite", r.process, r.caller, passes), pg.toolCalls("PostgreSQL", pg.process, pg.caller, passes))
}

func BenchmarkMemory(b *testing.B) {
	r := newRig(b, "")
	mix := []workload{r.lints(), r.inlineChecks(), r.storedChecks("stored"), r.toolCalls("tool", r.process, r.caller, passes)}
	fmt.Printf("\n| Requests: lint, inline, stored and MCP in equal parts | resident, MB | peak, MB |\n|--:|--:|--:|\n")
	for done := 40_000; done <= 200_000; done += 40_000 {
		for _, w := range mix {
			w.run(burst{calls: 10_000})
		}
		fmt.Printf("| %d | %.0f | %.0f |\n", done, r.megabytes("VmRSS"), r.megabytes("VmHWM"))
	}
}

// fill copies one small real report a million times, each with an idempotency key.
// The ids are older than new ones and the keys are scattered, as real ones are.
func (r *rig) fill() {
	r.user.post(checks, with(r.stored, "requirements", object{"required_tools": []object{{"name": "push_files"}}})).is(201)
	key := "randomblob(32)"
	if r.databaseURL != "" {
		key = "sha256(CAST(CAST(n AS TEXT) AS BYTEA))"
	}
	db := openDatabase(r.t, r.dataDir, r.databaseURL)
	defer db.Close()
	const first, step, id = 100_000_000_000, 50_000, `'00000000-0000-7000-8000-' || n`
	for from := first; from < first+1_000_000; from += step {
		numbers := fmt.Sprintf(`WITH RECURSIVE numbers(n) AS (SELECT %d UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) `, from, from+step-1)
		_, err := db.Exec(numbers + `INSERT INTO checks SELECT ` + id + `, agent_id, expires_at, size, report, receipt
			FROM (SELECT * FROM checks LIMIT 1) AS one CROSS JOIN numbers;` +
			numbers + `INSERT INTO replays SELECT ` + key + `, agent_id, body_digest, ` + id + `, expires_at
			FROM (SELECT * FROM replays WHERE agent_id <> 'operator' LIMIT 1) AS one CROSS JOIN numbers`)
		must(r.t, err)
	}
	if n := countIn(r.t, r.dataDir, r.databaseURL, "SELECT COUNT(*) FROM checks"); n != 1_000_001 {
		r.t.Fatalf("%d rows", n)
	}
}

func BenchmarkMillionRows(b *testing.B) {
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		b.Run(database, func(b *testing.B) {
			var emptyURL, fullURL string
			if database == "PostgreSQL" {
				emptyURL, fullURL = postgresURL(b), postgresURL(b)
			}
			empty, full := newRig(b, emptyURL), newRig(b, fullURL)
			full.fill()
			compare("Stored checks on "+database, empty.storedChecks("a new database"), full.storedChecks("a million reports and a million keys"))
		})
	}
}
