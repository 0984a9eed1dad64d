package fit_test

import (
	"strconv"
	"strings"
	"testing"
)

// Work that grows with the square of 3,000 claims does not fit in the budget.
func TestManyClaimsAreDecided(t *testing.T) {
	var properties, names, claims, strangers []string
	for i := range 3000 {
		name := `"k` + strconv.Itoa(i) + `"`
		properties, names = append(properties, name+`: {"type": "string"}`), append(names, name)
		claims, strangers = append(claims, name+`: "string"`), append(strangers, `"z`+name[1:]+`: "string"`)
	}
	listed := `{"type": "object", "properties": {` + strings.Join(properties, ",") + `}`
	for _, c := range []struct {
		of             side
		schema, member string
		claims         []string
		failures       int
	}{
		{input, listed + `, "anyOf": [{"maxProperties": 9}, {"minProperties": 3}]}`, "optional_input_fields", claims, 0},
		{input, listed + `}`, "optional_input_fields", strangers, 3000},
		{output, listed + `, "required": [` + strings.Join(names, ",") + `]}`, "optional_output_paths", claims, 0},
		{output, listed + `}`, "required_output_paths", claims, 3000},
	} {
		results := map[string]int{}
		for _, check := range evaluate(t, c.of, c.schema, `{"`+c.member+`": {`+strings.Join(c.claims, ",")+`}}`).Checks {
			results[check.Result]++
		}
		if results["FAIL"] != c.failures || results["UNSUPPORTED"]+results["NOT_RUN"]+results["ERROR"] > 0 {
			t.Errorf("%s: got %v, want %d failures and the rest passed", c.member, results, c.failures)
		}
	}
}
