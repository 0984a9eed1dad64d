package proof

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/testvectors/oracle"
)

// A shape is a kind of large schema that real servers have. Its build function
// puts leaf wherever a simple value goes, and last in the last such place.
type shape struct {
	name  string
	size  int
	build func(n int, leaf, last object) object
}

var shapes = []shape{
	{"optional properties", 200, func(n int, leaf, last object) object {
		properties := object{}
		for i := range n {
			properties["field"+strconv.Itoa(i)] = leaf
		}
		properties["last"] = last
		return object{"type": "object", "properties": properties}
	}},
	{"tagged union", 200, func(n int, leaf, last object) object {
		branch := func(tag string, value object) any {
			return object{"type": "object", "required": []any{"kind"}, "properties": object{"kind": object{"const": tag}, "value": value}}
		}
		var branches []any
		for i := range n {
			branches = append(branches, branch("kind"+strconv.Itoa(i), leaf))
		}
		return object{"oneOf": append(branches, branch("last", last))}
	}},
	{"enum", 5000, func(n int, _, last object) object {
		values := []any{last["maximum"]}
		if last["maximum"] == wide["maximum"] {
			values = append(values, usual["maximum"])
		}
		for i := range n {
			values = append(values, "value"+strconv.Itoa(i))
		}
		return object{"enum": values}
	}},
	{"references that double in properties", 30, doubling(func(next object) object {
		return object{"type": "object", "properties": object{"left": next, "right": next}}
	})},
	{"references that double in allOf", 30, doubling(func(next object) object { return object{"allOf": []any{next, next}} })},
	{"references that double in anyOf", 30, doubling(func(next object) object { return object{"anyOf": []any{next, next}} })},
}

func doubling(level func(next object) object) func(int, object, object) object {
	return func(n int, _, last object) object {
		definitions := object{"d" + strconv.Itoa(n): last}
		for i := range n {
			definitions["d"+strconv.Itoa(i)] = level(object{"$ref": "#/$defs/d" + strconv.Itoa(i+1)})
		}
		return object{"$ref": "#/$defs/d0", "$defs": definitions}
	}
}

// The two sides differ in every leaf, so that no shortcut for equal schemas applies.
var (
	narrow = object{"type": "integer", "maximum": 5}
	usual  = object{"type": "integer", "maximum": 10}
	wide   = object{"type": "integer", "maximum": 20}
)

// questions returns the shape at a size, with one schema that includes it and one that does not.
func (s shape) questions(n int) (sub, including, breaking object) {
	return s.build(n, usual, usual), s.build(n, wide, wide), s.build(n, wide, narrow)
}

func TestLargeShapesAreDecided(t *testing.T) {
	for _, s := range shapes {
		for _, n := range []int{s.size, 10 * s.size} {
			sub, including, breaking := s.questions(n)
			if got := input.within(sub, including); got.Result != pass {
				t.Errorf("%s, %d: want PASS, got %.300s", s.name, n, got)
			}
			// A value 300 levels deep is past the limit on documents, so it cannot be shown.
			tooDeep := n == 300 && s.name == "references that double in properties"
			if got := input.within(sub, breaking); got.Result != fail && (!tooDeep || got.Result != "UNSUPPORTED") {
				t.Errorf("%s, %d: want FAIL, got %.300s", s.name, n, got)
			}
		}
	}
}

// pigeonholes asks whether n+1 keys can have different values, out of n. They cannot,
// so the first schema lies within the second; but every proof by cases is exponential.
func pigeonholes(n int) (sub, super object) {
	var holes, pigeons, apart []any
	properties := object{}
	for hole := range n {
		holes = append(holes, hole)
	}
	for i := range n + 1 {
		name := "p" + strconv.Itoa(i)
		for _, other := range pigeons {
			for _, hole := range holes {
				apart = append(apart, object{"not": object{"properties": object{name: object{"const": hole}, other.(string): object{"const": hole}}}})
			}
		}
		pigeons, properties[name] = append(pigeons, name), object{"enum": holes}
	}
	seating := object{"type": "object", "required": pigeons, "properties": properties, "allOf": apart}
	return object{"type": "object", "properties": object{"seating": seating}}, object{"properties": object{"seating": object{"required": []any{"spare"}}}}
}

func TestExponentialInputEndsAtTheBudget(t *testing.T) {
	if got := input.within(pigeonholes(3)); got.Result != pass {
		t.Errorf("three holes: %v", got)
	}
	got := input.within(pigeonholes(14))
	t.Logf("%v, at %s", got, got.EvidencePath)
	if got.Result != "UNSUPPORTED" || got.EvidencePath == "" {
		t.Error("want UNSUPPORTED, with a place")
	}
}

func BenchmarkShapes(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{s.size, 10 * s.size} {
			sub, including, breaking := s.questions(n)
			benchmarkQuestion(b, fmt.Sprintf("%s/%d/included", s.name, n), sub, including)
			benchmarkQuestion(b, fmt.Sprintf("%s/%d/broken", s.name, n), sub, breaking)
		}
	}
}

func benchmarkQuestion(b *testing.B, name string, sub, super any) {
	request := oracle.Encode(input.request(sub, super))
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := core.Call("check", request, env); err != nil {
				b.Fatal(err)
			}
		}
	})
}
