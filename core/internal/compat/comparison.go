package compat

import (
	"slices"

	"github.com/preflight/preflight/core/internal/finding"
	"github.com/preflight/preflight/core/internal/schema"
	"github.com/preflight/preflight/core/internal/shape"
	"github.com/preflight/preflight/core/internal/solver"
	"github.com/preflight/preflight/core/strictjson"
)

// A pair is the old and the new schema for one place.
type pair [2]*schema.Node

const (
	older = 0
	newer = 1
)

// A side is the direction in which values flow. Calls go from the old schema to
// the new, and results from the new schema to the old; all else is the same.
type side struct {
	from, to int
	whole    string
	noun     string

	added, removed, renamed, undecided string
	valueBreaks, valueEases            string
	presenceBreaks, presenceEases      string
}

var (
	inputs = side{
		older, newer, "a call", "input", "INPUT_ADDED", "INPUT_REMOVED", "INPUT_RENAMED", "INPUT_UNDECIDED",
		"INPUT_NARROWED", "INPUT_WIDENED", "INPUT_REQUIRED", "INPUT_OPTIONAL",
	}
	outputs = side{
		newer, older, "a result", "output field", "OUTPUT_ADDED", "OUTPUT_REMOVED", "OUTPUT_RENAMED", "OUTPUT_UNDECIDED",
		"OUTPUT_WIDENED", "OUTPUT_NARROWED", "OUTPUT_OPTIONAL", "OUTPUT_REQUIRED",
	}
)

// A comparison finds the changes between two schemas in two stages. A walk of
// both, side by side, names each cause that it can see. One question to the
// solver about the schemas as wholes then proves that nothing breaks, or finds
// what the walk missed. So the verdict on values never rests on the walk.
type comparison struct {
	*solver.Solver
	*side
	roots   pair
	changes []Change
	byPath  map[string]int // index into changes

	steps   []shape.Step
	parents []*schema.Node // for each step, the schema that produces the container
	visits  map[string]visit
	changed bool // some rule differs
	tangled bool // the walk passed choices, in which it can miss a cause
	broken  bool
	doubts  []Change // undecided places, unless the wholes prove harmless

	disciplined *schema.Node
	tolerance   tolerance
}

func (c *comparison) isInput() bool { return c.side == &inputs }

func (c *comparison) run() {
	if c.isInput() && c.roots[newer].AcceptsAll() && !c.roots[older].AcceptsAll() {
		c.add(c.change(Undecided, c.undecided, c.roots, "the new schema says nothing about the arguments"))
		return
	}
	c.walk(c.roots, false)
	if c.changed && (!c.broken || c.tangled || c.doubts != nil) {
		c.compareWholes()
	}
}

// produced returns the literals for what a well-behaved sender can produce.
func (c *comparison) produced(more ...solver.Literal) []solver.Literal {
	if c.disciplined == nil {
		d := &discipline{Set: &c.Set}
		c.disciplined = d.of(governing{sure: c.roots[c.from : c.from+1], arguments: c.isInput()})
		if c.isInput() {
			c.disciplined = c.AllOf(c.disciplined, c.OfType(schema.Object))
		}
	}
	return append([]solver.Literal{solver.Is(c.roots[c.from]), solver.Is(c.disciplined)}, more...)
}

// handled returns the schema for the values that the receiver of a place copes with.
func (c *comparison) handled(p pair) *schema.Node {
	if c.isInput() {
		return p[c.to]
	}
	return c.tolerance.of(p[c.to])
}

func (c *comparison) compareWholes() {
	handled := c.handled(c.roots)
	answer := c.Example(c.produced(solver.IsNot(handled))...)
	if answer.Outcome == solver.None {
		return
	}
	for _, doubt := range c.doubts {
		c.add(doubt)
	}
	if answer.Outcome == solver.Unknown {
		if c.doubts == nil && !c.broken {
			c.add(c.doubted(c.roots, answer.Doubt))
		}
		return
	}
	why := shape.Reject(&c.Set, handled, answer.Value, nil)
	c.steps = why.Steps
	places := c.roots
	for _, step := range why.Steps {
		for i, n := range places {
			if next := shape.At(&c.Set, n, step, shape.ByMap).Declared; next != nil {
				places[i] = next
			}
		}
	}
	c.add(c.breaking(places, why, answer.Value))
}

