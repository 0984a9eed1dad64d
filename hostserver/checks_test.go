package hostserver_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/preflight/preflight/testvectors"
)

func TestTheWholeRESTJourney(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		holder := s.grant()
		stored := holder.post(capabilities, with(upload, "capability_key", "docs\x00é")).is(201,
			"capability.snapshot", nil, "capability.source_kind", "CALLER_PROVIDED", "capability.expires_at", "2027-03-01T08:30:00.000Z")
		id, digest := stored.text("capability.id"), stored.text("capability.snapshot_digest")
		read := holder.get(capabilities+"/"+id).is(200, "capability.snapshot.tools.0.name", "search", "capability.capability_key", "docs\x00é")
		read.is(200, "capability.snapshot_digest", fmt.Sprintf("sha256:%x", sha256.Sum256(read.raw("capability.snapshot"))))

		report := holder.post(checks, checkOf(id)).is(201,
			"check.verdict", "PASS", "check.lifecycle", "FINISHED", "check.profile", `{"id":"mcp-consumer-fit","version":"0.1"}`,
			"check.subject.capability_revision_id", id, "check.subject.snapshot_digest", digest, "check.subject.revision_label", "v1",
			"check.source.live_endpoint_observed", false, "check.revision_changes.compared", false, "revision_receipt", nil)
		runID := report.text("check.run_id")
		holder.get(checks+"/"+runID).is(200, "check", report.text("check"))
		s.wantRows("usage_events", 0)
		holder.post(usageEvents, usageOf(runID, s.now())).is(201, "usage_event.check_run_id", runID, "usage_event.agent_id", holder.id)
		holder.revoke(holder.id).is(200)
		holder.post(usageEvents, usageOf(runID, s.now())).is(401)
	})
}

func TestEveryVerdictIsAFinishedReport(t *testing.T) {
	agent := start(t).agent()
	annotated := snapshotOf(searchTool("query", object{"type": "string", "deprecated": false, "$comment": "c"}))
	unsized, absent := with(searchNeeds, "estimated_input_bytes", 10), object{"name": "absent"}
	var many []object
	for i := range 10 {
		many = append(many, object{
			"name": fmt.Sprint(i, strings.Repeat("\x01", 127)), "estimated_input_bytes": 1,
			"provided_input_fields": object{"a": "string", "b": "string", "c": "string"},
		})
	}
	for _, c := range []struct {
		verdict, version string
		snapshot         object
		tools            []object
	}{
		{"PASS", "0.1", fitting, []object{searchNeeds}},
		{"FAIL", "0.1", renamed, []object{searchNeeds}},
		{"INCOMPLETE", "0.1", fitting, []object{unsized}},
		{"UNSUPPORTED", "0.1", bounded, []object{unsized}},
		{"FAIL", "0.1", bounded, []object{unsized, absent}},
		{"SYSTEM_ERROR", "0.1", fitting, many},
		{"UNSUPPORTED", "0.2", annotated, []object{searchNeeds}},
		{"PASS", "0.3", annotated, []object{searchNeeds}},
		{"PASS", "1.0", bounded, []object{searchNeeds}},
		{"PASS", "0.2", fitting, []object{with(searchNeeds, "array_item_schema_requirements", []object{{"schema_location": "input"}})}},
	} {
		body := with(checkOf(agent.store(c.snapshot)), "profile", profile(c.version), "requirements", requirementsOf(c.version, c.tools...))
		agent.post(checks, body).is(201, "check.verdict", c.verdict, "check.lifecycle", "FINISHED", "check.profile.version", c.version)
	}
}

func TestRequirementRulesOfTheContract(t *testing.T) {
	const dialect = "https://json-schema.org/draft/2020-12/schema"
	agent := start(t).agent()
	id := agent.store(snapshotOf(object{"name": "search", "inputSchema": object{
		"$schema": dialect, "type": "object", "properties": object{"tags": object{"type": "array"}},
	}}))
	run := func(tool object, members ...any) reply {
		return agent.post(checks, with(checkOf(id), "profile", profile("0.2"), "requirements", with(requirementsOf("0.2", with(tool, "name", "search")), members...)))
	}
	exposed := func(limit int) object {
		return object{"server_identifier": "docs", "separator": "__", "max_characters": limit}
	}
	run(object{}, "exposed_tool_identifier", exposed(12)).is(201, "check.verdict", "PASS")
	run(object{}, "exposed_tool_identifier", exposed(11)).is(201, "check.verdict", "FAIL")
	run(object{}, "exposed_tool_identifier", with(exposed(12), "separator", "é")).is(422)
	run(object{}, "max_snapshot_age_seconds", 3600).is(201, "check.verdict", "PASS")
	run(object{}, "max_snapshot_age_seconds", 3599).is(201, "check.verdict", "INCOMPLETE")
	run(object{"required_input_schema_dialect": dialect}).is(201, "check.verdict", "PASS")
	run(object{"required_input_schema_dialect": dialect + "#"}).is(201, "check.verdict", "FAIL")
	run(object{"required_output_schema_dialect": "relative/uri"}).is(422)
	rule := object{"schema_location": "input", "applies_when_modes": []string{"Strict"}}
	run(object{"array_item_schema_requirements": []object{rule}}, "caller_profile_mode", "Strict").is(201, "check.verdict", "FAIL")
	run(object{"array_item_schema_requirements": []object{rule}}, "caller_profile_mode", "strict").is(201, "check.verdict", "PASS")
	run(object{"array_item_schema_requirements": []object{rule, rule}}).is(422)
	for _, member := range []string{"protocol_revision", "transport", "required_tools"} {
		run(object{}, member, nil).is(422)
	}
}

