package hostserver

import (
	"context"
	"path/filepath"
	"time"
)

// startChores starts the work that no request asks for.
func (s *Server) startChores(starting context.Context) {
	ctx, stop := context.WithCancel(context.WithoutCancel(starting))
	s.stopChores = stop
	s.repeat(ctx, 0, s.sweep)
	if s.settings.TrustCloudflare {
		// The first fetch comes before the first request, which would find no proxy trusted.
		s.repeat(ctx, s.refreshCloudflare(starting), s.refreshCloudflare)
	}
}

// repeat runs chore after a delay, and again after each delay that it returns.
func (s *Server) repeat(ctx context.Context, delay time.Duration, chore func(context.Context) time.Duration) {
	s.chores.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(delay):
				delay = chore(ctx)
			}
		}
	})
}

func (s *Server) sweep(ctx context.Context) time.Duration {
	if err := s.store.Sweep(ctx, s.config.Now()); err != nil && ctx.Err() == nil {
		s.log.Error("the expiry sweep failed, and will run again", "error", err)
	}
	return time.Duration(s.settings.SweepSeconds) * time.Second
}

func (s *Server) refreshCloudflare(ctx context.Context) time.Duration {
	err := s.identity.RefreshCloudflare(ctx, filepath.Join(s.config.DataDir, "cloudflare-ranges"))
	if err != nil {
		s.log.Warn("Cloudflare's ranges were not refreshed", "error", err)
		return time.Minute
	}
	return 6 * time.Hour
}
