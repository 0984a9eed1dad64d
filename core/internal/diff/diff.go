// Package diff says whether any well-behaved caller of one snapshot breaks on another.
package diff

import (
	"sync"

	"github.com/preflight/preflight/core/internal/arena"
	"github.com/preflight/preflight/core/internal/budget"
	"github.com/preflight/preflight/core/internal/change"
	"github.com/preflight/preflight/core/internal/compat"
	"github.com/preflight/preflight/core/internal/report"
	"github.com/preflight/preflight/core/internal/snapshot"
	"github.com/preflight/preflight/core/internal/suggest"
	"github.com/preflight/preflight/core/strictjson"
)

var severityNames = [...]string{compat.Notice: "NOTICE", compat.Compatible: "COMPATIBLE", compat.Undecided: "UNDECIDED", compat.Breaking: "BREAKING"}

type differ struct {
	pointers      arena.Text
	before, after *snapshot.Snapshot
	budget        *budget.Budget
	tool          string // being compared
	found         []compat.Change
	groups        [compat.Breaking + 1]group // by severity
}

// A group holds the entries of one severity.
type group struct {
	entries []Entry
	count   int // of all entries, listed or not
	text    int // bytes in the listed ones
}

// maxText bounds what is listed for one severity. A long name is repeated in each
// of its entries, so a diff could otherwise outgrow its inputs without limit.
const maxText = 4 << 20

var differs = sync.Pool{New: func() any { return new(differ) }}

// release keeps the memory of d's entries for a later diff, unless there were very many.
func (d *differ) release() {
	const maxPooledEntries = 1024
	groups := d.groups
	*d = differ{}
	for i, g := range groups {
		if cap(g.entries) <= maxPooledEntries {
			clear(g.entries)
			d.groups[i].entries = g.entries[:0]
		}
	}
	differs.Put(d)
}

// Between compares two snapshots.
func Between(before, after *snapshot.Snapshot) *Result {
	d, _ := differs.Get().(*differ)
	defer d.release()
	d.before, d.after = before, after
	if d.listings() {
		pairs := change.Tools(before, after)
		d.unlisted(pairs)
		d.tools(pairs)
	}
	r := &Result{Verdict: report.Pass, Counts: Counts{
		Breaking: d.groups[compat.Breaking].count, Undecided: d.groups[compat.Undecided].count,
		Compatible: d.groups[compat.Compatible].count, Notice: d.groups[compat.Notice].count,
	}}
	if r.Counts.Breaking > 0 {
		r.Verdict = report.Fail
	} else if r.Counts.Undecided > 0 {
		r.Verdict = report.Unsupported
	}
	r.Changes = make([]Entry, 0, r.Counts.Breaking+r.Counts.Undecided+r.Counts.Compatible+r.Counts.Notice)
	for severity := compat.Breaking; severity >= compat.Notice; severity-- {
		r.Changes = append(r.Changes, d.groups[severity].entries...)
	}
	return r
}

// add records an entry for the current tool, with its places in the two snapshots.
func (d *differ) add(severity compat.Severity, code, path, reason string, old, now strictjson.Value) *Entry {
	g := &d.groups[severity]
	if g.count++; g.text > maxText {
		return new(Entry)
	}
	g.entries = append(g.entries, Entry{
		Severity: severityNames[severity], Code: code, Tool: d.tool, Path: path, Reason: reason,
		PreviousEvidencePath: d.pointer(d.before, old), EvidencePath: d.pointer(d.after, now),
	})
	e := &g.entries[len(g.entries)-1]
	g.text += len(e.Tool) + len(e.Path) + len(e.EvidencePath) + len(e.PreviousEvidencePath)
	return e
}

// pointer returns the place of v.
func (d *differ) pointer(s *snapshot.Snapshot, v strictjson.Value) string {
	var buffer [128]byte
	return d.pointers.Copy(s.AppendPointer(buffer[:0], v))
}

