package oracle

import (
	"encoding/json"
	"math"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
)

// Proofs assume that integers stay within this range, so the pool does.
const maxSafeInteger = 1<<53 - 1

const scalarTries = 8

func (s sampler) number(here guides, integer bool) json.Number {
	var n float64
	for range scalarTries {
		n = s.numberNear(here)
		if integer {
			n = math.Round(n)
		}
		if n = max(-maxSafeInteger, min(n, maxSafeInteger)); numberFits(here, n) {
			break
		}
	}
	return number(n)
}

func (s sampler) numberNear(here guides) float64 {
	n, step := float64(s.r.IntN(15)-4), 0.0
	for _, g := range here {
		for _, keyword := range [...]string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "const"} {
			if bound, ok := asFloat(g.node[keyword]); ok && Chance(s.r, 40) {
				n = bound
			}
		}
		if divisor, ok := asFloat(g.node["multipleOf"]); ok && Chance(s.r, 50) {
			step = divisor
		}
	}
	if step > 0 && math.Abs(n/step) < 1e9 {
		return (math.Round(n/step) + Pick(s.r, 0.0, 0, 1, -1, 2, -2, 3, 30)) * step
	}
	return n + Pick(s.r, 0, 0, 0, 0, 1, -1, 0.5, -0.5, 0.25, 0.001, -0.001, 1000, -1000)
}

func numberFits(here guides, n float64) bool {
	for _, g := range here {
		if !g.wanted {
			continue
		}
		if bound, ok := asFloat(g.node["minimum"]); ok && n < bound {
			return false
		}
		if bound, ok := asFloat(g.node["maximum"]); ok && n > bound {
			return false
		}
		if bound, ok := asFloat(g.node["exclusiveMinimum"]); ok && n <= bound {
			return false
		}
		if bound, ok := asFloat(g.node["exclusiveMaximum"]); ok && n >= bound {
			return false
		}
		if divisor, ok := asFloat(g.node["multipleOf"]); ok && math.Abs(math.Remainder(n, divisor)) > 1e-9 {
			return false
		}
	}
	return true
}

// formatSamples has values for each format that some servers enforce.
var formatSamples = map[string][]string{
	"date-time": {"2024-02-29T12:30:00Z", "1999-12-31T23:59:59.5+01:00"},
	"date":      {"2024-02-29", "1999-12-31"},
	"time":      {"12:30:00Z", "23:59:59.5+01:00"},
	"duration":  {"P1D", "PT1H30M"},
	"email":     {"a@example.com", "A.b1@c.example"},
	"hostname":  {"example.com", "a"},
	"ipv4":      {"192.0.2.1", "0.0.0.0"},
	"ipv6":      {"2001:db8::1", "::"},
	"uri":       {"https://example.com/a?b=1", "urn:a:b"},
	"uuid":      {"123e4567-e89b-42d3-a456-426614174000", "00000000-0000-0000-0000-000000000000"},
}

var letters = []rune("aaaabbbccxzAB0011_- .@\né😀")

func (s sampler) text(here guides) string {
	var text string
	for range scalarTries {
		if text = s.textNear(here); textFits(here, text) {
			break
		}
	}
	return text
}

func (s sampler) textNear(here guides) string {
	if len(here) > 0 && Chance(s.r, 75) {
		node := Pick(s.r, here...).node
		if name, _ := node["format"].(string); formatSamples[name] != nil && Chance(s.r, 80) {
			return Pick(s.r, formatSamples[name]...)
		}
		if source, ok := node["pattern"].(string); ok {
			return s.matching(source)
		}
		if values := AsArray(node["enum"]); len(values) > 0 {
			if text, ok := Pick(s.r, values...).(string); ok {
				return text
			}
		}
	}
	text := make([]rune, s.count(here, "minLength", "maxLength", 4))
	for i := range text {
		if text[i] = Pick(s.r, letters...); i > 0 && Chance(s.r, 30) {
			text[i] = text[i-1]
		}
	}
	return string(text)
}

func textFits(here guides, text string) bool {
	length := float64(utf8.RuneCountInString(text))
	for _, g := range here {
		if !g.wanted {
			continue
		}
		if bound, ok := asFloat(g.node["minLength"]); ok && length < bound {
			return false
		}
		if bound, ok := asFloat(g.node["maxLength"]); ok && length > bound {
			return false
		}
		if source, ok := g.node["pattern"].(string); ok && !matches(source, text) {
			return false
		}
	}
	return true
}

var patternTrees sync.Map

// matching returns a string that is likely to match a pattern.
func (s sampler) matching(source string) string {
	tree, ok := patternTrees.Load(source)
	if !ok {
		parsed, err := syntax.Parse(source, syntax.Perl)
		if err != nil { // lookaround or a backreference: leave it to luck
			parsed, _ = syntax.Parse(`[ab1A]{0,4}`, syntax.Perl)
		}
		tree, _ = patternTrees.LoadOrStore(source, parsed)
	}
	var text []rune
	if !strings.HasPrefix(source, "^") && Chance(s.r, 40) {
		text = append(text, Pick(s.r, letters...))
	}
	text = s.appendMatch(text, tree.(*syntax.Regexp))
	if !strings.HasSuffix(source, "$") && Chance(s.r, 40) {
		text = append(text, Pick(s.r, letters...))
	}
	return string(text)
}

func (s sampler) appendMatch(text []rune, tree *syntax.Regexp) []rune {
	times := 1
	switch tree.Op {
	case syntax.OpLiteral:
		return append(text, tree.Rune...)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(text, Pick(s.r, letters...))
	case syntax.OpCharClass:
		return append(text, s.runeIn(tree.Rune))
	case syntax.OpAlternate:
		return s.appendMatch(text, Pick(s.r, tree.Sub...))
	case syntax.OpStar:
		times = s.r.IntN(4)
	case syntax.OpPlus:
		times = 1 + s.r.IntN(4)
	case syntax.OpQuest:
		times = s.r.IntN(2)
	case syntax.OpRepeat:
		if times = tree.Min + s.r.IntN(4); tree.Max >= 0 {
			times = min(times, tree.Max)
		}
	}
	for range times {
		for _, part := range tree.Sub {
			text = s.appendMatch(text, part)
		}
	}
	return text
}

// runeIn picks a familiar letter within the ranges, or else an end of one.
func (s sampler) runeIn(ranges []rune) rune {
	for range 2 {
		letter := Pick(s.r, letters...)
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= letter && letter <= ranges[i+1] {
				return letter
			}
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	return Pick(s.r, ranges...)
}
