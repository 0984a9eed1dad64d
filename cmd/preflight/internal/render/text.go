package render

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/preflight/preflight/cmd/preflight/internal/view"
)

// Output does not depend on the terminal, so a log reads like the screen did.
const (
	lineWidth    = 100
	excerptWidth = 92
	mostFact     = 2000 // characters
	mostBriefs   = 5    // lines for one kind of change
)

// The styles, as SGR parameters.
const bold, dim, red, green, yellow, blue, cyan = "1", "2", "1;31", "1;32", "1;33", "1;34", "1;36"

func styleOf(level view.Level) string {
	return [...]string{green, green, cyan, yellow, yellow, red, red}[level]
}

type textPage struct{ page }

// Refusal writes the problems of an input as the text format writes findings.
func Refusal(w io.Writer, refusal view.Refusal, options Options) error {
	p := textPage{page{bufio.NewWriter(w), options}}
	for i := range refusal {
		if i > 0 {
			p.printf("\n")
		}
		p.entry(view.Entry{&refusal[i]}, 0)
	}
	return p.Flush()
}

func (p textPage) paint(style, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p textPage) verdict(level view.Level, verdict, headline string) {
	p.printf("%s%s\n", p.paint(styleOf(level), Clean(verdict)), p.paint(bold, ": "+Clean(headline)))
}

func (p textPage) view(v *view.View) {
	p.verdict(v.Level, v.Verdict, v.Headline)
	if v.Table != nil {
		p.table(v.Table)
	}
	// Blank lines set paragraphs apart, but not the headlines of suites that have nothing more to say.
	started, spaced := v.Table != nil, true
	for i := range v.Suites {
		s := &v.Suites[i]
		if s.Folded && !p.Verbose {
			continue
		}
		if s.Headline != "" {
			if spaced {
				p.printf("\n")
			}
			p.verdict(s.Level, s.Verdict, s.Headline)
		}
		spaced = p.suite(s)
		started = started || spaced || s.Headline != ""
	}
	if started {
		p.printf("\n")
	}
	p.printf("%s\n", Clean(v.Summary))
}

// suite writes what follows a suite's headline, and reports whether there was anything.
func (p textPage) suite(s *view.Suite) (wrote bool) {
	paragraph := func() {
		wrote = true
		p.printf("\n")
	}
	full, tiers := p.arrange(s)
	for _, e := range full {
		paragraph()
		p.entry(e, named(s))
	}
	for _, t := range tiers {
		if t.level != view.Passed || p.Verbose {
			paragraph()
			p.tier(t)
		}
	}
	if p.Verbose && len(s.Limitations) > 0 {
		paragraph()
		p.printf("%s\n", p.paint(bold, "Limitations"))
		for _, limitation := range s.Limitations {
			p.wrapped("  - ", 4, strings.Split(limitation, " "))
		}
	}
	for _, note := range s.Notes {
		paragraph()
		p.printf("%s\n", Clean(note))
	}
	return wrote
}

func (p textPage) entry(e view.Entry, named int) {
	f := e[0]
	label := f.Label
	if f.Code != "" {
		label += "[" + f.Code + "]"
	}
	title, others := e.Title()
	p.verdict(f.Level, label, title)
	gutter := 2
	for _, site := range f.Sites {
		gutter = max(gutter, len(strconv.Itoa(site.Line))+1)
	}
	for _, site := range f.Sites {
		p.site(site, gutter)
	}
	lead := func(name string) (string, int) {
		return strings.Repeat(" ", gutter+1) + p.paint(blue, "=") + " " + p.paint(bold, name+":") + " ", gutter + len(name) + 5
	}
	for _, fact := range f.Facts {
		if !p.Verbose {
			fact.Value = clip(fact.Value, mostFact)
		}
		prefix, _ := lead(fact.Name)
		p.printf("%s%s\n", prefix, Clean(fact.Value))
	}
	prefix, indent := lead("also")
	if p.Verbose {
		for _, other := range e[1:] {
			p.printf("%s%s\n", prefix, Clean(member(other, f)))
		}
	} else if len(others) > 0 {
		p.wrapped(prefix, indent, p.list(others, named))
	}
}

