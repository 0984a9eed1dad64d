package hostserver_test

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/preflight/preflight/testvectors/testenv"
)

// viaProxy adds the visitor's address, and notes the protocol version in use.
type viaProxy struct{ version string }

func (p *viaProxy) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("CF-Connecting-IP", visitor)
	if r.Method == http.MethodPost {
		p.version = r.Header.Get(version)
	}
	return client.Transport.RoundTrip(r)
}

func TestGoSDKClient(t *testing.T) {
	s, proxy := start(t, "GRANTS_PER_CLIENT_HOUR=1"), &viaProxy{}
	transport := &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: proxy}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	defer session.Close()
	listing, err := session.ListTools(t.Context(), nil)
	if must(t, err); len(listing.Tools) != 3 || proxy.version != modern {
		t.Fatalf("%d tools in version %s", len(listing.Tools), proxy.version)
	}
	for _, want := range [][]any{{"structuredContent.report.verdict", "PASS"}, {"isError", true}} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: checkTool, Arguments: toolArgs})
		must(t, err)
		reply{t: t, body: string(encode(result))}.is(0, want...)
	}
	_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: checkTool, Arguments: object{}})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); !ok || refusal.Code != -32602 {
		t.Errorf("wrong arguments gave %v", err)
	}
}

func node(t *testing.T, arguments ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), testenv.NodeModule(t, ".bin", "node"), arguments...)
}

func TestTypeScriptClients(t *testing.T) {
	s := start(t, "GRANTS_PER_CLIENT_HOUR=1", "ANONYMOUS_CHECKS=true")
	command := node(t, "testdata/clients.mjs", s.url+"/mcp", string(encode(toolArgs)))
	command.Stderr = t.Output()
	output, err := command.Output()
	must(t, err)
	for name, era := range map[string]string{"sdk1": "2025-11-25", "client2": "2025-11-25", "client2auto": modern} {
		reply{t: t, body: gjson.GetBytes(output, name).Raw}.is(0,
			"version", era, "tools", 3, "verdict", "PASS", "limited", "PUBLIC_ACCESS_RATE_LIMITED", "findings", 0, "diff", "PASS", "wrong", -32602)
	}
}

func TestOfficialConformanceScenarios(t *testing.T) {
	suite := testenv.NodeModule(t, "@modelcontextprotocol", "conformance", "dist", "index.js")
	s := start(t)
	// These checks call fixture tools, or list prompts and resources, which we do not have.
	inapplicable := map[string][]string{
		"server-stateless": {
			"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400",
			"sep-2575-http-server-no-independent-requests-on-stream", "sep-2575-server-no-log-without-loglevel",
		},
		"caching": {"sep-2549-prompts-list-caching-hints", "sep-2549-resources-list-caching-hints", "sep-2549-resources-templates-list-caching-hints"},
	}
	for _, run := range [][2]string{
		{"server-initialize", "2025-11-25"}, {"ping", "2025-11-25"}, {"tools-list", "2025-11-25"}, {"dns-rebinding-protection", "2025-11-25"},
		{"tools-list", modern}, {"dns-rebinding-protection", modern}, {"http-header-validation", modern},
		{"server-sse-multiple-streams", modern}, {"server-stateless", modern}, {"caching", modern},
	} {
		t.Run(run[0]+" "+run[1], func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			// The exit status counts the inapplicable checks too, so the saved results decide.
			output, _ := node(t, suite, "server", "--url", s.url+"/mcp", "--scenario", run[0], "--spec-version", run[1], "-o", dir).CombinedOutput()
			saved, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
			if len(saved) != 1 {
				t.Fatalf("no results:\n%.3000s", output)
			}
			text, err := os.ReadFile(saved[0])
			must(t, err)
			passed, excused := 0, 0
			for _, check := range gjson.ParseBytes(text).Array() {
				switch status := check.Get("status").Str; {
				case status == "SUCCESS":
					passed++
				case status == "FAILURE" && slices.Contains(inapplicable[run[0]], check.Get("id").Str):
					excused++
				case status == "FAILURE" || status == "WARNING":
					t.Errorf("%s %s: %s", status, check.Get("id"), check.Get("errorMessage"))
				}
			}
			if t.Logf("%d passed, %d inapplicable", passed, excused); passed == 0 || excused != len(inapplicable[run[0]]) {
				t.Error("nothing passed, or an excuse is no longer needed")
			}
		})
	}
}
