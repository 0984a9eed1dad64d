package proof

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/testvectors/oracle"
)

// judgeInclusion has the oracle confirm a FAIL's counterexample, or look through a
// pool of values for one behind a PASS.
func judgeInclusion(c check, sub, super any, pool int) outcome {
	o := answered(c)
	if o.cause != "" || o.wrong != "" {
		return o
	}
	if c.Result == fail {
		return confirm(o, c.Counterexample, oracle.MustCompile(sub), oracle.MustCompile(super))
	}
	if value, found := findEscape(sub, super, pool); found {
		return o.refutedBy(value)
	}
	return o
}

func findEscape(sub, super any, pool int) (any, bool) {
	inner, outer := oracle.MustCompile(sub), oracle.MustCompile(super)
	for value := range oracle.Pool(oracle.Seeded(0), pool, sub, super) {
		if inner.Escapes(outer, value) {
			return value, true
		}
	}
	return nil, false
}

func confirm(o outcome, c *counterexample, accepting, rejecting *oracle.Schema) outcome {
	if c == nil {
		return o.wrongIf(true, "no counterexample")
	}
	value := c.value()
	if depthOf(value) > 10 { // on a recursive schema, the oracle's work can multiply with each level
		o.cause = "a counterexample too deep for the oracle"
		return o
	}
	return o.wrongIf(!accepting.Accepts(value), "the counterexample cannot occur").
		wrongIf(!rejecting.Rejects(value), "the counterexample is not rejected").
		wrongIf(!c.pathFits(), "the path leads nowhere")
}

func depthOf(value any) int {
	depth := 0
	for _, part := range slices.AppendSeq(slices.Clone(oracle.AsArray(value)), maps.Values(oracle.AsObject(value))) {
		depth = max(depth, 1+depthOf(part))
	}
	return depth
}

// pathFits reports whether the path names a part of the instance, or a key missing from one.
func (c *counterexample) pathFits() bool {
	_, found := oracle.Find(c.value(), c.Path[:max(0, strings.LastIndex(c.Path, "/"))])
	return found && (c.Path == "" || c.Path[0] == '/')
}

// needlessKeys counts the keys without which a counterexample would still be one.
func needlessKeys(c *counterexample, accepting, rejecting *oracle.Schema) int {
	whole, count := c.value(), 0
	var visit func(part any)
	visit = func(part any) {
		for _, item := range oracle.AsArray(part) {
			visit(item)
		}
		members := oracle.AsObject(part)
		for _, key := range oracle.Keys(members) {
			member := members[key]
			delete(members, key)
			if accepting.Accepts(whole) && rejecting.Rejects(whole) {
				count++
			}
			members[key] = member
			visit(member)
		}
	}
	visit(whole)
	return count
}

func TestRandomPairs(t *testing.T) {
	y := newTally(t)
	forEachSeed(func(seed int) {
		sub, super := oracle.RandomPair(oracle.Seeded(seed))
		y.addShrinking(seed, object{"sub": sub, "super": super}, func(q object) outcome {
			return judgeInclusion(sides[seed%2].within(q["sub"], q["super"]), q["sub"], q["super"], *poolSize)
		}, wellFormed("sub", "super"))
	})
	y.finish("random pairs", 98)
}

// A search behind each PASS is worth only as much as it finds, so this measures it
// where there is known to be something to find.
func TestThePoolFindsKnownCounterexamples(t *testing.T) {
	var known, found, padded int
	for seed := range 2000 {
		sub, super := oracle.RandomPair(oracle.Seeded(seed))
		c := input.within(sub, super)
		if c.Counterexample == nil {
			continue
		}
		known++
		if _, ok := findEscape(sub, super, *poolSize); ok {
			found++
		}
		padded += min(1, needlessKeys(c.Counterexample, oracle.MustCompile(sub), oracle.MustCompile(super)))
	}
	t.Logf("of %d pairs with a counterexample, a pool of %d values finds one for %d; %d of the core's have a needless key", known, *poolSize, found, padded)
	if known == 0 || found < known*90/100 {
		t.Error("the pool is too weak")
	}
}

func TestRealSchemasLieWithinTheirRespellings(t *testing.T) {
	y := newTally(t)
	forEachRealSchema(t, func(r *rand.Rand, place string, s side, schema any) {
		respelled := oracle.Respell(r, schema)
		for _, pair := range [][2]any{{schema, respelled}, {respelled, schema}} {
			c := runCheck(oracle.EncodeShuffled(r, s.request(pair[0], pair[1]))).check(string(s))
			y.addAt(place, answered(c).wrongIf(c.Result == fail, "a respelling changes nothing"))
		}
	})
	y.finish("questions", 100)
}

