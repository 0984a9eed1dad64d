package hostserver_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/preflight/preflight/testvectors/testenv"
)

// A ledger is what clients saw of their writes while a server was being hurt.
type ledger struct {
	agent caller
	body  object

	mutex        sync.Mutex
	acknowledged map[string]string // key → answer
	unanswered   []string          // keys whose fate is unknown
	successes    atomic.Int64
}

// newLedger writes revision checks, since each stores the most: a capability, a
// report, two quotas, two counts and a key.
func newLedger(c caller) *ledger {
	agent := c.agent()
	previous := object{"snapshot": fitting, "report": agent.post(inline, toolArgs).is(200).raw("check")}
	return &ledger{agent: agent, body: revisionOf(renamed, previous), acknowledged: map[string]string{}}
}

// load writes from 16 clients. Each stops at its first failure, and returns it.
func (l *ledger) load(url string) []reply {
	return together(16, func(int) reply {
		for {
			key := rand.Text()
			r := l.agent.at(url).key(key).try("POST", revisionChecks, l.body)
			l.mutex.Lock()
			if r.status != 201 {
				l.unanswered = append(l.unanswered, key)
				l.mutex.Unlock()
				return r
			}
			l.acknowledged[key] = r.body
			l.mutex.Unlock()
			l.successes.Add(1)
		}
	})
}

// hurtUnderLoad calls hurt once n more writes have been acknowledged.
func (l *ledger) hurtUnderLoad(t *testing.T, url string, n int64, hurt func()) []reply {
	goal, failures := l.successes.Load()+n, make(chan []reply, 1)
	go func() { failures <- l.load(url) }()
	eventually(t, "the load is running", func() bool { return l.successes.Load() >= goal })
	hurt()
	return <-failures
}

// audit checks that nothing is half-written, then retries every key, and checks
// that each made exactly one record and spent its quota once.
func (l *ledger) audit(t *testing.T, url string, count func(query string) int) {
	agree := func(least, most int) {
		t.Helper()
		stored := count("SELECT COUNT(*) FROM checks")
		if stored < least || stored > most {
			t.Errorf("%d reports, want %d to %d", stored, least, most)
		}
		for _, query := range []string{
			"SELECT COUNT(*) FROM capabilities", "SELECT COUNT(*) FROM replays WHERE agent_id <> 'operator'",
			"SELECT SUM(total) FROM counts WHERE name LIKE 'verdict %'",
		} {
			if n := count(query); n != stored {
				t.Errorf("%s gives %d, for %d reports", query, n, stored)
			}
		}
		// A day's counts start again at midnight, which a run may cross.
		if n := count(`SELECT COUNT(*) FROM agents WHERE stored_bytes = (SELECT SUM(size) FROM checks) + (SELECT SUM(size) FROM capabilities)
			AND used_checks = used_capabilities AND used_checks = (SELECT SUM(total) FROM counts WHERE name = 'capabilities' AND day = quota_period)`); n != 1 {
			t.Error("the quota spent is not what is stored")
		}
	}
	all := len(l.acknowledged) + len(l.unanswered)
	agree(len(l.acknowledged), all)
	for key, answer := range maps.All(l.acknowledged) {
		l.agent.at(url).key(key).try("POST", revisionChecks, l.body).repeats(reply{status: 201, body: answer})
	}
	for _, key := range l.unanswered {
		l.agent.at(url).key(key).try("POST", revisionChecks, l.body).is(201)
	}
	agree(all, all)
	t.Logf("%d writes acknowledged and %d in doubt; each is stored once", len(l.acknowledged), len(l.unanswered))
}

func TestTwentyKillsUnderLoadLoseNothing(t *testing.T) {
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			dir, url := t.TempDir(), ""
			if database == "postgres" {
				url = postgresURL(t)
			}
			p := launch(t, serveCommand(t, dir, "DATABASE_URL="+url))
			l := newLedger(p.caller)
			for round := range int64(20) {
				l.hurtUnderLoad(t, p.url, 5+round, p.kill)
				p = launch(t, serveCommand(t, dir, "DATABASE_URL="+url))
			}
			l.audit(t, p.url, func(query string) int { return countIn(t, dir, url, query) })
		})
	}
}

func wantOutage(c caller, failures []reply) {
	c.t.Helper()
	for _, r := range failures {
		r.refused(503, "STORAGE_UNAVAILABLE").hasHeader("Retry-After", "2")
	}
	c.get("/healthz").is(200)
	c.post(lint, pair).is(200)
}

