// Package compat says how a tool's schema changed between two revisions, and
// whether a well-behaved caller of the old one breaks.
package compat

import (
	"sync"

	"github.com/preflight/preflight/core/internal/budget"
	"github.com/preflight/preflight/core/internal/finding"
	"github.com/preflight/preflight/core/internal/schema"
	"github.com/preflight/preflight/core/internal/solver"
	"github.com/preflight/preflight/core/strictjson"
)

// Severity ranks a change. The values rise in gravity.
type Severity uint8

// The severities.
const (
	Notice Severity = iota + 1
	Compatible
	Undecided
	Breaking
)

// A Change is one entry of a diff. A comparison gives at most one for each Path.
type Change struct {
	Severity Severity
	Code     string
	// Path is the place in the arguments or the result, spelled as an output
	// path is (filter.labels[]). It is empty for the value as a whole.
	Path string
	// Reason does not name the tool, so that equal changes can be grouped.
	Reason         string
	Counterexample finding.Counterexample
	// Old and New are the places in the two schemas; either may be absent.
	Old, New strictjson.Value
}

// Inputs appends the changes between two input schemas, both present. Another
// spelling of the same schema gives none.
func Inputs(dst []Change, before, after strictjson.Value, b *budget.Budget) []Change {
	return compare(dst, &inputs, before, after, b)
}

// Outputs appends the changes between two output schemas, both present.
func Outputs(dst []Change, before, after strictjson.Value, b *budget.Budget) []Change {
	return compare(dst, &outputs, before, after, b)
}

func compare(dst []Change, of *side, before, after strictjson.Value, b *budget.Budget) []Change {
	if strictjson.Equal(before, after) {
		return dst
	}
	c, _ := comparisons.Get().(*comparison)
	c.Solver, c.side, c.changes, c.first = solver.New(b), of, dst, len(dst)
	defer c.release()
	c.Base.Nullable, c.TrustEqualDoubts = schema.Honoured, true
	c.tolerance.Set = &c.Set
	c.roots = pair{c.Compile(before), c.Compile(after)}
	c.run()
	return c.changes
}

var comparisons = sync.Pool{New: func() any { return new(comparison) }}

func (c *comparison) release() {
	c.Release()
	clear(c.steps[:cap(c.steps)])
	clear(c.parents[:cap(c.parents)])
	*c = comparison{steps: c.steps[:0], parents: c.parents[:0]}
	comparisons.Put(c)
}