func TestNarrowingsInRealSchemasAreFound(t *testing.T) {
	y := newTally(t)
	forEachRealSchema(t, func(r *rand.Rand, place string, s side, schema any) {
		plant, ok := oracle.PlantNarrowing(r, schema)
		if !ok {
			y.note("schemas left out, with no narrowing that the oracle could prove")
			return
		}
		c := s.within(schema, oracle.Respell(r, plant.Schema))
		o := answered(c)
		if c.Code == "SCHEMA_MALFORMED" && oracle.WellFormed(schema) != nil {
			y.note("more undecided, in a schema that breaks its metaschema")
			return
		}
		switch c.Result {
		case pass:
			o = o.refutedBy(plant.Witness)
		case fail:
			original, narrowed := oracle.MustCompile(schema), oracle.MustCompile(plant.Schema)
			o = confirm(o, c.Counterexample, original, narrowed)
			o = o.wrongIf(o.wrong == "" && needlessKeys(c.Counterexample, original, narrowed) > 0, "the counterexample has a needless key")
		}
		y.addAt(place+", "+plant.Kind, o)
	})
	y.finish("planted narrowings", 100)
}

// forEachRealSchema calls do, in parallel, with each input and output schema of the corpus.
func forEachRealSchema(t *testing.T, do func(r *rand.Rand, place string, s side, schema any)) {
	listings := oracle.Corpus(t)
	inParallel(len(listings), func(i int) {
		r := oracle.Seeded(*firstSeed + i)
		for _, tool := range listings[i].Tools {
			for _, s := range sides {
				if schema := tool[s.member()]; schema != nil {
					do(r, fmt.Sprint(listings[i].Name, " ", tool["name"], " ", s), s, schema)
				}
			}
		}
	})
}

func TestCounterexamplesAreNatural(t *testing.T) {
	for _, c := range []struct{ name, sub, super, instance, path string }{
		{
			"a value of the enum, and no optional key",
			`{"type":"object","properties":{"mode":{"enum":["fast","slow"]},"note":{"type":"string"}},"required":["mode"]}`,
			`{"properties":{"mode":{"enum":["fast"]}}}`,
			`{"mode":"slow"}`, "/mode",
		},
		{
			"the schema's own example where any value would do",
			`{"type":"object","properties":{"city":{"type":"string","examples":["Oslo"]}},"required":["city"]}`,
			`{"required":["region"]}`,
			`{"city":"Oslo"}`, "/region",
		},
		{
			"the nearest number, deep inside",
			`{"type":"object","properties":{"rows":{"type":"array","items":{"type":"integer","minimum":1,"maximum":101}}}}`,
			`{"properties":{"rows":{"items":{"maximum":100}}}}`,
			`{"rows":[101]}`, "/rows/0",
		},
		{
			"the shortest string",
			`{"type":"string","pattern":"^[a-z]+7?$"}`, `{"pattern":"^[a-z]+$"}`,
			`"a7"`, "",
		},
	} {
		for _, s := range sides {
			got := s.within(oracle.Decode(c.sub), oracle.Decode(c.super))
			if got.Counterexample == nil || string(got.Counterexample.Instance) != c.instance || got.Counterexample.Path != c.path {
				t.Errorf("%s: want %s at %q, got %v", c.name, c.instance, c.path, got)
			}
		}
	}
}

// A script is a random source that plays back bytes before it turns random, so
// that the fuzzer steers the generator.
type script struct {
	bytes []byte
	rest  rand.PCG
}

func (s *script) Uint64() uint64 {
	if len(s.bytes) < 2 {
		return s.rest.Uint64()
	}
	n := uint64(binary.BigEndian.Uint16(s.bytes))
	s.bytes = s.bytes[2:]
	return n * 0x0001000100010001
}

func FuzzInclusion(f *testing.F) {
	f.Add([]byte("some bytes, of which each two settle one choice of the generator"))
	f.Fuzz(func(t *testing.T, choices []byte) {
		sub, super := oracle.RandomPair(rand.New(&script{bytes: choices}))
		newTally(t).addShrinking(0, object{"sub": sub, "super": super}, func(q object) outcome {
			return judgeInclusion(input.within(q["sub"], q["super"]), q["sub"], q["super"], *poolSize)
		}, wellFormed("sub", "super"))
	})
}
