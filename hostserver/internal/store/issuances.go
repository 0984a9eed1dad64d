package store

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
