package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/preflight/preflight/hostserver/internal/admission"
	"github.com/preflight/preflight/hostserver/internal/discovery"
	"github.com/preflight/preflight/hostserver/internal/identity"
	"github.com/preflight/preflight/hostserver/internal/mcp"
	"github.com/preflight/preflight/hostserver/internal/refuse"
	"github.com/preflight/preflight/hostserver/internal/service"
	"github.com/preflight/preflight/hostserver/internal/settings"
)

// A Handler holds what the routes share.
type Handler struct {
	Settings *settings.Settings
	Service  *service.Service
	MCP      *mcp.Endpoint
	Identity *identity.Resolver
	Gate     *admission.Gate
	Log      *slog.Logger

	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// Mux returns the handler of every route, and registers its metrics.
func (h *Handler) Mux(documents []discovery.Document, metrics prometheus.Registerer) http.Handler {
	h.requests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "preflight_http_requests_total", Help: "Requests answered, by route, HTTP status and error code.",
	}, []string{"route", "status", "code"})
	h.durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "preflight_http_request_duration_seconds", Help: "Time from a request's headers to its answer.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 2.5, 12),
	}, []string{"route"})
	metrics.MustRegister(h.requests, h.durations)

	mux := http.NewServeMux()
	for _, r := range h.routes(documents) {
		pattern := r.path
		if pattern == "/" {
			pattern = "/{$}"
		}
		mux.Handle(pattern, h.observed(r.path, r.dispatch))
	}
	mux.Handle("/", h.observed("unknown", func(*exchange) error {
		return refuse.With(http.StatusNotFound, "NOT_FOUND", "no such route; /openapi.json lists them")
	}))
	return mux
}

func (r route) dispatch(x *exchange) error {
	method := x.request.Method
	if method == r.method || method == http.MethodHead && r.method == http.MethodGet ||
		method == http.MethodOptions && r.path == mcpPath && x.request.Header.Get("Origin") != "" {
		return r.serve(x)
	}
	x.writer.Header().Set("Allow", r.method)
	return refuse.With(http.StatusMethodNotAllowed, "METHOD_NOT_ALLOWED", "this route takes only "+r.method)
}

// An exchange is one request and its response.
type exchange struct {
	*Handler
	writer   http.ResponseWriter
	request  *http.Request
	call     service.Call
	buffer   *buffer
	bodyRead bool
	status   int
	problem  error // what went wrong, for the log
}

func (h *Handler) observed(name string, serve func(*exchange) error) http.HandlerFunc {
	duration := h.durations.WithLabelValues(name)
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		x := &exchange{Handler: h, writer: w, request: r}
		err := x.attempt(serve)
		if x.call.Ticket != nil {
			x.call.Ticket.Leave()
		}
		if err != nil {
			x.refuse(err)
		}
		elapsed := time.Since(start)
		duration.Observe(elapsed.Seconds())
		x.record(name, elapsed)
		if x.buffer != nil {
			buffers.Put(x.buffer)
		}
	}
}

// attempt catches a panic itself, because net/http would log the client's address with it.
func (x *exchange) attempt(serve func(*exchange) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return serve(x)
}

// record logs and counts an exchange. Nothing that the client wrote is logged,
// not even the path, so no token or address can reach the log.
func (x *exchange) record(route string, elapsed time.Duration) {
	level, code := slog.LevelInfo, ""
	attributes := append(make([]slog.Attr, 0, 6),
		slog.String("route", route), slog.Int("status", x.status), slog.Int64("microseconds", elapsed.Microseconds()))
	if id := x.call.AgentID(); id != "" {
		attributes = append(attributes, slog.String("agent", id))
	}
	if x.problem != nil {
		refusal, _ := refuse.Explain(x.problem)
		code = refusal.Code
		attributes = append(attributes, slog.String("code", code))
		if !errors.Is(x.problem, refusal) {
			level, attributes = slog.LevelError, append(attributes, slog.String("error", x.problem.Error()))
		}
	} else if route == "/healthz" || route == "/readyz" {
		level = slog.LevelDebug
	}
	x.requests.WithLabelValues(route, strconv.Itoa(x.status), code).Inc()
	x.Log.LogAttrs(context.Background(), level, "request", attributes...)
}

// authenticate checks the credential, if the request carries one.
func (x *exchange) authenticate() error {
	header := x.request.Header.Get("Authorization")
	if header == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(header, " ")
	if _, password, basic := x.request.BasicAuth(); basic && x.request.Pattern == adminPath {
		token = password
	} else if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	return x.Service.Authenticate(x.request.Context(), &x.call, strings.TrimSpace(token))
}

func (x *exchange) enter() (err error) {
	x.call.Ticket, err = x.Gate.Enter(x.request.Context(), x.call.Public())
	return err
}

func (x *exchange) refuse(err error) {
	if errors.Is(err, context.Canceled) {
		err = refuse.With(http.StatusRequestTimeout, "REQUEST_TIMEOUT", "the client left before the request was done")
	}
	x.problem = err
	refusal, retryAfter := refuse.Explain(err)
	x.retryAfter(retryAfter)
	if refusal.Status == http.StatusUnauthorized {
		challenge := `Bearer realm="preflight"`
		if x.request.Pattern == adminPath {
			challenge = `Basic realm="preflight", charset="UTF-8"`
		}
		x.writer.Header().Set("WWW-Authenticate", challenge)
	}
	if !x.bodyRead && (x.request.ContentLength < 0 || x.request.ContentLength > admission.Small) {
		x.writer.Header().Set("Connection", "close")
		defer x.discardBody()
	}
	_ = x.sendJSON(refusal.Status, refusal.JSON())
}

func (x *exchange) retryAfter(seconds int) {
	if seconds > 0 {
		x.writer.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
}

func (x *exchange) sendJSON(status int, body []byte) error {
	return x.send(status, "application/json", body)
}

// send returns nil, for handlers to end with: once a write fails, the client is gone.
func (x *exchange) send(status int, contentType string, body []byte) error {
	if x.call.Ticket != nil {
		x.call.Ticket.StopEvaluating()
	}
	header := x.writer.Header()
	if len(body) > 0 {
		header["Content-Type"] = []string{contentType}
		header["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	header["Cache-Control"] = []string{"no-store"}
	header["X-Content-Type-Options"] = []string{"nosniff"}
	x.status = status
	x.writer.WriteHeader(status)
	_, _ = x.writer.Write(body)
	return nil
}
