package proof

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/preflight/preflight/testvectors/oracle"
	"github.com/preflight/preflight/testvectors/testenv"
)

var suiteDialects = []string{
	oracle.Draft4: "draft4", oracle.Draft6: "draft6", oracle.Draft7: "draft7",
	oracle.Draft2019: "draft2019-09", oracle.Draft2020: "draft2020-12",
}

func expect(o outcome, passes bool) outcome {
	return o.wrongIf(o.cause == "" && (o.result == pass) != passes, "the answer is known to be the opposite")
}

func TestOfficialSuite(t *testing.T) {
	y := newTally(t)
	for dialect, folder := range suiteDialects {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "suites", "json-schema", folder), "*.json"))
		for _, path := range paths {
			for _, group := range oracle.AsArray(oracle.Decode(testenv.Read(t, path))) {
				runGroup(y, folder+"/"+filepath.Base(path), oracle.Dialect(dialect), oracle.AsObject(group))
			}
		}
	}
	y.finish("cases that need no remote document and do not hang on format", 100)
}

func runGroup(y *tally, file string, dialect oracle.Dialect, group object) {
	schema := dialect.Stamp(group["schema"])
	var values []any
	for _, test := range oracle.AsArray(group["tests"]) {
		values = append(values, oracle.AsObject(test)["data"])
	}
	answer := checkOutput(schema, object{"example_results": values})
	for i, test := range oracle.AsArray(group["tests"]) {
		o := expect(answered(answer.check("result:"+strconv.Itoa(i))), oracle.AsObject(test)["valid"] == true)
		if o.cause != "" {
			if excuse := excuseFor(schema, values[i]); excuse != "" {
				y.note("more cases undecided, which " + excuse)
				continue
			}
		}
		y.addAt(fmt.Sprint(file, ", ", group["description"], ", ", oracle.AsObject(test)["description"]), o)
	}
}

// The oracle carries the metaschemas with it, so it does not miss them.
var refersToMetaschema = regexp.MustCompile(`"\$ref":"https?://json-schema\.org/`)

// excuseFor says why a case cannot be decided, if there is a reason.
func excuseFor(schema, value any) string {
	compiled, err := oracle.Compile(schema)
	if _, remote := errors.AsType[*jsonschema.LoadURLError](err); remote || refersToMetaschema.Match(oracle.Encode(schema)) {
		return "need a remote document"
	}
	if err == nil && !compiled.Accepts(value) && !compiled.Rejects(value) {
		return "hang on format"
	}
	return ""
}

func TestContainmentSuite(t *testing.T) {
	y := newTally(t)
	for _, dialect := range []oracle.Dialect{oracle.Draft7, oracle.Draft2020} {
		file := suiteDialects[dialect] + ".jsonl"
		lines := slices.Collect(bytes.Lines(testenv.Read(t, testenv.Shared(t, "suites", "containment", file))))
		inParallel(len(lines), func(i int) {
			question := oracle.AsObject(oracle.Decode(lines[i]))
			sub, super := dialect.Stamp(question["sub"]), dialect.Stamp(question["super"])
			o := judgeInclusion(sides[i%2].within(sub, super), sub, super, 0)
			y.addAt(fmt.Sprintf("%s %s", file, bytes.TrimSpace(lines[i])), expect(o, question["included"] == true))
		})
	}
	y.finish("questions", 99)
}

func TestSchemaPairs(t *testing.T) {
	y := newTally(t)
	for _, item := range oracle.AsArray(oracle.Decode(testenv.Read(t, testenv.Shared(t, "suites", "schema-pairs.json")))) {
		pair := oracle.AsObject(item)
		s, sub, super := side(pair["side"].(string)), pair["before"], pair["after"]
		if s == output {
			sub, super = super, sub
		}
		y.addAt(pair["id"].(string), expect(judgeInclusion(s.within(sub, super), sub, super, *poolSize), pair["breaking"] == false))
	}
	y.finish("pairs", 100)
}
