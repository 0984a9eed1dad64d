package hostserver_test

import (
	"encoding/json"
	"testing"
)

// FuzzBodies covers the shapes that the server reads itself: JSON-RPC, grants,
// agents and usage events. Run it with -fuzzminimizetime 10x, since the coverage of
// a live server varies and the fuzzer would spend all its time minimizing.
func FuzzBodies(f *testing.F) {
	s := start(f, "ANONYMOUS_PER_MINUTE=0")
	agent := s.agent()
	call := message("tools/call", object{"name": checkTool, "arguments": toolArgs})
	for _, seed := range []any{
		call, []object{call, message("ping", nil)}, modernMessage("server/discover", nil), message("initialize", object{"protocolVersion": "1"}),
		object{"display_label": "a", "scopes": []string{"checks:read"}, "operator_group_ref": "g"},
		usageOf(agent.check(fitting).text("check.run_id"), s.now()),
	} {
		f.Add(string(encode(seed)))
	}
	f.Fuzz(func(t *testing.T, body string) {
		for path, callers := range map[string][]caller{
			"/mcp": {s.from(visitor), agent.modernHeaders("server/discover")}, grants: {s.from(visitor)}, agents: {s.operator()}, usageEvents: {agent},
		} {
			for _, c := range callers {
				c.t = t
				if r := c.try("POST", path, body); r.status == 0 || r.status >= 500 || r.status != 202 && !json.Valid([]byte(r.body)) {
					t.Errorf("%s: %d %s", path, r.status, r.body)
				}
			}
		}
	})
}
