package wasmtest

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/preflight/preflight/testvectors/testenv"
)

// Node returns the pinned Node.js, which wrangler and the test scripts need.
func Node(tb testing.TB) string { return testenv.NodeModule(tb, ".bin", "node") }

// Run runs a program in dir and returns its standard output. It must succeed.
func Run(tb testing.TB, dir, program string, arguments ...string) []byte {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), program, arguments...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return stdout
}

// FreePort returns a port on loopback that was free a moment ago.
func FreePort(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// A Server is a program that answers HTTP on loopback until the test ends.
type Server struct {
	URL  string
	Stop func()
}

// Serve starts cmd and waits until it answers on port.
func Serve(tb testing.TB, cmd *exec.Cmd, port string) Server {
	tb.Helper()
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, 5*time.Second
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	server := Server{"http://127.0.0.1:" + port, sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		defer time.AfterFunc(15*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		<-exited
		if tb.Failed() {
			tb.Logf("%s:\n%s", cmd, log.Bytes()[max(0, log.Len()-3000):])
		}
	})}
	tb.Cleanup(server.Stop)

	client := http.Client{Timeout: time.Minute}
	for deadline := time.After(3 * time.Minute); ; {
		// The route is one that a Worker turns down without using its evaluator or its origin.
		if response, err := client.Get(server.URL + "/admin"); err == nil {
			response.Body.Close()
			return server
		}
		select {
		case <-exited:
			tb.Fatal("the server exited")
		case <-deadline:
			tb.Fatal("the server does not answer")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Wrangler returns a command that runs wrangler in dir, quietly.
func Wrangler(tb testing.TB, dir string, arguments ...string) *exec.Cmd {
	tb.Helper()
	testenv.NodeModule(tb, ".bin", "wrangler")
	cmd := exec.Command(testenv.Root(tb, "edge", "wrangler.sh"), arguments...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "WRANGLER_LOG_PATH="+filepath.Join(tb.TempDir(), "wrangler.log"))
	return cmd
}

// WranglerDev runs the Worker of dir in workerd. Each variable is NAME:VALUE.
func WranglerDev(tb testing.TB, dir string, variables ...string) Server {
	tb.Helper()
	port := FreePort(tb)
	arguments := []string{"dev", "--ip", "127.0.0.1", "--port", port, "--inspector-port", "0", "--persist-to", tb.TempDir()}
	for _, variable := range variables {
		arguments = append(arguments, "--var", variable)
	}
	return Serve(tb, Wrangler(tb, dir, arguments...), port)
}

// Do sends a request without following redirects, and reads the answer.
func Do(tb testing.TB, request *http.Request) (Answer, http.Header) {
	tb.Helper()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		tb.Fatal(err)
	}
	return Answer{response.StatusCode, string(body)}, response.Header
}
