package service

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/preflight/preflight/core/strictjson"
	"github.com/preflight/preflight/hostserver/internal/refuse"
	"github.com/preflight/preflight/hostserver/internal/store"
)

// The values that a usage event may attest.
var (
	Decisions = []string{"CONTINUE", "UPDATE_INTEGRATION", "HOLD"}
	Triggers  = []string{"NEW_WORK", "DEPENDENCY_CHANGE", "REQUIREMENTS_CHANGE", "INTEGRATION_FAILURE", "OTHER_REAL_WORK"}
)

var usageFlags = []string{"report_consumed", "autonomous", "is_demo", "is_retry", "is_health_check", "platform_triggered"}

// CreateUsageEvent records what a caller says that it did with a report.
func (s *Service) CreateUsageEvent(ctx context.Context, c *Call) (Answer, error) {
	prepare := func(now time.Time) (*change, error) {
		event, err := readUsageEvent(c, now)
		if err != nil {
			return nil, err
		}
		if _, err := find(s.lookup(c, c.Body.Get("check_run_id").Str(), 0), "check", s.store.Read(ctx).Check); err != nil {
			return nil, err
		}
		return &change{
			recordID: event.ID,
			cost:     store.Usage{UsageEvents: 1},
			answer:   usageAnswer(event.Document),
			vet:      func(r store.Reader) error { return refuseDuplicate(r, event) },
			save: func(tx *store.Tx) error {
				tx.Count(now, CountDecision+c.Body.Get("decision").Str())
				return tx.AddUsageEvent(event)
			},
		}, nil
	}
	return s.once(ctx, c, "usage-events", prepare, func(id string) (Answer, error) {
		document, err := s.store.Read(ctx).UsageEventDocument(id)
		return usageAnswer(document), err
	})
}

func refuseDuplicate(r store.Reader, event *store.UsageEvent) error {
	attested, err := r.Attested(event)
	if attested {
		return refuse.With(http.StatusConflict, "DUPLICATE_WORKFLOW_EVENT", "this agent has already attested that integration_ref and workflow_ref")
	}
	return err
}

func readUsageEvent(c *Call, now time.Time) (*store.UsageEvent, error) {
	f := newForm(c.Body, slices.Concat([]string{"check_run_id", "integration_ref", "workflow_ref", "trigger", "decision", "occurred_at"}, usageFlags))
	event := &store.UsageEvent{
		ID: newID(), AgentID: c.agent.ID, CreatedAt: now.UnixMilli(),
		IntegrationRef: f.ref("integration_ref"), WorkflowRef: f.ref("workflow_ref"),
	}
	f.text("check_run_id", maxRefChars)
	f.choice("decision", Decisions...)
	for _, name := range usageFlags {
		f.expect(name, c.Body.Get(name).Kind() == strictjson.Bool, "true or false")
	}
	occurred, valid := parseTime(c.Body.Get("occurred_at").Str())
	f.expect("occurred_at", valid && !occurred.Before(now.Add(-45*day)) && !occurred.After(now.Add(5*time.Minute)),
		"an RFC 3339 time with a zone, at most 45 days ago and 5 minutes ahead")
	code := invalidRequest
	if !slices.Contains(Triggers, f.choice("trigger", Triggers...)) && c.Body.Get("trigger").Kind() == strictjson.String {
		code = "INVALID_TRIGGER"
	}
	if err := f.refusal(code); err != nil {
		return nil, err
	}
	var w strictjson.Writer
	w.BeginObject()
	w.Key("id").String(event.ID)
	w.Key("agent_id").String(event.AgentID)
	writeTime(w.Key("created_at"), event.CreatedAt)
	for i := range c.Body.Len() {
		w.Key(c.Body.At(i).Key()).Value(c.Body.At(i))
	}
	w.Key("traffic_class").String(c.agent.TrafficClass)
	w.EndObject()
	event.Document = string(w.Buf)
	return event, nil
}

// rfc3339 rules out what time.Parse lets pass: an hour of one digit, a decimal comma, a zone such as +24:60.
var rfc3339 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.{10}T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
})

func parseTime(text string) (t time.Time, valid bool) {
	text = strings.ToUpper(text)
	t, err := time.Parse(time.RFC3339, text)
	return t, err == nil && rfc3339().MatchString(text)
}

func usageAnswer(document string) Answer {
	return Answer{http.StatusCreated, []byte(`{"usage_event":` + document + `}`)}
}
