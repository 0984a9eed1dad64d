package oracle

import "slices"

func (s sampler) array(here guides, depth int) []any {
	usual := max(0, fullDepth-depth)
	for _, g := range here {
		usual = max(usual, len(AsArray(g.node["prefixItems"])), len(AsArray(g.node["items"])))
	}
	array := make([]any, s.count(here, "minItems", "maxItems", usual))
	for i := range array {
		if i > 0 && Chance(s.r, 15) {
			array[i] = array[s.r.IntN(i)]
			continue
		}
		var there guides
		for _, g := range here {
			there = s.add(there, g, itemSchema(g.node, i))
			there = s.add(there, guide{root: g.root, wanted: g.wanted && Chance(s.r, 60)}, g.node["contains"])
			there = s.add(there, guide{root: g.root, wanted: g.wanted && Chance(s.r, 50)}, g.node["unevaluatedItems"])
		}
		array[i] = s.value(there, depth+1)
	}
	return array
}

func itemSchema(node Object, i int) any {
	tuple, rest := AsArray(node["prefixItems"]), node["items"]
	if old := AsArray(rest); old != nil {
		tuple, rest = old, node["additionalItems"]
	}
	if i < len(tuple) {
		return tuple[i]
	}
	return rest
}

func (s sampler) object(here guides, depth int) Object {
	object := Object{}
	for _, key := range s.keys(here, depth) {
		var there guides
		for _, g := range here {
			schemas := memberSchemas(g.node, key)
			for _, schema := range schemas {
				there = s.add(there, g, schema)
			}
			if schemas == nil {
				there = s.add(there, guide{root: g.root, wanted: g.wanted && Chance(s.r, 50)}, g.node["unevaluatedProperties"])
			}
		}
		object[key] = s.value(there, depth+1)
	}
	return object
}

func memberSchemas(node Object, key string) []any {
	var schemas []any
	if schema, ok := AsObject(node["properties"])[key]; ok {
		schemas = append(schemas, schema)
	}
	for _, source := range Keys(node["patternProperties"]) {
		if matches(source, key) {
			schemas = append(schemas, AsObject(node["patternProperties"])[source])
		}
	}
	if schema, ok := node["additionalProperties"]; ok && schemas == nil {
		schemas = append(schemas, schema)
	}
	return schemas
}

// keys picks the keys of an object: those required, some others, and what they depend on.
func (s sampler) keys(here guides, depth int) []string {
	var keys []string
	include := func(names ...any) {
		for _, name := range names {
			if key, ok := name.(string); ok && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	for _, g := range here {
		if g.wanted {
			include(AsArray(g.node["required"])...)
		}
	}
	optional := s.optionalKeys(here)
	size := s.count(here, "minProperties", "maxProperties", max(0, fullDepth-depth)*(len(keys)+len(optional))/fullDepth)
	for _, key := range optional {
		forbidden := slices.ContainsFunc(here, func(g guide) bool { return g.wanted && slices.Contains(memberSchemas(g.node, key), any(false)) })
		if len(keys) < size && !forbidden {
			include(key)
		}
	}
	for _, g := range here {
		for i := 0; g.wanted && i < len(keys) && Has(g.node, "dependentRequired", "dependencies"); i++ {
			include(AsArray(AsObject(g.node["dependentRequired"])[keys[i]])...)
			include(AsArray(AsObject(g.node["dependencies"])[keys[i]])...)
		}
	}
	return keys
}

// optionalKeys lists, in a random order, the keys that the guides name, and a few that they do not.
func (s sampler) optionalKeys(here guides) []string {
	var keys []string
	var names guides
	for _, g := range here {
		if s.declaredOnly && !g.wanted {
			continue
		}
		for _, keyword := range [...]string{"properties", "dependentRequired", "dependentSchemas", "dependencies"} {
			keys = append(keys, Keys(g.node[keyword])...)
		}
		for _, source := range Keys(g.node["patternProperties"]) {
			keys = append(keys, s.matching(source))
		}
		for _, name := range AsArray(g.node["required"]) {
			if key, ok := name.(string); ok {
				keys = append(keys, key)
			}
		}
		names = s.add(names, g, g.node["propertyNames"])
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	if !s.declaredOnly || len(keys) == 0 {
		for range 1 + s.r.IntN(4) {
			keys = append(keys, s.text(names))
		}
	}
	return shuffled(s.r, keys)
}