// listings compares the headers, and reports whether the tools can be compared.
func (d *differ) listings() bool {
	old, now := &d.before.Header, &d.after.Header
	if !old.Known() || !now.Known() {
		d.add(compat.Undecided, "SNAPSHOT_VERSION_UNKNOWN", "schema_version",
			"the versions are "+suggest.Quote(old.Version())+" and "+suggest.Quote(now.Version())+", and this evaluator does not know both",
			unknownVersion(old), unknownVersion(now))
		return false
	}
	for i, path := range [...]string{"protocol.name", "protocol.revision", "protocol.transport"} {
		fact := snapshot.ProtocolName + snapshot.Fact(i)
		if a, b := old[fact], now[fact]; a.Exists() && b.Exists() && !change.SameFact(fact, d.before, d.after) {
			d.add(compat.Notice, "PROTOCOL_CHANGED", path, "it was "+suggest.Quote(a.Str())+" and is now "+suggest.Quote(b.Str()), a, b)
		}
	}
	return true
}

// unlisted records that callers may use tools which the old listing does not show,
// unless some tool is about to be reported as missing from an incomplete listing.
func (d *differ) unlisted(pairs []change.Pair) {
	if !d.before.Incomplete() {
		return
	}
	for _, p := range pairs {
		if len(p.Before) == 0 || len(p.After) == 0 && d.after.Incomplete() {
			return
		}
	}
	var absent strictjson.Value
	cursor, reason := d.before.Header[snapshot.NextCursor], "the old listing has further pages, whose tools cannot be compared"
	if !cursor.Exists() {
		reason = `the old snapshot has no "tools", so nothing can be compared`
	}
	d.add(compat.Undecided, "LISTING_INCOMPLETE", "tools", reason, cursor, absent)
}

func unknownVersion(h *snapshot.Header) (place strictjson.Value) {
	if !h.Known() {
		place = h[snapshot.SchemaVersion]
	}
	return place
}

func (d *differ) tools(pairs []change.Pair) {
	// Removals come first, as they are the worst of the breaking changes.
	successors := successors{before: d.before, after: d.after}
	size, last := 0, -1
	for i, p := range pairs {
		if d.tool = p.Name; len(p.After) == 0 {
			d.removed(&d.before.Tools[p.Before[0]], &successors)
		} else if len(p.Before) == 1 && len(p.After) == 1 {
			size, last = size+weight(&d.before.Tools[p.Before[0]])+weight(&d.after.Tools[p.After[0]]), i
		}
	}
	d.budget = budget.ForRequest(size)
	for i, p := range pairs {
		switch d.tool = p.Name; {
		case len(p.After) == 0:
		case len(p.Before) == 0:
			d.added(d.after.Tools[p.After[0]].Entry)
		case len(p.Before) > 1 || len(p.After) > 1:
			d.add(compat.Undecided, "TOOL_NAME_SHARED", "", "several tools share the name, and they changed",
				d.before.Tools[p.Before[len(p.Before)-1]].Entry, d.after.Tools[p.After[len(p.After)-1]].Entry)
		default:
			var held int64
			if i < last {
				held = d.budget.Reserve()
			}
			d.changed(&d.before.Tools[p.Before[0]], &d.after.Tools[p.After[0]])
			d.budget.Restore(held)
		}
	}
}

// weight stands in for the canonical size of a tool's schemas. Like that, it does
// not depend on whitespace, but it takes no writing to find.
func weight(t *snapshot.Tool) int {
	const bytesPerValue = 16
	members := t.Members()
	return bytesPerValue * (values(members[snapshot.InputSchema]) + values(members[snapshot.OutputSchema]))
}

func values(v strictjson.Value) int {
	n := 1
	for i := range v.Len() {
		n += values(v.At(i))
	}
	return n
}

func (d *differ) removed(old *snapshot.Tool, s *successors) {
	var absent strictjson.Value
	if d.after.Incomplete() {
		d.add(compat.Undecided, "LISTING_INCOMPLETE", "", "the tool is missing from the new listing, which is incomplete", old.Entry, absent)
		return
	}
	if next := s.of(old); next != nil {
		d.add(compat.Breaking, "TOOL_REMOVED", "", "the tool is gone; its likely successor is "+suggest.Quote(next.Name), old.Entry, next.Entry).Successor = next.Name
		return
	}
	d.add(compat.Breaking, "TOOL_REMOVED", "", "the tool is gone", old.Entry, absent)
}

func (d *differ) added(entry strictjson.Value) {
	var absent strictjson.Value
	if d.before.Incomplete() {
		d.add(compat.Undecided, "LISTING_INCOMPLETE", "", "the tool is missing from the old listing, which is incomplete", absent, entry)
	} else {
		d.add(compat.Compatible, "TOOL_ADDED", "", "the tool is new", absent, entry)
	}
}
