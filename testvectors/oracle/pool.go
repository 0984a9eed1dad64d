package oracle

import (
	"hash/maphash"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// Pool yields up to n different values that schema is likely to accept, drawn towards
// the edges of that schema and of the others. They are guesses: validate them.
func Pool(r *rand.Rand, n int, schema any, others ...any) iter.Seq[any] {
	return sampler{r: r}.values(n, schema, others)
}

// DeclaredPool is Pool for a well-behaved caller: where schema lists an object's
// properties, a value has no other keys.
func DeclaredPool(r *rand.Rand, n int, schema any, others ...any) iter.Seq[any] {
	return sampler{r: r, declaredOnly: true}.values(n, schema, others)
}

const (
	maxGuides  = 24 // schemas considered at one place, so that recursion ends
	maxRepeats = 50 // in a row, after which there is probably nothing new to find
	fullDepth  = 4  // below it, values get only what they must have
	// The validator's work on a recursive schema can multiply with each level of the value.
	recursiveDepth = 4
)

type sampler struct {
	r            *rand.Rand
	declaredOnly bool
	lastDepth    int
}

// A guide is a schema object that applies at one place in a value. The value
// tries to satisfy those that are wanted, and takes only ideas from the rest.
type guide struct {
	node   Object
	root   *document
	wanted bool
}

type guides []guide

// A document is a whole schema, which remembers where its references lead.
type document struct {
	schema  any
	targets Object
}

func (d *document) resolve(ref string) any {
	if !Has(d.targets, ref) {
		d.targets[ref] = Resolve(d.schema, ref)
	}
	return d.targets[ref]
}

func (s sampler) values(n int, schema any, others []any) iter.Seq[any] {
	s.lastDepth = math.MaxInt
	if n > 0 && (recursive(schema) || slices.ContainsFunc(others, recursive)) {
		s.lastDepth = recursiveDepth
	}
	var roots []*document
	for _, schema := range append([]any{schema}, others...) {
		roots = append(roots, &document{schema, Object{}})
	}
	return func(yield func(any) bool) {
		seen, repeats := map[uint64]bool{}, 0
		for i := 0; i < n && repeats < maxRepeats; i++ {
			here := make(guides, 0, 8)
			for i, root := range roots {
				here = s.add(here, guide{root: root, wanted: i == 0}, root.schema)
			}
			value := s.value(here, 0)
			if sum := hash(value); seen[sum] {
				repeats++
			} else if seen[sum], repeats = true, 0; !yield(value) {
				return
			}
		}
	}
}

var hashSeed = maphash.MakeSeed()

func hash(value any) uint64 {
	var sum uint64
	switch value := value.(type) {
	case Object:
		for key, member := range value {
			sum += maphash.Comparable(hashSeed, [2]uint64{maphash.String(hashSeed, key), hash(member)})
		}
		return sum
	case []any:
		for _, item := range value {
			sum = maphash.Comparable(hashSeed, [2]uint64{sum, hash(item)})
		}
		return sum + 1
	}
	return maphash.Comparable(hashSeed, value)
}

// add appends a schema found in parent, and a random choice of what it applies in place.
func (s sampler) add(here guides, parent guide, schema any) guides {
	node := AsObject(schema)
	if len(node) == 0 || len(here) >= maxGuides && (!parent.wanted || len(here) >= 4*maxGuides) {
		return here
	}
	// Wanting a rejected schema now and then finds overlaps and double negations.
	g := guide{node, parent.root, parent.wanted || !s.declaredOnly && Chance(s.r, 12)}
	idea := guide{root: g.root}
	here = append(here, g)
	if ref, ok := reference(node); ok {
		here = s.add(here, g, g.root.resolve(ref))
	}
	for _, part := range AsArray(node["allOf"]) {
		here = s.add(here, g, part)
	}
	for _, key := range [...]string{"anyOf", "oneOf"} {
		if branches := AsArray(node[key]); len(branches) > 0 {
			here = s.add(here, g, Pick(s.r, branches...))
			here = s.add(here, idea, Pick(s.r, branches...))
		}
	}
	if condition, ok := node["if"]; ok && Chance(s.r, 50) {
		here = s.add(s.add(here, g, condition), g, node["then"])
	} else if ok {
		here = s.add(s.add(here, idea, condition), g, node["else"])
	}
	for _, key := range [...]string{"dependentSchemas", "dependencies"} {
		for _, dependent := range children(node, key) {
			here = s.add(here, Pick(s.r, g, idea), dependent)
		}
	}
	return s.add(here, idea, node["not"])
}

func (s sampler) value(here guides, depth int) any {
	for _, g := range here {
		if g.node["nullable"] == true && Chance(s.r, 20) {
			return nil
		}
		if !g.wanted && (s.declaredOnly || !Chance(s.r, 15)) {
			continue
		}
		if value, ok := g.node["const"]; ok {
			return value
		}
		if values := AsArray(g.node["enum"]); len(values) > 0 {
			return Pick(s.r, values...)
		}
	}
	switch name := s.typeName(here); {
	case name == "boolean":
		return Chance(s.r, 50)
	case name == "integer" || name == "number":
		return s.number(here, name == "integer")
	case name == "string":
		return s.text(here)
	case name == "null" || depth >= s.lastDepth:
		return nil
	case name == "array":
		return s.array(here, depth)
	}
	return s.object(here, depth)
}

// TypeNames lists the seven JSON Schema types.
var TypeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// typeKeywords lists the keywords that restrict one type only.
var typeKeywords = map[string][]string{
	"integer": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	"number":  {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	"string":  {"minLength", "maxLength", "pattern", "format"},
	"array":   {"items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems", "unevaluatedItems"},
	"object": {
		"properties", "required", "additionalProperties", "patternProperties", "propertyNames", "minProperties",
		"maxProperties", "dependentRequired", "dependentSchemas", "dependencies", "unevaluatedProperties",
	},
}

// typeName picks a type that the wanted guides allow, mostly one that some guide restricts.
func (s sampler) typeName(here guides) string {
	allowed := append(make([]string, 0, 8), TypeNames...)
	for _, g := range here {
		if !g.wanted {
			continue
		}
		if names := Types(g.node); names != nil {
			allowed = slices.DeleteFunc(allowed, func(name string) bool {
				return !slices.Contains(names, any(name)) && (name != "integer" || !slices.Contains(names, "number"))
			})
		}
	}
	if len(allowed) == 0 {
		return Pick(s.r, TypeNames...)
	}
	name := Pick(s.r, allowed...)
	for tries := min(len(allowed)-1, 4); tries > 0; tries-- {
		if slices.ContainsFunc(here, func(g guide) bool { return Has(g.node, typeKeywords[name]...) }) {
			break
		}
		name = Pick(s.r, allowed...)
	}
	return name
}

// count picks a size within the wanted bounds, often at or just past some bound.
func (s sampler) count(here guides, minKey, maxKey string, usual int) int {
	n, low, high := s.r.IntN(usual+1), 0, 5000
	for _, g := range here {
		least, hasLeast := asFloat(g.node[minKey])
		most, hasMost := asFloat(g.node[maxKey])
		if hasLeast && Chance(s.r, 25) {
			n = int(least) - s.r.IntN(2)
		}
		if hasMost && most < 300 && Chance(s.r, 25) {
			n = int(most) + s.r.IntN(2)
		}
		if hasLeast && g.wanted {
			low = max(low, int(min(least, 5000)))
		}
		if hasMost && g.wanted {
			high = min(high, int(min(most, 5000)))
		}
	}
	return max(low, min(n, high))
}
