package oracle

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// RandomPair returns two schemas for the question whether the first lies within
// the second. Most are near mutants of each other; some differ in dialect.
func RandomPair(r *rand.Rand) (sub, super any) {
	first := RandomSchema(r)
	second := first
	switch roll := r.IntN(100); {
	case roll < 6:
		second = RandomSchema(r)
	case roll < 95:
		for range Pick(r, 1, 1, 1, 2, 2, 3) {
			second = Mutate(r, second)
		}
	}
	dialects := []Dialect{Draft2020, Draft2020, Draft2020, Draft2020, Draft2020, Draft2019, Draft7, Draft7, Draft6, Draft4}
	dialect := Pick(r, dialects...)
	sub = spell(r, first, dialect)
	if Chance(r, 15) {
		dialect = Pick(r, dialects...)
	}
	super = spell(r, second, dialect)
	if Chance(r, 50) {
		return super, sub
	}
	return sub, super
}

func spell(r *rand.Rand, root Object, dialect Dialect) any {
	schema := any(root)
	if dialect != Draft2020 {
		schema = dialect.lower(root)
	}
	if Chance(r, 20) {
		schema = Respell(r, schema)
	}
	if dialect >= Draft2019 && Chance(r, 10) {
		schema = withAnchors(schema, dialect == Draft2020 && Chance(r, 50))
	}
	return schema
}

// withAnchors refers to definitions by anchor rather than by pointer.
func withAnchors(schema any, dynamic bool) any {
	anchorKey, refKey := "$anchor", "$ref"
	if dynamic {
		anchorKey, refKey = "$dynamicAnchor", "$dynamicRef"
	}
	schema = Clone(schema)
	for _, node := range Nodes(schema) {
		ref, _ := node["$ref"].(string)
		if name, ok := strings.CutPrefix(ref, "#/$defs/"); ok && AsObject(Resolve(schema, ref)) != nil {
			AsObject(Resolve(schema, ref))[anchorKey] = name
			delete(node, "$ref")
			node[refKey] = "#" + name
		}
	}
	return schema
}

// Mutate returns a schema from RandomSchema with one small change.
func Mutate(r *rand.Rand, root Object) Object {
	for {
		mutant := AsObject(Clone(root))
		g := generator{r: r, definitions: len(AsObject(root["$defs"]))}
		node := Pick(r, Nodes(mutant)...)
		definitions := Object{}
		move(mutant, definitions, []string{"$defs"})
		changed := Pick(r, g.drop, g.drop, g.tweak, g.tweak, g.tweak, g.extend, g.extend, g.swap, g.wrap, g.distribute)(node)
		maps.Copy(mutant, definitions)
		if changed && !loops(mutant) {
			return mutant
		}
	}
}

func (g generator) drop(node Object) bool {
	if len(node) == 0 {
		return false
	}
	delete(node, Pick(g.r, Keys(node)...))
	return true
}

// tweak changes the value of one keyword a little.
func (g generator) tweak(node Object) bool {
	if len(node) == 0 {
		return false
	}
	key := Pick(g.r, Keys(node)...)
	n, numeric := asFloat(node[key])
	switch {
	case key == "const":
		return set(node, key, g.constant(1))
	case key == "multipleOf":
		return set(node, key, Pick(g.r, someDivisors...))
	case key == "pattern":
		return set(node, key, Pick(g.r, somePatterns...))
	case strings.HasSuffix(key, "imum"):
		return set(node, key, number(n+Pick(g.r, 1, -1, 0.5, -0.5)))
	case numeric:
		return set(node, key, number(max(0, n+Pick(g.r, 1.0, -1))))
	case Chance(g.r, 50) && dropOne(g.r, node, key):
		return true
	case key == "type":
		return addOne(node, key, Types(node), Pick(g.r, TypeNames...))
	case key == "required":
		return addOne(node, key, AsArray(node[key]), Pick(g.r, someKeys...))
	case key == "enum":
		return addOne(node, key, AsArray(node[key]), Pick(g.r, someStrings...))
	case key == "properties":
		properties, name := AsObject(node[key]), Pick(g.r, someKeys...)
		if Has(properties, name) {
			delete(properties, name)
			return true
		}
		return set(properties, name, g.schema(0))
	case !slices.Contains(schemaKeywords, key):
		return false
	case AsArray(node[key]) != nil:
		return set(node, key, append(AsArray(node[key]), g.schema(1)))
	}
	return set(node, key, g.schema(g.r.IntN(2)))
}

func addOne(node Object, key string, list []any, item string) bool {
	return !slices.Contains(list, any(item)) && set(node, key, append(list, item))
}

// extend adds one keyword that suits the type.
func (g generator) extend(node Object) bool {
	extra := g.node(1)
	if name, ok := node["type"].(string); ok && Chance(g.r, 85) {
		extra = g.restrictions(name, 1)
	}
	if len(extra) == 0 {
		return false
	}
	key := Pick(g.r, Keys(extra)...)
	return set(node, key, extra[key])
}

var lookalikes = [][2]string{
	{"anyOf", "oneOf"}, {"anyOf", "allOf"}, {"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}, {"then", "else"},
	{"additionalProperties", "unevaluatedProperties"}, {"items", "unevaluatedItems"}, {"items", "contains"},
}

// swap replaces a keyword or a type with one that means nearly the same.
func (g generator) swap(node Object) bool {
	for _, pair := range shuffled(g.r, lookalikes) {
		for i, key := range pair {
			if Has(node, key) {
				rename(node, key, pair[1-i])
				return true
			}
		}
	}
	return node["type"] == "integer" && set(node, "type", "number") || node["type"] == "number" && set(node, "type", "integer")
}

func (g generator) wrap(node Object) bool {
	inner := maps.Clone(node)
	become(node, Pick(g.r,
		Object{Pick(g.r, "anyOf", "anyOf", "oneOf", "allOf"): []any{inner, g.schema(g.r.IntN(2))}},
		Object{"not": Object{"not": inner}},
		Object{"if": inner, "else": g.schema(0)},
	))
	return true
}

// distribute splits a schema into cases, so that no single branch covers it.
func (g generator) distribute(node Object) bool {
	name, ok := node["type"].(string)
	if !ok {
		return false
	}
	condition := g.restrictions(name, 1)
	otherwise := Clone(condition)
	if Chance(g.r, 40) { // the cases may now leave a gap, or overlap
		g.tweak(Pick(g.r, Nodes(otherwise)...))
	}
	become(node, Object{Pick(g.r, "anyOf", "oneOf"): []any{
		Object{"allOf": []any{Clone(node), condition}},
		Object{"allOf": []any{Clone(node), Object{"not": otherwise}}},
	}})
	return true
}
