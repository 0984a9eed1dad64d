package store

import "math"

// never is the sweep time of an agent that has nothing left to delete.
const never = math.MaxInt64

// An Agent is a principal: one that the operator made, or a grant. Its times,
// like all in this package's records, are Unix milliseconds, with 0 for never.
type Agent struct {
	ID               string
	TokenDigest      []byte
	AccessKind       string
	DisplayLabel     string
	Scopes           string // separated by spaces
	TrafficClass     string
	OperatorGroupRef string
	CreatedAt        int64
	ExpiresAt        int64
	RevokedAt        int64
	QuotaPeriod      int64 // the period that Used counts, but for its bytes
	Used             Usage
	sweepAt          int64
}

// Usage is an amount of each thing that has a quota.
type Usage struct {
	Capabilities, Checks, UsageEvents, Bytes int64
}

// Ended reports whether the agent is revoked or has expired.
func (a *Agent) Ended(now int64) bool {
	return a.RevokedAt != 0 || a.ExpiresAt != 0 && a.ExpiresAt <= now
}

const selectAgents = `SELECT id, token_digest, access_kind, display_label, scopes, traffic_class, operator_group_ref,
	created_at, expires_at, revoked_at, quota_period, used_capabilities, used_checks, used_usage_events, stored_bytes, sweep_at
	FROM agents `

func (a *Agent) columns() []any {
	return []any{
		&a.ID, &a.TokenDigest, &a.AccessKind, &a.DisplayLabel, &a.Scopes, &a.TrafficClass, &a.OperatorGroupRef,
		&a.CreatedAt, &a.ExpiresAt, &a.RevokedAt, &a.QuotaPeriod,
		&a.Used.Capabilities, &a.Used.Checks, &a.Used.UsageEvents, &a.Used.Bytes, &a.sweepAt,
	}
}

// Agent returns the agent with an id, or nil.
func (r Reader) Agent(id string) (*Agent, error) { return r.agent(selectAgents+`WHERE id = $1`, id) }

// AgentWithToken returns the agent whose token has that digest, or nil.
func (r Reader) AgentWithToken(digest []byte) (*Agent, error) {
	return r.agent(selectAgents+`WHERE token_digest = $1`, digest)
}

func (r Reader) agent(query string, key any) (*Agent, error) {
	a := &Agent{}
	if found, err := r.row(query, []any{key}, a.columns()...); !found {
		return nil, err
	}
	return a, nil
}

// ActiveAgents returns agents that have not ended, those with the most stored first.
func (r Reader) ActiveAgents(now int64, limit int) (agents []Agent, err error) {
	var a Agent
	err = r.rows(selectAgents+`WHERE revoked_at = 0 AND (expires_at = 0 OR expires_at > $1) ORDER BY stored_bytes DESC, id LIMIT $2`,
		[]any{now, limit}, a.columns(), func() { agents = append(agents, a) })
	return agents, err
}

// AddAgent stores a new agent.
func (tx *Tx) AddAgent(a *Agent) error {
	sweepAt := int64(never)
	if a.ExpiresAt != 0 {
		sweepAt = a.ExpiresAt
	}
	_, err := tx.exec(`INSERT INTO agents (id, token_digest, access_kind, display_label, scopes, traffic_class,
		operator_group_ref, created_at, expires_at, sweep_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		a.ID, a.TokenDigest, a.AccessKind, []byte(a.DisplayLabel), a.Scopes, a.TrafficClass,
		a.OperatorGroupRef, a.CreatedAt, a.ExpiresAt, sweepAt)
	return err
}

// SaveUsage stores the usage of an agent that was read in this transaction, and
// notes that one of its records is due for deletion at firstExpiry.
func (tx *Tx) SaveUsage(a *Agent, firstExpiry int64) error {
	_, err := tx.exec(`UPDATE agents SET quota_period = $2, used_capabilities = $3, used_checks = $4,
		used_usage_events = $5, stored_bytes = $6 WHERE id = $1`,
		a.ID, a.QuotaPeriod, a.Used.Capabilities, a.Used.Checks, a.Used.UsageEvents, a.Used.Bytes)
	if err == nil && firstExpiry < a.sweepAt {
		_, err = tx.exec(`UPDATE agents SET sweep_at = $2 WHERE id = $1`, a.ID, firstExpiry)
	}
	return err
}

// Revoke ends an agent that was read in this transaction, and deletes its
// records. Of an agent that has very many, the sweep deletes the rest.
func (tx *Tx) Revoke(a *Agent, now int64) error {
	a.RevokedAt = now
	if _, err := tx.exec(`UPDATE agents SET revoked_at = $2 WHERE id = $1`, a.ID, now); err != nil {
		return err
	}
	return tx.sweepAgent(a, now)
}
