package bench

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
)

var cellTime = flag.Duration("cell", 300*time.Millisecond, "how long to spend on each cell of a table")

// measure returns the time that each job takes: the median over rounds in which the
// jobs take turns, so that a noisy moment hurts them alike. Quick jobs run in
// batches, which charges them for their share of garbage collection.
func measure(budget time.Duration, maxRounds int, jobs ...func()) []time.Duration {
	const batchTime = 2 * time.Millisecond
	minRounds := 3
	batches, samples := make([]int, len(jobs)), make([][]time.Duration, len(jobs))
	for i, job := range jobs {
		if timed(1, job) > time.Second {
			minRounds = 1
		}
		batches[i] = 1
		if minRounds > 1 && maxRounds == unlimited {
			batches[i] += int(batchTime / max(timed(1, job), time.Microsecond))
		}
	}
	for round, start := 0, time.Now(); round < minRounds || round < maxRounds && time.Since(start) < budget; round++ {
		for i, job := range jobs {
			samples[i] = append(samples[i], timed(batches[i], job))
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i := range jobs {
		medians[i] = median(samples[i])
	}
	return medians
}

const unlimited = 1 << 30

func timed(times int, job func()) time.Duration {
	start := time.Now()
	for range times {
		job()
	}
	return time.Since(start) / time.Duration(times)
}

func median[N time.Duration | float64](values []N) N {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// allocated returns the bytes that a job allocates, on average.
func allocated(job func()) int {
	const times = 10
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	timed(times, job)
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc-before.TotalAlloc) / times
}

func milliseconds(d time.Duration) string {
	ms := d.Seconds() * 1000
	switch {
	case ms >= 100:
		return fmt.Sprintf("%.0f", ms)
	case ms >= 10:
		return fmt.Sprintf("%.1f", ms)
	case ms >= 1:
		return fmt.Sprintf("%.2f", ms)
	}
	return fmt.Sprintf("%.3f", ms)
}

func kilobytes(n int) string { return fmt.Sprintf("%.0f KB", float64(n)/1000) }

func ratio(slow, fast time.Duration) float64 { return float64(slow) / float64(fast) }

// printTable prints Markdown that lines up in a terminal too. The first row is the header.
func printTable(title string, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell), 3)
		}
	}
	var rule []string
	for _, width := range widths {
		rule = append(rule, strings.Repeat("-", width))
	}
	fmt.Printf("\n%s\n\n", title)
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			fmt.Printf("| %-*s ", widths[i], cell)
		}
		fmt.Println("|")
	}
	fmt.Println()
}
