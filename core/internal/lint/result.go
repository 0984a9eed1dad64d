package lint

import (
	"github.com/preflight/preflight/core/internal/report"
	"github.com/preflight/preflight/core/strictjson"
)

// A Result is an exactlane.snapshot-lint/0.1, without the members that never vary.
type Result struct {
	Profile  report.Profile `json:"profile"` // zero if the requirements select none
	Findings []Finding      `json:"findings"`
}

// A Finding is a precondition that a check would stumble on.
type Finding struct {
	Kind string `json:"kind"`
	// Location is /snapshot or /requirements, and then a JSON Pointer into that.
	Location string `json:"location"`
	Detail   string `json:"detail"`
	Expect   string `json:"expect"` // HTTP_422, UNSUPPORTED, FAIL or NOT_RUN
}

// JSON returns the lint in canonical form.
func (r *Result) JSON() []byte { return report.Bytes(r.write) }

func (r *Result) write(w *strictjson.Writer) {
	w.BeginObject()
	w.Key("counts").BeginObject()
	w.Key("fail").Int(r.count("FAIL"))
	w.Key("http_422").Int(r.count(refused))
	w.Key("not_run").Int(r.count("NOT_RUN"))
	w.Key("total").Int(len(r.Findings))
	w.Key("unsupported").Int(r.count("UNSUPPORTED"))
	w.EndObject()
	w.Key("findings").BeginArray()
	for _, f := range r.Findings {
		w.BeginObject()
		w.Key("detail").String(f.Detail)
		w.Key("expect").String(f.Expect)
		w.Key("kind").String(f.Kind)
		w.Key("location").String(f.Location)
		w.EndObject()
	}
	w.EndArray()
	w.Raw(`"is_compatibility_evidence":false,"live_endpoint_observed":false`)
	w.Key("note").String("A lint lists preconditions only. It is not a check, and having no findings does not mean that the snapshot fits.")
	r.Profile.Write(w.Key("profile"))
	w.Key("schema_version").String("exactlane.snapshot-lint/0.1")
	w.EndObject()
}

func (r *Result) count(expect string) (n int) {
	for i := range r.Findings {
		if r.Findings[i].Expect == expect {
			n++
		}
	}
	return n
}
