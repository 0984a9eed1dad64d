package hostserver_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestGrantStatesItsTerms(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		const scopes = `["capabilities:read","capabilities:write","checks:read","checks:write","self:delete","usage:write"]`
		s.from(visitor).key("").post(grants, object{}).is(201,
			"access.kind", "public_preview", "access.lifetime_seconds", 1800, "access.expires_at", "2027-03-01T08:30:00.000Z",
			"access.quotas", `{"capabilities":2,"checks":3,"usage_events":2}`, "access.scopes", scopes,
			"agent.access_kind", "public_preview", "agent.traffic_class", "UNKNOWN", "agent.scopes", scopes,
			"agent.expires_at", "2027-03-01T08:30:00.000Z", "agent.revoked_at", "",
			"credential.type", "Bearer", "credential_disclosure", "once",
		).hasHeader("Cache-Control", "no-store")
		label := strings.Repeat("é", 99) + "\x00"
		created := s.from(visitor).post(grants, object{"display_label": label}).is(201, "agent.display_label", label)
		holder := s.holding(created)
		holder.post(agents, object{"display_label": "x"}).refused(403, "INSUFFICIENT_SCOPE")
		holder.revoke(holder.id).is(200, "agent.display_label", label)
	})
}

func TestGrantBodyIsEmptyOrALabel(t *testing.T) {
	s := start(t)
	for _, body := range []any{
		object{"display_label": ""}, object{"display_label": strings.Repeat("x", 101)}, object{"display_label": 7},
		object{"traffic_class": "EXTERNAL_REVIEWED"}, object{"scopes": []string{"admin"}}, "[]", "null",
	} {
		s.from(visitor).post(grants, body).refused(422, "INVALID_REQUEST")
	}
	s.from(visitor).post(grants, "").refused(400, "MALFORMED_JSON")
	s.from(visitor).key("short").post(grants, object{}).refused(400, "INVALID_IDEMPOTENCY_KEY")
	s.wantRows("issuances", 0)
}

func TestGrantsAreOffByDefault(t *testing.T) {
	for _, value := range []string{"", "false"} {
		s := start(t, "PUBLIC_ACCESS_ENABLED="+value)
		s.from(visitor).post(grants, object{}).refused(403, "PUBLIC_ACCESS_DISABLED")
		s.from(visitor).callTool(checkTool, toolArgs).toolError("PUBLIC_ACCESS_DISABLED")
		s.get("/.well-known/exactlane.json").is(200, "public_access.enabled", false)
	}
}

func TestGrantReplayNeverShowsTheToken(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		asker := s.from(visitor).key("one-key-for-all")
		first := asker.post(grants, object{"display_label": "a"}).is(201)
		asker.post(grants, ` { "display_label" : "\u0061" } `).
			is(200, "credential", nil, "agent", first.text("agent"), "access", first.text("access"), "credential_disclosure", "once").
			omits(first.text("credential.token"))
		asker.post(grants, object{"display_label": "b"}).refused(409, "IDEMPOTENCY_CONFLICT")

		other := asker.from("203.0.113.78").post(grants, object{"display_label": "a"}).is(201)
		if other.text("agent.id") == first.text("agent.id") || other.text("credential.token") == first.text("credential.token") {
			t.Error("another client got the first one's grant")
		}
		// Clients behind one address or one /64 cannot be told apart.
		asker.from("::ffff:"+visitor).post(grants, object{"display_label": "a"}).is(200, "agent.id", first.text("agent.id"))
		asker.from("2001:db8:0:1::1").post(grants, object{}).is(201)
		asker.from("2001:db8:0:1:ffff::2").post(grants, object{}).is(200)
		asker.from("2001:db8:0:2::1").post(grants, object{}).is(201)
	})
}

func TestGrantKeyEndsWithTheGrant(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		asker := s.from(visitor).key("one-key-for-all")
		holder := s.holding(asker.post(grants, object{}))
		holder.revoke(holder.id).is(200)
		asker.post(grants, object{}).is(201)
		s.advance(1800 * time.Second)
		third := asker.post(grants, object{"display_label": "another body"}).is(201)
		s.sweep()
		asker.post(grants, object{"display_label": "another body"}).is(200, "agent.id", third.text("agent.id"))
	})
}

