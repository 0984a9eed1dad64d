// Package admission bounds the work and memory that requests may claim.
package admission

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/preflight/preflight/hostserver/internal/refuse"
)

const (
	// Small is how many bytes a request may hold without reserving them. With
	// maxRequests that is a bound too, and large uploads cannot crowd out the rest.
	Small       = 32 << 10
	maxRequests = 1024
	patience    = 2 * time.Second
	// A parsed value takes some 50 bytes, however short its text. Real listings
	// spend more text than this on each, so only crafted ones queue to be parsed.
	bytesPerValue = 16
)

// A pool is a resource of which public callers get at most half.
type pool struct {
	all, public *semaphore.Weighted
	half        int64
}

func newPool(size int64) pool {
	return pool{semaphore.NewWeighted(size), semaphore.NewWeighted(size / 2), size / 2}
}

// A Gate holds the server's capacity. It is safe for concurrent use.
type Gate struct {
	requests, bytes, values, evaluations pool
}

// NewGate returns a Gate for so many evaluations at once and bytes in buffers.
func NewGate(evaluations, buffered int64) *Gate {
	return &Gate{newPool(maxRequests), newPool(buffered), newPool(buffered / bytesPerValue), newPool(evaluations)}
}

// A Ticket is one request's share of a Gate. Its methods wait briefly for room,
// and then refuse with 503.
type Ticket struct {
	gate             *Gate
	ctx              context.Context
	public           bool
	read, answered   int64 // bytes taken in, and bytes to send
	reserved, values int64
	evaluating       bool
}

// Enter admits a request. A public one is any without an operator's credential.
func (g *Gate) Enter(ctx context.Context, public bool) (*Ticket, error) {
	t := &Ticket{gate: g, ctx: ctx, public: public}
	if err := t.take(g.requests, 1); err != nil {
		return nil, err
	}
	return t, nil
}

// Load makes room for n bytes that are about to be read into memory.
func (t *Ticket) Load(n int64) error {
	t.read += n
	return t.reserve(t.read)
}

// Answer makes room for n bytes of response, which a slow client may leave
// waiting. They take the place of what was loaded.
func (t *Ticket) Answer(n int) error {
	t.answered += int64(n)
	return t.reserve(t.answered)
}

func (t *Ticket) reserve(total int64) error {
	more := min(total, t.gate.bytes.half) - t.reserved
	if total <= Small || more <= 0 {
		return nil
	}
	if err := t.take(t.gate.bytes, more); err != nil {
		return err
	}
	t.reserved += more
	return nil
}

// StartEvaluating claims an evaluation, and room to parse the texts that it
// will read. The ticket must not have one yet.
func (t *Ticket) StartEvaluating(texts ...[]byte) error {
	values := min(countValues(texts), t.gate.values.half)
	if values > 0 {
		if err := t.take(t.gate.values, values); err != nil {
			return err
		}
	}
	t.values = values
	err := t.take(t.gate.evaluations, 1)
	t.evaluating = err == nil
	return err
}

// countValues gives an upper bound on the JSON values in the large texts.
func countValues(texts [][]byte) (n int64) {
	for _, text := range texts {
		if len(text) > Small {
			n += int64(bytes.Count(text, []byte(",")) + bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{")))
		}
	}
	return n
}

// StopEvaluating lets another request evaluate.
func (t *Ticket) StopEvaluating() {
	if t.values > 0 {
		t.give(t.gate.values, t.values)
	}
	if t.evaluating {
		t.give(t.gate.evaluations, 1)
	}
	t.values, t.evaluating = 0, false
}

// Evaluate runs work as an evaluation: the one that the ticket has, or a new one.
func (t *Ticket) Evaluate(work func() error, texts ...[]byte) error {
	if !t.evaluating {
		defer t.StopEvaluating()
		if err := t.StartEvaluating(texts...); err != nil {
			return err
		}
	}
	return work()
}

// Leave gives back all that the ticket holds.
func (t *Ticket) Leave() {
	t.StopEvaluating()
	if t.reserved > 0 {
		t.give(t.gate.bytes, t.reserved)
	}
	t.give(t.gate.requests, 1)
}

func (t *Ticket) take(p pool, n int64) error {
	if !t.public || t.acquire(p.public, n) {
		if t.acquire(p.all, n) {
			return nil
		}
		if t.public {
			p.public.Release(n)
		}
	}
	return refuse.For(time.Second, http.StatusServiceUnavailable, "SERVER_BUSY", "the server is at capacity; nothing was spent, so retry shortly")
}

func (t *Ticket) acquire(s *semaphore.Weighted, n int64) bool {
	if s.TryAcquire(n) {
		return true
	}
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	return s.Acquire(ctx, n) == nil
}

func (t *Ticket) give(p pool, n int64) {
	p.all.Release(n)
	if t.public {
		p.public.Release(n)
	}
}
