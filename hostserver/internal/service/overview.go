package service

import (
	"context"
	"time"

	"github.com/preflight/preflight/hostserver/internal/store"
)

// The names of the counts. They are stored, so they never change.
const (
	CountGrants       = "grants over REST"
	CountToolGrants   = "grants over MCP"
	CountAgents       = "agents"
	CountCapabilities = "capabilities"
	CountVerdict      = "verdict "
	CountDecision     = "decision "
)

const maxListedAgents = 200

// An Overview is what the operator sees of the service.
type Overview struct {
	Now    time.Time
	Counts map[string]store.Tally
	Agents []AgentUse
}

// AgentUse is an active agent's use of its quota.
type AgentUse struct {
	ID, Label, TrafficClass string
	Grant                   bool
	Used, Quota             store.Usage
}

// Overview returns the counts, and the active agents that store the most.
func (s *Service) Overview(ctx context.Context) (*Overview, error) {
	o, r := &Overview{Now: s.now()}, s.store.Read(ctx)
	agents, err := r.ActiveAgents(o.Now.UnixMilli(), maxListedAgents)
	if err != nil {
		return nil, err
	}
	for _, a := range agents {
		quota := s.quota(&a, o.Now)
		o.Agents = append(o.Agents, AgentUse{a.ID, a.DisplayLabel, a.TrafficClass, a.AccessKind == publicGrant, a.Used, quota})
	}
	o.Counts, err = r.Counts(o.Now)
	return o, err
}
