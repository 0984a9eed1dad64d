package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/preflight/preflight/testvectors/testenv"
)

func TestCaptureReplacesAFileOnlyWithAWholeSnapshot(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	for _, name := range []string{"a", "b"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer open-sesame" {
			handler.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer web.Close()
	inDirectory(t, "mcp.json", "\ufeff"+`{"mcpServers": {"web": {"url": "`+web.URL+`", "headers": {"Authorization": "Bearer ${TOKEN}"}}}}`)
	t.Setenv("TOKEN", "open-sesame")
	must(t, os.Mkdir("out", 0o700))
	write(t, "out/s.json", "the old snapshot")

	preflight(t, "capture", "--url", web.URL, "-o", "out/s.json").want(exitUsage, "401")
	preflight(t, "capture", "--url", web.URL, "-o", "out/new.json").want(exitUsage, "401")
	if text := testenv.Read(t, "out/s.json"); string(text) != "the old snapshot" {
		t.Errorf("a failure left %q", text)
	}
	o := preflight(t, "capture", "--url", web.URL, "-H", "Authorization: Bearer ${TOKEN}", "-o", "out/s.json")
	if o.want(exitPass) != "" || !strings.Contains(o.stderr, "wrote 2 tools") || !strings.Contains(o.stderr, "warning: EMPTY SCHEMAS") {
		t.Errorf("got %s%s", o.stdout, o.stderr)
	}
	if entries, _ := os.ReadDir("out"); len(entries) != 1 {
		t.Errorf("the directory holds %v", entries)
	}
	again := preflight(t, "capture", "--config", "mcp.json", "web").want(exitPass)
	piped(t, again, "diff", "out/s.json", "-").want(exitPass, "No changes")
	preflight(t, "capture", "--config", "mcp.json", "web", "-o", "none/s.json").want(exitUsage, "cannot write none/s.json")
}
