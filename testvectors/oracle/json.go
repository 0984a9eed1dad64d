// Package oracle is the tests' second opinion. It wraps an independent validator,
// and makes schemas and values to ask it about. It shares no code with core.
//
// Values are what encoding/json decodes into any, with json.Number for numbers.
// Whatever takes a *rand.Rand gives the same result for the same seed, and no
// function changes its arguments.
package oracle

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// An Object is a JSON object.
type Object = map[string]any

// Seeded returns the random source for a seed.
func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0x9e3779b97f4a7c15)) }

// Pick returns one of items.
func Pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// Chance is true in percent of a hundred calls.
func Chance(r *rand.Rand, percent int) bool { return r.IntN(100) < percent }

// Decode reads JSON text, keeping numbers exact. It panics on bad text.
func Decode[Text string | []byte](text Text) any {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader([]byte(text)))
	if err != nil {
		panic(err)
	}
	return value
}

// Encode writes a value as JSON text with sorted keys. It panics if it cannot.
func Encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// EncodeShuffled writes a value as JSON text with its keys in a random order.
func EncodeShuffled(r *rand.Rand, value any) []byte {
	var parts [][]byte
	switch value := value.(type) {
	case Object:
		for _, key := range shuffled(r, Keys(value)) {
			parts = append(parts, slices.Concat(Encode(key), []byte(": "), EncodeShuffled(r, value[key])))
		}
		return slices.Concat([]byte("{"), bytes.Join(parts, []byte(", ")), []byte("}"))
	case []any:
		for _, item := range value {
			parts = append(parts, EncodeShuffled(r, item))
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(", ")), []byte("]"))
	}
	return Encode(value)
}

// Clone returns a deep copy of a value.
func Clone(value any) any {
	switch value := value.(type) {
	case Object:
		object := make(Object, len(value))
		for key, member := range value {
			object[key] = Clone(member)
		}
		return object
	case []any:
		array := make([]any, len(value))
		for i, item := range value {
			array[i] = Clone(item)
		}
		return array
	}
	return value
}

// Keys returns the keys of an object in order, or none for any other value.
func Keys(value any) []string {
	object := AsObject(value)
	if len(object) == 0 {
		return nil
	}
	keys := slices.AppendSeq(make([]string, 0, len(object)), maps.Keys(object))
	slices.Sort(keys)
	return keys
}

// AsObject returns value if it is an object, else nil.
func AsObject(value any) Object {
	object, _ := value.(Object)
	return object
}

// AsArray returns value if it is an array, else nil.
func AsArray(value any) []any {
	array, _ := value.([]any)
	return array
}

// TypeOf returns the narrowest JSON Schema type name of a value.
func TypeOf(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case json.Number:
		if f, _ := value.Float64(); f == float64(int64(f)) {
			return "integer"
		}
		return "number"
	}
	return "object"
}

// Has reports whether an object has any of the keys.
func Has(object Object, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, ok := object[key]
		return ok
	})
}

func number[N int | float64](n N) json.Number {
	if f := float64(n); f == float64(int64(f)) {
		return json.Number(strconv.FormatInt(int64(f), 10))
	}
	// Twelve digits undo the binary error of sums such as 0.1 + 0.2.
	return json.Number(strconv.FormatFloat(float64(n), 'g', 12, 64))
}

func asFloat(value any) (float64, bool) {
	text, ok := value.(json.Number)
	if !ok {
		return 0, false
	}
	f, err := text.Float64()
	return f, err == nil
}

func shuffled[T any](r *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
