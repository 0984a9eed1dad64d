package store

import (
	"context"
	"time"
)

const (
	// sweepRows bounds one statement, so that other writes get their turn.
	sweepRows     = 200
	issuancesKept = 48 * time.Hour
)

// Sweep deletes all that has expired, and the records of agents that have
// ended. Replicas may sweep at the same time.
func (s *Store) Sweep(ctx context.Context, at time.Time) error {
	now := at.UnixMilli()
	for {
		var id string
		found, err := s.Read(ctx).row(`SELECT id FROM agents WHERE sweep_at <= $1 ORDER BY sweep_at LIMIT 1`, []any{now}, &id)
		if found {
			err = s.Write(ctx, id, func(tx *Tx) error {
				a, err := tx.Agent(id)
				if err != nil {
					return err
				}
				return tx.sweepAgent(a, now)
			})
		}
		if err != nil {
			return err
		}
		if !found {
			break
		}
	}
	if err := s.deleteAll(ctx, Operator, deleteReplays, Operator, now, sweepRows); err != nil {
		return err
	}
	if err := s.deleteAll(ctx, Public, `DELETE FROM issuances WHERE (client, serial) IN
		(SELECT client, serial FROM issuances WHERE issued_at <= $1 ORDER BY issued_at LIMIT $2)`,
		now-issuancesKept.Milliseconds(), sweepRows); err != nil {
		return err
	}
	return unavailable(s.dialect.scrub(ctx))
}

// deleteAll repeats a bounded deletion until it finds nothing more.
func (s *Store) deleteAll(ctx context.Context, owner, query string, arguments ...any) (err error) {
	for deleted := int64(sweepRows); err == nil && deleted == sweepRows; {
		err = s.Write(ctx, owner, func(tx *Tx) (err error) {
			deleted, err = tx.exec(query, arguments...)
			return err
		})
	}
	return err
}

// The outer condition is repeated because a grant's key may be taken over, on
// another lane, between the inner query and the deletion. It is spelled as in
// lookedUp, for the same reason.
const deleteReplays = `DELETE FROM replays WHERE expires_at <= $2 AND agent_id || '' = $1 AND id IN
	(SELECT id FROM replays WHERE agent_id = $1 AND expires_at <= $2 ORDER BY expires_at LIMIT $3)`

// sweepAgent deletes some of an agent's records that are due, gives it their
// bytes back, and notes when the next one is due.
func (tx *Tx) sweepAgent(a *Agent, now int64) error {
	due := now
	if a.Ended(now) {
		due = never
	}
	if _, err := tx.exec(deleteReplays, a.ID, due, sweepRows); err != nil {
		return err
	}
	for _, table := range []string{"capabilities", "checks"} {
		var size int64
		if err := tx.rows(`DELETE FROM `+table+` WHERE id IN (SELECT id FROM `+table+
			` WHERE agent_id = $1 AND expires_at <= $2 ORDER BY expires_at LIMIT $3) RETURNING size`,
			[]any{a.ID, due, sweepRows}, []any{&size}, func() { a.Used.Bytes -= size }); err != nil {
			return err
		}
	}
	next := int64(never)
	for _, table := range []string{"capabilities", "checks", "replays"} {
		first := int64(never)
		if _, err := tx.row(`SELECT expires_at FROM `+table+` WHERE agent_id = $1 ORDER BY expires_at LIMIT 1`, []any{a.ID}, &first); err != nil {
			return err
		}
		next = min(next, first)
	}
	if next != never && a.Ended(now) {
		next = now
	}
	_, err := tx.exec(`UPDATE agents SET stored_bytes = $2, sweep_at = $3 WHERE id = $1`, a.ID, a.Used.Bytes, next)
	return err
}
