package runner

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/preflight/preflight/testvectors/testenv"
	"github.com/preflight/preflight/wasm/wasmtest"
)

// TestExamplesInTheDocs runs the page's Go blocks as one program.
func TestExamplesInTheDocs(t *testing.T) {
	program := `package main
		import ("context"; "errors"; "fmt"; "log"; "os"; "time")
		import ("github.com/preflight/preflight/core"; "github.com/preflight/preflight/wasm/runner")
		func main() { ctx := context.Background();`
	page := string(testenv.Read(t, testenv.Root(t, "docs", "embedding.md")))
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1) {
		program += strings.ReplaceAll(block[1], `"dist/preflight.wasm"`, strconv.Quote(wasmtest.Module(t)))
	}
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program+"}"), 0o644); err != nil {
		t.Fatal(err)
	}
	if output := string(wasmtest.Run(t, ".", "go", "run", path)); strings.Count(output, `"verdict":"PASS"`) != 2 {
		t.Errorf("want two reports that pass, got\n%s", output)
	}
}