func TestChecksRefuseWrongRequests(t *testing.T) {
	s := start(t)
	agent := s.agent()
	body := checkOf(agent.store(fitting))
	for member := range body {
		agent.post(checks, with(body, member, nil)).is(422)
	}
	for _, wrong := range [][]any{
		{"profile", profile("0.2")}, {"profile", profile("9.9")}, {"profile", with(profile("0.1"), "id", "other")},
		{"requirements", requirementsOf("0.3", searchNeeds)}, {"surprise", true}, {"capability_revision_id", 1},
	} {
		agent.post(checks, with(body, wrong...)).is(422)
	}
	for _, wrong := range [][]any{{"capability_key", ""}, {"revision_label", strings.Repeat("v", 129)}, {"snapshot", nil}, {"snapshot", "text"}} {
		agent.post(capabilities, with(upload, wrong...)).is(422)
	}
	agent.post(checks, with(body, "previous_capability_revision_id", "absent")).refused(404, "NOT_FOUND")
	s.wantRows("checks", 0)
}

func TestNoAddressInARequestIsContacted(t *testing.T) {
	target := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server called out") }))
	defer target.Close()
	agent := start(t).agent()
	id := agent.store(snapshotOf(searchTool("query", object{"$ref": target.URL + "/schema.json"})))
	agent.post(checks, with(checkOf(id), "source_kind", "LIVE_OBSERVED")).refused(403, "LIVE_MODE_DISABLED")
	agent.post(checks, with(checkOf(id), "target", object{"url": target.URL})).refused(403, "LIVE_MODE_DISABLED")
	agent.post(checks, with(checkOf(id), "profile", profile("1.0"), "requirements", requirementsOf("1.0", searchNeeds))).is(201, "check.verdict", "UNSUPPORTED")
}

func TestACheckListsTheChangesSinceAStoredRevision(t *testing.T) {
	agent := start(t).agent()
	agent.post(checks, with(checkOf(agent.store(renamed)), "previous_capability_revision_id", agent.store(fitting))).
		is(201, "check.verdict", "FAIL", "check.revision_changes.compared", true, "check.revision_changes.changes.0.tool", "search")
}

func TestRevisionChecks(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		// The earlier check is another principal's and is gone: nothing is looked up.
		earlier := s.grant()
		previous := object{"snapshot": fitting, "report": earlier.check(fitting).raw("check")}
		earlier.revoke(earlier.id).is(200)
		holder := s.grant()
		second := holder.post(revisionChecks, revisionOf(renamed, previous)).is(201,
			"check.verdict", "FAIL", "check.revision_receipt", nil, "revision_receipt.baseline.status", "REEVALUATION_MATCHED",
			"revision_receipt.global.previous_conclusion_holds", false, "revision_receipt.global.conclusion_transition", "NO_LONGER_PASS",
			"revision_receipt.caller_owns_operational_decision", true, "revision_receipt.decision", nil)
		holder.get(checks+"/"+second.text("check.run_id")).is(200, "check", second.text("check"), "revision_receipt", nil)
		holder.get(capabilities+"/"+second.text("check.subject.capability_revision_id")).is(200, "capability.revision_label", "v2")
		holder.get("/v0/revision-checks/" + second.text("check.run_id")).is(404)

		chained := object{"snapshot": renamed, "report": second.raw("check"), "revision_receipt": second.raw("revision_receipt")}
		third := holder.post(revisionChecks, revisionOf(fitting, chained)).is(201, "revision_receipt.global.conclusion_transition", "NOW_PASS")

		// Each took one capability and one check. The next lacks a capability, and spends no check.
		holder.post(revisionChecks, revisionOf(fitting, chained)).refused(429, "QUOTA_EXCEEDED")
		for _, status := range []int{201, 429} {
			holder.post(checks, checkOf(third.text("check.subject.capability_revision_id"))).is(status)
		}
		s.wantRows("capabilities", 2)
	})
}

