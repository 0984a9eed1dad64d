package draft

import (
	"github.com/preflight/preflight/core/internal/finding"
	"github.com/preflight/preflight/core/internal/schema"
	"github.com/preflight/preflight/core/internal/solver"
)

const onlyType = "only its type is claimed"

// inputsFromSchema claims every call that a well-behaved caller can make: field
// by field if the fields are independent, and otherwise as one schema.
func (t *toolDraft) inputsFromSchema() object {
	root := t.solver.Compile(t.input).Load()
	failure := ""
	if t.fieldsSayAll(root) {
		var members object
		claims := t.fieldClaims(root)
		if members, failure = t.settle(inputs, claims); failure == "" {
			t.report(inputs, claims)
			return members
		}
	}
	// A root that says nothing would make a claim on every object.
	if !root.AcceptsAll() {
		whole := &claim{whole: true, wordings: t.schemaWordings(t.objectsOf(root), true)}
		if members, _ := t.settle(inputs, []*claim{whole}); whole.alive() {
			members.add("example_calls", t.examples(root))
			return members
		}
		failure = whole.failure
	}
	t.omit(inputs.name, failure)
	return nil
}

// objectsOf narrows a root to what arguments can be.
func (t *toolDraft) objectsOf(root *schema.Node) *schema.Node {
	if root.Possible == schema.Object {
		return root
	}
	return t.solver.New(schema.Rules{Excluded: schema.Anything &^ schema.Object, All: []*schema.Node{root}})
}

// fieldsSayAll reports whether claims on single fields would reach all that a
// root declares. They miss the fields of branches and the keys of a map.
func (t *toolDraft) fieldsSayAll(root *schema.Node) bool {
	s := t.outlineOf(root)
	for _, m := range s.members {
		if !m.general {
			return false
		}
	}
	for _, part := range root.Conjuncts() {
		if o := part.Object; o != nil && !s.named &&
			(o.Patterns != nil || o.Additional != nil && !o.Additional.AcceptsAll() && o.Additional.Possible != 0) {
			return false
		}
	}
	return true
}

func (t *toolDraft) fieldClaims(root *schema.Node) (claims []*claim) {
	for _, m := range t.outlineOf(root).members {
		if m.step.Each {
			continue
		}
		field := t.fieldSchema(root, m.step.Key)
		if field.Possible == 0 && !m.required {
			continue
		}
		wordings := append(t.schemaWordings(field, m.required), typeWording(field.Possible, m.required))
		claims = append(claims, &claim{key: m.step.Key, wordings: wordings})
	}
	return claims
}

// fieldSchema returns what a root asks of the value under a key.
func (t *toolDraft) fieldSchema(root *schema.Node, key string) *schema.Node {
	var all []*schema.Node
	for _, part := range root.Conjuncts() {
		if t.budget.Spend(1) && part.Object != nil {
			all = part.Object.AppendSchemas(all, key)
		}
	}
	return t.solver.AllOf(all...).Load()
}

// schemaWordings claim the values that n accepts and that have only declared keys.
func (t *toolDraft) schemaWordings(n *schema.Node, always bool) []wording {
	return []wording{
		{always: always, text: func() string {
			text, _ := t.spell(n, closed)
			return text
		}},
		// Closing can let in a value that two branches of a oneOf accept.
		{always: always, text: func() string {
			text, _ := t.spell(n, guarded)
			return text
		}},
	}
}

// typeWording claims the most natural of some kinds, by name.
func typeWording(kinds schema.Types, always bool) wording {
	w := wording{always: always, weaker: onlyType, text: fixed("")}
	if kinds != 0 {
		w.text = fixed(`"` + kinds.Names()[0] + `"`)
	}
	return w
}

// examples returns calls that between them use each field of a root. A claim on
// the whole call does not ask that its keys be declared, but an example does, so
// these notice a field that is renamed.
func (t *toolDraft) examples(root *schema.Node) string {
	var calls, passing []string
	used := map[string]bool{}
	for _, m := range t.outlineOf(root).members {
		if m.step.Each || used[m.step.Key] {
			continue
		}
		call := t.solver.Example(solver.Is(root), solver.Is(t.solver.WithKey(m.step.Key, nil))).Value
		for i := range call.Len() {
			used[call.At(i).Key()] = true
		}
		if call.Exists() {
			calls = append(calls, call.Canonical())
		}
	}
	if calls == nil {
		return ""
	}
	for i, f := range t.check(inputs, object{`"example_calls":` + array(calls)}) {
		if f.Result == finding.Pass {
			passing = append(passing, calls[i])
		}
	}
	return array(passing)
}
