package edge_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors/testenv"
	"github.com/preflight/preflight/wasm/wasmtest"
)

// A deployment is the Worker in front of the real host server.
type deployment struct{ edge, host wasmtest.Server }

func TestInFrontOfTheHostServer(t *testing.T) {
	testenv.NodeModule(t, "wrangler")
	host := startHost(t, buildHost(t))
	d := deployment{startEdge(t, "ORIGIN_URL:"+host.URL, "PROXY_SECRET:"+secret), host}
	t.Run("grant, capability, check and usage event", d.testREST)
	t.Run("an MCP call", d.testMCP)
	t.Run("visitors have quotas of their own", d.testQuotas)
	t.Run("the origin alone gives no grant", d.testOriginAlone)
	t.Run("edge and host refuse alike", d.testRefusals)
	t.Run("the rate limit", d.testRateLimit)
	t.Run("a large input goes to the origin", func(t *testing.T) {
		r := post(t, d.edge.URL+checkPath, largeCheck).is(t, 200, "check.verdict", "PASS")
		if r.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Error("the answer lacks CORS")
		}
	})
	host.Stop()
	t.Run("with the origin down", d.testOriginDown)
	t.Run("the test vectors", d.testVectors)
}

func (d deployment) testREST(t *testing.T) {
	grant := post(t, d.edge.URL+grantPath, "{}", from("192.0.2.1")).is(t, 201)
	bearer := "Authorization: Bearer " + grant.get("credential.token")
	create := func(path, format string, values ...any) reply {
		return post(t, d.edge.URL+path, fmt.Sprintf(format, values...), bearer, "Idempotency-Key: the-first").is(t, 201)
	}
	capability := create("/v0/capabilities", `{"capability_key":"k","revision_label":"1","snapshot":%s}`, snapshot)
	check := create("/v0/checks", `{"capability_revision_id":%q,"profile":{"id":"mcp-consumer-fit","version":"1.0"},
		"source_kind":"CALLER_PROVIDED","requirements":%s}`, capability.get("capability.id"), requirements)
	get(t, d.edge.URL+"/v0/checks/"+check.get("check.run_id"), bearer).is(t, 200, "check.verdict", "PASS")
	create("/v0/usage-events", `{"check_run_id":%q,"integration_ref":"i","workflow_ref":"w","trigger":"NEW_WORK",
		"decision":"CONTINUE","report_consumed":true,"autonomous":true,"is_demo":false,"is_retry":false,"is_health_check":false,
		"platform_triggered":false,"occurred_at":%q}`, check.get("check.run_id"), time.Now().Format(time.RFC3339))
	post(t, d.edge.URL+checkPath, checkBody, bearer).is(t, 200, "check.verdict", "PASS")
	send(t, request(t, http.MethodDelete, d.edge.URL+"/v0/agents/"+grant.get("agent.id"), "", bearer)).is(t, 200)
}

