package store

// A Capability is one stored revision of a snapshot.
type Capability struct {
	ID, AgentID          string
	Key, Label, Digest   string
	CreatedAt, ExpiresAt int64
	Size                 int64
	Snapshot             []byte
}

// A Check is one stored report, with its receipt if it has one.
type Check struct {
	ID, AgentID     string
	ExpiresAt       int64
	Size            int64
	Report, Receipt []byte
}

// A UsageEvent is one attestation.
type UsageEvent struct {
	ID, AgentID                 string
	IntegrationRef, WorkflowRef string
	CreatedAt                   int64
	Document                    string
}

// A Replay ties an idempotency key to the record that its first use made.
type Replay struct {
	ID         []byte
	AgentID    string // whose end deletes the replay, or Operator
	BodyDigest string
	RecordID   string
	ExpiresAt  int64
}

// A Lookup asks for a record of one agent that has not expired. One larger than
// MaxSize comes without its content, so that the caller can find room first.
type Lookup struct {
	ID, AgentID  string
	Now, MaxSize int64
}

// Appending nothing to agent_id leaves the planner only the primary key. Without
// statistics it might walk all of the agent's records instead.
const lookedUp = ` WHERE id = $1 AND agent_id || '' = $2 AND expires_at > $3`

func (l Lookup) arguments() []any { return []any{l.ID, l.AgentID, l.Now, l.MaxSize} }

// Capability returns a capability, or nil.
func (r Reader) Capability(l Lookup) (*Capability, error) {
	c := &Capability{ID: l.ID, AgentID: l.AgentID}
	found, err := r.row(`SELECT capability_key, revision_label, snapshot_digest, created_at, expires_at, size,
		CASE WHEN size <= $4 THEN snapshot END FROM capabilities`+lookedUp, l.arguments(),
		&c.Key, &c.Label, &c.Digest, &c.CreatedAt, &c.ExpiresAt, &c.Size, &c.Snapshot)
	if !found {
		return nil, err
	}
	return c, nil
}

// Check returns a check, or nil.
func (r Reader) Check(l Lookup) (*Check, error) {
	c := &Check{ID: l.ID, AgentID: l.AgentID}
	found, err := r.row(`SELECT expires_at, size, CASE WHEN size <= $4 THEN report END,
		CASE WHEN size <= $4 THEN receipt END FROM checks`+lookedUp, l.arguments(),
		&c.ExpiresAt, &c.Size, &c.Report, &c.Receipt)
	if !found {
		return nil, err
	}
	return c, nil
}

// AddCapability stores a capability.
func (tx *Tx) AddCapability(c *Capability) error {
	_, err := tx.exec(`INSERT INTO capabilities (id, agent_id, capability_key, revision_label, snapshot_digest,
		created_at, expires_at, size, snapshot) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		c.ID, c.AgentID, []byte(c.Key), []byte(c.Label), c.Digest, c.CreatedAt, c.ExpiresAt, c.Size, c.Snapshot)
	return err
}

// AddCheck stores a check.
func (tx *Tx) AddCheck(c *Check) error {
	_, err := tx.exec(`INSERT INTO checks (id, agent_id, expires_at, size, report, receipt) VALUES ($1, $2, $3, $4, $5, $6)`,
		c.ID, c.AgentID, c.ExpiresAt, c.Size, c.Report, c.Receipt)
	return err
}

// UsageEventDocument returns the JSON of a usage event, or "".
func (r Reader) UsageEventDocument(id string) (document string, err error) {
	_, err = r.row(`SELECT document FROM usage_events WHERE id = $1`, []any{id}, &document)
	return document, err
}

// Attested reports whether e's agent already has an event for e's workflow.
func (r Reader) Attested(e *UsageEvent) (bool, error) {
	return r.row(`SELECT 1 FROM usage_events WHERE agent_id = $1 AND integration_ref = $2 AND workflow_ref = $3`,
		[]any{e.AgentID, e.IntegrationRef, e.WorkflowRef}, new(int))
}

// AddUsageEvent stores a usage event.
func (tx *Tx) AddUsageEvent(e *UsageEvent) error {
	_, err := tx.exec(`INSERT INTO usage_events (id, agent_id, integration_ref, workflow_ref, created_at, document)
		VALUES ($1, $2, $3, $4, $5, $6)`, e.ID, e.AgentID, e.IntegrationRef, e.WorkflowRef, e.CreatedAt, e.Document)
	return err
}

// Replay returns the replay with an id if it has not expired, or nil.
func (r Reader) Replay(id []byte, now int64) (*Replay, error) {
	p := &Replay{ID: id}
	found, err := r.row(`SELECT body_digest, record_id FROM replays WHERE id = $1 AND expires_at > $2`,
		[]any{id, now}, &p.BodyDigest, &p.RecordID)
	if !found {
		return nil, err
	}
	return p, nil
}

// PutReplay stores a replay, in place of an expired one that still awaits the sweep.
func (tx *Tx) PutReplay(p *Replay) error {
	_, err := tx.exec(`INSERT INTO replays (id, agent_id, body_digest, record_id, expires_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET agent_id = $2, body_digest = $3, record_id = $4, expires_at = $5`,
		p.ID, p.AgentID, p.BodyDigest, p.RecordID, p.ExpiresAt)
	return err
}
