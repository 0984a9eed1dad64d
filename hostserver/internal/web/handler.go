package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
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
	if r.method == anyMethod || method == r.method || method == http.MethodHead && r.method == http.MethodGet {
		return r.serve(x)
	}
	return x.allowOnly(r.method)
}

func (x *exchange) allowOnly(method string) error {
	x.writer.Header().Set("Allow", method)
	return refuse.With(http.StatusMethodNotAllowed, "METHOD_NOT_ALLOWED", "this route takes only "+method)
}

func (h *Handler) observed(name string, serve func(*exchange) error) http.HandlerFunc {
	duration := h.durations.WithLabelValues(name)
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		// net/http cancels a request whose client has only closed its sending side,
		// and still waits for the answer. Each of our waits has a limit of its own.
		x := &exchange{Handler: h, ctx: context.WithoutCancel(r.Context()), writer: w, request: r}
		if err := x.attempt(serve); err != nil {
			x.refuse(err)
		}
		x.leave()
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
	x.Log.LogAttrs(x.ctx, level, "request", attributes...)
}
