package oracle

import (
	"math/rand/v2"
	"slices"
)

// RandomToolSchema returns a schema of the kind that real tools have: objects that
// list their properties, maps, arrays, unions of whole branches, and recursion.
// In such a schema it is beyond doubt which keys are declared; see Closed.
func RandomToolSchema(r *rand.Rand) Object {
	g := generator{r: r, definitions: Pick(r, 0, 0, 1)}
	root := g.record(Pick(r, 1, 2, 2, 3))
	if g.definitions > 0 {
		root["$defs"] = Object{"d0": g.record(1)}
	}
	return root
}

func (g generator) record(depth int) Object {
	properties, required := Object{}, []any{}
	for _, name := range distinct(g.r, someKeys, 1, 3) {
		properties[name.(string)] = g.field(depth - 1)
		if Chance(g.r, 55) {
			required = append(required, name)
		}
	}
	node := Object{"type": "object", "properties": properties, "required": required}
	g.maybe(node, 35, "additionalProperties", func() any { return false })
	return node
}

func (g generator) field(depth int) Object {
	switch roll := g.r.IntN(100); {
	case roll < 8 && g.definitions > 0:
		return Object{"anyOf": []any{Object{"$ref": "#/$defs/d0"}, Object{"type": "null"}}}
	case roll < 14 && g.definitions > 0:
		return Object{"type": "array", "items": Object{"$ref": "#/$defs/d0"}}
	case depth <= 0 || roll < 35:
		return g.leaf()
	case roll < 58:
		return g.record(depth)
	case roll < 72:
		node := g.restrictions("array", 0)
		node["type"], node["items"] = "array", g.field(depth-1)
		delete(node, "uniqueItems") // it would hang on keys that a caller ignores
		return node
	case roll < 77:
		return Object{"type": "object", "additionalProperties": g.leaf()}
	case roll < 88:
		return Object{"anyOf": []any{g.field(depth - 1), g.field(depth - 1)}}
	}
	var branches []any
	for _, tag := range distinct(g.r, someStrings, 2, 3) {
		branch := g.record(depth)
		AsObject(branch["properties"])["kind"] = Object{"const": tag}
		branch["required"] = append(AsArray(branch["required"]), "kind")
		branches = append(branches, branch)
	}
	return Object{Pick(g.r, "anyOf", "oneOf"): branches}
}

func (g generator) leaf() Object {
	if Chance(g.r, 15) {
		return Object{"type": "string", "enum": distinct(g.r, someStrings, 1, 4)}
	}
	name := Pick(g.r, "string", "string", "integer", "number", "boolean")
	node := Object{}
	if Chance(g.r, 40) {
		node = g.restrictions(name, 0)
	}
	if node["type"] = name; Chance(g.r, 15) {
		node["type"] = []any{name, "null"}
	}
	return node
}

// Revise returns a schema from RandomToolSchema with one change of the kind that releases make.
func Revise(r *rand.Rand, root Object) Object {
	revised := AsObject(Clone(root))
	g := generator{r: r, definitions: len(AsObject(root["$defs"]))}
	for changed := false; !changed; {
		switch node := Pick(r, Nodes(revised)...); {
		case Has(node, "properties"):
			changed = g.reviseRecord(node)
		case Has(node, "anyOf", "oneOf"):
			changed = Chance(r, 50) && (dropOne(r, node, "anyOf") || dropOne(r, node, "oneOf")) ||
				Has(node, "anyOf") && set(node, "anyOf", append(AsArray(node["anyOf"]), g.field(1)))
		case node["type"] == "array":
			changed = set(node, Pick(r, "minItems", "maxItems"), number(r.IntN(3)))
		case node["type"] != "object" && !Has(node, "$ref", "const"):
			changed = g.reviseLeaf(node)
		}
	}
	return revised
}

func (g generator) reviseRecord(node Object) bool {
	properties, required := AsObject(node["properties"]), AsArray(node["required"])
	name := Pick(g.r, someKeys...)
	others := slices.DeleteFunc(slices.Clone(required), func(other any) bool { return other == name })
	switch roll := g.r.IntN(100); {
	case roll < 15 && Has(node, "additionalProperties"):
		delete(node, "additionalProperties")
		return true
	case roll < 15:
		return set(node, "additionalProperties", false)
	case !Has(properties, name) || roll < 30:
		return set(properties, name, g.field(1))
	case roll < 50 && len(properties) > 1:
		delete(properties, name)
		return set(node, "required", others)
	case len(others) == len(required):
		return set(node, "required", append(others, name))
	}
	return set(node, "required", others)
}

