package hostserver_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/tidwall/gjson"
)

type object = map[string]any

// with returns a copy of o with some members set; nil removes one.
func with(o object, pairs ...any) object {
	o = maps.Clone(o)
	for i := 0; i < len(pairs); i += 2 {
		if o[pairs[i].(string)] = pairs[i+1]; pairs[i+1] == nil {
			delete(o, pairs[i].(string))
		}
	}
	return o
}

var client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// A caller sends requests with some headers, and validates every response
// against the server's OpenAPI document.
type caller struct {
	t       testing.TB
	url     string
	headers map[string]string // "" removes a default one
	id      string            // of the agent, if the caller is one
	token   string
}

func (c caller) header(pairs ...string) caller {
	headers := map[string]string{}
	maps.Copy(headers, c.headers)
	for i := 0; i < len(pairs); i += 2 {
		headers[pairs[i]] = pairs[i+1]
	}
	c.headers = headers
	return c
}

func (c caller) bearer(token string) caller {
	c.token = token
	return c.header("Authorization", "Bearer "+token)
}

func (c caller) key(key string) caller      { return c.header("Idempotency-Key", key) }
func (c caller) from(address string) caller { return c.header("CF-Connecting-IP", address) }
func (c caller) operator() caller           { return c.bearer(bootstrapToken) }

func (c caller) at(url string) caller {
	c.url = url
	return c
}

func (c caller) get(path string) reply            { c.t.Helper(); return c.do("GET", path, nil) }
func (c caller) post(path string, body any) reply { c.t.Helper(); return c.do("POST", path, body) }
func (c caller) revoke(id string) reply           { c.t.Helper(); return c.do("DELETE", "/v0/agents/"+id, nil) }

func encode(body any) []byte {
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	}
	text, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return text
}

func (c caller) request(method, path string, body []byte) *http.Request {
	request, err := http.NewRequest(method, c.url+path, bytes.NewReader(body))
	must(c.t, err)
	headers := map[string]string{"Content-Type": "application/json", "Idempotency-Key": rand.Text()}
	maps.Copy(headers, c.headers)
	for name, value := range headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Host = request.Header.Get("Host")
	return request
}

// try sends a request without validating the answer. Its status is 0 if none came.
func (c caller) try(method, path string, body any) reply {
	response, err := client.Do(c.request(method, path, encode(body)))
	if err != nil {
		return reply{t: c.t, body: err.Error()}
	}
	return c.read(response)
}

func (c caller) read(response *http.Response) reply {
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{t: c.t, body: err.Error()}
	}
	return reply{c.t, response.StatusCode, response.Header, string(text)}
}

func (c caller) do(method, path string, body any) reply {
	c.t.Helper()
	r := c.try(method, path, body)
	c.validate(c.request(method, path, encode(body)), r)
	return r
}

var contract struct {
	once     sync.Once
	document *openapi3.T
	err      error
}

func (c caller) contract() *openapi3.T {
	contract.once.Do(func() {
		openapi3filter.RegisterBodyDecoder("text/html", openapi3filter.PlainBodyDecoder)
		contract.document, contract.err = openapi3.NewLoader().LoadFromData([]byte(c.try("GET", "/openapi.json", nil).body))
	})
	must(c.t, contract.err)
	return contract.document
}

// validate checks a response, and also the body of a request that was accepted.
// What the document does not list must be refused as an unknown route or method.
func (c caller) validate(request *http.Request, r reply) {
	c.t.Helper()
	document, path := c.contract(), request.URL.EscapedPath()
	item := document.Paths.Find(path)
	if parts := strings.Split(path, "/"); item == nil && len(parts) == 4 {
		item = document.Paths.Find("/" + parts[1] + "/" + parts[2] + "/{id}")
	}
	if item == nil || item.GetOperation(request.Method) == nil {
		var body any
		_ = json.Unmarshal([]byte(r.body), &body)
		if err := document.Components.Schemas["Error"].Value.VisitJSON(body); err != nil || r.status != 404 && r.status != 405 {
			c.t.Errorf("%s %s is not in the OpenAPI document, yet gave %d %s", request.Method, path, r.status, r.body)
		}
		return
	}
	operation := item.GetOperation(request.Method)
	input := &openapi3filter.RequestValidationInput{
		Request: request, Options: &openapi3filter.Options{IncludeResponseStatus: true},
		Route: &routers.Route{Spec: document, PathItem: item, Method: request.Method, Operation: operation},
	}
	err := openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: r.status, Header: r.header, Body: io.NopCloser(strings.NewReader(r.body)), Options: input.Options,
	})
	if err == nil && r.status < 300 && operation.RequestBody != nil {
		err = openapi3filter.ValidateRequestBody(context.Background(), input, operation.RequestBody.Value)
	}
	if err != nil {
		c.t.Errorf("%s %s gave %d, against the OpenAPI document: %.1500s\n%.1500s", request.Method, path, r.status, err, r.body)
	}
}

type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

func (r reply) at(path string) gjson.Result     { return gjson.Get(r.body, path) }
func (r reply) text(path string) string         { return r.at(path).String() }
func (r reply) raw(path string) json.RawMessage { return json.RawMessage(r.at(path).Raw) }

// is checks the status, and then pairs of a path and its value; nil means absent.
func (r reply) is(status int, pairs ...any) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.2000s", r.status, status, r.body)
	}
	for i := 0; i < len(pairs); i += 2 {
		got, want := r.at(pairs[i].(string)), pairs[i+1]
		if got.Exists() != (want != nil) || want != nil && got.String() != fmt.Sprint(want) {
			r.t.Errorf("%s is %s, want %v, in %.2000s", pairs[i], got.Raw, want, r.body)
		}
	}
	return r
}

func (r reply) refused(status int, code string) reply {
	r.t.Helper()
	return r.is(status, "error.code", code)
}

func (r reply) hasHeader(name, want string) reply {
	r.t.Helper()
	if got := r.header.Get(name); got != want {
		r.t.Errorf("%s is %q, want %q", name, got, want)
	}
	return r
}

func (r reply) mentions(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("%q is missing from %.2000s", text, r.body)
		}
	}
	return r
}

func (r reply) omits(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			r.t.Errorf("%q should not be in %.2000s", text, r.body)
		}
	}
	return r
}

func (r reply) repeats(first reply) {
	r.t.Helper()
	if r.status != first.status || r.body != first.body {
		r.t.Errorf("got %d %s\nwant %d %s", r.status, r.body, first.status, first.body)
	}
}

func wantStatuses(t testing.TB, replies []reply, want map[int]int) {
	t.Helper()
	got := map[int]int{}
	for _, r := range replies {
		got[r.status]++
	}
	if !maps.Equal(got, want) {
		t.Errorf("statuses %v, want %v", got, want)
	}
}