func (d deployment) testMCP(t *testing.T) {
	post(t, d.edge.URL+"/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"check_mcp_capability",
		"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}},
		"arguments":{"capability_key":"k",`+checkBody[1:]+`}}`,
		from("192.0.2.2"), "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: check_mcp_capability",
	).is(t, 200, "result.structuredContent.report.verdict", "PASS")
}

func (d deployment) testQuotas(t *testing.T) {
	const grantsAnHour = 5
	for i := range grantsAnHour {
		forged := []string{from("192.0.2.3"), "Preflight-Client-IP: 192.0.2.4", "Preflight-Proxy-Secret: wrong" + strconv.Itoa(i)}
		post(t, d.edge.URL+grantPath, "{}", forged...).is(t, 201)
	}
	refused := post(t, d.edge.URL+grantPath, "{}", from("192.0.2.3"), "Preflight-Client-IP: 192.0.2.5", "Preflight-Proxy-Secret: "+secret)
	if refused.is(t, 429).header.Get("Retry-After") == "" {
		t.Error("Retry-After was lost")
	}
	post(t, d.edge.URL+grantPath, "{}", from("192.0.2.4")).is(t, 201)
}

func (d deployment) testOriginAlone(t *testing.T) {
	for _, proof := range []string{"", "not-" + secret} {
		post(t, d.host.URL+grantPath, "{}", from("192.0.2.6"), "Preflight-Client-IP: 192.0.2.6", "Preflight-Proxy-Secret: "+proof).
			is(t, 503, "error.code", "PUBLIC_ACCESS_IDENTITY_UNAVAILABLE")
	}
}

func expectAlike(t *testing.T, what string, edge, host reply) {
	t.Helper()
	if edge.Answer != host.Answer {
		t.Errorf("%s:\nedge %d %.300s\nhost %d %.300s", what, edge.Status, edge.Body, host.Status, host.Body)
	}
	for _, name := range []string{"Content-Type", "Cache-Control", "X-Content-Type-Options", "Allow", "WWW-Authenticate"} {
		if edge.header.Get(name) != host.header.Get(name) {
			t.Errorf("%s: %s is %q at the edge and %q at the host", what, name, edge.header.Get(name), host.header.Get(name))
		}
	}
}

func (d deployment) testRefusals(t *testing.T) {
	bad := []struct {
		status       int
		method, body string
		header       string
	}{
		{405, "GET", "", ""},
		{405, "PUT", "{}", "Content-Type: text/plain"},
		{405, "OPTIONS", "", ""},
		{411, "POST", "{}", "Transfer-Encoding: chunked"},
		{413, "POST", strings.Repeat(" ", 4<<20+1), "Content-Type: text/plain"},
		{415, "POST", "{}", "Content-Type: "},
		{415, "POST", "{}", "Content-Type: application/jsonp"},
		{415, "POST", "{}", "Content-Encoding: gzip"},
		{400, "POST", "", ""},
		{400, "POST", "{", "Content-Type: Application/JSON ; charset=utf-8"},
		{400, "POST", `{"a":1,"a":2}`, "Content-Encoding: identity"},
		{400, "POST", "{\"a\":\"\xff\"}", ""},
		{400, "POST", "\xef\xbb\xbf{}", ""},
		{400, "POST", strings.Repeat("[", 200), ""},
		{422, "POST", "[]", ""},
		{422, "POST", `{"now":"2020-01-01T00:00:00Z",` + checkBody[1:], ""},
	}
	for _, path := range []string{lintPath, checkPath, diffPath} {
		for _, c := range bad {
			ask := func(server wasmtest.Server) reply {
				r := request(t, c.method, server.URL+path, c.body, c.header)
				if r.Header.Get("Transfer-Encoding") != "" {
					r.ContentLength = -1
				}
				return send(t, r)
			}
			expectAlike(t, fmt.Sprintf("%s %s %.30q %s", c.method, path, c.body, c.header), ask(d.edge), ask(d.host).is(t, c.status))
		}
		const stranger = "Authorization: Bearer unknown"
		expectAlike(t, path+" with a bad token", post(t, d.edge.URL+path, checkBody, stranger), post(t, d.host.URL+path, checkBody, stranger))
	}
	chunked := request(t, http.MethodPost, d.edge.URL+grantPath, "{}")
	chunked.ContentLength = -1
	send(t, chunked).is(t, 411)
	post(t, d.edge.URL+grantPath, strings.Repeat(" ", 4<<20+1)).is(t, 413)
	for range 40 { // the origin refuses these before it reads them
		post(t, d.edge.URL+"/v0/capabilities", largeCheck).is(t, 401, "error.code", "UNAUTHENTICATED")
	}
	expectAlike(t, "/admin is like no route", get(t, d.edge.URL+"/admin"), get(t, d.host.URL+"/nothing"))
}

func (d deployment) testRateLimit(t *testing.T) {
	// The binding counts by the minute on the clock, so a window may end once on the way.
	const limit = 600
	exhaust := func(url string, headers func(i int) []string) (r reply) {
		for i := 0; r.Status != 429; i++ {
			if r = post(t, url+lintPath, "{}", headers(i)...); i > 3*limit || r.Status == 429 && i < limit {
				t.Fatalf("%s: request %d has status %d", url, i+1, r.Status)
			}
		}
		return r
	}
	atEdge := exhaust(d.edge.URL, func(i int) []string { return []string{from(fmt.Sprintf("2001:db8:0:1:%x::1", i))} })
	post(t, d.edge.URL+lintPath, checkBody, from("2001:db8:0:2::1")).is(t, 200)
	expectAlike(t, "too many requests", atEdge, exhaust(d.host.URL, func(int) []string {
		return []string{"Preflight-Client-IP: 192.0.2.7", "Preflight-Proxy-Secret: " + secret}
	}))
	if atEdge.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
}

func (d deployment) testOriginDown(t *testing.T) {
	post(t, d.edge.URL+lintPath, checkBody).is(t, 200, "findings", "[]")
	post(t, d.edge.URL+checkPath, checkBody).is(t, 200, "check.verdict", "PASS")
	post(t, d.edge.URL+diffPath, diffBody).is(t, 200, "verdict", "PASS")
	post(t, d.edge.URL+grantPath, "{}").is(t, 502, "error.code", "ORIGIN_UNREACHABLE")
	post(t, d.edge.URL+checkPath, largeCheck).is(t, 502, "error.code", "ORIGIN_UNREACHABLE")
}

// No request can set the time, so the native core is asked at the time that the
// Worker reports. A lint reports none, and is asked at the present.
func (d deployment) testVectors(t *testing.T) {
	paths := map[string]string{"lint": lintPath, "check": checkPath, "diff": diffPath}
	limit, _ := strconv.Atoi(shipped(t, "MAX_EDGE_BYTES"))
	for i, c := range wasmtest.Vectors(t) {
		if paths[c.Op] == "" || len(c.Request) > limit {
			continue
		}
		got := post(t, d.edge.URL+paths[c.Op], string(c.Request), from(fmt.Sprintf("2001:db8:1:%x::", i)))
		now, err := time.Parse(time.RFC3339, got.get("check.evaluated_at"))
		if err != nil {
			now = time.Now()
		}
		c.Want = wasmtest.AnswerOf(core.Call(c.Op, c.Request, core.Env{Now: now}))
		c.Expect(t, got.Answer)
	}
}

func TestForwarding(t *testing.T) {
	var last atomic.Pointer[http.Request]
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s reached a server that is not the origin", r.RequestURI)
	}))
	defer elsewhere.Close()
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		last.Store(r)
		w.Header().Set("Location", elsewhere.URL)
		if status, err := strconv.Atoi(r.URL.Query().Get("status")); err == nil {
			w.WriteHeader(status)
		}
	}))
	defer origin.Close()
	edge := startEdge(t, "ORIGIN_URL:"+origin.URL, "PROXY_SECRET:"+secret, "ANONYMOUS_CHECKS:false")

	path := strings.TrimPrefix(elsewhere.URL, "http:") + "/a%2Fb?c=%20&d"
	post(t, edge.URL+path, largeCheck, from("192.0.2.1"), "Idempotency-Key: kept",
		"Preflight-Client-IP: 192.0.2.2", "Preflight-Proxy-Secret: forged", "X-Forwarded-For: 192.0.2.2").is(t, 200)
	r := last.Swap(nil)
	got := fmt.Sprint(r.RequestURI, " http://"+r.Host+" ", r.ContentLength, r.Header["Preflight-Client-Ip"],
		r.Header["Preflight-Proxy-Secret"], r.Header["X-Forwarded-For"], r.Header["Idempotency-Key"])
	if want := fmt.Sprintf("%s %s %d [192.0.2.1] [%s] [] [kept]", path, origin.URL, len(largeCheck), secret); got != want {
		t.Errorf("the origin saw %s\nwant           %s", got, want)
	}

	for _, path := range []string{"/admin", "/admin/", "/admin?x", "/%61dmin", "//admin", "/x/../admin", "/x/%2e%2e/admin"} {
		get(t, edge.URL+path).is(t, 404, "error.code", "NOT_FOUND")
	}
	closed := startHost(t, buildHost(t), "EXACTLANE_ANONYMOUS_CHECKS=false")
	for _, path := range []string{lintPath, checkPath, diffPath} {
		expectAlike(t, path+" without anonymous checks", post(t, edge.URL+path, checkBody), post(t, closed.URL+path, checkBody))
	}
	if r := last.Load(); r != nil {
		t.Errorf("%s was forwarded", r.RequestURI)
	}

	if location := get(t, edge.URL+"/?status=307").is(t, 307).header.Get("Location"); location != elsewhere.URL {
		t.Errorf("Location is %q", location)
	}
	get(t, edge.URL+"/?status=503").is(t, 503)
	get(t, edge.URL+"/?status=521").is(t, 502, "error.code", "ORIGIN_UNREACHABLE")
}

func TestAsShipped(t *testing.T) {
	edge := startEdge(t)
	post(t, edge.URL+checkPath, checkBody).is(t, 200, "check.verdict", "PASS")
	post(t, edge.URL+checkPath, checkBody, "Authorization: Bearer any").is(t, 200)
	post(t, edge.URL+grantPath, "{}").is(t, 501, "error.code", "ORIGIN_NOT_CONFIGURED")
	limit, _ := strconv.Atoi(shipped(t, "MAX_EDGE_BYTES"))
	post(t, edge.URL+checkPath, largeCheck[:limit]).is(t, 200)
	post(t, edge.URL+checkPath, largeCheck[:limit+1]).is(t, 413, "error.code", "PAYLOAD_TOO_LARGE")

	asked := send(t, request(t, http.MethodOptions, edge.URL+checkPath, "", "Origin: https://app.example")).is(t, 204)
	for _, r := range []reply{asked, post(t, edge.URL+checkPath, checkBody), post(t, edge.URL+checkPath, "{")} {
		if r.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("status %d comes without CORS", r.Status)
		}
	}
	if !strings.Contains(asked.header.Get("Access-Control-Allow-Headers"), "Content-Type") {
		t.Error("a page may not send JSON")
	}
}

func TestDeployedBundleSurvivesATrap(t *testing.T) {
	b := dryRun(t)
	b.write(t, b.module, wasmtest.Cramped(testenv.Read(t, filepath.Join(b.dir, b.module))))
	edge, _ := b.start(t)
	for range 3 {
		post(t, edge.URL+lintPath, string(wasmtest.TooMuch())).is(t, 500, "error.code", "INTERNAL_ERROR")
		post(t, edge.URL+checkPath, checkBody).is(t, 200, "check.verdict", "PASS")
	}
}

func TestSettingsAndRateKeys(t *testing.T) {
	script := filepath.Join(t.TempDir(), "worker.test.mjs")
	wasmtest.Run(t, "test", testenv.NodeModule(t, ".bin", "esbuild"), "worker.test.mjs", "--bundle", "--platform=node", "--format=esm", "--outfile="+script)
	wasmtest.Run(t, "test", wasmtest.Node(t), "--test", script)
}
