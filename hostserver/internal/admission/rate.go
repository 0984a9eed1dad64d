package admission

import (
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/preflight/preflight/hostserver/internal/refuse"
)

// maxClients bounds one generation of the table. A flood from more networks than
// that makes the limiter forget early; the Gate still bounds their work.
const maxClients = 50_000

// A Limiter allows each client so many requests in the minute that starts with
// its first. It is safe for concurrent use.
type Limiter struct {
	perMinute int64

	mutex sync.Mutex
	// Windows move to old as a generation, which is dropped whole a minute later.
	young, old map[[16]byte]window
	born       time.Time
}

type window struct {
	end  int64 // Unix milliseconds
	used int64
}

// NewLimiter returns a Limiter; with perMinute 0 it allows everything.
func NewLimiter(perMinute int64) *Limiter { return &Limiter{perMinute: perMinute} }

// Charge counts one request, or refuses it with 429.
func (l *Limiter) Charge(client netip.Addr, now time.Time) error {
	if l.perMinute == 0 {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if now.Sub(l.born) >= time.Minute || len(l.young) >= maxClients {
		l.young, l.old, l.born = map[[16]byte]window{}, l.young, now
	}
	key := client.As16()
	w, found := l.young[key]
	if !found {
		w = l.old[key]
	}
	if w.end <= now.UnixMilli() {
		w = window{end: now.Add(time.Minute).UnixMilli()}
	}
	w.used++
	l.young[key] = w
	if w.used > l.perMinute {
		return refuse.For(time.UnixMilli(w.end).Sub(now), http.StatusTooManyRequests, "RATE_LIMITED",
			"too many anonymous requests from this client; wait, or use an agent's token")
	}
	return nil
}
