// Package hostserver is the Preflight service: REST and MCP over stored
// snapshots, checks, grants and quotas, on SQLite or PostgreSQL.
//
// Start returns a running server, and Wait keeps it running until a context
// ends. docs/operating.md describes the settings, docs/service.md the routes.
package hostserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/preflight/preflight/hostserver/internal/admission"
	"github.com/preflight/preflight/hostserver/internal/discovery"
	"github.com/preflight/preflight/hostserver/internal/identity"
	"github.com/preflight/preflight/hostserver/internal/mcp"
	"github.com/preflight/preflight/hostserver/internal/service"
	"github.com/preflight/preflight/hostserver/internal/settings"
	"github.com/preflight/preflight/hostserver/internal/store"
	"github.com/preflight/preflight/hostserver/internal/web"
)

// Config says where a server listens and keeps its data.
type Config struct {
	Listen        string   // host:port; port 0 picks a free one
	MetricsListen string   // host:port for /metrics; empty for none
	DataDir       string   // for SQLite, generated secrets and Cloudflare's ranges
	Environment   []string // NAME=value pairs, as from os.Environ, that hold the EXACTLANE_ settings
	// Log receives one JSON object a line. Nil discards them.
	Log io.Writer
	// Now is the clock. Nil means time.Now.
	Now func() time.Time
}

// A Server is a running service.
type Server struct {
	config    Config
	settings  *settings.Settings
	tokenFile string
	log       *slog.Logger
	store     *store.Store
	identity  *identity.Resolver

	listener, metricsListener net.Listener
	servers                   []*http.Server
	stopped                   chan error // a listener failed
	stopChores                context.CancelFunc
	chores                    sync.WaitGroup

	// The collector runs whenever the heap has doubled, and a server's own heap is
	// so small that it would run every hundred requests. These bytes, which are
	// never touched, space it out without changing a setting of the whole process.
	ballast []byte
}

const drainTimeout = 25 * time.Second

// Start reads the settings, opens and migrates the database, and starts to
// serve. The context covers only the start. The caller must go on to Wait.
func Start(ctx context.Context, config Config) (*Server, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Server{config: config, stopped: make(chan error, 2), stopChores: func() {}, ballast: make([]byte, 12<<20)}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) (err error) {
	if s.settings, err = settings.Load(s.config.Environment); err != nil {
		return err
	}
	s.log = slog.New(slog.NewJSONHandler(cmp.Or(s.config.Log, io.Discard), &slog.HandlerOptions{Level: s.settings.LogLevel}))
	for _, name := range s.settings.Unknown {
		s.log.Warn("this setting does not exist, and is ignored", "name", name)
	}
	if s.listener, err = net.Listen("tcp", s.config.Listen); err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if s.config.MetricsListen != "" {
		if s.metricsListener, err = net.Listen("tcp", s.config.MetricsListen); err != nil {
			return fmt.Errorf("--metrics-listen: %w", err)
		}
	}
	if err := s.openStore(ctx); err != nil {
		return err
	}
	s.identity = identity.NewResolver(s.settings)
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	handler, err := s.handler(metrics)
	if err != nil {
		return err
	}
	s.startChores(ctx)
	s.serve(s.listener, handler)
	if s.metricsListener != nil {
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
		s.serve(s.metricsListener, mux)
	}
	return nil
}

func (s *Server) openStore(ctx context.Context) (err error) {
	if s.settings.DatabaseURL != "" {
		if s.store, err = store.OpenPostgres(ctx, s.settings.DatabaseURL); err != nil {
			return fmt.Errorf("EXACTLANE_DATABASE_URL: %w", err)
		}
		return nil
	}
	if s.tokenFile, err = s.settings.FillSecrets(s.config.DataDir); err == nil {
		s.store, err = store.OpenSQLite(ctx, s.config.DataDir)
	}
	if err != nil {
		return fmt.Errorf("--data-dir: %w", err)
	}
	return nil
}

func (s *Server) handler(metrics prometheus.Registerer) (http.Handler, error) {
	documents, err := discovery.Documents(s.settings, cmp.Or(s.settings.PublicURL, s.URL()))
	if err != nil {
		return nil, err
	}
	h := &web.Handler{
		Settings: s.settings, Identity: s.identity, Log: s.log,
		Service: service.New(s.settings, s.store, s.log, s.config.Now),
		Gate:    admission.NewGate(s.settings.MaxEvaluations, s.settings.MaxBufferedBytes),
	}
	if h.MCP, err = mcp.NewEndpoint(h.Service); err != nil {
		return nil, err
	}
	return h.Mux(documents, metrics), nil
}

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	read := time.Duration(s.settings.ReadTimeoutSeconds) * time.Second
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: min(read, 10*time.Second),
		ReadTimeout:       read,
		WriteTimeout:      read + 40*time.Second,
		IdleTimeout:       2 * time.Minute, // longer than proxies keep a connection, so that they close first
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	s.servers = append(s.servers, server)
	go func() { s.stopped <- server.Serve(listener) }()
}

// URL returns the address at which this machine reaches the server.
func (s *Server) URL() string { return localURL(s.listener) }

func localURL(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// Wait serves until ctx ends or a listener fails. It then stops accepting,
// lets the requests in progress finish, and closes the database.
func (s *Server) Wait(ctx context.Context) (err error) {
	select {
	case <-ctx.Done():
	case err = <-s.stopped:
	}
	s.log.Info("draining")
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	for _, server := range s.servers {
		if server.Shutdown(drain) != nil {
			s.log.Warn("some requests did not finish in time, and are cut off")
			_ = server.Close()
		}
	}
	return errors.Join(err, s.close())
}

func (s *Server) close() error {
	s.stopChores()
	s.chores.Wait()
	for _, listener := range []net.Listener{s.listener, s.metricsListener} {
		if listener != nil {
			_ = listener.Close() // Shutdown may have closed it
		}
	}
	if s.store == nil {
		return nil
	}
	return s.store.Close()
}
