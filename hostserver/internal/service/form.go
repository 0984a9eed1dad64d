package service

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/preflight/preflight/core"
	"github.com/preflight/preflight/core/strictjson"
)

const (
	maxProblems = 20
	maxRefChars = 128
	refChars    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._:-"
)

// A form reads the flat bodies that the service itself defines, and collects
// what is wrong with them. A member that is absent reads as its zero value.
type form struct {
	body     strictjson.Value
	problems []core.Problem
}

func newForm(body strictjson.Value, required []string, optional ...string) *form {
	f := &form{body: body}
	if body.Kind() != strictjson.Object {
		f.problems = []core.Problem{{Code: "INVALID_VALUE", Message: "the body must be an object"}}
		return f
	}
	for _, name := range required {
		if !body.Get(name).Exists() {
			f.report("MISSING_MEMBER", name, "is required")
		}
	}
	known := slices.Concat(required, optional)
	for i := 0; i < body.Len() && len(f.problems) < maxProblems; i++ {
		if name := body.At(i).Key(); !slices.Contains(known, name) {
			f.report("UNKNOWN_MEMBER", fmt.Sprintf("%.128s", name), "is not one of "+strings.Join(known, ", "))
		}
	}
	return f
}

func (f *form) report(code, name, complaint string) {
	f.problems = append(f.problems, core.Problem{Path: "/" + strictjson.EscapeToken(name), Code: code, Message: `"` + name + `" ` + complaint})
}

// expect reports a member that is present but not valid.
func (f *form) expect(name string, valid bool, wanted string) {
	if !valid && f.body.Get(name).Exists() {
		f.report("INVALID_VALUE", name, "must be "+wanted)
	}
}

func (f *form) text(name string, maxChars int) string {
	text := f.body.Get(name).Str()
	f.expect(name, text != "" && utf8.RuneCountInString(text) <= maxChars, fmt.Sprintf("a string of 1 to %d characters", maxChars))
	return text
}

func (f *form) ref(name string) string {
	text := f.body.Get(name).Str()
	f.expect(name, text != "" && len(text) <= maxRefChars && strings.Trim(text, refChars) == "",
		"1 to 128 letters, digits, dots, underscores, colons or hyphens")
	return text
}

func (f *form) choice(name string, choices ...string) string {
	text := f.body.Get(name).Str()
	f.expect(name, slices.Contains(choices, text), "one of "+strings.Join(choices, ", "))
	return text
}

// refusal returns the 422 that lists the problems, or nil if there are none.
func (f *form) refusal(code string) error {
	if len(f.problems) == 0 {
		return nil
	}
	messages := make([]string, len(f.problems))
	for i, p := range f.problems {
		messages[i] = p.Message
	}
	e := &core.Error{Status: http.StatusUnprocessableEntity, Code: code, Message: "the request is invalid: " + strings.Join(messages, "; ")}
	e.Details.Problems = f.problems
	return e
}