func TestIssuanceLimitsOfOneClient(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		asker := s.from(visitor)
		asker.key("the-first-key").post(grants, object{}).is(201)
		s.advance(10 * time.Minute)
		for range 4 {
			holder := s.grant()
			holder.revoke(holder.id).is(200) // refunds nothing
		}
		asker.post(grants, object{}).refused(429, "PUBLIC_ACCESS_RATE_LIMITED").hasHeader("Retry-After", "3000")
		asker.key("the-first-key").post(grants, object{}).is(200)
		s.from("203.0.113.78").post(grants, object{}).is(201)

		// The hour rolls: only the first grant has left it.
		s.advance(50 * time.Minute)
		s.grant()
		asker.post(grants, object{}).is(429).hasHeader("Retry-After", "600")
		for range 24 {
			s.advance(20 * time.Minute)
			s.grant()
		}
		s.advance(6 * time.Hour)
		s.sweep()
		asker.post(grants, object{}).is(429).hasHeader("Retry-After", "3600").mentions("30 grants a UTC day")
		s.advance(time.Hour)
		s.grant()
	})
}

func TestIssuanceCeilingsOfAllClients(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ask := func(n int) reply { return s.from(fmt.Sprint("198.51.100.", n)).post(grants, object{}) }
		for n := range 3 {
			ask(n).is(201)
		}
		ask(3).is(429).hasHeader("Retry-After", "3600").mentions("all clients")
		s.advance(time.Hour)
		ask(3).is(201)
		ask(4).is(429).hasHeader("Retry-After", fmt.Sprint(15*3600))
		s.advance(15 * time.Hour)
		ask(4).is(201)
	}, "GRANTS_PER_HOUR=3", "GRANTS_PER_DAY=4")
}

func TestGrantQuotas(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		holder := s.grant()
		holder.post(capabilities, with(upload, "snapshot", 7)).is(422)
		id := holder.store(fitting)
		holder.store(fitting)
		holder.post(capabilities, upload).refused(429, "QUOTA_EXCEEDED").hasHeader("Retry-After", "")

		holder.post(checks, with(checkOf(id), "requirements", object{"required_tools": 1})).is(422)
		holder.post(checks, checkOf("absent")).is(404)
		holder.post(inline, pair).is(200)
		first := holder.key("first-check").post(checks, checkOf(id)).is(201)
		holder.key("first-check").post(checks, checkOf(id)).repeats(first)
		holder.post(checks, checkOf(id)).is(201)
		holder.post(checks, checkOf(id)).is(201)
		holder.post(checks, checkOf(id)).refused(429, "QUOTA_EXCEEDED")
		holder.key("first-check").post(checks, checkOf(id)).repeats(first)
		holder.post(lint, pair).is(200)

		for _, status := range []int{201, 201, 429} {
			holder.post(usageEvents, usageOf(first.text("check.run_id"), s.now())).is(status)
		}
	})
}

func TestTheEndOfAGrantDeletesItsRecords(t *testing.T) {
	for name, end := range map[string]func(*site, caller){
		"expiry": func(s *site, holder caller) {
			s.advance(time.Second)
			holder.get(checks + "/any").is(401) // before any sweep
			s.sweep()
		},
		"revocation": func(_ *site, holder caller) {
			holder.revoke(holder.id).is(200, "agent.revoked_at", "2027-03-01T08:29:59.000Z")
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, s *site) {
				const marker = "a title that must not outlive the grant"
				holder := s.grant()
				report := holder.check(snapshotOf(searchTool("query", object{"type": "string", "title": marker})))
				id, digest := report.text("check.subject.capability_revision_id"), report.text("check.subject.snapshot_digest")
				holder.post(usageEvents, usageOf(report.text("check.run_id"), s.now())).is(201)
				s.advance(1799 * time.Second)
				holder.get(capabilities + "/" + id).is(200).mentions(marker)
				holder.get(capabilities + "/" + digest).is(404)
				if !s.onDisk(marker) {
					t.Error("the search of the files misses a snapshot that is there")
				}

				end(s, holder)
				holder.get(capabilities+"/"+id).refused(401, "UNAUTHENTICATED")
				s.grant().get(capabilities + "/" + digest).is(404)
				for table, rows := range map[string]int{"capabilities": 0, "checks": 0, "replays": 1, "usage_events": 1, "issuances": 4} {
					s.wantRows(table, rows)
				}
				s.operator().get("/admin").mentions(">PASS</th><td>1<", ">CONTINUE</th><td>1<", ">grants over REST</th><td>2<")
				if s.sweep(); s.databaseURL() == "" && s.onDisk(marker) {
					t.Error("the snapshot is still in SQLite's files")
				}
			})
		})
	}
}

func TestClientHashesAreKeptFor48Hours(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.grant()
		s.advance(48*time.Hour - time.Second)
		s.sweep()
		s.wantRows("issuances", 2)
		s.advance(time.Second)
		s.sweep()
		s.wantRows("issuances", 0)
	})
}

func TestTheSweepRunsByItself(t *testing.T) {
	s := start(t, "SWEEP_SECONDS=1")
	s.grant().store(fitting)
	s.advance(time.Hour)
	eventually(t, "the snapshot is deleted", func() bool { return s.count("SELECT COUNT(*) FROM capabilities") == 0 })
}
