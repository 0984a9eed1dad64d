//go:build unix

package bench

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/preflight/preflight/testvectors/testenv"
)

// built returns the path of something that "make bench" builds or installs.
func built(b *testing.B, elem ...string) string {
	path := testenv.Root(b, elem...)
	if _, err := os.Stat(path); err != nil {
		b.Skipf("skipped: %v; run make bench", err)
	}
	return path
}

func writeFile(b *testing.B, data []byte) string {
	path := filepath.Join(b.TempDir(), "input.json")
	must(b, os.WriteFile(path, data, 0o600))
	return path
}

// run runs a program to its end and returns its exit status, which must be a verdict.
func run(b *testing.B, stdout io.Writer, command ...string) int {
	var stderr bytes.Buffer
	process := exec.CommandContext(b.Context(), command[0], command[1:]...)
	process.Stdout, process.Stderr = stdout, &stderr
	err := process.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (exit.ExitCode() == 1 || exit.ExitCode() == 3) {
		return exit.ExitCode()
	} else if err != nil {
		b.Fatalf("%v: %v\n%.2000s", command, err, &stderr)
	}
	return 0
}

func freePort(b *testing.B) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	must(b, err)
	return port
}

// serve starts a server on a loopback port and returns its URL once it answers.
// The server and its children end with the benchmark.
func serve(b *testing.B, port string, environment []string, command ...string) string {
	logPath := filepath.Join(b.TempDir(), "log")
	log, err := os.Create(logPath)
	must(b, err)
	defer log.Close()
	process := exec.Command(command[0], command[1:]...)
	process.Dir, process.Env = testenv.Root(b), append(os.Environ(), environment...)
	process.Stdout, process.Stderr, process.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	must(b, process.Start())
	b.Cleanup(func() {
		_ = syscall.Kill(-process.Process.Pid, syscall.SIGTERM)
		_ = process.Wait() // it ends by the signal
	})
	url := "http://127.0.0.1:" + port
	for start := time.Now(); time.Since(start) < 3*time.Minute; time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get(url + "/healthz"); err == nil {
			response.Body.Close()
			return url
		}
	}
	b.Fatalf("%v did not answer:\n%s", command, testenv.Read(b, logPath))
	return ""
}

// post sends JSON, with headers given as names and values in turn.
func post(b *testing.B, url string, body []byte, headers ...string) (status int, answer []byte) {
	request, err := http.NewRequestWithContext(b.Context(), http.MethodPost, url, bytes.NewReader(body))
	must(b, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept-Encoding", "identity")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	must(b, err)
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	must(b, err)
	return response.StatusCode, answer
}
