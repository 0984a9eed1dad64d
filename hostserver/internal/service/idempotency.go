package service

import (
	"context"
	"net/http"
	"time"

	"github.com/preflight/preflight/hostserver/internal/refuse"
	"github.com/preflight/preflight/hostserver/internal/store"
)

const (
	day         = 24 * time.Hour
	keyLifetime = day
)

// A key is an Idempotency-Key in the namespace of one owner and route, with the
// body that came with it. The zero key stands for a call without one.
type key struct {
	id   []byte
	body string
}

func newKey(owner, route string, c *Call) key {
	if c.Key == "" {
		return key{}
	}
	return key{digest(owner, route, c.Key), c.Body.Digest()}
}

func conflict(message string) error {
	return refuse.With(http.StatusConflict, "IDEMPOTENCY_CONFLICT", message)
}

// record returns the id of what an earlier call with this key made, or "".
func (k key) record(r store.Reader, now time.Time) (string, error) {
	if k.id == nil {
		return "", nil
	}
	replay, err := r.Replay(k.id, now.UnixMilli())
	if replay == nil {
		return "", err
	}
	if replay.BodyDigest != k.body {
		return "", conflict("this Idempotency-Key was used with another body; use a new key for a new request")
	}
	return replay.RecordID, nil
}

func (k key) remember(tx *store.Tx, agentID, recordID string, until time.Time) error {
	if k.id == nil {
		return nil
	}
	return tx.PutReplay(&store.Replay{ID: k.id, AgentID: agentID, BodyDigest: k.body, RecordID: recordID, ExpiresAt: until.UnixMilli()})
}

// A change is what an agent's call will store, worked out before any lock is held.
type change struct {
	recordID string
	cost     store.Usage
	answer   Answer
	vet      func(store.Reader) error // optional; may refuse in the light of what is stored
	save     func(*store.Tx) error
}

// once runs an agent's write so that its key has one effect. It calls prepare
// for a new key, and recall to answer a known one from the record that it made.
func (s *Service) once(ctx context.Context, c *Call, route string,
	prepare func(now time.Time) (*change, error), recall func(recordID string) (Answer, error),
) (Answer, error) {
	k, now := newKey(c.agent.ID, route, c), s.now()
	earlier, err := k.record(s.store.Read(ctx), now)
	if err == nil && earlier == "" {
		var next *change
		if next, err = prepare(now); err != nil {
			return Answer{}, err
		}
		if earlier, err = s.commit(ctx, c.agent.ID, k, next, now); err == nil && earlier == "" {
			return next.answer, nil
		}
	}
	if err != nil {
		return Answer{}, err
	}
	return recall(earlier)
}

// commit stores a change with its quota and its key, all or nothing. If another
// call has used the key meanwhile, it returns that call's record instead.
func (s *Service) commit(ctx context.Context, agentID string, k key, next *change, made time.Time) (earlier string, err error) {
	err = s.store.Write(ctx, agentID, func(tx *store.Tx) error {
		now := s.now()
		agent, err := tx.Agent(agentID)
		if err != nil {
			return err
		}
		if agent == nil || agent.Ended(now.UnixMilli()) {
			return errBadToken
		}
		if earlier, err = k.record(tx.Reader, now); err != nil || earlier != "" {
			return err
		}
		if next.vet != nil {
			if err := next.vet(tx.Reader); err != nil {
				return err
			}
		}
		if err := s.charge(agent, next.cost, now); err != nil {
			return err
		}
		// The key never outlasts the record, so its end is the first expiry.
		keyEnd := ending(agent, made, keyLifetime)
		if err := tx.SaveUsage(agent, keyEnd.UnixMilli()); err != nil {
			return err
		}
		if err := next.save(tx); err != nil {
			return err
		}
		return k.remember(tx, agentID, next.recordID, keyEnd)
	})
	return earlier, err
}

// ending returns when something that an agent makes now ends: with its grant,
// or else after the given time.
func ending(agent *store.Agent, now time.Time, lifetime time.Duration) time.Time {
	if agent.ExpiresAt != 0 {
		return time.UnixMilli(agent.ExpiresAt)
	}
	return now.Add(lifetime)
}

// recordEnd returns when a snapshot or report that is stored now is deleted.
func (s *Service) recordEnd(c *Call, now time.Time) int64 {
	return ending(c.agent, now, time.Duration(s.settings.RetentionDays)*day).UnixMilli()
}
