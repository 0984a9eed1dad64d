package hostserver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/preflight/preflight/hostserver"
)

func TestABackupNeverOverwrites(t *testing.T) {
	config, target := hostserver.Config{DataDir: start(t).dataDir}, filepath.Join(t.TempDir(), "copy.db")
	if err := hostserver.BackUp(t.Context(), hostserver.Config{DataDir: t.TempDir()}, target); err == nil {
		t.Error("a folder without a database was backed up")
	}
	must(t, hostserver.BackUp(t.Context(), config, target))
	if err := hostserver.BackUp(t.Context(), config, target); !os.IsExist(err) {
		t.Errorf("a second backup gave %v", err)
	}
}

func TestABackupDoesNotPassOffAnOldSQLiteFileAsPostgres(t *testing.T) {
	config := hostserver.Config{DataDir: start(t).dataDir, Environment: []string{"EXACTLANE_DATABASE_URL=postgres://127.0.0.1:1/db"}}
	if err := hostserver.BackUp(t.Context(), config, filepath.Join(t.TempDir(), "copy.db")); err == nil || !strings.Contains(err.Error(), "pg_dump") {
		t.Errorf("got %v", err)
	}
}

func TestTheDocumentedPostgresDumpRestoresEverything(t *testing.T) {
	oldURL, newURL := postgresDatabase(t), postgresDatabase(t)
	s := start(t, "DATABASE_URL="+oldURL, "GRANTS_PER_CLIENT_HOUR=1")
	holder := s.grant()
	body := checkOf(holder.store(fitting))
	report := holder.key("before-the-dump").post(checks, body).is(201)

	shell(t, t.TempDir(), fmt.Sprintf("PATH='%s':$PATH EXACTLANE_DATABASE_URL='%s' NEW_DATABASE_URL='%s'\n%s",
		cluster.bin, oldURL, newURL, examples(t, "operating.md", "postgres")))

	restored := s.replica("DATABASE_URL=" + newURL)
	holder = holder.at(restored.url)
	holder.key("before-the-dump").post(checks, body).repeats(report)
	for _, status := range []int{201, 201, 429} {
		holder.post(checks, body).is(status)
	}
	restored.from(visitor).post(grants, object{}).is(429)
	s.wantRows("checks", 1)
}