func (g generator) reviseLeaf(node Object) bool {
	switch roll := g.r.IntN(100); {
	case roll < 25:
		become(node, g.leaf())
		return true
	case roll < 40:
		return g.swap(node)
	case roll < 70:
		return Pick(g.r, narrowings...).apply(g.r, node)
	}
	key := Pick(g.r, Keys(node)...)
	if key == "type" {
		return addOne(node, key, Types(node), Pick(g.r, "null", "string", "boolean"))
	}
	delete(node, key)
	return true
}

// Closed returns, for a schema from RandomToolSchema, one that accepts a value only
// if some branch both accepts it and declares all of its keys, at every depth.
func Closed(schema any) any {
	return Edit(schema, func(node Object) {
		rename(node, "oneOf", "anyOf")
		if Has(node, "properties") {
			node["additionalProperties"] = false
		}
	})
}

// Tolerant returns, for a schema from RandomToolSchema, one that accepts the
// results that a caller can read, given that it ignores keys that it does not know.
func Tolerant(schema any) any {
	return Edit(schema, func(node Object) {
		rename(node, "oneOf", "anyOf")
		if Has(node, "properties") {
			delete(node, "additionalProperties")
		}
	})
}

// RandomArguments returns a schema for objects that may use any keyword, and the
// fields that it is about. Now and then only its branches declare a field, or nothing does.
func RandomArguments(r *rand.Rand) (schema Object, fields []string) {
	g := generator{r: r}
	schema, fields = g.restrictions("object", 1), someKeys[:3]
	properties := Object{}
	for _, name := range fields {
		properties[name] = Pick[any](r, g.field(1), g.leaf(), g.schema(1), Object{})
	}
	schema["type"], schema["properties"] = "object", properties
	delete(schema, "required")
	g.maybe(schema, 40, "required", func() any { return distinct(r, fields, 1, 2) })
	condition := func() any {
		node := Object{"properties": Object{Pick(r, fields...): g.schema(0), Pick(r, fields...): g.schema(0)}}
		g.maybe(node, 40, "required", func() any { return distinct(r, fields, 1, 2) })
		return node
	}
	switch roll := r.IntN(100); {
	case roll < 35:
		schema[Pick(r, "anyOf", "anyOf", "oneOf", "allOf")] = []any{condition(), condition()}
	case roll < 55:
		schema["if"], schema[Pick(r, "then", "else")] = condition(), condition()
	case roll < 62:
		schema["not"] = condition()
	}
	if Chance(r, 35) {
		delete(properties, Pick(r, fields...))
	}
	return schema, fields
}

// Understood returns a schema for the calls that a schema from RandomArguments accepts,
// and in which a branch that accepts the call declares each of the fields that is present.
func Understood(schema any, fields []string) Object {
	declared := Object{}
	for _, field := range fields {
		declared[field] = declaring(schema, field)
	}
	return Object{"allOf": []any{schema, Object{"dependentSchemas": declared}}}
}

// declaring returns a schema for the values, of those that schema accepts, in which it declares a key.
func declaring(schema any, key string) any {
	node := AsObject(schema)
	covers := func(keyword string) bool { return Has(node, keyword) && node[keyword] != false }
	if Has(AsObject(node["properties"]), key) || slices.Contains(AsArray(node["required"]), any(key)) ||
		slices.ContainsFunc(Keys(node["patternProperties"]), func(source string) bool { return matches(source, key) }) ||
		covers("additionalProperties") || covers("unevaluatedProperties") {
		return true
	}
	ways := []any{false}
	when := func(condition, branch any) {
		ways = append(ways, Object{"allOf": []any{condition, declaring(branch, key)}})
	}
	for _, branch := range slices.Concat(AsArray(node["allOf"]), AsArray(node["anyOf"]), AsArray(node["oneOf"])) {
		when(branch, branch)
	}
	if condition, ok := node["if"]; ok {
		when(condition, node["then"])
		when(Object{"not": condition}, node["else"])
	}
	for _, trigger := range Keys(node["dependentSchemas"]) {
		when(Object{"required": []any{trigger}}, AsObject(node["dependentSchemas"])[trigger])
	}
	return Object{"anyOf": ways}
}
