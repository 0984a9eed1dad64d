package hostserver_test

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/preflight/preflight/testvectors/testenv"
)

// scratch holds what the tests share: the program and the PostgreSQL cluster.
var scratch string

func TestMain(m *testing.M) {
	if kind := os.Getenv(baselineVariable); kind != "" {
		serveBaseline(kind)
	}
	var err error
	if scratch, err = os.MkdirTemp("", "preflight-hostserver-"); err != nil {
		panic(err)
	}
	m.Run()
	cluster.stop()
	_ = os.RemoveAll(scratch)
}

// A postgres is a throwaway cluster, started by the first test that needs it.
type postgres struct {
	dir, bin string
	port     int
	process  *exec.Cmd
	leash    io.Closer
}

var cluster postgres

// postgresURL returns the URL of an empty schema.
func postgresURL(t testing.TB) string {
	t.Helper()
	schema := createInCluster(t, "SCHEMA")
	return cluster.url() + "&search_path=" + schema
}

// postgresDatabase returns the URL of an empty database, which takes longer to make.
func postgresDatabase(t testing.TB) string {
	t.Helper()
	name := createInCluster(t, "DATABASE")
	return strings.Replace(cluster.url(), "/postgres?", "/"+name+"?", 1)
}

func createInCluster(t testing.TB, kind string) (name string) {
	t.Helper()
	if cluster.dir == "" {
		cluster.create(t)
	}
	if cluster.process == nil {
		cluster.start(t)
	}
	name = "s" + strings.ToLower(rand.Text())
	db := openDatabase(t, "", cluster.url())
	defer db.Close()
	_, err := db.Exec("CREATE " + kind + " " + name)
	must(t, err)
	return name
}

func (p *postgres) url() string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", p.port)
}

// command runs a script as a user whom PostgreSQL accepts, which root is not.
func (p *postgres) command(t testing.TB, script string) *exec.Cmd {
	command := exec.Command("sh", "-c", script)
	if os.Geteuid() == 0 {
		command = exec.Command(testenv.Program(t, "setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups", "sh", "-c", script)
	}
	command.Dir, command.Env = filepath.Join(scratch, "postgres"), []string{"PATH=" + p.bin + ":/usr/bin:/bin"}
	return command
}

func (p *postgres) create(t testing.TB) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		found = []string{testenv.Program(t, "initdb")}
	}
	p.bin = filepath.Dir(found[len(found)-1])
	dir := filepath.Join(scratch, "postgres")
	must(t, os.MkdirAll(dir, 0o700))
	if os.Geteuid() == 0 {
		must(t, os.Chmod(scratch, 0o711))
		must(t, os.Chown(dir, 65534, 65534))
	}
	if output, err := p.command(t, "initdb -D data -U postgres -A trust -E UTF8 --locale=C --no-sync --wal-segsize=1").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	p.dir, p.port = dir, listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
}

// start runs the server until its standard input closes, so that it cannot
// outlive the tests. It then quits without a checkpoint, as in a crash.
func (p *postgres) start(t testing.TB) {
	t.Helper()
	p.process = p.command(t, fmt.Sprintf(
		`postgres -D data -p %d -h 127.0.0.1 -k "" -c max_wal_size=1GB >>log 2>&1 & read -r line; kill -QUIT $!; wait`, p.port))
	var err error
	p.leash, err = p.process.StdinPipe()
	must(t, err)
	must(t, p.process.Start())
	db := openDatabase(t, "", p.url())
	defer db.Close()
	eventually(t, "PostgreSQL answers", func() bool { return db.Ping() == nil })
}

func (p *postgres) stop() {
	if p.process != nil {
		_ = p.leash.Close()
		_ = p.process.Wait()
		p.process = nil
	}
}

var built struct {
	once   sync.Once
	output []byte
	err    error
}

// program returns the path of the real preflight binary.
func program(t testing.TB) string {
	t.Helper()
	path := filepath.Join(scratch, "bin", "preflight")
	built.once.Do(func() {
		built.output, built.err = exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "../cmd/preflight").CombinedOutput()
	})
	if built.err != nil {
		t.Fatalf("go build: %v\n%s", built.err, built.output)
	}
	return path
}

// A process is a server in a process of its own.
type process struct {
	caller
	*exec.Cmd
	stdout *bufio.Reader
}

func serveCommand(t testing.TB, dataDir string, settings ...string) *exec.Cmd {
	command := exec.Command(program(t), "serve", "--listen", "127.0.0.1:0", "--data-dir", dataDir)
	command.Env = environment(settings...)
	return command
}

// launch starts a server that prints its URL at the end of its first line.
func launch(t testing.TB, command *exec.Cmd) *process {
	t.Helper()
	pipe, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	p := &process{Cmd: command, stdout: bufio.NewReader(pipe)}
	t.Cleanup(p.kill)
	line, err := p.stdout.ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v", command, command.Wait())
	}
	p.caller = caller{t: t, url: regexp.MustCompile(`http://\S+`).FindString(line)}
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// proc returns a file that Linux keeps about the process.
func (p *process) proc(name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Process.Pid, name))
	if err != nil {
		testenv.Missing(p.t, "Linux's /proc")
	}
	return string(text)
}

// megabytes returns the resident memory: now for VmRSS, at its peak for VmHWM.
func (p *process) megabytes(field string) float64 {
	kibibytes, _ := strconv.ParseFloat(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(p.proc("status"))[1], 64)
	return kibibytes * 1024 / 1e6
}
