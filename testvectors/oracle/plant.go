package oracle

import (
	"math/rand/v2"
	"slices"
)

// A Plant is a schema with one break made on purpose.
type Plant struct {
	Schema any
	Kind   string // what was done, such as "enum value dropped"
	// Witness proves the break. The original accepts it under every reading, and it
	// has only keys that the original declares.
	Witness any
}

// A narrowing edits one schema object, and reports whether it applies there.
type narrowing struct {
	kind  string
	apply func(r *rand.Rand, node Object) bool
}

var narrowings = []narrowing{
	{"optional field required", func(r *rand.Rand, node Object) bool {
		required := AsArray(node["required"])
		optional := slices.DeleteFunc(Keys(node["properties"]), func(key string) bool { return slices.Contains(required, any(key)) })
		return len(optional) > 0 && set(node, "required", append(required, Pick(r, optional...)))
	}},
	{"enum value dropped", func(r *rand.Rand, node Object) bool { return dropOne(r, node, "enum") }},
	{"type dropped", func(r *rand.Rand, node Object) bool { return dropOne(r, node, "type") }},
	{"branch dropped", func(r *rand.Rand, node Object) bool { return dropOne(r, node, "anyOf") || dropOne(r, node, "oneOf") }},
	{"number made integer", func(_ *rand.Rand, node Object) bool { return node["type"] == "number" && set(node, "type", "integer") }},
	{"boolean fixed", func(r *rand.Rand, node Object) bool {
		return node["type"] == "boolean" && !Has(node, "enum") && set(node, "enum", []any{Chance(r, 50)})
	}},
	{"pattern added", func(_ *rand.Rand, node Object) bool {
		return node["type"] == "string" && !Has(node, "pattern") && set(node, "pattern", "^[a-z0-9]*$")
	}},
	{"maximum lowered", tighten("maximum", 100, -1, "integer", "number")},
	{"minimum raised", tighten("minimum", 0, 1, "integer", "number")},
	{"maxLength lowered", tighten("maxLength", 64, -1, "string")},
	{"minLength raised", tighten("minLength", 1, 1, "string")},
	{"maxItems lowered", tighten("maxItems", 2, -1, "array")},
	{"minItems raised", tighten("minItems", 1, 1, "array")},
}

func set(node Object, key string, value any) bool {
	node[key] = value
	return true
}

func dropOne(r *rand.Rand, node Object, key string) bool {
	list := AsArray(node[key])
	if len(list) < 2 {
		return false
	}
	i := r.IntN(len(list))
	return set(node, key, slices.Delete(list, i, i+1))
}

// tighten moves a bound by step, or starts it at first.
func tighten(key string, first, step float64, types ...any) func(*rand.Rand, Object) bool {
	return func(_ *rand.Rand, node Object) bool {
		bound := first
		if old, ok := asFloat(node[key]); ok && -1e9 < old && old < 1e9 {
			bound = old + step
		}
		return bound >= 0 && slices.ContainsFunc(Types(node), func(name any) bool { return slices.Contains(types, name) }) &&
			set(node, key, number(bound))
	}
}

// PlantNarrowing narrows a schema at one random place, so that it rejects the
// witness under every reading. It reports false if it can prove no narrowing.
func PlantNarrowing(r *rand.Rand, schema any) (Plant, bool) {
	original, err := Compile(schema)
	if err != nil {
		return Plant{}, false
	}
	const attempts, poolSize = 12, 150
	for range attempts {
		narrowed := Clone(schema)
		kind := narrowSomewhere(r, narrowed)
		if kind == "" {
			break
		}
		compiled, err := Compile(narrowed)
		if err != nil { // a reference led into what was dropped
			continue
		}
		for value := range DeclaredPool(r, poolSize, schema, narrowed) {
			if compiled.Rejects(value) && original.Accepts(value) {
				return Plant{narrowed, kind, value}, true
			}
		}
	}
	return Plant{}, false
}

func narrowSomewhere(r *rand.Rand, schema any) string {
	for _, node := range shuffled(r, Nodes(schema)) {
		for _, n := range shuffled(r, narrowings) {
			if n.apply(r, node) {
				return n.kind
			}
		}
	}
	return ""
}

// PlantRename renames one top-level property, which the witness has, and returns
// its old name. An open schema may still accept the witness, but it no longer
// declares that key. It reports false if no property will serve.
func PlantRename(r *rand.Rand, schema any) (plant Plant, field string, ok bool) {
	original, err := Compile(schema)
	root := AsObject(schema)
	if err != nil || Has(root, inPlaceKeywords...) || Has(root, "$ref", "patternProperties") {
		return Plant{}, "", false // something else might still declare the old name
	}
	for _, field := range shuffled(r, Keys(root["properties"])) {
		renamed := AsObject(Clone(root))
		rename(AsObject(renamed["properties"]), field, field+"_v2")
		if i := slices.Index(AsArray(renamed["required"]), any(field)); i >= 0 {
			AsArray(renamed["required"])[i] = field + "_v2"
		} else if extra, written := root["additionalProperties"]; written && extra != false {
			continue // the old name stays declared, as an additional property
		}
		if _, err := Compile(renamed); err != nil {
			continue
		}
		for value := range DeclaredPool(r, 50, schema) {
			if Has(AsObject(value), field) && original.Accepts(value) {
				return Plant{renamed, "field renamed", value}, field, true
			}
		}
	}
	return Plant{}, "", false
}