// breaking is the change that a whole value shows, with why its receiver rejects it.
func (c *comparison) breaking(p pair, why shape.Rejection, whole strictjson.Value) Change {
	code, reason := c.valueBreaks, ""
	switch {
	case !why.Value.Exists() && c.isInput():
		code, reason = c.presenceBreaks, shape.QuotePath(why.Steps)+" is now required"
	case !why.Value.Exists():
		code, reason = c.presenceBreaks, shape.QuotePath(why.Steps)+" may now be missing from a result"
	case c.isInput():
		reason = why.Part(c.whole) + " is now rejected" + why.Because()
	default:
		reason = "may now return " + why.Part(c.whole) + ", where the old schema said that it " + why.Rule
		if kind := schema.KindOf(why.Value); lists(p[older], kind) && lists(p[newer], kind) {
			code = "OUTPUT_ENUM_GROWN"
		}
	}
	change := c.change(Breaking, code, p, reason)
	if !c.show(&change, whole, why.Steps) && why.Value.Exists() {
		return c.doubted(p, schema.NewDoubt(schema.CodeUndecided, why.Place, "the change may matter, but no value shows it under both schemas as written"))
	}
	return change
}

// lists reports whether a schema spells out values of a kind.
func lists(n *schema.Node, kind schema.Types) bool {
	return slices.ContainsFunc(shape.View(n), func(m *schema.Node) bool { return m.Enum != nil && m.Possible&kind != 0 })
}

// show attaches a counterexample if the receiver's schema, as written, rejects it.
func (c *comparison) show(change *Change, whole strictjson.Value, steps []shape.Step) bool {
	if c.Judge(c.roots[c.to], whole).Verdict != schema.Invalid {
		return false
	}
	change.Counterexample = finding.Counterexample{Instance: whole.Canonical(), Path: shape.Pointer(steps)}
	return true
}

// inContext returns a whole value that a well-behaved sender can produce, whose
// part at the current place meets part, and that the receiver cannot handle.
func (c *comparison) inContext(part *schema.Node) solver.Answer {
	for i := len(c.steps) - 1; i >= 0; i-- {
		part = c.AllOf(c.parents[i], shape.Holding(&c.Set, c.steps[i:i+1], part))
	}
	query, handled := c.produced(solver.Is(part)), c.handled(c.roots)
	answer := c.Example(query...)
	if answer.Outcome != solver.Found || c.Judge(handled, answer.Value).Verdict == schema.Invalid {
		return answer
	}
	return c.Example(append(query, solver.IsNot(handled))...)
}

//go:noinline
func (c *comparison) change(severity Severity, code string, p pair, reason string) Change {
	change := Change{Severity: severity, Code: code, Path: shape.FormatPath(c.steps), Reason: reason}
	if p[older] != nil {
		change.Old = shape.Place(shape.View(p[older]))
	}
	if p[newer] != nil {
		change.New = shape.Place(shape.View(p[newer]))
	}
	return change
}

func (c *comparison) doubted(p pair, d *schema.Doubt) Change {
	change := c.change(Undecided, c.undecided, p, d.Reason)
	if d.Code == schema.CodeBudget {
		change.Code = d.Code
	}
	if d.Place.Within(c.roots[newer].Source) {
		change.New = d.Place
	}
	return change
}

// add records a change. A place keeps its gravest; harmless ones are told together.
func (c *comparison) add(change Change) {
	c.broken = c.broken || change.Severity == Breaking
	c.Budget.Spend(8 + len(change.Path)/8)
	known := c.entryAt(change.Path)
	switch {
	case known == nil:
		c.changes = append(c.changes, change)
		c.index(change.Path, len(c.changes)-1)
	case max(known.Severity, change.Severity) > Compatible:
		if change.Severity > known.Severity {
			*known = change
		}
	case known.Code != change.Code && len(known.Reason) < 400:
		// A notice asks for a look, which a compatible change does not.
		if known.Reason += "; " + change.Reason; change.Severity < known.Severity {
			known.Severity, known.Code = change.Severity, change.Code
		}
	}
}

func (c *comparison) entryAt(path string) *Change {
	if i, known := c.byPath[path]; known {
		return &c.changes[i]
	}
	return nil
}

func (c *comparison) index(path string, i int) {
	if c.byPath == nil {
		c.byPath = map[string]int{}
	}
	c.byPath[path] = i
}
