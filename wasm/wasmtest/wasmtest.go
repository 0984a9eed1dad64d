// Package wasmtest gives tests a fresh build of the WebAssembly module, and the
// calls that every host of it must answer as the native core does.
package wasmtest

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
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

// Cramped returns the module with its memory capped at 48 MiB, where TooMuch makes
// it trap for real.
func Cramped(module []byte) []byte {
	const header, memorySection, maxPages = 8, 5, 48 << 20 >> 16
	for at := header; ; {
		size, width := binary.Uvarint(module[at+1:])
		start := at + 1 + width
		end := start + int(size)
		if module[at] == memorySection {
			// One memory, now with a maximum after its minimum.
			body := binary.AppendUvarint(slices.Concat([]byte{1, 1}, module[start+2:end]), maxPages)
			return slices.Concat(module[:at+1], []byte{byte(len(body))}, body, module[end:])
		}
		at = end
	}
}

// TooMuch returns a request of under 4 MiB that takes more than 48 MiB to parse.
func TooMuch() []byte {
	return slices.Concat([]byte("["), bytes.Repeat([]byte("0,"), 2_000_000), []byte("0]"))
}
