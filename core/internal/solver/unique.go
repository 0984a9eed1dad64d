package solver

import (
	"slices"

	"github.com/preflight/preflight/core/internal/schema"
	"github.com/preflight/preflight/core/strictjson"
)

// A matching gives the positions of an array different values. When a position
// finds none unused, it takes one from an earlier position that can find another.
type matching struct {
	*search
	asked   [][]Literal
	values  []strictjson.Value // of the positions served so far
	visited []bool
	assumed bool
}

// distinguish replaces values by pairwise different ones.
func (s *search) distinguish(asked [][]Literal, values []result) result {
	m := matching{search: s, asked: asked}
	for i := range asked {
		m.visited = make([]bool, i+1)
		m.visited[i] = true
		value, r := m.valueFor(i)
		if r.outcome != Found {
			return r
		}
		m.values = append(m.values, value)
	}
	for i, v := range m.values {
		values[i] = found(v.Raw())
	}
	return result{outcome: Found, assumed: m.assumed}
}

func (m *matching) valueFor(position int) (strictjson.Value, result) {
	best := m.solve(append(slices.Clip(m.asked[position]), IsNot(m.Listing(slices.Clone(m.values)...))))
	if best.outcome == Found {
		m.assumed = m.assumed || best.assumed
		value, err := strictjson.ParseString(best.text)
		if err != nil {
			return value, unknown(schema.TooDeep(placeOf(m.query)))
		}
		return value, best
	}
	if m.depth >= maxDepth || m.Budget.Exhausted() {
		return strictjson.Value{}, unknown(schema.OutOfBudget(placeOf(m.query)))
	}
	m.depth++
	defer func() { m.depth-- }()
	for holder, value := range m.values {
		if m.visited[holder] {
			continue
		}
		if usable := m.check(value, m.asked[position]...); usable.outcome != Found {
			best.or(usable)
			continue
		}
		m.visited[holder] = true
		if other, r := m.valueFor(holder); best.or(r) {
			m.values[holder] = other
			return value, best
		}
	}
	return strictjson.Value{}, best
}
