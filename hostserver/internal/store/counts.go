package store

import "time"

// AllClients is the client under which the issuances of everybody are counted.
const AllClients = "all"

// Issuances is what the limits need to know of the grants of one client.
type Issuances struct {
	client       string
	serial, last int64
	// HourStart and DayStart are the times of the grants that lie as many back as
	// the hour's and the day's limit allow, or 0 if there are fewer. A limit is
	// reached while that grant is still inside its window.
	HourStart, DayStart int64
}

// Issuances looks up a client's past grants for the given limits.
func (r Reader) Issuances(client string, perHour, perDay int64) (Issuances, error) {
	i := Issuances{client: client}
	_, err := r.row(`SELECT serial, issued_at,
		COALESCE((SELECT issued_at FROM issuances WHERE client = $1 AND serial = latest.serial - $2), 0),
		COALESCE((SELECT issued_at FROM issuances WHERE client = $1 AND serial = latest.serial - $3), 0)
		FROM issuances AS latest WHERE client = $1 ORDER BY serial DESC LIMIT 1`,
		[]any{client, perHour - 1, perDay - 1}, &i.serial, &i.last, &i.HourStart, &i.DayStart)
	return i, err
}

// AddIssuance records one more grant after those read in this transaction.
func (tx *Tx) AddIssuance(before Issuances, now int64) error {
	// Times must rise with the serial even if the clocks of replicas differ.
	_, err := tx.exec(`INSERT INTO issuances (client, serial, issued_at) VALUES ($1, $2, $3)`,
		before.client, before.serial+1, max(now, before.last))
	return err
}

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
