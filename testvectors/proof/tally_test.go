package proof

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/preflight/preflight/testvectors/oracle"
)

var (
	cases     = flag.Int("cases", 3000, "how many random cases each property test tries")
	firstSeed = flag.Int("seed", 0, "the seed of the first random case")
	poolSize  = flag.Int("pool", 100, "how many values are tried against each PASS")
	explain   = flag.Int("explain", 0, "how many undecided cases to shrink and print")
)

const shownWrong = 4

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the oracle makes much garbage and keeps little
	m.Run()
}

// An outcome is the oracle's judgement of one answer.
type outcome struct {
	result string // what the core said
	cause  string // its code, if it did not decide
	detail string
	wrong  string // why the answer is wrong, or empty
}

func answered(c check) outcome {
	o := outcome{result: c.Result, detail: c.String()}
	switch c.Result {
	case pass, fail:
	case "UNSUPPORTED", "NOT_RUN":
		o.cause = c.Result + " " + c.Code
	default:
		o.wrong = "no answer"
	}
	return o
}

// wrongIf marks the outcome wrong, unless it has a reason already.
func (o outcome) wrongIf(condition bool, why string) outcome {
	if condition && o.wrong == "" {
		o.wrong = why
	}
	return o
}

func (o outcome) refutedBy(value any) outcome {
	o.detail += " but see " + string(oracle.Encode(value))
	return o.wrongIf(true, "a value refutes the "+o.result)
}

// A tally counts outcomes and fails the test on a wrong one. It is safe for concurrent use.
type tally struct {
	t                       *testing.T
	mu                      sync.Mutex
	total, undecided, wrong int
	counts                  map[string]int
}

func newTally(t *testing.T) *tally { return &tally{t: t, counts: map[string]int{}} }

// add counts an outcome. It calls describe only for the few that it prints.
func (y *tally) add(o outcome, describe func() string) {
	y.mu.Lock()
	y.total++
	y.counts[cmp.Or(o.cause, o.result)]++
	if o.cause != "" {
		y.undecided++
	}
	if o.wrong != "" {
		y.wrong++
		y.counts["wrong: "+o.wrong]++
	}
	showWrong := o.wrong != "" && y.counts["wrong: "+o.wrong] <= shownWrong
	showUndecided := o.cause != "" && y.counts[o.cause] <= *explain
	y.mu.Unlock()
	if showWrong {
		y.t.Errorf("WRONG, %s: %s", o.wrong, describe())
	} else if showUndecided {
		y.t.Logf("undecided: %s", describe())
	}
}

// addAt counts an outcome that is not worth shrinking.
func (y *tally) addAt(place string, o outcome) {
	y.add(o, func() string { return fmt.Sprintf("%s: %.600s", place, o.detail) })
}

// addShrinking judges a case, and shrinks it if it is to be printed. Shrinking
// keeps to the candidates that are still fair questions.
func (y *tally) addShrinking(seed int, question object, judge func(object) outcome, fair func(object) bool) {
	o := judge(question)
	y.add(o, func() string {
		// Judging a candidate can take a whole work budget, so shrinking has one too.
		deadline := time.Now().Add(10 * time.Second)
		small := oracle.AsObject(oracle.Shrink(question, func(candidate any) bool {
			if time.Now().After(deadline) || !fair(oracle.AsObject(candidate)) {
				return false
			}
			again := judge(oracle.AsObject(candidate))
			return again.wrong == o.wrong && again.cause == o.cause && again.result == o.result
		}))
		return fmt.Sprintf("seed %d\n%s\n%.600s", seed, oracle.Encode(small), judge(small).detail)
	})
}

// note counts something beside the outcomes.
func (y *tally) note(what string) {
	y.mu.Lock()
	defer y.mu.Unlock()
	y.counts[what]++
}

// finish prints the figures, and requires that a percentage of the answers be decided.
func (y *tally) finish(what string, percent float64) {
	y.t.Helper()
	decided := 100 * float64(y.total-y.undecided) / float64(max(y.total, 1))
	y.t.Logf("%d %s: %d wrong, %d undecided, %.2f%% decided", y.total, what, y.wrong, y.undecided, decided)
	for _, key := range slices.Sorted(maps.Keys(y.counts)) {
		y.t.Logf("%9d  %s", y.counts[key], key)
	}
	if decided < percent {
		y.t.Errorf("less than %v%% is decided; -explain 5 shows some of the rest", percent)
	}
}

// inParallel calls do with each of 0 to n-1, on every core.
func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}

func forEachSeed(do func(seed int)) { inParallel(*cases, func(i int) { do(*firstSeed + i) }) }

// wellFormed returns a test that a question has a well-formed schema under each key.
func wellFormed(keys ...string) func(object) bool {
	return func(question object) bool {
		return !slices.ContainsFunc(keys, func(key string) bool {
			return oracle.AsObject(question[key]) == nil || oracle.WellFormed(question[key]) != nil
		})
	}
}
