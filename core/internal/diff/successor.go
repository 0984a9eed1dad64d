package diff

import (
	"math/bits"
	"strings"

	"github.com/preflight/preflight/core/internal/change"
	"github.com/preflight/preflight/core/internal/snapshot"
	"github.com/preflight/preflight/core/strictjson"
)

// successors guesses which new or changed tool took over from a removed one.
type successors struct {
	after      *snapshot.Snapshot
	pairs      []change.Pair
	candidates []traits
	compared   int
}

// maxComparisons bounds the guessing, which pairs every removed tool with every candidate.
const maxComparisons = 200_000

// A set holds hashed words. Collisions only blur a guess.
type set struct {
	bits  [8]uint64
	count int
}

type traits struct {
	tool  *snapshot.Tool
	isNew bool

	effect effect
	nouns  set // the words of the name but its verb
	verbs  set
	fields set // the names of the arguments
	// operations holds the choices of its required enums, whole and word by word,
	// since tools are often merged into one with a "method" argument.
	operations set
	prose      set // the first words of the description
}

// An effect is what a verb says that a tool does.
type effect uint8

const (
	unknownEffect effect = iota
	reads
	writes
)

func effectOf(word string) effect {
	switch word {
	case "get", "list", "read", "fetch", "search", "query", "find", "show", "view", "describe", "download", "lookup":
		return reads
	case "create", "add", "update", "write", "set", "edit", "replace", "put", "insert", "submit", "delete", "remove", "cancel":
		return writes
	}
	return unknownEffect
}

func (s *successors) of(removed *snapshot.Tool) *snapshot.Tool {
	if s.candidates == nil {
		s.candidates = make([]traits, 0, len(s.pairs))
		for _, p := range s.pairs {
			if len(p.After) > 0 {
				s.candidates = append(s.candidates, traitsOf(&s.after.Tools[p.After[0]], len(p.Before) == 0))
			}
		}
	}
	if s.compared += len(s.candidates); s.compared > maxComparisons {
		return nil
	}
	old := traitsOf(removed, false)
	var best *snapshot.Tool
	least := 70
	for i := range s.candidates {
		if score := likeness(&old, &s.candidates[i]); score > least {
			best, least = s.candidates[i].tool, score
		}
	}
	return best
}

// likeness scores a candidate. About 100 is a plain rename.
func likeness(old, next *traits) int {
	covered := next.nouns
	covered.addAll(&next.operations)
	named, described := shared(&old.nouns, &next.nouns), 2*shared(&old.prose, &next.prose)
	score := share(40, shared(&old.nouns, &covered), old.nouns.count) + share(30, named, next.nouns.count) +
		share(30, shared(&old.fields, &next.fields), old.fields.count) + share(50, described, old.prose.count+next.prose.count)
	switch {
	case next.operations.has(old.tool.Name):
		score += 60
	case !next.isNew:
		score -= 60 // a tool that was there already has a job of its own
	}
	switch {
	case shared(&old.verbs, &next.verbs)+shared(&old.verbs, &next.operations) > 0:
		score += 20
	case old.effect == unknownEffect || next.effect == unknownEffect:
	case old.effect == next.effect:
		score += 10
	default:
		score -= 50
	}
	return score
}

func share(weight, part, whole int) int { return weight * part / max(whole, 1) }

func traitsOf(tool *snapshot.Tool, isNew bool) traits {
	const proseBytes, mostChoices = 200, 32
	t, members := traits{tool: tool, isNew: isNew}, tool.Members()
	eachWord(tool.Name, func(word string) {
		if e := effectOf(word); e != unknownEffect {
			t.effect = e
			t.verbs.add(word)
		} else {
			t.nouns.add(word)
		}
	})
	description := members[snapshot.Description].Str()
	eachWord(description[:min(len(description), proseBytes)], func(word string) {
		if len(word) > 3 {
			t.prose.add(word)
		}
	})
	schema := members[snapshot.InputSchema]
	fields, required := schema.Get("properties"), schema.Get("required")
	for i := range fields.Len() {
		t.fields.add(fields.At(i).Key())
	}
	for i := range min(required.Len(), mostChoices) {
		choices := fields.Get(required.At(i).Str()).Get("enum")
		for j := 0; j < min(choices.Len(), mostChoices) && choices.Kind() == strictjson.Array; j++ {
			t.operations.add(choices.At(j).Str())
			eachWord(choices.At(j).Str(), t.operations.add)
		}
	}
	return t
}

// eachWord splits text at punctuation and at capitals.
func eachWord(text string, visit func(word string)) {
	start := 0
	for i := 0; i <= len(text); i++ {
		inWord := i < len(text) && isWordByte(text[i])
		if inWord && (i == start || !isUpper(text[i]) || isUpper(text[i-1])) {
			continue
		}
		if i > start {
			visit(strings.ToLower(text[start:i]))
		}
		if start = i; !inWord {
			start++
		}
	}
}

func isUpper(c byte) bool    { return c-'A' < 26 }
func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c >= 0x80 }

// bitOf hashes a word, ignoring case, punctuation and a plural s.
func bitOf(word string) (index int, bit uint64) {
	hash := uint32(2166136261)
	for _, c := range []byte(strings.TrimSuffix(word, "s")) {
		if isWordByte(c) {
			hash = (hash ^ uint32(c|0x20)) * 16777619
		}
	}
	hash = (hash ^ hash>>15) * 2654435761
	return int(hash >> 29), 1 << (hash >> 23 & 63)
}

func (s *set) has(word string) bool {
	index, bit := bitOf(word)
	return s.bits[index]&bit != 0
}

func (s *set) add(word string) {
	if index, bit := bitOf(word); s.bits[index]&bit == 0 {
		s.bits[index] |= bit
		s.count++
	}
}

func (s *set) addAll(other *set) {
	for i, word := range other.bits {
		s.bits[i] |= word
	}
}

func shared(a, b *set) (n int) {
	for i := range a.bits {
		n += bits.OnesCount64(a.bits[i] & b.bits[i])
	}
	return n
}
