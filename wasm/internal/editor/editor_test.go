package editor

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/preflight/preflight/core"
)

func locate(text, pointer string, stored bool) (string, error) {
	request, _ := json.Marshal(map[string]any{"text": text, "pointers": []string{pointer}, "stored": stored})
	response, err := Locate(request)
	if err != nil {
		return "", err
	}
	var ranges [][2]int
	if err := json.Unmarshal(response, &ranges); err != nil {
		return "", err
	}
	return text[ranges[0][0]:ranges[0][1]], nil
}

const enveloped = `{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "é", "input_schema": {"a/b": [1.50]}}]}}`

func TestLocate(t *testing.T) {
	for _, c := range []struct {
		pointer string
		stored  bool
		want    string
	}{
		{"", false, enveloped},
		{"/result/tools/0/name", false, `"é"`},
		{"/result/tools/0/input_schema/a~1b/7/x", false, "[1.50]"},
		{"/idx", false, enveloped},
		{"/tools/0/inputSchema/a~1b/0", true, "1.50"},
	} {
		if got, err := locate(enveloped, c.pointer, c.stored); got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.pointer, got, err, c.want)
		}
	}
}

func TestLocateRefusesMoreThanOneValue(t *testing.T) {
	_, err := locate("[]\n, \"requirements\": {}", "", false)
	if refusal, ok := errors.AsType[*core.Error](err); !ok || refusal.Details.Line != 2 || refusal.Details.Column != 1 {
		t.Errorf("got %#v", err)
	}
}

func TestStored(t *testing.T) {
	if got, err := Stored([]byte(enveloped)); !strings.Contains(string(got), `"tools":[{"inputSchema":{"a/b":[1.5]},"name":"é"}]`) {
		t.Errorf("got %s, %v", got, err)
	}
}
