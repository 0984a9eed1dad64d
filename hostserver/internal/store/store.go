// Package store keeps the service's records in SQLite or PostgreSQL. One set of
// statements serves both; a dialect holds the little that differs.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrUnavailable marks every failure of the database itself.
var ErrUnavailable = errors.New("the database is unavailable")

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	dialect          dialect
	readers, writers *sql.DB
	statements       sync.Map // query → *sql.Stmt, prepared on readers
	lanes            []*lane
	closing          chan struct{}
	running          sync.WaitGroup
	failed           atomic.Bool // a write has failed since Ready last saw one succeed
}

func open(ctx context.Context, d dialect) (*Store, error) {
	s := &Store{dialect: d, readers: d.connect(), writers: d.connect(), closing: make(chan struct{})}
	s.readers.SetMaxOpenConns(d.readers)
	s.readers.SetMaxIdleConns(d.readers)
	s.writers.SetMaxIdleConns(0) // each lane keeps its own
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	for number := range d.lanes {
		l := &lane{store: s, number: number, jobs: make(chan *job)}
		s.lanes = append(s.lanes, l)
		s.running.Go(l.run)
	}
	return s, nil
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(s.dialect.goose, s.writers, files, s.dialect.migrating...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err == nil && found > known {
		return fmt.Errorf("the database has schema %d and this build knows only %d: run the newer build, or restore a backup", found, known)
	}
	return err
}

// Close waits for the writes in progress and closes the database.
func (s *Store) Close() error {
	close(s.closing)
	s.running.Wait()
	return errors.Join(s.readers.Close(), s.writers.Close())
}

// Ready reports whether the database answers and, if a write has failed since
// it was last ready, whether it takes writes again.
func (s *Store) Ready(ctx context.Context) error {
	if !s.failed.Load() {
		_, err := s.Read(ctx).row(`SELECT 1 FROM counts LIMIT 1`, nil, new(int))
		return err
	}
	err := s.Write(ctx, Operator, func(tx *Tx) error {
		// A small write would fit into the space that the failed one left behind.
		if err := tx.AddCheck(&Check{ID: "probe", Report: make([]byte, 1<<20)}); err != nil {
			return err
		}
		_, err := tx.exec(`DELETE FROM checks WHERE id = 'probe'`)
		return err
	})
	s.failed.Store(err != nil)
	return err
}

// A Reader runs queries: on committed data, or as part of a Tx.
type Reader struct {
	ctx     context.Context
	timeout time.Duration // of one query; 0 for none
	prepare func(ctx context.Context, query string) (*sql.Stmt, error)
	// reconnect lets a failed query run once more. It is nil inside a Tx.
	reconnect func()
}

// Read returns a Reader of committed data.
func (s *Store) Read(ctx context.Context) Reader {
	// Watching a context costs SQLite a goroutine a statement, and its queries are short.
	return Reader{ctx: context.WithoutCancel(ctx), timeout: s.dialect.timeout, prepare: s.prepare, reconnect: s.dropIdle}
}

// dropIdle closes the pooled connections. After the database has restarted they
// are all dead, and each would fail one request.
func (s *Store) dropIdle() {
	s.readers.SetMaxIdleConns(0)
	s.readers.SetMaxIdleConns(s.dialect.readers)
}

func (s *Store) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	kept, found := s.statements.Load(query)
	if !found {
		statement, err := s.readers.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if kept, found = s.statements.LoadOrStore(query, statement); found {
			_ = statement.Close()
		}
	}
	statement, _ := kept.(*sql.Stmt)
	return statement, nil
}

func within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, timeout)
}

func (r Reader) query(ctx context.Context, query string, arguments []any) (*sql.Rows, error) {
	statement, err := r.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, arguments...)
}

// rows scans each row of a query into columns and then calls visit.
func (r Reader) rows(query string, arguments, columns []any, visit func()) error {
	ctx, cancel := within(r.ctx, r.timeout)
	defer cancel()
	rows, err := r.query(ctx, query, arguments)
	if err != nil && r.reconnect != nil {
		r.reconnect()
		rows, err = r.query(ctx, query, arguments)
	}
	if err != nil {
		return unavailable(err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return unavailable(err)
		}
		visit()
	}
	return unavailable(rows.Err())
}

// row scans a query of at most one row.
func (r Reader) row(query string, arguments []any, columns ...any) (found bool, err error) {
	err = r.rows(query, arguments, columns, func() { found = true })
	return found && err == nil, err
}
