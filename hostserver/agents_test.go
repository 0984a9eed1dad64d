package hostserver_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAgentsAreMadeByTheOperator(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		body := object{"display_label": "ci"}
		s.post(agents, body).refused(401, "UNAUTHENTICATED").hasHeader("WWW-Authenticate", `Bearer realm="preflight"`)
		s.bearer("wrong").post(agents, body).is(401)
		operator := s.operator().key("the-ci-agent")
		first := operator.post(agents, body).is(201,
			"agent.access_kind", "bootstrap", "agent.traffic_class", "UNKNOWN", "agent.scopes.#", 6, "agent.expires_at", "", "agent.operator_group_ref", "")
		operator.post(agents, body).repeats(first)
		operator.post(agents, object{"display_label": "other"}).refused(409, "IDEMPOTENCY_CONFLICT")
		s.replica("SERVER_SECRET="+strings.Repeat("n", 32)).operator().key("the-ci-agent").post(agents, body).is(409)

		agent := s.holding(first)
		agent.store(fitting)
		revoked := s.operator().revoke(agent.id).is(200, "agent.revoked_at", "2027-03-01T08:00:00.000Z")
		s.advance(time.Hour)
		s.sweep()
		s.operator().revoke(agent.id).repeats(revoked)
		agent.revoke(agent.id).is(401)
		operator.post(agents, body).refused(409, "IDEMPOTENCY_CONFLICT")
		s.operator().revoke("00000000-0000-7000-8000-000000000000").is(404)
		s.wantRows("capabilities", 0)
		s.advance(23 * time.Hour)
		s.sweep()
		s.wantRows("replays", 0)

		s.operator().post(agents, with(body, "scopes", []string{"checks:read"}, "traffic_class", "CONTROLLED", "operator_group_ref", "team:a")).
			is(201, "agent.scopes", `["checks:read"]`, "agent.traffic_class", "CONTROLLED", "agent.operator_group_ref", "team:a")
		for _, wrong := range [][]any{
			{"display_label", nil}, {"scopes", []string{}}, {"scopes", []string{"root"}}, {"scopes", "checks:read"},
			{"traffic_class", "GOOD"}, {"operator_group_ref", "a b"}, {"quota", 1},
		} {
			s.operator().post(agents, with(body, wrong...)).is(422, "error.details.problems.0.path", fmt.Sprint("/", wrong[0]))
		}
	})
}

func TestEachRouteNeedsItsScopes(t *testing.T) {
	s := start(t)
	all := []string{"capabilities:read", "capabilities:write", "checks:read", "checks:write", "self:delete", "usage:write"}
	for route, scopes := range map[string][]string{
		"POST " + capabilities: {"capabilities:write"}, "GET " + capabilities + "/x": {"capabilities:read"},
		"POST " + checks: {"checks:write"}, "GET " + checks + "/x": {"checks:read"},
		"POST " + revisionChecks: {"checks:write", "capabilities:write"}, "POST " + usageEvents: {"usage:write"},
		"POST " + inline: {"checks:write"}, "POST " + diff: {"checks:write"}, "DELETE " + agents + "/x": {"self:delete"},
	} {
		method, path, _ := strings.Cut(route, " ")
		s.do(method, path, object{}).refused(401, "UNAUTHENTICATED")
		s.header("Authorization", "Token "+s.agent().token).do(method, path, object{}).is(401)
		for _, scope := range scopes {
			others := slices.DeleteFunc(slices.Clone(all), func(other string) bool { return other == scope })
			s.agent(others...).do(method, path, object{}).refused(403, "INSUFFICIENT_SCOPE").mentions(scope)
		}
		if r := s.agent(scopes...).do(method, path, object{}); r.status != 404 && r.status != 422 {
			t.Errorf("%s with %v: %d", route, scopes, r.status)
		}
		if method != "DELETE" {
			s.operator().do(method, path, object{}).is(403)
		}
	}
}

func TestIdempotencyKeyForm(t *testing.T) {
	s := start(t)
	agent := s.agent()
	for path, c := range map[string]caller{agents: s.operator(), capabilities: agent, checks: agent, revisionChecks: agent, usageEvents: agent} {
		for _, key := range []string{"", "1234567", strings.Repeat("k", 129), "with a space", "with\ta-tab", "schlüssel"} {
			c.key(key).post(path, object{}).refused(400, "INVALID_IDEMPOTENCY_KEY")
		}
	}
	agent.key("!234567~").post(capabilities, upload).is(201)
	agent.key(strings.Repeat("k", 128)).post(capabilities, upload).is(201)
	agent.key("").post(lint, pair).is(200)
	agent.key("").post(inline, pair).is(200)
}

