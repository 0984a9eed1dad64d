package admission

import (
	"bytes"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/preflight/preflight/hostserver/internal/refuse"
)

func TestPublicCallersGetHalfOfTheEvaluations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(4, 1<<20)
		var held []*Ticket
		for i, c := range []struct{ public, admitted bool }{{true, true}, {true, true}, {true, false}, {false, true}, {false, true}, {false, false}} {
			ticket, _ := gate.Enter(t.Context(), c.public)
			start := time.Now()
			err := ticket.StartEvaluating()
			if refusal, wait := refuse.Explain(err); (err == nil) != c.admitted || err != nil && (refusal.Status != 503 || wait != 1 || time.Since(start) != patience) {
				t.Fatalf("caller %d: %v after %v", i, err, time.Since(start))
			}
			held = append(held, ticket)
		}
		time.AfterFunc(time.Second, held[0].Leave)
		if err := held[2].StartEvaluating(); err != nil {
			t.Errorf("room came free in time, yet: %v", err)
		}
	})
}

func TestATicketGivesEverythingBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(2, 1<<20)
		for range maxRequests {
			ticket, err := gate.Enter(t.Context(), true)
			if err != nil || ticket.Load(200_000) != nil || ticket.StartEvaluating() != nil || ticket.Answer(5<<20) != nil {
				t.Fatal("an idle gate refused")
			}
			other, _ := gate.Enter(t.Context(), true)
			if other.Load(Small) != nil || other.Load(1) == nil {
				t.Fatal("with the buffers full, only a small request may pass")
			}
			other.Leave()
			ticket.Leave()
		}
	})
}

func TestTheLimiterIsBoundedAndRemembersAcrossGenerations(t *testing.T) {
	limiter, now, client := NewLimiter(1), time.Unix(1e9, 0), netip.MustParseAddr("192.0.2.1")
	flood := netip.MustParseAddr("2001:db8::")
	for i := range 5 * maxClients {
		flood = flood.Next()
		if limiter.Charge(flood, now) != nil || (limiter.Charge(client, now) == nil) != (i == 0) {
			t.Fatalf("wrong answer at request %d", i)
		}
	}
	if n := len(limiter.young) + len(limiter.old); n > 2*maxClients {
		t.Errorf("%d clients are remembered", n)
	}
}

func TestOnlyDenseTextsQueueToBeParsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(64, 32<<20)
		start := func(text []byte) error {
			ticket, _ := gate.Enter(t.Context(), true)
			return ticket.StartEvaluating(text)
		}
		prose, dense := bytes.Repeat([]byte(`"a description of some length",`), 100_000), bytes.Repeat([]byte("0,"), 2<<20)
		if start(prose) != nil || start(prose[1:]) != nil || start(dense) == nil || start(dense[:Small]) != nil {
			t.Error("only the large dense text should have been refused")
		}
	})
}
