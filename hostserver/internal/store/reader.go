package store

import (
	"context"
	"database/sql"
	"time"
)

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
