package render

import (
	"fmt"
	"strings"

	"github.com/preflight/preflight/cmd/preflight/internal/view"
)

// github writes workflow commands, which GitHub Actions shows as annotations. It
// shows only the first ten of each kind, so there is one for each cause, the worst first.
func (p page) github(v *view.View) {
	root := currentWorkspace()
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for i := range v.Suites {
		s := &v.Suites[i]
		for _, e := range s.Entries(p.Verbose) {
			f := e[0]
			if f.Level < view.Notice {
				break
			}
			var where string
			if place, ok := anchor(s, f); ok {
				where = "file=" + property.Replace(Clean(root.path(place.File))) + ","
				if place.Line > 0 {
					where += fmt.Sprintf("line=%d,col=%d,", place.Line, place.Column)
				}
			}
			title, others := e.Title()
			lines := append([]string{Clean(title)}, details(f)...)
			if len(others) > 0 {
				lines = append(lines, "also: "+Clean(strings.Join(others, ", ")))
			}
			p.printf("::%s %stitle=%s::%s\n", severity(f.Level, "notice"), where,
				property.Replace(Clean(f.Label+" "+f.Code)), data.Replace(strings.Join(lines, "\n")))
		}
	}
	p.printf("%s\n%s\n", Clean(v.Verdict+": "+v.Headline), Clean(v.Summary))
}

// severity names a level as CI services do. They differ only in their word for the lowest.
func severity(level view.Level, lowest string) string {
	switch {
	case level >= view.Failed:
		return "error"
	case level >= view.Warning:
		return "warning"
	}
	return lowest
}
