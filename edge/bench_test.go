package edge_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/testvectors/testenv"
	"github.com/preflight/preflight/wasm/wasmtest"
)

// BenchmarkWorkerCPU measures the CPU time of the thread that serves requests in
// workerd, HTTP included, with the bundle that wrangler would deploy. Each
// iteration starts a new workerd, and times its first request and the next 100.
func BenchmarkWorkerCPU(b *testing.B) {
	bundle := dryRun(b)
	read := func(name string) []byte { return testenv.Read(b, testenv.Shared(b, "corpus", name+".json")) }
	check := func(name string, tools int) string { return string(wasmtest.CheckRequest(b, read(name), tools)) }
	diff := func(before, after string) string {
		return fmt.Sprintf(`{"previous":%s,"snapshot":%s}`, read(before), read(after))
	}
	for _, c := range []struct{ name, path, body string }{
		{"check-3-tools/github-0.20", checkPath, check("github@0.20.0", 3)},
		{"check-3-tools/circleci", checkPath, check("circleci@2026-08-18", 3)},
		{"check-3-tools/daxie", checkPath, check("daxie@2026-06-17", 3)},
		{"check-3-tools/github-1.0", checkPath, check("github@1.0.0", 3)},
		{"check-3-tools/github-1.10", checkPath, check("github@1.10.1", 3)},
		{"check-all-tools/github-0.20", checkPath, check("github@0.20.0", 0)},
		{"lint/github-0.20", lintPath, check("github@0.20.0", 3)},
		{"diff/xmage-bridge", diffPath, diff("xmage-bridge@2026-02-11", "xmage-bridge@2026-02-14")},
		{"diff/github-0.20", diffPath, diff("github@0.17.0", "github@0.20.0")},
	} {
		b.Run(c.name, func(b *testing.B) {
			var starts, firsts, laters []float64
			for b.Loop() {
				edge, pid := bundle.start(b)
				starts = append(starts, cpuMilliseconds(b, pid))
				timed := func() float64 {
					before := cpuMilliseconds(b, pid)
					post(b, edge.URL+c.path, c.body).is(b, 200)
					return cpuMilliseconds(b, pid) - before
				}
				firsts = append(firsts, timed())
				for range 100 {
					laters = append(laters, timed())
				}
				edge.Stop()
			}
			for unit, value := range map[string]float64{
				"ns/op": 0, "KB": float64(len(c.body)) / 1000, "startup-ms": quantile(starts, 0.5), "first-ms": quantile(firsts, 0.5),
				"median-ms": quantile(laters, 0.5), "p99-ms": quantile(laters, 0.99),
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}

// cpuMilliseconds returns the CPU time of a process's main thread. Linux brings
// that up to date when the thread sleeps, so this waits until it does.
func cpuMilliseconds(b *testing.B, pid int) float64 {
	read := func(name string) string {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
		if err != nil {
			b.Skip("this benchmark needs Linux: ", err)
		}
		return string(text)
	}
	for strings.Contains(read("stat"), ") R ") {
		continue
	}
	var nanoseconds float64
	if _, err := fmt.Sscan(read("schedstat"), &nanoseconds); err != nil {
		b.Fatal(err)
	}
	return nanoseconds / 1e6
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)))]
}