// member spells one further finding of an entry, leaving out what it shares with the first.
func member(f, first *view.Finding) string {
	line := f.Name
	if f.Message != first.Message {
		line += ": " + f.Message
	}
	if len(f.Sites) > 0 {
		line += " (" + f.Sites[0].String() + ")"
	}
	return line
}

func (p textPage) site(site view.Site, gutter int) {
	role := ""
	if site.Role != "" {
		role = p.paint(dim, " ("+site.Role+")")
	}
	p.printf("%*s%s %s%s\n", gutter, "", p.paint(blue, "-->"), Clean(site.String()), role)
	before, after := excerpt(site)
	if before+after == "" {
		return
	}
	number := strconv.Itoa(site.Line)
	p.printf("%*s%s %s%s\n", gutter-len(number), "", p.paint(blue, number+" |"), before, after)
	if before != "" && before != "- " {
		p.printf("%*s%s %*s%s\n", gutter, "", p.paint(blue, " |"), utf8.RuneCountInString(before), "", p.paint(red, "^"))
	}
}

// excerpt returns the clean text on each side of a site. What stands before it is
// ASCII or an ellipsis, so that a caret lines up under any script.
func excerpt(site view.Site) (before, after string) {
	whole := Clean(strings.TrimLeft(site.Before, " \t"))
	from := max(len(whole)-excerptWidth/2, 0)
	for i := from; i < len(whole); i++ {
		if whole[i] >= utf8.RuneSelf {
			from = i + 1
		}
	}
	if before = whole[from:]; from > 0 {
		before = "…" + before
	}
	after = Clean(clip(strings.ReplaceAll(site.After, "\t", " "), excerptWidth-len(before)))
	if strings.HasSuffix(before, "#") || strings.Contains(before, "##") {
		return "", Clean(before + after) // the two halves could spell a command together
	}
	return before, after
}

func (p textPage) tier(t tier) {
	p.printf("%s\n", p.paint(styleOf(t.level), t.heading+" ("+strconv.Itoa(t.count)+")"))
	for _, kind := range t.kinds() {
		entries, more := shorten(p.Options, kind, mostBriefs)
		for _, e := range entries {
			message, tools := brief(e)
			if !p.Verbose {
				message = clip(message, 2*lineWidth)
			}
			words, names := strings.Split(message, " "), p.list(tools, mostSubjects)
			if len(names) > 0 {
				names[0] = "(" + names[0]
				names[len(names)-1] += ")"
			}
			p.wrapped("  - ", 4, append(words, names...))
		}
		if more > 0 {
			p.printf("    %s\n", p.paint(dim, "and "+strconv.Itoa(more)+" more of this kind (--verbose lists them)"))
		}
	}
}

// list returns names as the words of a list with commas.
func (p textPage) list(names []string, most int) []string {
	names, more := shorten(p.Options, names, most)
	words := make([]string, len(names))
	for i, name := range names {
		if words[i] = name; i < len(names)-1 {
			words[i] += ","
		}
	}
	if more > 0 {
		words = append(words, "and "+strconv.Itoa(more)+" more")
	}
	return words
}

// wrapped writes words after a prefix that is indent columns wide. Any word may
// come to start a line, so each is cleaned by itself.
func (p textPage) wrapped(prefix string, indent int, words []string) {
	p.printf("%s", prefix)
	column := indent
	for i, word := range words {
		word = Clean(word)
		width := utf8.RuneCountInString(word)
		if i > 0 && column+1+width > lineWidth {
			p.printf("\n%*s", indent, "")
			column = indent
		} else if i > 0 {
			p.printf(" ")
			column++
		}
		p.printf("%s", word)
		column += width
	}
	p.printf("\n")
}

func (p textPage) table(t *view.Table) {
	widths := make([]int, len(t.Numeric))
	for _, row := range t.Rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(Clean(cell)))
		}
	}
	p.printf("\n")
	for number, row := range t.Rows {
		var line strings.Builder
		for i, cell := range row {
			cell = Clean(cell)
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if t.Numeric[i] {
				line.WriteString("  " + padding + cell)
			} else {
				line.WriteString("  " + cell + padding)
			}
		}
		text := strings.TrimRight(line.String(), " ")
		if number == 0 {
			text = p.paint(bold, text)
		}
		p.printf("%s\n", text)
	}
}
