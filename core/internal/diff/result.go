package diff

import (
	"github.com/preflight/preflight/core/internal/report"
	"github.com/preflight/preflight/core/strictjson"
)

// A Result is a preflight.diff/1.
type Result struct {
	Verdict string  `json:"verdict"` // PASS, FAIL or UNSUPPORTED
	Counts  Counts  `json:"counts"`
	Changes []Entry `json:"changes"` // the worst first
}

// Counts counts the entries by severity.
type Counts struct {
	Breaking   int `json:"breaking"`
	Undecided  int `json:"undecided"`
	Compatible int `json:"compatible"`
	Notice     int `json:"notice"`
}

// An Entry is one change to one tool.
type Entry struct {
	Severity string `json:"severity"` // BREAKING, UNDECIDED, COMPATIBLE or NOTICE
	Code     string `json:"code"`
	Tool     string `json:"tool"`
	// Path is the part of the tool: input.filter.labels[], output, description,
	// annotations.readOnlyHint. It is empty for the tool as a whole.
	Path string `json:"path"`
	// Reason does not name the tool, so that equal changes can be grouped.
	Reason         string                 `json:"reason"`
	Counterexample *report.Counterexample `json:"counterexample"`
	// Successor is the tool that probably replaces a removed one.
	Successor string `json:"successor"`
	// EvidencePath and PreviousEvidencePath point into the new and the old
	// stored snapshot. Either may be empty.
	EvidencePath         string `json:"evidence_path"`
	PreviousEvidencePath string `json:"previous_evidence_path"`
}

// JSON returns the diff in canonical form.
func (r *Result) JSON() []byte { return report.Bytes(r.write) }

func (r *Result) write(w *strictjson.Writer) {
	w.BeginObject()
	w.Field("changes").BeginArray()
	for i := range r.Changes {
		r.Changes[i].write(w)
	}
	w.EndArray()
	w.Field("counts").BeginObject()
	w.Field("breaking").Int(r.Counts.Breaking)
	w.Field("compatible").Int(r.Counts.Compatible)
	w.Field("notice").Int(r.Counts.Notice)
	w.Field("undecided").Int(r.Counts.Undecided)
	w.EndObject()
	w.Field("schema_version").String("preflight.diff/1")
	w.Field("verdict").String(r.Verdict)
	w.EndObject()
}

func (e *Entry) write(w *strictjson.Writer) {
	w.BeginObject()
	w.Field("code").String(e.Code)
	e.Counterexample.Write(w)
	report.Optional(w, "evidence_path", e.EvidencePath)
	w.Field("path").String(e.Path)
	report.Optional(w, "previous_evidence_path", e.PreviousEvidencePath)
	w.Field("reason").String(e.Reason)
	w.Field("severity").String(e.Severity)
	report.Optional(w, "successor", e.Successor)
	w.Field("tool").String(e.Tool)
	w.EndObject()
}
