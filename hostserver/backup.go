package hostserver

import (
	"context"
	"errors"

	"github.com/preflight/preflight/hostserver/internal/settings"
	"github.com/preflight/preflight/hostserver/internal/store"
)

// BackUp writes a consistent copy of the SQLite database in config.DataDir to a
// new file, while a server may be running. The secrets are not part of it.
func BackUp(ctx context.Context, config Config, file string) error {
	// A server with wrong settings does not start, but its data can still be saved.
	if s, _ := settings.Load(config.Environment); s.DatabaseURL != "" {
		return errors.New("EXACTLANE_DATABASE_URL is set, so the data is in PostgreSQL: use pg_dump, or unset it to copy a SQLite database")
	}
	return store.BackUpSQLite(ctx, config.DataDir, file)
}
