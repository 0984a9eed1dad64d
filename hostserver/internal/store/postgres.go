package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// beginPostgres also ends the transaction of a replica that freezes, and undoes
// a server-wide synchronous_commit=off, under which a commit is not yet on disk.
const beginPostgres = `BEGIN ISOLATION LEVEL READ COMMITTED;
	SET LOCAL idle_in_transaction_session_timeout = '10s';
	SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
	SELECT pg_advisory_xact_lock(1886545254, %d)`

// OpenPostgres opens a database that any number of replicas may share, and
// applies the migrations.
func OpenPostgres(ctx context.Context, databaseURL string) (*Store, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	const timeout = 10 * time.Second
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = timeout
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return nil, err
	}
	return open(ctx, dialect{
		connect:   func() *sql.DB { return stdlib.OpenDB(*config) },
		goose:     goose.DialectPostgres,
		migrating: []goose.ProviderOption{goose.WithSessionLocker(locker)},
		readers:   8,
		lanes:     8, // replicas must agree on which lock covers an owner, so this never changes
		timeout:   timeout,
		begin:     func(lane int) string { return fmt.Sprintf(beginPostgres, lane) },
		scrub:     func(context.Context) error { return nil }, // its log is its operator's to keep
	})
}
