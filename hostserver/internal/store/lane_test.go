package store

import (
	"errors"
	"testing"
	"time"
)

func TestOneBadWriteDoesNotSpoilItsBatch(t *testing.T) {
	s, err := OpenSQLite(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	refusal, now := errors.New("refused"), time.Now()
	add := func(id string, then func() error) *job {
		return &job{done: make(chan struct{}), change: func(tx *Tx) error {
			tx.Count(now, "agents")
			return errors.Join(tx.AddAgent(&Agent{ID: id, TokenDigest: []byte(id), DisplayLabel: id}), then())
		}}
	}
	succeed := func() error { return nil }
	jobs := []*job{
		add("first", succeed),
		add("refuses late", func() error { return refusal }),
		add("first", succeed), // breaks the primary key
		add("panics", func() error { panic("bug") }),
		{done: make(chan struct{}), change: func(*Tx) error { return refusal }},
		add("last", succeed),
	}
	l := &lane{store: s}
	defer l.disconnect()
	l.settle(append([]*job{}, jobs...))
	for i, j := range jobs {
		if <-j.done; (j.result == nil) != (i == 0 || i == 5) {
			t.Errorf("write %d: %v", i, j.result)
		}
	}
	agents, _ := s.Read(t.Context()).ActiveAgents(0, 10)
	counts, _ := s.Read(t.Context()).Counts(now)
	if len(agents) != 2 || counts["agents"].Ever != 2 {
		t.Errorf("stored %v, counted %v", agents, counts)
	}
}

func TestSQLiteFlushesEachCommitToItsLog(t *testing.T) {
	s, err := OpenSQLite(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var journal, synchronous string
	err = s.Write(t.Context(), Operator, func(tx *Tx) error {
		_, err := tx.row(`SELECT * FROM pragma_journal_mode, pragma_synchronous`, nil, &journal, &synchronous)
		return err
	})
	if err != nil || journal != "wal" || synchronous != "2" {
		t.Errorf("journal %s, synchronous %s: %v", journal, synchronous, err)
	}
}
