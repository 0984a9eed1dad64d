package hostserver_test

import (
	"crypto/rand"
	"time"
)

const (
	grants         = "/v0/public-access/grants"
	agents         = "/v0/agents"
	capabilities   = "/v0/capabilities"
	checks         = "/v0/checks"
	revisionChecks = "/v0/revision-checks"
	usageEvents    = "/v0/usage-events"
	lint           = "/v0/snapshot-lint"
	inline         = "/v0/inline-checks"
	diff           = "/v0/snapshot-diff"

	visitor = "203.0.113.77"
)

func searchTool(argument string, schema object) object {
	return object{
		"name":         "search",
		"inputSchema":  object{"type": "object", "properties": object{argument: schema}, "required": []string{argument}},
		"outputSchema": object{"type": "object", "properties": object{"total": object{"type": "integer"}}, "required": []string{"total"}},
	}
}

func snapshotOf(tools ...object) object {
	return object{
		"schema_version": "exactlane.mcp-snapshot/0.1",
		"captured_at":    "2027-03-01T07:00:00Z",
		"protocol":       object{"name": "mcp", "revision": "2026-07-28", "transport": "streamable-http"},
		"tools":          tools,
	}
}

var (
	fitting = snapshotOf(searchTool("query", object{"type": "string"}))
	renamed = snapshotOf(searchTool("q", object{"type": "string"}))
	bounded = snapshotOf(searchTool("query", object{"type": "string", "minLength": 1}))

	searchNeeds  = object{"name": "search", "provided_input_fields": object{"query": "string"}, "required_output_paths": object{"total": "integer"}}
	requirements = requirementsOf("0.1", searchNeeds)
	pair         = object{"snapshot": fitting, "requirements": requirements}
	toolArgs     = with(pair, "capability_key", "docs")
	upload       = object{"capability_key": "docs", "revision_label": "v1", "snapshot": fitting}
)

func requirementsOf(version string, tools ...object) object {
	return object{
		"schema_version":    "exactlane.consumer-requirements/" + version,
		"protocol_revision": "2026-07-28", "transport": "streamable-http", "required_tools": tools,
	}
}

func profile(version string) object { return object{"id": "mcp-consumer-fit", "version": version} }

func checkOf(capabilityID string) object {
	return object{"capability_revision_id": capabilityID, "source_kind": "CALLER_PROVIDED", "profile": profile("0.1"), "requirements": requirements}
}

func revisionOf(snapshot, previous object) object {
	return object{
		"capability_key": "docs", "revision_label": "v2", "source_kind": "CALLER_PROVIDED", "profile": profile("0.1"),
		"requirements": requirements, "snapshot": snapshot, "previous": previous,
	}
}

func usageOf(runID string, at time.Time) object {
	return object{
		"check_run_id": runID, "integration_ref": "app:docs_1.0", "workflow_ref": "job-" + rand.Text(), "trigger": "NEW_WORK",
		"decision": "CONTINUE", "report_consumed": true, "autonomous": true, "is_demo": false, "is_retry": false,
		"is_health_check": false, "platform_triggered": false, "occurred_at": at.Format(time.RFC3339),
	}
}

func (c caller) holding(created reply) caller {
	c.t.Helper()
	created.is(201)
	holder := caller{t: c.t, url: c.url, id: created.text("agent.id")}
	return holder.bearer(created.text("credential.token"))
}

// agent returns a new agent with the given scopes, or with all.
func (c caller) agent(scopes ...string) caller {
	c.t.Helper()
	body := object{"display_label": "test agent"}
	if scopes != nil {
		body["scopes"] = scopes
	}
	return c.holding(c.operator().post(agents, body))
}

func (c caller) grant() caller {
	c.t.Helper()
	return c.holding(c.from(visitor).post(grants, object{}))
}

func (c caller) store(snapshot object) (capabilityID string) {
	c.t.Helper()
	return c.post(capabilities, with(upload, "snapshot", snapshot)).is(201).text("capability.id")
}

func (c caller) check(snapshot object) reply {
	c.t.Helper()
	return c.post(checks, checkOf(c.store(snapshot))).is(201)
}
