// The tests of the edge run the shipped wrangler.toml in workerd.
package edge_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/preflight/preflight/testvectors/testenv"
	"github.com/preflight/preflight/wasm/wasmtest"
)

const (
	secret       = "a-proxy-secret-for-the-tests-0123456789"
	snapshot     = `{"tools":[{"name":"get","inputSchema":{"type":"object","properties":{"id":{"type":"integer"}}}}]}`
	requirements = `{"required_tools":[{"name":"get","provided_input_fields":{"id":"integer"}}]}`
	checkBody    = `{"snapshot":` + snapshot + `,"requirements":` + requirements + `}`
	diffBody     = `{"previous":` + snapshot + `,"snapshot":` + snapshot + `}`

	lintPath, checkPath, diffPath = "/v0/snapshot-lint", "/v0/inline-checks", "/v0/snapshot-diff"
	grantPath                     = "/v0/public-access/grants"
)

// largeCheck is past any sensible MAX_EDGE_BYTES.
var largeCheck = checkBody + strings.Repeat(" ", 1<<20)

// A reply is an answer with its headers.
type reply struct {
	wasmtest.Answer
	header http.Header
}

func (r reply) get(path string) string { return gjson.Get(r.Body, path).String() }

// is stops the test unless the reply has the status and, for each pair that
// follows, the value at the path.
func (r reply) is(tb testing.TB, status int, pairs ...string) reply {
	tb.Helper()
	ok := r.Status == status
	for i := 0; i < len(pairs); i += 2 {
		ok = ok && r.get(pairs[i]) == pairs[i+1]
	}
	if !ok {
		tb.Fatalf("got %d %.600s\nwant %d %q", r.Status, r.Body, status, pairs)
	}
	return r
}

// request makes a JSON request. Each header is "Name: value"; an empty value removes it.
func request(tb testing.TB, method, url, body string, headers ...string) *http.Request {
	tb.Helper()
	r, err := http.NewRequestWithContext(tb.Context(), method, url, strings.NewReader(body))
	if err != nil {
		tb.Fatal(err)
	}
	r.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); value == "" {
			r.Header.Del(name)
		}
	}
	return r
}

func send(tb testing.TB, r *http.Request) reply {
	tb.Helper()
	answer, header := wasmtest.Do(tb, r)
	return reply{answer, header}
}

func post(tb testing.TB, url, body string, headers ...string) reply {
	tb.Helper()
	return send(tb, request(tb, http.MethodPost, url, body, headers...))
}

func get(tb testing.TB, url string, headers ...string) reply {
	tb.Helper()
	return send(tb, request(tb, http.MethodGet, url, "", headers...))
}

// from names the visitor. Cloudflare sets this header itself; workerd believes it.
func from(address string) string { return "CF-Connecting-IP: " + address }

func startEdge(tb testing.TB, variables ...string) wasmtest.Server {
	return wasmtest.WranglerDev(tb, testenv.Root(tb), variables...)
}

func buildHost(tb testing.TB) string {
	program := filepath.Join(tb.TempDir(), "preflight")
	wasmtest.Run(tb, testenv.Root(tb), "go", "build", "-o", program, "./cmd/preflight")
	return program
}

// startHost runs the host server as docs/edge.md sets it up, with further settings.
func startHost(tb testing.TB, program string, settings ...string) wasmtest.Server {
	port := wasmtest.FreePort(tb)
	cmd := exec.Command(program, "serve", "--listen", "127.0.0.1:"+port, "--data-dir", tb.TempDir())
	cmd.Env = append([]string{
		"EXACTLANE_PUBLIC_ACCESS_ENABLED=true",
		"EXACTLANE_ANONYMOUS_CHECKS=true",
		"EXACTLANE_TRUSTED_PROXIES=127.0.0.1/32",
		"EXACTLANE_CLIENT_IP_HEADER=Preflight-Client-IP",
		"EXACTLANE_PROXY_SECRET=" + secret,
	}, settings...)
	return wasmtest.Serve(tb, cmd, port)
}

// A bundle is what wrangler would upload.
type bundle struct{ dir, module string }

func dryRun(tb testing.TB) bundle {
	dir := tb.TempDir()
	if log, err := wasmtest.Wrangler(tb, testenv.Root(tb), "deploy", "--dry-run", "--outdir", dir).CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, log)
	}
	modules, _ := filepath.Glob(filepath.Join(dir, "*.wasm"))
	if len(modules) != 1 {
		tb.Fatalf("the bundle holds the modules %q", modules)
	}
	return bundle{dir, filepath.Base(modules[0])}
}

// start runs the bundle in workerd alone, without wrangler's proxies around it,
// with no limit on size or rate.
func (b bundle) start(tb testing.TB) (server wasmtest.Server, pid int) {
	port := wasmtest.FreePort(tb)
	const entry = `import worker from "./index.js";
		const env = { ANONYMOUS_CHECKS: true, MAX_EDGE_BYTES: 4194304, RATE_LIMITER: { limit: async () => ({ success: true }) } };
		export default { fetch: (request) => worker.fetch(request, env) };`
	config := fmt.Appendf(nil, `using Workerd = import "/workerd/workerd.capnp";
		const config :Workerd.Config = (
			sockets = [(name = "http", address = "127.0.0.1:%s", service = "main")],
			services = [(name = "main", worker = (compatibilityDate = %q, modules = [
				(name = "entry.js", esModule = %q),
				(name = "index.js", esModule = embed "index.js"),
				(name = %[4]q, wasm = embed %[4]q)]))]);`, port, shipped(tb, "compatibility_date"), entry, b.module)
	b.write(tb, "config.capnp", config)
	// The package names its binary; its own launcher would be a process in between.
	binary := wasmtest.Run(tb, testenv.Root(tb), wasmtest.Node(tb), "-p", `require("workerd").default`)
	cmd := exec.Command(strings.TrimSpace(string(binary)), "serve", filepath.Join(b.dir, "config.capnp"))
	server = wasmtest.Serve(tb, cmd, port)
	return server, cmd.Process.Pid
}

func (b bundle) write(tb testing.TB, name string, data []byte) {
	if err := os.WriteFile(filepath.Join(b.dir, name), data, 0o644); err != nil {
		tb.Fatal(err)
	}
}

// shipped returns a string setting of wrangler.toml.
func shipped(tb testing.TB, name string) string {
	_, rest, _ := strings.Cut(string(testenv.Read(tb, testenv.Root(tb, "wrangler.toml"))), "\n"+name+` = "`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}
