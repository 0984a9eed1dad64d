// Package lint lists the preconditions that a check would stumble on. It runs
// the checks' own code, so what it expects is what a check does.
package lint

import (
	"github.com/preflight/preflight/core/internal/budget"
	"github.com/preflight/preflight/core/internal/evaluate"
	"github.com/preflight/preflight/core/internal/finding"
	"github.com/preflight/preflight/core/internal/refusal"
	"github.com/preflight/preflight/core/internal/report"
	"github.com/preflight/preflight/core/internal/requirements"
	"github.com/preflight/preflight/core/internal/snapshot"
	"github.com/preflight/preflight/core/strictjson"
)

const refused = "HTTP_422"

// Run lints two values, however wrong, as of now in milliseconds since 1970.
func Run(snapshotValue, requirementsValue strictjson.Value, now int64) *Result {
	inSnapshot := refusal.Problems{Root: snapshotValue, Prefix: "/snapshot"}
	inRequirements := refusal.Problems{Root: requirementsValue, Prefix: "/requirements"}
	s, req := snapshot.Read(&inSnapshot, snapshotValue), requirements.Read(&inRequirements, requirementsValue)
	r := &Result{Profile: report.ProfileOf(req.Profile)}
	r.addProblems("INVALID_SNAPSHOT", inSnapshot.List)
	r.addProblems("INVALID_REQUIREMENTS", inRequirements.List)
	if len(r.Findings) > 0 {
		return r
	}
	// No precondition searches, so the work is bounded by the size of the input alone.
	findings := evaluate.Preconditions(s, req, now, budget.ForRequest(strictjson.MaxBytes))
	for i := range findings {
		if f := &findings[i]; isPrecondition(f) {
			r.Findings = append(r.Findings, Finding{Kind: f.Code, Location: location(s, req, f), Detail: f.Reason + advice(f), Expect: f.Result.String()})
		}
	}
	return r
}

func (r *Result) addProblems(kind string, problems []refusal.Problem) {
	for _, p := range problems {
		r.Findings = append(r.Findings, Finding{Kind: kind, Location: p.Path, Detail: p.Message, Expect: refused})
	}
}

// isPrecondition tells what keeps a check from being decided from the decisions
// themselves, which are a report's to give. An absent tool is both.
func isPrecondition(f *finding.Finding) bool {
	return f.Code == "TOOL_ABSENT" || f.Result == finding.Unsupported || f.Result == finding.NotRun && f.Code != "PREREQUISITE_NOT_MET"
}

// location is the place that is best changed, or else the one that asks for the check.
func location(s *snapshot.Snapshot, req *requirements.Requirements, f *finding.Finding) string {
	switch {
	case f.Evidence.Exists() && f.Code != "TOOL_ABSENT" && f.Code != "INPUT_LIMIT_NOT_STATED":
		return "/snapshot" + s.Pointer(f.Evidence)
	case f.Requirement.Exists():
		return "/requirements" + f.Requirement.PointerFrom(req.Root)
	}
	return "/snapshot"
}

func advice(f *finding.Finding) string {
	if f.Hint == "" {
		return ""
	}
	return "; " + f.Hint
}