func TestRevisionChecksTrustNothingSupplied(t *testing.T) {
	s := start(t)
	agent := s.agent()
	report := agent.check(renamed).at("check").Value().(object)
	previous := object{"snapshot": renamed, "report": report}
	body := revisionOf(fitting, previous)
	agent.post(revisionChecks, revisionOf(renamed, with(previous, "report", with(report, "verdict", "PASS")))).
		is(201, "revision_receipt.baseline.status", "REEVALUATION_MISMATCH", "revision_receipt.previous.verdict", "FAIL")
	receipt := agent.post(revisionChecks, body).is(201).at("revision_receipt").Value().(object)
	padding := []string{strings.Repeat("x", 16<<10)}

	agent.post(revisionChecks, with(body, "requirements", with(requirements, "max_snapshot_age_seconds", 9))).refused(422, "REQUIREMENTS_CHANGED")
	agent.post(revisionChecks, with(body, "capability_key", "other")).refused(422, "REVISION_COMPARISON_MISMATCH")
	agent.post(revisionChecks, with(body, "source_kind", "LIVE_OBSERVED")).refused(403, "LIVE_MODE_DISABLED")
	for _, c := range []struct {
		status       int
		code, member string
		value        any
	}{
		{422, "PREVIOUS_SNAPSHOT_MISMATCH", "snapshot", bounded},
		{422, "PREVIOUS_REPORT_INVALID", "report", object{}},
		{422, "PREVIOUS_RECEIPT_INVALID", "revision_receipt", object{}},
		{422, "PREVIOUS_RECEIPT_MISMATCH", "revision_receipt", receipt},
		{413, "PREVIOUS_REPORT_TOO_LARGE", "report", with(report, "limitations", padding)},
		{413, "PREVIOUS_RECEIPT_TOO_LARGE", "revision_receipt", with(receipt, "limitations", padding)},
	} {
		agent.post(revisionChecks, revisionOf(fitting, with(previous, c.member, c.value))).refused(c.status, c.code)
	}
	s.wantRows("checks", 3)
}

func TestAReceiptEvaluatesAtMost32Changes(t *testing.T) {
	agent := start(t).agent()
	tools := []object{searchTool("query", object{"type": "integer"})}
	for i := range 39 {
		tools = append(tools, object{"name": fmt.Sprint("t", i)})
	}
	const isolated = "revision_receipt.changes.items.#(isolated==%q)#|#"
	agent.post(revisionChecks, revisionOf(snapshotOf(tools...), object{"snapshot": fitting, "report": agent.check(fitting).raw("check")})).is(201,
		"revision_receipt.per_change_analysis.interaction_effects", "INTERACTION_EFFECT_POSSIBLE",
		fmt.Sprintf(isolated, "DIRECT_EFFECT_OBSERVED"), 1, fmt.Sprintf(isolated, "NO_ISOLATED_EFFECT_OBSERVED"), 31, fmt.Sprintf(isolated, "NOT_EVALUATED"), 8)
}

