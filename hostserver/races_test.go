package hostserver_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/preflight/preflight/hostserver"
)

// racing runs a test on one server with SQLite, and on two replicas with
// PostgreSQL. spread sends the i-th caller to one of them.
func racing(t *testing.T, test func(t *testing.T, s *site, spread func(c caller, i int) caller), settings ...string) {
	onBoth(t, func(t *testing.T, s *site) {
		urls := []string{s.url, s.url}
		if s.databaseURL() != "" {
			urls[1] = s.replica().url
		}
		test(t, s, func(c caller, i int) caller { return c.at(urls[i%2]) })
	}, settings...)
}

func TestFiftyChecksOnOneGrantGiveThreeReports(t *testing.T) {
	racing(t, func(t *testing.T, s *site, spread func(caller, int) caller) {
		for round := 1; round <= 3; round++ {
			holder := s.grant()
			body := checkOf(holder.store(fitting))
			wantStatuses(t, together(50, func(i int) reply { return spread(holder, i).try("POST", checks, body) }), map[int]int{201: 3, 429: 47})
			s.wantRows("checks", 3*round)
		}
	})
}

func TestFiftyReplaysGiveOneRecord(t *testing.T) {
	racing(t, func(t *testing.T, s *site, spread func(caller, int) caller) {
		replayed := func(c caller, path string, body object) reply {
			replies := together(50, func(i int) reply { return spread(c, i).key("the-one-key").try("POST", path, body) })
			for _, r := range replies {
				r.repeats(replies[0].is(201))
			}
			return replies[0]
		}
		wantStatuses(t, together(50, func(i int) reply {
			return spread(s.from(visitor), i).key("the-one-key").try("POST", grants, object{})
		}), map[int]int{201: 1, 200: 49})
		s.wantRows("issuances", 2)

		agent := s.holding(replayed(s.operator(), agents, object{"display_label": "a"}))
		report := replayed(agent, checks, checkOf(replayed(agent, capabilities, upload).text("capability.id")))
		replayed(agent, usageEvents, usageOf(report.text("check.run_id"), s.now()))
		replayed(agent, revisionChecks, revisionOf(renamed, object{"snapshot": fitting, "report": report.raw("check")}))
		for table, rows := range map[string]int{"agents": 2, "capabilities": 2, "checks": 2, "usage_events": 1, "agents WHERE used_checks = 2": 1} {
			s.wantRows(table, rows)
		}
	}, "AGENT_CAPABILITIES_PER_DAY=2", "AGENT_CHECKS_PER_DAY=2", "AGENT_USAGE_EVENTS_PER_DAY=1")
}

func TestIssuanceLimitsAreExactUnderRaces(t *testing.T) {
	racing(t, func(t *testing.T, s *site, spread func(caller, int) caller) {
		wantStatuses(t, together(50, func(i int) reply {
			return spread(s.from(visitor), i).try("POST", grants, object{})
		}), map[int]int{201: 5, 429: 45})
		issued := 0
		for _, r := range together(300, func(i int) reply {
			c := spread(s.from(fmt.Sprintf("2001:db8:%x::1", i)), i)
			if i%4 < 2 {
				return c.try("POST", grants, object{})
			}
			return c.try("POST", "/mcp", message("tools/call", object{"name": checkTool, "arguments": toolArgs}))
		}) {
			if r.status == 201 || r.at(toolVerdict).Exists() {
				issued++
			} else {
				r.mentions("PUBLIC_ACCESS_RATE_LIMITED")
			}
		}
		if issued != 245 {
			t.Errorf("%d grants after the first five, want 245", issued)
		}
	})
}

func TestOneWorkflowIsAttestedOnceUnderRaces(t *testing.T) {
	racing(t, func(t *testing.T, s *site, spread func(caller, int) caller) {
		agent := s.agent()
		event := usageOf(agent.check(fitting).text("check.run_id"), s.now())
		wantStatuses(t, together(50, func(i int) reply { return spread(agent, i).try("POST", usageEvents, event) }), map[int]int{201: 1, 409: 49})
	})
}

func TestNoWriteSurvivesARevocationThatRacesIt(t *testing.T) {
	racing(t, func(t *testing.T, s *site, spread func(caller, int) caller) {
		agent := s.agent()
		for _, r := range together(50, func(i int) reply {
			if i == 25 {
				return agent.try("DELETE", agents+"/"+agent.id, nil)
			}
			return spread(agent, i).try("POST", capabilities, upload)
		}) {
			if r.status != 200 && r.status != 201 && r.status != 401 {
				t.Errorf("%d %s", r.status, r.body)
			}
		}
		s.wantRows("capabilities", 0)
	})
}

func TestReplicasMayStartTogetherOnAnEmptyDatabase(t *testing.T) {
	config := hostserver.Config{Listen: "127.0.0.1:0", Environment: environment("DATABASE_URL=" + postgresURL(t))}
	ended, end := context.WithCancel(t.Context())
	end()
	for _, err := range together(3, func(int) error {
		server, err := hostserver.Start(t.Context(), config)
		if err != nil {
			return err
		}
		return server.Wait(ended)
	}) {
		must(t, err)
	}
}
