package service

import (
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/preflight/preflight/hostserver/internal/refuse"
	"github.com/preflight/preflight/hostserver/internal/store"
)

const quotaExceeded = "QUOTA_EXCEEDED"

// quota returns what an agent may use. For one with daily quotas, it first
// clears the counts of an earlier day.
func (s *Service) quota(a *store.Agent, now time.Time) store.Usage {
	if a.AccessKind == publicGrant {
		// The counts bound a grant's bytes.
		return store.Usage{Capabilities: GrantCapabilities, Checks: GrantChecks, UsageEvents: GrantUsageEvents, Bytes: math.MaxInt64}
	}
	if today := store.Day(now); a.QuotaPeriod < today {
		a.QuotaPeriod, a.Used = today, store.Usage{Bytes: a.Used.Bytes}
	}
	return store.Usage{
		Capabilities: s.settings.CapabilitiesPerDay, Checks: s.settings.ChecksPerDay,
		UsageEvents: s.settings.UsageEventsPerDay, Bytes: s.settings.StoredBytes,
	}
}

// charge adds a cost to a's usage, in memory. After a refusal a must be dropped.
func (s *Service) charge(a *store.Agent, cost store.Usage, now time.Time) error {
	quota := s.quota(a, now)
	// A quota that the operator has lowered below its use stops only what spends it.
	exceeds := func(used *int64, cost, quota int64) bool {
		*used += cost
		return cost > 0 && *used > quota
	}
	var spent string
	switch {
	case exceeds(&a.Used.Bytes, cost.Bytes, quota.Bytes):
		return refuse.With(http.StatusTooManyRequests, quotaExceeded,
			fmt.Sprintf("this agent may store %d bytes; POST /v0/inline-checks stores nothing", quota.Bytes))
	case exceeds(&a.Used.Checks, cost.Checks, quota.Checks):
		spent = fmt.Sprintf("%d checks", quota.Checks)
	case exceeds(&a.Used.Capabilities, cost.Capabilities, quota.Capabilities):
		spent = fmt.Sprintf("%d capabilities", quota.Capabilities)
	case exceeds(&a.Used.UsageEvents, cost.UsageEvents, quota.UsageEvents):
		spent = fmt.Sprintf("%d usage events", quota.UsageEvents)
	default:
		return nil
	}
	if a.AccessKind == publicGrant {
		return refuse.With(http.StatusTooManyRequests, quotaExceeded, "this grant has used its "+spent+"; ask for a new one")
	}
	return refuse.For(nextDay(now).Sub(now), http.StatusTooManyRequests, quotaExceeded, "this agent has used its "+spent+" for this UTC day")
}

// afford refuses early what the commit would refuse, to spare the evaluation.
func (s *Service) afford(c *Call, cost store.Usage, now time.Time) error {
	agent := *c.agent
	return s.charge(&agent, cost, now)
}
