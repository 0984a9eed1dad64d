package oracle

import (
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A Reading is one way in which servers read the keywords on which they differ.
type Reading uint8

// The zero Reading ignores both keywords.
const (
	EnforceFormat Reading = 1 << iota // the ten well-known formats are enforced
	AdmitNull                         // "nullable": true admits null, whatever stands beside it
)

// Readings lists every Reading. A PASS or a FAIL must hold under each.
var Readings = []Reading{0, EnforceFormat, AdmitNull, EnforceFormat | AdmitNull}

// A Schema validates values. It is safe for concurrent use.
type Schema struct {
	compiled  [4]*jsonschema.Schema
	sensitive Reading // the readings that make a difference
}

// Compile prepares a schema for every reading. It fails on a remote or dangling
// reference. It does not consult the metaschema; WellFormed does.
func Compile(schema any) (*Schema, error) {
	s := &Schema{}
	rewrite := false
	for _, node := range Nodes(schema) {
		if name, _ := node["format"].(string); formatSamples[name] != nil {
			s.sensitive |= EnforceFormat
		}
		if node["nullable"] == true {
			s.sensitive |= AdmitNull
		}
		rewrite = rewrite || Has(node, "format", "nullable") || Has(node, "$ref") && Has(node, "const")
	}
	for _, reading := range Readings {
		if reading&s.sensitive != reading {
			continue
		}
		read := schema
		if rewrite {
			read = As(schema, reading)
		}
		var err error
		// The library skips the metaschema, most of its compile time, under this host. Nothing is fetched.
		if s.compiled[reading], err = compile("https://json-schema.org/under-test", read); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// MustCompile is Compile for a schema that is known to be good.
func MustCompile(schema any) *Schema {
	s, err := Compile(schema)
	if err != nil {
		panic(err.Error() + ": " + string(Encode(schema)))
	}
	return s
}

// WellFormed returns an error unless a schema obeys its metaschema, its
// references resolve, and none of them loops in place.
func WellFormed(schema any) error {
	if _, err := compile("https://example.test/schema", schema); err != nil {
		return err
	}
	if loops(schema) {
		return errors.New("references loop in place")
	}
	return nil
}

// As returns a schema that means, to any validator, what schema means under a reading.
func As(schema any, reading Reading) any {
	ignoresSiblings := DialectOf(schema) < Draft2019
	return Edit(schema, func(node Object) {
		if name, _ := node["format"].(string); reading&EnforceFormat == 0 || formatSamples[name] == nil {
			delete(node, "format")
		}
		nullable := node["nullable"] == true
		delete(node, "nullable")
		if ignoresSiblings && Has(node, "$ref") {
			delete(node, "const") // the library applies this one sibling, against the standard
		}
		if nullable && reading&AdmitNull != 0 {
			admitNull(node)
		}
	})
}

func admitNull(node Object) {
	if !typeAloneDecidesNull(node) {
		branch := takeAssertions(node)
		move(branch, node, []string{"$schema", "$id", "$defs", "definitions", "$anchor", "$dynamicAnchor"})
		node["anyOf"] = []any{Object{"type": "null"}, branch}
	} else if names := Types(node); names != nil && !slices.Contains(names, "null") {
		node["type"] = append(names, "null")
	}
}

// Valid reports whether the schema accepts a value under one reading.
func (s *Schema) Valid(value any, reading Reading) bool {
	return s.compiled[reading&s.sensitive].Validate(value) == nil
}

// Accepts reports whether the schema accepts a value under every reading.
func (s *Schema) Accepts(value any) bool { return s.always(value, true) }

// Rejects reports whether the schema rejects a value under every reading.
func (s *Schema) Rejects(value any) bool { return s.always(value, false) }

func (s *Schema) always(value any, valid bool) bool {
	for _, compiled := range s.compiled {
		if compiled != nil && (compiled.Validate(value) == nil) != valid {
			return false
		}
	}
	return true
}

// Escapes reports whether, under some reading, s accepts a value that super
// rejects. One such value refutes the claim that s lies within super.
func (s *Schema) Escapes(super *Schema, value any) bool {
	for _, reading := range Readings {
		if reading&(s.sensitive|super.sensitive) == reading && !super.Valid(value, reading) && s.Valid(value, reading) {
			return true
		}
	}
	return false
}

func compile(address string, schema any) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // no scheme, so neither files nor the network
	compiler.UseRegexpEngine(compilePattern)
	compiler.AssertFormat()
	if err := compiler.AddResource(address, schema); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

type pattern struct{ *regexp2.Regexp }

func (p *pattern) MatchString(s string) bool {
	matched, _ := p.Regexp.MatchString(s) // only a timeout fails, and none is set
	return matched
}

var patterns sync.Map

func compilePattern(source string) (jsonschema.Regexp, error) {
	if p, ok := patterns.Load(source); ok {
		return p.(*pattern), nil
	}
	compiled, err := regexp2.Compile(withStandardDots(source), regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	p := &pattern{compiled}
	patterns.Store(source, p)
	return p, nil
}

var escapeClassOrDot = regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\]\\])*\]|\.`)

// withStandardDots spells each dot out, since regexp2 lets one match two of ECMA-262's line ends.
func withStandardDots(source string) string {
	return escapeClassOrDot.ReplaceAllStringFunc(source, func(token string) string {
		if token == "." {
			return `[^\n\r\u2028\u2029]`
		}
		return token
	})
}

func matches(source, s string) bool {
	p, err := compilePattern(source)
	return err == nil && p.MatchString(s)
}
