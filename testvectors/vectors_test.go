package testvectors_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors"
)

var update = flag.Bool("update", false, "record the core's answers as the expected responses")

func answer(t *testing.T, op string, request []byte) (status int, body []byte) {
	t.Helper()
	body, err := core.Call(op, request, core.Env{Now: testvectors.Now()})
	if err == nil {
		return 200, body
	}
	refusal, ok := errors.AsType[*core.Error](err)
	if !ok {
		t.Fatalf("the error is a %T: %v", err, err)
	}
	return refusal.Status, refusal.JSON()
}

func TestVectors(t *testing.T) {
	for _, v := range testvectors.All(t) {
		t.Run(v.Name, func(t *testing.T) {
			status, body := answer(t, v.Op, v.Request)
			switch {
			case *update:
				record(t, v.Name, status, body)
			case status != v.Status || !bytes.Equal(body, v.Response):
				t.Errorf("got  %d %s\nwant %d %s\nIf the change is intended, run: go test ./testvectors -run TestVectors -update", status, body, v.Status, v.Response)
			}
		})
	}
}

func record(t *testing.T, name string, status int, body []byte) {
	t.Helper()
	var text bytes.Buffer
	if err := json.Indent(&text, fmt.Appendf(nil, `{"status":%d,"body":%s}`+"\n", status, body), "", "  "); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("vectors/"+name+".response.json", text.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}
