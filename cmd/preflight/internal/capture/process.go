package capture

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/preflight/preflight/core/strictjson"
)

// grace is how long a process gets at each step of being stopped.
const grace = 500 * time.Millisecond

// A process is a server reached over its standard input and output.
type process struct {
	command  *exec.Cmd
	stdin    io.WriteCloser
	messages *io.PipeReader
	exited   chan struct{} // closed once the process has ended and its output is read
	stopOnce sync.Once

	// These are read only after close.
	stderr, banner tail
	overlong       bool
	died           bool // it stopped talking before we did
}

func startProcess(server Server) (*process, error) {
	command := exec.Command(server.Command[0], server.Command[1:]...)
	p := &process{command: command, exited: make(chan struct{})}
	command.Dir, command.Env = server.Dir, append(os.Environ(), server.Env...)
	stdout, stdoutWriter := io.Pipe()
	command.Stdout, command.Stderr = stdoutWriter, &p.stderr
	command.WaitDelay = grace // a grandchild may hold the pipes open
	isolate(command)
	var err error
	if p.stdin, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the server: %w", err)
	}
	var messages *io.PipeWriter
	p.messages, messages = io.Pipe()
	go func() {
		_ = command.Wait() // explain reads the outcome from ProcessState
		_ = stdoutWriter.Close()
	}()
	go func() {
		p.filter(stdout, messages)
		_ = messages.Close()
		_, _ = io.Copy(io.Discard, stdout)
		close(p.exited)
	}()
	return p, nil
}

// filter passes on the lines that are JSON-RPC. Many servers also print a banner or a log there.
func (p *process) filter(stdout io.Reader, messages io.Writer) {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(make([]byte, 64<<10), strictjson.MaxBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		// Text without a line end of its own may stand before a message.
		if message := line[max(bytes.IndexByte(line, '{'), 0):]; bytes.HasPrefix(message, []byte("{")) && isMessage(message) {
			_, _ = messages.Write(append(bytes.Clone(message), '\n')) // fails only once we have stopped listening
		} else if len(line) > 0 {
			_, _ = p.banner.Write(append(bytes.Clone(line), '\n'))
		}
	}
	p.overlong = errors.Is(lines.Err(), bufio.ErrTooLong)
}

func isMessage(line []byte) bool {
	if !json.Valid(line) {
		return false
	}
	member := gjson.GetManyBytes(line, "jsonrpc", "id", "method")
	return member[0].Str == "2.0" && (member[1].Type != gjson.Null || member[2].Exists())
}

func (p *process) transport() mcp.Transport {
	return &mcp.IOTransport{Reader: p.messages, Writer: keepOpen{p.stdin}, MaxLineLength: -1}
}

// keepOpen leaves the closing of standard input to close, which must first see whether the process lives.
type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }

// close stops the process as the protocol asks: end of input, then a request to
// terminate, then force. Whatever it started is stopped with it.
func (p *process) close() {
	p.stopOnce.Do(func() {
		_ = p.messages.Close()
		p.died = p.exitsWithin(grace / 20)
		_ = p.stdin.Close()
		if !p.exitsWithin(grace) {
			stopTree(p.command.Process, false)
			p.exitsWithin(grace)
		}
		stopTree(p.command.Process, true)
		<-p.exited
	})
}

func (p *process) exitsWithin(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

func (p *process) explain(err error) error {
	switch {
	case p.overlong:
		err = errors.New("the server wrote a line longer than the limit of 64 MiB")
	case p.died:
		err = fmt.Errorf("the server ended before it had listed its tools (%v)", p.command.ProcessState)
	}
	return fmt.Errorf("%w%s%s", err, p.banner.quote("standard output, which is not JSON-RPC"), p.stderr.quote("standard error"))
}

// A tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

const tailBytes, tailLines = 8 << 10, 20

func (t *tail) Write(data []byte) (int, error) {
	if t.text = append(t.text, data...); len(t.text) > 2*tailBytes {
		t.text, t.cut = bytes.Clone(t.text[len(t.text)-tailBytes:]), true
	}
	return len(data), nil
}

func (t *tail) quote(title string) string {
	text := strings.TrimSpace(strings.ReplaceAll(string(t.text), "\r\n", "\n"))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	if t.cut && len(lines) > 1 {
		lines = lines[1:] // half a line may hold half a credential, which would not be recognised
	}
	return "\nthe server's " + title + ":\n  | " + strings.Join(lines[max(len(lines)-tailLines, 0):], "\n  | ")
}
