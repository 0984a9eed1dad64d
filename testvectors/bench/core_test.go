package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/valyala/fastjson"

	"github.com/preflight/preflight/testvectors/oracle"
)

// BenchmarkCall is the one to profile: each operation at each size, in Go.
func BenchmarkCall(b *testing.B) {
	for _, w := range workloads(b) {
		for _, operation := range operations {
			op, request := w.request(operation)
			b.Run(operation+"/"+w.name, func(b *testing.B) { loop(b, op, request) })
		}
	}
}

// BenchmarkCorpus is BenchmarkCall over every real listing, or pair of revisions, in turn.
func BenchmarkCorpus(b *testing.B) {
	for operation, all := range map[string][]*workload{"check": realListings(b), "diff": realRevisions(b)} {
		var requests [][]byte
		for _, w := range all {
			_, request := w.request(operation)
			requests = append(requests, request)
		}
		b.Run(operation, func(b *testing.B) { loop(b, operation, requests...) })
	}
}

func loop(b *testing.B, op string, requests ...[]byte) {
	b.ReportAllocs()
	b.SetBytes(int64(len(slices.Concat(requests...))))
	for b.Loop() {
		for _, request := range requests {
			mustCall(b, op, request)
		}
	}
}

// realListings returns the corpus files of 2 KB and more, with their members in the server's order.
func realListings(tb testing.TB) []*workload {
	var all []*workload
	for _, listing := range oracle.Corpus(tb) {
		if len(listing.Text) >= 2000 {
			w := newWorkload(tb, listing.Name, listing.Tools, listing.Tools)
			w.snapshot = listing.Text
			all = append(all, w)
		}
	}
	return all
}

func realRevisions(tb testing.TB) []*workload {
	var all []*workload
	for _, pair := range oracle.Revisions(oracle.Corpus(tb)) {
		w := newWorkload(tb, pair[0].Name+" to "+pair[1].Name, pair[0].Tools, pair[1].Tools)
		w.previous, w.snapshot = pair[0].Text, pair[1].Text
		all = append(all, w)
	}
	return all
}

// A race is one request, answered by the core and merely parsed by two libraries.
type race struct {
	name                     string
	bytes, allocated         int
	core, standard, fastjson time.Duration
}

func (r race) speed() float64 { return ratio(r.standard, r.core) }

func runRace(b *testing.B, w *workload, operation string) race {
	op, request := w.request(operation)
	var parser fastjson.Parser
	call := func() { mustCall(b, op, request) }
	times := measure(*cellTime/3, unlimited, call,
		func() { must(b, json.Unmarshal(request, new(any))) },
		func() { _, err := parser.ParseBytes(request); must(b, err) })
	return race{w.name, len(request), allocated(call), times[0], times[1], times[2]}
}

func must(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

// BenchmarkTableCore prints the core's speed on real listings, beside that of merely parsing the request.
func BenchmarkTableCore(b *testing.B) {
	rows := [][]string{{"Call", "Input", "Request", "Preflight", "encoding/json", "fastjson", "Speed", "Allocated"}}
	var notes []string
	for _, set := range []struct {
		operation string
		workloads []*workload
	}{{"check", realListings(b)}, {"diff", realRevisions(b)}} {
		var races []race
		for _, w := range set.workloads {
			races = append(races, runRace(b, w, set.operation))
		}
		row := func(label string, r race) {
			rows = append(rows, []string{
				set.operation, label + ": " + r.name, kilobytes(r.bytes), milliseconds(r.core), milliseconds(r.standard),
				milliseconds(r.fastjson), fmt.Sprintf("%.1fx", r.speed()), kilobytes(r.allocated),
			})
		}
		slices.SortFunc(races, func(x, y race) int { return x.bytes - y.bytes })
		row("smallest", races[0])
		row("median size", races[len(races)/2])
		row("largest", races[len(races)-1])
		slices.SortFunc(races, func(x, y race) int { return cmp.Compare(x.speed(), y.speed()) })
		row("median speed", races[len(races)/2])
		row("worst speed", races[0])
		hungriest := slices.MaxFunc(races, func(x, y race) int { return (x.allocated - x.bytes) - (y.allocated - y.bytes) })
		row("most allocated over its size", hungriest)
		notes = append(notes, fmt.Sprintf("%s on %d inputs", set.operation, len(races)))
	}
	printTable(fmt.Sprintf("Milliseconds for a whole Call, and for parsing alone; speed is against encoding/json (%s, %s)", notes[0], notes[1]), rows)
	printReceiptCost(b)
}

// printReceiptCost prints what a receipt costs beyond a diff of the same pair, in plain checks.
func printReceiptCost(b *testing.B) {
	var whole, beyondDiff []float64
	for _, w := range realRevisions(b) {
		var jobs []func()
		for _, operation := range []string{"receipt", "check", "diff"} {
			op, request := w.request(operation)
			jobs = append(jobs, func() { mustCall(b, op, request) })
		}
		times := measure(*cellTime/3, unlimited, jobs...)
		whole, beyondDiff = append(whole, ratio(times[0], times[1])), append(beyondDiff, ratio(times[0]-times[2], times[1]))
	}
	row := func(label string, ratios []float64) []string {
		return []string{label, fmt.Sprintf("%.1f", median(ratios)), fmt.Sprintf("%.1f", slices.Max(ratios))}
	}
	printTable("A check with a receipt, in plain checks of the same revision",
		[][]string{{"", "Median pair", "Worst pair"}, row("in all", whole), row("less a diff of the pair", beyondDiff)})
}
