package core_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors/testenv"
)

func ExampleHosts() {
	snapshot, _ := core.ParseSnapshot([]byte(`[{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array"}}}}]`))
	result, _ := core.Hosts(snapshot, core.HostOptions{Packs: []string{"anthropic", "vscode"}})
	for _, f := range result.Findings {
		fmt.Println(result.Verdict, f.Host, f.Rule, f.Path)
	}
	// Output: FAIL vscode array-without-items /tools/0/inputSchema/properties/tags
}

func TestHostsRefusesWhatItCannotRun(t *testing.T) {
	snapshot, _ := core.ParseSnapshot([]byte(`[]`))
	if _, err := core.Hosts(snapshot, core.HostOptions{Packs: []string{"vs-code"}}); err == nil || !strings.Contains(err.Error(), `"vscode"`) {
		t.Errorf("an unknown pack gives %v", err)
	}
	if _, err := core.Hosts(nil, core.HostOptions{}); err == nil {
		t.Error("no snapshot gives no error")
	}
}

func TestHostsInTheDocumentedRequirements(t *testing.T) {
	_, example, _ := strings.Cut(string(testenv.Read(t, testenv.Root(t, "docs", "hosts.md"))), "```json")
	example, _, _ = strings.Cut(example, "```")
	for name, want := range map[string][]string{
		"read":                   {"host:anthropic PASS", "host:vscode PASS"},
		strings.Repeat("x", 122): {"host:anthropic:name-length FAIL", "host:vscode PASS"},
	} {
		request := fmt.Sprintf(`{"snapshot": [{"name": %q, "inputSchema": {"type": "object"}}], "requirements": %s}`, name, example)
		response, err := core.Call("check", []byte(request), core.Env{})
		var result core.CheckResult
		if err != nil || json.Unmarshal(response, &result) != nil {
			t.Fatal(err)
		}
		var got []string
		for _, check := range result.Report.Checks[1:] {
			got = append(got, check.CheckID+" "+check.Result)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// BenchmarkHosts runs all packs over the largest corpus file, from the request's
// bytes to the response's, beside encoding/json only decoding that request.
func BenchmarkHosts(b *testing.B) {
	var largest []byte
	for _, path := range testenv.Corpus(b) {
		if data := testenv.Read(b, path); len(data) > len(largest) {
			largest = data
		}
	}
	request := fmt.Appendf(nil, `{"snapshot":%s}`, largest)
	b.Run("all-packs", func(b *testing.B) {
		b.SetBytes(int64(len(request)))
		for b.Loop() {
			if _, err := core.Call("hosts", request, core.Env{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		b.SetBytes(int64(len(request)))
		for b.Loop() {
			var v any
			if err := json.Unmarshal(request, &v); err != nil {
				b.Fatal(err)
			}
		}
	})
}
