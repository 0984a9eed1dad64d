package hostserver_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	connections      = 32
	baselineVariable = "PREFLIGHT_TEST_BASELINE"
)

// serveBaseline turns the test binary into a server to compare with.
func serveBaseline(kind string) {
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if kind == "reading" {
			_, _ = io.ReadAll(r.Body)
		} else {
			_, _ = io.Copy(io.Discard, r.Body)
		}
		_, _ = io.WriteString(w, "{}")
	})
	if kind == "go-sdk" {
		server := mcp.NewServer(&mcp.Implementation{Name: "baseline", Version: "1"}, nil)
		server.AddTool(&mcp.Tool{Name: checkTool, InputSchema: object{"type": "object"}},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "done"}}}, nil
			})
		handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		fmt.Printf("http://%s\n", listener.Addr())
		err = http.Serve(listener, handler)
	}
	panic(err)
}

func baseline(b *testing.B, kind string) *process {
	command := exec.Command(os.Args[0])
	command.Env = []string{baselineVariable + "=" + kind}
	return launch(b, command)
}

// cpu returns the processor time that a process has used, in Linux's ticks of 10 ms.
func (p *process) cpu() time.Duration {
	fields := strings.Fields(p.proc("stat"))
	user, _ := strconv.Atoi(fields[13])
	system, _ := strconv.Atoi(fields[14])
	return time.Duration(user+system) * 10 * time.Millisecond
}

// A sample is the outcome of one burst of load.
type sample struct {
	perSecond     float64
	p50, p99, cpu time.Duration
}

// A burst runs until it has made so many calls, or for so long.
type burst struct {
	calls    int64
	duration time.Duration
}

// drive runs a burst from all connections. connect returns one client's call.
func (u burst) drive(connect func() (call func())) (sample, int) {
	var made atomic.Int64
	start := time.Now()
	times := slices.Concat(together(connections, func(int) (times []time.Duration) {
		for call := connect(); made.Add(1) <= u.calls || time.Since(start) < u.duration; {
			before := time.Now()
			call()
			times = append(times, time.Since(before))
		}
		return times
	})...)
	elapsed := time.Since(start)
	slices.Sort(times)
	return sample{perSecond: float64(len(times)) / elapsed.Seconds(), p50: times[len(times)/2], p99: times[len(times)*99/100]}, len(times)
}

// A workload is one kind of load, with the row that names it.
type workload struct {
	name string
	run  func(burst) sample
}

// posting sends one request over and over, each time with a random key. The
// client is kept cheap, since it shares the processors with the server.
func posting(name string, p *process, c caller, path string, body object, expected string) workload {
	const placeholder = "--the-key-of-26-characters"
	var wire bytes.Buffer
	c = c.at(p.url).header("Accept", "application/json, text/event-stream").key(placeholder)
	must(p.t, c.request("POST", path, encode(body)).Write(&wire))
	return workload{name, func(u burst) sample {
		opened, before := make(chan net.Conn, connections), p.cpu()
		s, calls := u.drive(func() func() {
			conn, err := net.Dial("tcp", strings.TrimPrefix(p.url, "http://"))
			must(p.t, err)
			opened <- conn
			request, reader, answer := bytes.Clone(wire.Bytes()), bufio.NewReaderSize(conn, 16<<10), new(bytes.Buffer)
			head, _, _ := bytes.Cut(request, []byte(placeholder))
			return func() {
				copy(request[len(head):], rand.Text())
				_, err := conn.Write(request)
				must(p.t, err)
				response, err := http.ReadResponse(reader, nil)
				must(p.t, err)
				answer.Reset()
				if _, err = answer.ReadFrom(response.Body); err != nil || response.StatusCode > 201 || !bytes.Contains(answer.Bytes(), []byte(expected)) {
					p.t.Fatalf("%s: %v %d %.500s", name, err, response.StatusCode, answer)
				}
			}
		})
		s.cpu = (p.cpu() - before) / time.Duration(calls)
		for range connections {
			(<-opened).Close()
		}
		return s
	}}
}

// committing inserts rows of a size straight into SQLite, with one commit each.
func committing(b *testing.B, size int) workload {
	db := openDatabase(b, b.TempDir(), "")
	b.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	_, err := db.Exec("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE rows (id TEXT PRIMARY KEY, body BLOB)")
	must(b, err)
	insert, err := db.Prepare("INSERT INTO rows VALUES (?, ?)")
	must(b, err)
	row := make([]byte, size)
	return workload{fmt.Sprintf("SQLite alone, a commit for each %.1f KB row", float64(size)/1000), func(u burst) sample {
		s, _ := u.drive(func() func() {
			return func() {
				_, err := insert.Exec(rand.Text(), row)
				must(b, err)
			}
		})
		return s
	}}
}

// compare prints a table of workloads, each with its ratios to the first. They
// take turns, so that a busy moment hits all alike, and the median round counts.
func compare(title string, workloads ...workload) {
	const rounds = 5
	samples := make([][]sample, len(workloads))
	for range rounds {
		for i, w := range workloads {
			samples[i] = append(samples[i], w.run(burst{calls: connections, duration: time.Second}))
		}
	}
	fmt.Printf("\n| %s | a second | ratio | p50, ms | p99, ms | server CPU, µs | ratio |\n|---|--:|--:|--:|--:|--:|--:|\n", title)
	var first sample
	for i, w := range workloads {
		slices.SortFunc(samples[i], func(a, b sample) int { return int(a.perSecond - b.perSecond) })
		s, cpu, cpuRatio := samples[i][rounds/2], "", ""
		if i == 0 {
			first = s
		}
		if s.cpu > 0 {
			cpu = fmt.Sprint(s.cpu.Microseconds())
		}
		if first.cpu > 0 {
			cpuRatio = fmt.Sprintf("%.2f", s.cpu.Seconds()/first.cpu.Seconds())
		}
		fmt.Printf("| %s | %.0f | %.2f | %.2f | %.2f | %s | %s |\n",
			w.name, s.perSecond, s.perSecond/first.perSecond, s.p50.Seconds()*1000, s.p99.Seconds()*1000, cpu, cpuRatio)
	}
}
