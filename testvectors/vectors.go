// Package testvectors holds requests with the responses that every interface
// must reproduce, byte for byte.
//
// Each vector is a pair of files, vectors/OP/NAME.request.json and
// NAME.response.json. A response file is {"status", "body"}, indented for review;
// without the indentation, its body is the exact response.
package testvectors

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"testing"
	"time"
)

//go:embed vectors
var files embed.FS

// A Vector is one request and its answer.
type Vector struct {
	Name     string // OP/NAME
	Op       string
	Now      time.Time
	Request  []byte
	Status   int    // 200, or the HTTP status of the refusal
	Response []byte // for a refusal, its {"error": ...} body
}

// Now returns the time at which every vector is evaluated.
func Now() time.Time { return time.Date(2026, time.September, 1, 12, 0, 0, 0, time.UTC) }

// All returns the vectors, sorted by name. One whose response has not been
// recorded yet has a Status of 0.
func All(tb testing.TB) []Vector {
	tb.Helper()
	const suffix = ".request.json"
	requests, err := fs.Glob(files, "vectors/*/*"+suffix)
	if err != nil || len(requests) == 0 {
		tb.Fatalf("no vectors found: %v", err)
	}
	vectors := make([]Vector, len(requests))
	for i, file := range requests {
		name := strings.TrimSuffix(strings.TrimPrefix(file, "vectors/"), suffix)
		v := Vector{Name: name, Op: path.Dir(name), Now: Now()}
		if v.Request, err = files.ReadFile(file); err != nil {
			tb.Fatal(err)
		}
		if recorded, err := files.ReadFile("vectors/" + name + ".response.json"); err == nil {
			v.Status, v.Response = readResponse(tb, name, recorded)
		}
		vectors[i] = v
	}
	return vectors
}

func readResponse(tb testing.TB, name string, recorded []byte) (status int, body []byte) {
	tb.Helper()
	var response struct {
		Status int
		Body   json.RawMessage
	}
	var compact bytes.Buffer
	err := json.Unmarshal(recorded, &response)
	if err == nil {
		err = json.Compact(&compact, response.Body)
	}
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	return response.Status, compact.Bytes()
}
