package compat

import (
	"github.com/preflight/preflight/core/internal/schema"
	"github.com/preflight/preflight/core/internal/shape"
	"github.com/preflight/preflight/core/internal/solver"
)

// A visit is what the walk knows of a pair of schemas that references share.
type visit struct {
	open, quiet bool
	times       int
}

// maxVisits bounds the paths at which a change to one definition is reported.
const maxVisits = 16

// walk compares the schemas for the current place, and those for its parts.
// With same, their rules are known to be equal, and only prose can differ.
func (c *comparison) walk(p pair, same bool) {
	if schema.Identical(p[older], p[newer]) {
		return
	}
	if !c.Budget.Spend(8) || len(c.steps) >= maxSteps {
		if !same {
			c.add(c.doubted(p, schema.OutOfBudget(p[newer].Source)))
		}
		return
	}
	views := [2][]*schema.Node{shape.View(p[older]), shape.View(p[newer])}
	c.notices(p, views)
	same = same || c.Same(p[older], p[newer])
	if !same {
		c.changed = true
		c.values(p)
	}
	kinds := p[older].Possible & p[newer].Possible & schema.Containers
	if kinds == 0 || !describesParts(views[older]) && !describesParts(views[newer]) {
		return
	}
	// Recursion and repetition both need a reference, which makes a view longer than one.
	var key string
	if len(views[older])+len(views[newer]) > 2 {
		key = string(appendIDs(appendIDs(nil, containersIn(views[older])), containersIn(views[newer])))
		v := c.visits[key]
		if v.open || v.quiet || v.times >= maxVisits {
			return
		}
		if c.visits == nil {
			c.visits = map[string]visit{}
		}
		c.visits[key] = visit{open: true, times: v.times}
	}
	before := len(c.changes) + len(c.doubts)
	if kinds&schema.Object != 0 {
		c.objects(p, same)
	}
	if kinds&schema.Array != 0 {
		c.elements(p, views, same)
	}
	if key != "" {
		c.visits[key] = visit{quiet: len(c.changes)+len(c.doubts) == before, times: c.visits[key].times + 1}
	}
}

const maxSteps = 200

func describesParts(view []*schema.Node) bool { return len(containersIn(view)) > 0 }

func containersIn(view []*schema.Node) []*schema.Node {
	if len(view) == 1 && (view[0].Object != nil || view[0].Array != nil) {
		return view
	}
	var containers []*schema.Node
	for _, n := range view {
		if n.Object != nil || n.Array != nil || n.Enum != nil && n.Possible&schema.Containers != 0 {
			containers = append(containers, n)
		}
	}
	return containers
}

func (c *comparison) enter(p pair, step shape.Step) {
	c.steps, c.parents = append(c.steps, step), append(c.parents, p[c.from])
}

func (c *comparison) leave() {
	c.steps, c.parents = c.steps[:len(c.steps)-1], c.parents[:len(c.parents)-1]
}

func (c *comparison) elements(p pair, views [2][]*schema.Node, same bool) {
	longest := 0
	for _, view := range views {
		for _, n := range view {
			if n.Array != nil {
				longest = max(longest, len(n.Array.Prefix))
			}
		}
	}
	for i := 0; i <= longest; i++ {
		step := shape.Step{Each: true, Index: i}
		c.enter(p, step)
		c.walk(pair{shape.At(&c.Set, p[older], step, shape.ByMap).Allowed, shape.At(&c.Set, p[newer], step, shape.ByMap).Allowed}, same)
		c.leave()
	}
}

// values compares the rules for the current place itself, leaving its parts aside.
func (c *comparison) values(p pair) {
	outline := c.outline(p[c.to])
	answer := c.Find(solver.Is(p[c.from]), solver.IsNot(outline))
	if answer.Outcome == solver.Found {
		answer = c.inContext(c.AllOf(p[c.from], c.Negation(outline)))
	}
	switch answer.Outcome {
	case solver.Found:
		part := answer.Value.Find(shape.Pointer(c.steps))
		c.add(c.breaking(p, shape.Reject(&c.Set, outline, part, c.steps), answer.Value))
	case solver.Unknown:
		c.doubts = append(c.doubts, c.doubted(p, answer.Doubt))
	case solver.None:
		if eased := c.Find(solver.Is(p[c.to]), solver.IsNot(c.outline(p[c.from]))); eased.Outcome == solver.Found {
			why, verb := shape.Rejection{Steps: c.steps, Value: eased.Value}, "no longer returns "
			if c.isInput() {
				verb = "now also takes "
			}
			c.add(c.change(Compatible, c.valueEases, p, verb+why.Part(c.whole)))
		}
	}
}

// outline returns a schema that is n for scalars. For containers it keeps just
// the rules that concern no single part.
func (c *comparison) outline(n *schema.Node) *schema.Node {
	if n.Load().Possible&schema.Containers == 0 && (c.isInput() || n.Unions == nil && n.All == nil) {
		return n
	}
	scalars := n
	if !c.isInput() {
		scalars = c.tolerance.of(n)
	}
	rules := schema.Rules{Conditions: []schema.Condition{{If: c.OfType(n.Possible & schema.Containers), Then: c.True, Else: scalars}}}
	for _, kind := range [...]schema.Types{schema.Object, schema.Array} {
		for _, part := range shape.Parts(n, kind) {
			if n.Possible&kind == 0 {
				break
			}
			c.tangled = c.tangled || isTangled(part, kind)
			if a := part.Array; kind == schema.Array && a != nil && (a.Size != schema.AnySize || a.Unique) {
				sized := c.New(schema.Rules{Array: &schema.ArrayRules{Size: a.Size, Unique: a.Unique}})
				sized.Source = part.Source
				rules.All = append(rules.All, sized)
			}
		}
	}
	return c.New(rules)
}

// isTangled reports whether a schema has rules for a kind of container that the walk does not follow.
func isTangled(n *schema.Node, kind schema.Types) bool {
	for _, u := range n.Unions {
		if u.OnlyBranch(kind) == nil {
			return true
		}
	}
	if o := n.Object; kind == schema.Object && o != nil && (o.Size != schema.AnySize || o.Names != nil || o.Patterns != nil) {
		return true
	}
	return n.Not != nil || n.Conditions != nil || n.Enum != nil || n.Unevaluated(kind) != nil ||
		kind == schema.Array && n.Array != nil && n.Array.Contains != nil
}
