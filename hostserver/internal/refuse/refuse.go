// Package refuse builds the service's refusals. They are core errors, so that
// every error response has one shape, and some also say when to come back.
package refuse

import (
	"errors"
	"net/http"
	"time"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/hostserver/internal/store"
)

// With returns a refusal.
func With(status int, code, message string) error {
	return &core.Error{Status: status, Code: code, Message: message}
}

type temporary struct {
	error
	wait time.Duration
}

func (t temporary) Unwrap() error { return t.error }

// For returns a refusal that waiting will lift.
func For(wait time.Duration, status int, code, message string) error {
	return temporary{With(status, code, message), wait}
}

// Explain returns what a caller is told about an error, and the whole seconds
// after which a retry may succeed, or 0. The text of an error that is no
// refusal stays private.
func Explain(err error) (refusal *core.Error, retryAfter int) {
	if errors.Is(err, store.ErrUnavailable) {
		err = For(2*time.Second, http.StatusServiceUnavailable, "STORAGE_UNAVAILABLE",
			"the database is unreachable or full; retry, with the same Idempotency-Key if the request had one")
	}
	if t, ok := errors.AsType[temporary](err); ok {
		retryAfter = max(1, int((t.wait+time.Second-1)/time.Second))
	}
	refusal, ok := errors.AsType[*core.Error](err)
	if !ok {
		refusal = &core.Error{Status: http.StatusInternalServerError, Code: "INTERNAL_ERROR", Message: "the server failed; its log has the cause"}
	}
	return refusal, retryAfter
}