func TestPostgresRestartsUnderLoad(t *testing.T) {
	s := start(t, "DATABASE_URL="+postgresURL(t))
	l := newLedger(s.caller)
	wantOutage(s.caller, l.hurtUnderLoad(t, s.url, 50, cluster.stop))
	s.get("/readyz").refused(503, "STORAGE_UNAVAILABLE")
	s.from(visitor).post(grants, object{}).refused(503, "STORAGE_UNAVAILABLE")
	s.from(visitor).callTool(checkTool, toolArgs).is(503, "error.code", -32603, "error.data.code", "STORAGE_UNAVAILABLE")
	cluster.start(t)
	eventually(t, "the server is ready again", func() bool { return s.get("/readyz").status == 200 })
	l.audit(t, s.url, s.count)

	// A restart between two requests is not noticed at all.
	cluster.stop()
	cluster.start(t)
	l.agent.store(fitting)
}

// surviveRefusedWrites makes the disk refuse writes under load, and then take them again.
func surviveRefusedWrites(t *testing.T, p *process, dataDir string, refuse, allow func()) {
	l := newLedger(p.caller)
	wantOutage(p.caller, l.hurtUnderLoad(t, p.url, 50, refuse))
	for key, answer := range l.acknowledged {
		l.agent.key(key).post(revisionChecks, l.body).repeats(reply{status: 201, body: answer})
		break
	}
	p.get("/readyz").refused(503, "STORAGE_UNAVAILABLE")
	allow()
	p.get("/readyz").is(200)
	l.audit(t, p.url, func(query string) int {
		// SQLite would resolve a path through /proc, so it reads a copy.
		copied := t.TempDir()
		must(t, os.CopyFS(copied, os.DirFS(dataDir)))
		return countIn(t, copied, "", query)
	})
}

// A limit on the size of files needs no privilege, so this runs where the next test cannot.
func TestFailingWritesAreRefusedClearlyAndRecoveredFrom(t *testing.T) {
	prlimit, dir := testenv.Program(t, "prlimit"), t.TempDir()
	p := launch(t, serveCommand(t, dir))
	limit := func(bytes string) func() {
		return func() { must(t, exec.Command(prlimit, "--pid", fmt.Sprint(p.Process.Pid), "--fsize="+bytes+":").Run()) }
	}
	surviveRefusedWrites(t, p, dir, limit("1"), limit("1000000000"))
}

func TestAFullDiskIsRefusedClearlyAndRecoveredFrom(t *testing.T) {
	// The server gets a small file system of its own, which ends with it.
	unshare, dir := testenv.Program(t, "unshare"), t.TempDir()
	onTmpfs := func(program ...string) *exec.Cmd {
		arguments := []string{"--mount", "sh", "-c", `mount -t tmpfs -o size=24m tmpfs "$0" && exec "$@"`, dir}
		if os.Geteuid() != 0 {
			arguments = append([]string{"--map-root-user"}, arguments...)
		}
		command := exec.Command(unshare, append(arguments, program...)...)
		command.Env = append(environment(), "PATH="+os.Getenv("PATH"))
		return command
	}
	// No package can grant this permission, and containers withhold it even from root.
	if output, err := onTmpfs("true").CombinedOutput(); err != nil {
		t.Skipf("skipped: this user may not mount a private tmpfs: %s", output)
	}
	p := launch(t, onTmpfs(serveCommand(t, dir).Args...))
	inside := fmt.Sprintf("/proc/%d/root%s", p.Process.Pid, dir)
	filler := filepath.Join(inside, "filler")
	surviveRefusedWrites(t, p, inside, func() {
		if err := os.WriteFile(filler, make([]byte, 24<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill: %v", err)
		}
	}, func() { must(t, os.Remove(filler)) })
}

func TestSIGTERMDrains(t *testing.T) {
	p := launch(t, serveCommand(t, t.TempDir()))
	body := string(encode(upload))
	conn := p.agent().open(capabilities, length(len(body))+"Expect: 100-continue\r\n", "")
	_, err := io.ReadFull(conn, make([]byte, len("HTTP/1.1 100 Continue\r\n\r\n")))
	must(t, err)
	must(t, p.Process.Signal(syscall.SIGTERM))
	eventually(t, "the listener closes", func() bool {
		late, err := net.DialTimeout("tcp", strings.TrimPrefix(p.url, "http://"), time.Second)
		return err != nil || late.Close() != nil
	})
	fmt.Fprint(conn, body)
	p.answer(conn).is(201)
	must(t, p.Wait())
}
