package edge_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/preflight/preflight/testvectors/testenv"
	"github.com/preflight/preflight/wasm/wasmtest"
)

// TestEdgeDev starts what `make edge-dev` starts, and drives its playground in Chromium.
func TestEdgeDev(t *testing.T) {
	testenv.NodeModule(t, "wrangler")
	wasmtest.Run(t, testenv.Root(t), testenv.Program(t, "make"), "build")
	port := wasmtest.FreePort(t)
	dev := exec.Command("./dev.sh")
	dev.Env = append(os.Environ(), "EDGE_PORT="+port, "HOST_PORT="+wasmtest.FreePort(t), "DATA_DIR="+t.TempDir())
	edge := wasmtest.Serve(t, dev, port)
	post(t, edge.URL+grantPath, "{}").is(t, 201)
	get(t, edge.URL+"/playground").is(t, 200)
	curl := regexp.MustCompile(`curl \S+:8787(\S+) .* -d '([^']*)'`).FindStringSubmatch(string(testenv.Read(t, "../docs/edge.md")))
	post(t, edge.URL+curl[1], curl[2]).is(t, 200, "check.verdict", "PASS")

	t.Setenv("CHROMIUM", testenv.Program(t, "chromium"))
	t.Setenv("PLAYGROUND_URL", edge.URL+"/playground")
	t.Logf("%s", wasmtest.Run(t, "test", wasmtest.Node(t), "--test", "--test-reporter=spec", "playground.test.mjs"))
}
