package oracle

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestReadings(t *testing.T) {
	for _, c := range []struct {
		schema, value    string
		accepts, rejects bool
	}{
		{`{"format":"uuid"}`, `"x"`, false, false},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","format":"uuid"}`, `"x"`, false, false},
		{`{"format":"semver"}`, `"x"`, true, false},
		{`{"type":"string","nullable":true}`, `null`, false, false},
		{`{"multipleOf":0.1}`, `0.3`, true, false},
		{`{"maximum":9007199254740992}`, `9007199254740993`, false, true},
		{`{"pattern":"^a$"}`, `"a\n"`, false, true},
		{`{"pattern":"^\\w$"}`, `"é"`, false, true},
		{`{"pattern":"^.$"}`, `"😀"`, true, false},
		{`{"pattern":"^.$"}`, `"\u2028"`, false, true},
		{`{"pattern":"^[.]\\..$"}`, `"..a"`, true, false},
		{`{"pattern":"(?<!a)b"}`, `"ab"`, false, true},
	} {
		schema, value := MustCompile(Decode(c.schema)), Decode(c.value)
		if schema.Accepts(value) != c.accepts || schema.Rejects(value) != c.rejects {
			t.Errorf("%s on %s: accepts %v, rejects %v", c.schema, c.value, schema.Accepts(value), schema.Rejects(value))
		}
	}
}

func TestFilesAreNotLoaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(path, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Compile(Object{"$ref": "file://" + filepath.ToSlash(path)}); err == nil {
		t.Error("a reference to a file compiled")
	}
}

func TestRandomSchemasAreWellFormedAndRepeatable(t *testing.T) {
	for seed := range 1000 {
		sub, super := RandomPair(Seeded(seed))
		r := Seeded(seed)
		arguments, _ := RandomArguments(r)
		for _, schema := range []any{sub, super, arguments, Revise(r, RandomToolSchema(r))} {
			if err := WellFormed(schema); err != nil {
				t.Fatalf("seed %d: %s: %v", seed, Encode(schema), err)
			}
		}
		if again, _ := RandomPair(Seeded(seed)); !bytes.Equal(Encode(sub), Encode(again)) {
			t.Fatalf("seed %d gave two schemas", seed)
		}
	}
}

func TestRespellingKeepsTheMeaning(t *testing.T) {
	const schemas = 1500
	changed := 0
	for seed := range schemas {
		r := Seeded(seed)
		schema, _ := RandomPair(r)
		respelled := Decode(EncodeShuffled(r, Respell(r, schema)))
		if !bytes.Equal(Encode(schema), Encode(respelled)) {
			changed++
		}
		before, after := MustCompile(schema), MustCompile(respelled)
		for value := range Pool(r, 30, schema, respelled) {
			if before.Escapes(after, value) || after.Escapes(before, value) {
				t.Fatalf("seed %d: %s tells %s from %s", seed, Encode(value), Encode(schema), Encode(respelled))
			}
		}
	}
	if changed < schemas/2 {
		t.Errorf("only %d of %d schemas changed", changed, schemas)
	}
}

func TestPlantsTakeInRealSchemas(t *testing.T) {
	r := Seeded(1)
	var withFields, narrowed, renamed int
	for _, listing := range Corpus(t) {
		schema := listing.Tools[0]["inputSchema"]
		if len(Keys(AsObject(schema)["properties"])) == 0 {
			continue
		}
		withFields++
		if _, ok := PlantNarrowing(r, schema); ok {
			narrowed++
		}
		if _, _, ok := PlantRename(r, schema); ok {
			renamed++
		}
	}
	if min(narrowed, renamed) < withFields*9/10 {
		t.Errorf("of %d schemas, %d were narrowed and %d had a field renamed", withFields, narrowed, renamed)
	}
}

func TestShrinkFindsTheCause(t *testing.T) {
	value := Decode(`{"allOf":[{"type":"string"},{"properties":{"a":{"minimum":1,"maximum":2}}}]}`)
	got := Encode(Shrink(value, func(v any) bool { return bytes.Contains(Encode(v), []byte("maximum")) }))
	if string(got) != `{"maximum":2}` {
		t.Errorf("got %s", got)
	}
}
