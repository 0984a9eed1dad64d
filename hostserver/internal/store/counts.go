package store

import (
	"time"
)

// Day returns the number of t's UTC day.
func Day(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

type countKey struct {
	day  int64
	name string
}

// Count adds one to a named count, which is kept for good.
func (tx *Tx) Count(now time.Time, name string) {
	tx.changed = true
	tx.counts[countKey{Day(now), name}]++
}

func (tx *Tx) saveCounts(lane int) error {
	for key, n := range tx.counts {
		if _, err := tx.exec(`INSERT INTO counts (day, name, lane, total) VALUES ($1, $2, $3, $4)
			ON CONFLICT (day, name, lane) DO UPDATE SET total = counts.total + $4`, key.day, key.name, lane, n); err != nil {
			return err
		}
	}
	return nil
}

// A Tally is a count over three spans of UTC days, each ending today.
type Tally struct {
	Today, Week, Ever int64
}

// Counts returns every count by name.
func (r Reader) Counts(now time.Time) (map[string]Tally, error) {
	counts := map[string]Tally{}
	var name string
	var t Tally
	err := r.rows(`SELECT name, SUM(CASE WHEN day >= $1 THEN total ELSE 0 END), SUM(CASE WHEN day >= $2 THEN total ELSE 0 END),
		SUM(total) FROM counts GROUP BY name`,
		[]any{Day(now), Day(now) - 6}, []any{&name, &t.Today, &t.Week, &t.Ever}, func() { counts[name] = t })
	return counts, err
}
