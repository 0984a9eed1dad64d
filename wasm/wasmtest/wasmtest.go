// Package wasmtest gives tests a fresh build of the WebAssembly module, and the
// calls that every host of it must answer as the native core does.
package wasmtest

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/preflight/preflight/wasm/internal/compile"
)

var built struct {
	sync.Mutex
	module []byte
}

// Module returns the path of the module, which is built once in a process.
func Module(tb testing.TB) string {
	tb.Helper()
	built.Lock()
	defer built.Unlock()
	path := filepath.Join(tb.TempDir(), "preflight.wasm")
	var err error
	if built.module != nil {
		err = os.WriteFile(path, built.module, 0o644)
	} else if err = compile.Module(tb.Context(), path); err == nil {
		built.module, err = os.ReadFile(path)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return path
}