func TestUsageEvents(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		agent := s.agent()
		runID := agent.check(renamed).is(201, "check.verdict", "FAIL").text("check.run_id")
		attest := func(members ...any) reply { return agent.post(usageEvents, with(usageOf(runID, s.now()), members...)) }
		for _, decision := range []string{"CONTINUE", "UPDATE_INTEGRATION", "HOLD"} {
			attest("decision", decision, "report_consumed", false).is(201, "usage_event.decision", decision, "usage_event.report_consumed", false)
		}
		for _, trigger := range []string{"NEW_WORK", "DEPENDENCY_CHANGE", "REQUIREMENTS_CHANGE", "INTEGRATION_FAILURE", "OTHER_REAL_WORK"} {
			attest("trigger", trigger).is(201, "usage_event.trigger", trigger)
			attest("trigger", strings.ToLower(trigger)).refused(422, "INVALID_TRIGGER")
		}
		for member := range usageOf(runID, s.now()) {
			attest(member, nil).is(422, "error.code", "INVALID_REQUEST", "error.details.problems.0.path", "/"+member)
			attest(member, 1).is(422, "error.details.problems.0.path", "/"+member)
		}
		at := func(d time.Duration) string { return s.now().Add(d).In(time.FixedZone("", -3600)).Format(time.RFC3339) }
		for _, wrong := range [][]any{
			{"decision", "PASS"}, {"report_consumed", "true"}, {"note", "x"},
			{"workflow_ref", ""}, {"workflow_ref", "a b"}, {"integration_ref", "a/b"}, {"integration_ref", strings.Repeat("r", 129)},
			{"occurred_at", at(-45*24*time.Hour - time.Second)}, {"occurred_at", at(301 * time.Second)}, {"occurred_at", "2027-03-01T08:00:00"},
			{"occurred_at", "2027-03-01T7:00:00Z"}, {"occurred_at", "2027-03-01T07:00:00,5Z"},
			{"occurred_at", "2027-03-01T07:00:00+24:00"}, {"occurred_at", "2027-03-01T07:00:00+01:60"},
		} {
			attest(wrong...).refused(422, "INVALID_REQUEST")
		}
		attest("occurred_at", at(-45*24*time.Hour)).is(201)
		attest("occurred_at", at(5*time.Minute), "integration_ref", strings.Repeat("r", 128)).is(201)
		attest("occurred_at", "2027-03-01T07:00:00.123456+05:30").is(201)
		attest("check_run_id", "absent").refused(404, "NOT_FOUND")

		attest("workflow_ref", "once").is(201)
		attest("workflow_ref", "once", "decision", "HOLD").refused(409, "DUPLICATE_WORKFLOW_EVENT")
		attest("workflow_ref", "once", "integration_ref", "another").is(201)
		other := s.agent()
		other.post(usageEvents, with(usageOf(other.check(fitting).text("check.run_id"), s.now()), "workflow_ref", "once")).is(201)
	})
}

func TestLintNamesEachPreconditionAndSpendsNothing(t *testing.T) {
	s := start(t, "PUBLIC_ACCESS_ENABLED=false")
	for _, c := range []struct {
		expect                 string
		snapshot, requirements object
	}{
		{"UNSUPPORTED", bounded, requirements},
		{"UNSUPPORTED", with(fitting, "schema_version", "exactlane.mcp-snapshot/7"), requirements},
		{"UNSUPPORTED", fitting, with(requirements, "protocol_revision", "2024-11-05")},
		{"UNSUPPORTED", fitting, with(requirements, "transport", "stdio")},
		{"HTTP_422", fitting, requirementsOf("7", searchNeeds)},
		{"FAIL", fitting, requirementsOf("0.1", object{"name": "absent"})},
		{"NOT_RUN", fitting, requirementsOf("0.1", with(searchNeeds, "estimated_input_bytes", 10))},
		{"NOT_RUN", fitting, with(requirements, "max_snapshot_age_seconds", 60)},
	} {
		s.key("").post(lint, object{"snapshot": c.snapshot, "requirements": c.requirements}).
			is(200, "findings.0.expect", c.expect, "is_compatibility_evidence", false, "verdict", nil)
	}
	s.post(lint, pair).is(200, "findings.#", 0)
	s.post(lint, with(pair, "snapshot", nil)).is(422)
	s.wantRows("counts", 0)
}

func TestInlineChecksAndDiffsStoreNothing(t *testing.T) {
	closed, open := start(t), start(t, "ANONYMOUS_CHECKS=true")
	closed.post(inline, pair).is(401)
	open.bearer("wrong").post(inline, pair).is(401)
	for _, c := range []caller{closed.agent(), open.caller} {
		report := c.post(inline, toolArgs).is(200, "check.verdict", "PASS", "check.subject.capability_revision_id", nil)
		c.post(inline, with(toolArgs, "snapshot", renamed, "previous", object{"snapshot": fitting, "report": report.raw("check")})).
			is(200, "revision_receipt.global.conclusion_transition", "NO_LONGER_PASS")
		c.post(diff, object{"previous": fitting, "snapshot": renamed}).is(200, "verdict", "FAIL")
	}
	for _, table := range []string{"capabilities", "checks"} {
		closed.wantRows(table, 0)
		open.wantRows(table, 0)
	}
}

func TestTheStatelessRoutesReproduceTheVectors(t *testing.T) {
	s := start(t, "ANONYMOUS_CHECKS=true", "ANONYMOUS_PER_MINUTE=0")
	ran := 0
	for _, v := range testvectors.All(t) {
		path := map[string]string{"check": inline, "lint": lint, "diff": diff}[v.Op]
		if path == "" {
			continue
		}
		ran++
		s.clock.Store(v.Now.UnixMilli())
		if r := s.post(path, string(v.Request)); r.status != v.Status || r.body != string(v.Response) {
			t.Errorf("%s: got %d %s\nwant %d %s", v.Name, r.status, r.body, v.Status, v.Response)
		}
	}
	if ran == 0 {
		t.Error("no vector ran")
	}
}