func TestAKeyBelongsToOnePrincipalAndRouteForADay(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		agent, other := s.agent().key("one-key-for-all"), s.agent().key("one-key-for-all")
		stored := agent.post(capabilities, upload).is(201)
		check := checkOf(stored.text("capability.id"))
		report := agent.post(checks, check).is(201)
		writes := map[string]object{
			capabilities: upload, checks: check, usageEvents: usageOf(report.text("check.run_id"), s.now()),
			revisionChecks: revisionOf(renamed, object{"snapshot": fitting, "report": report.raw("check")}),
		}
		firsts := map[string]reply{}
		for path, body := range writes {
			firsts[path] = agent.post(path, body).is(201)
		}
		s.advance(24*time.Hour - time.Second)
		s.stop()
		s = s.replica()
		s.sweep()
		agent, other = agent.at(s.url), other.at(s.url)
		for path, body := range writes {
			respelled := strings.Replace(string(encode(body)), `{"c`, "\n{ \"\\u0063", 1)
			agent.post(path, respelled).repeats(firsts[path])
			agent.post(path, with(body, "extra", 1)).refused(409, "IDEMPOTENCY_CONFLICT")
		}
		if other.post(capabilities, upload).is(201).text("capability.id") == stored.text("capability.id") {
			t.Error("one agent replayed another's request")
		}
		s.advance(time.Second)
		agent.post(capabilities, with(upload, "revision_label", "v9")).is(201, "capability.revision_label", "v9")

		// A refusal leaves its key free, and authentication comes before replay.
		agent.key("refused-at-first").post(capabilities, object{}).is(422)
		agent.key("refused-at-first").post(capabilities, upload).is(201)
		agent.revoke(agent.id).is(200)
		agent.key("refused-at-first").post(capabilities, upload).is(401)
	})
}

func TestDailyQuotas(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		agent := s.agent()
		for range 2 {
			report := agent.check(fitting)
			runID, wait := report.text("check.run_id"), fmt.Sprint(16*3600)
			agent.post(usageEvents, usageOf(runID, s.now())).is(201)
			agent.post(capabilities, upload).refused(429, "QUOTA_EXCEEDED").hasHeader("Retry-After", wait)
			agent.post(checks, checkOf(report.text("check.subject.capability_revision_id"))).is(429).hasHeader("Retry-After", wait)
			agent.post(usageEvents, usageOf(runID, s.now())).is(429).hasHeader("Retry-After", wait)
			s.advance(24 * time.Hour)
		}
	}, "AGENT_CAPABILITIES_PER_DAY=1", "AGENT_CHECKS_PER_DAY=1", "AGENT_USAGE_EVENTS_PER_DAY=1")
}

func TestRetentionGivesStoredBytesBack(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		agent := s.agent()
		large := with(upload, "snapshot", snapshotOf(searchTool("query", object{"type": "string", "title": strings.Repeat("t", 60_000)})))
		id := agent.post(capabilities, large).is(201, "capability.expires_at", "2027-05-30T08:00:00.000Z").text("capability.id")
		runID := agent.post(checks, checkOf(id)).is(201).text("check.run_id")
		agent.post(usageEvents, usageOf(runID, s.now())).is(201)
		agent.post(capabilities, large).refused(429, "QUOTA_EXCEEDED").mentions("100000 bytes")

		s.advance(90*24*time.Hour - time.Second)
		s.sweep()
		agent.get(capabilities + "/" + id).is(200).mentions(strings.Repeat("t", 60_000))
		agent.get(checks + "/" + runID).is(200)
		s.advance(time.Second)
		agent.get(capabilities + "/" + id).is(404)
		agent.get(checks + "/" + runID).is(404)
		s.sweep()
		if n := s.count("SELECT stored_bytes FROM agents"); n != 0 {
			t.Errorf("%d bytes are still charged", n)
		}
		s.wantRows("checks", 0)
		s.wantRows("usage_events", 1)
		agent.post(capabilities, large).is(201)
	}, "AGENT_STORED_BYTES=100000")
}

func TestTheSweepFinishesALargeRevocation(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		agent, bystander := s.agent(), s.agent()
		for range 9 {
			wantStatuses(t, together(50, func(int) reply { return agent.try("POST", capabilities, upload) }), map[int]int{201: 50})
		}
		bystander.store(fitting)
		agent.revoke(agent.id).is(200)
		s.sweep()
		s.wantRows("capabilities", 1)
		s.wantRows("replays WHERE agent_id <> 'operator'", 1)
	})
}
