package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// A Report is the result of a check. Its JSON form also serves as a baseline.
type Report struct {
	Problems []*Finding `json:"problems"` // errors first, then by place
	Prefabs  int        `json:"prefabs"`  // how many were checked
	Errors   int        `json:"errors"`   // places, as are the next two
	Warnings int        `json:"warnings"`
	Known    int        `json:"known"` // left out for being in the baseline
}

// A Finding is one problem, with all the places that have it.
type Finding struct {
	Code     problem.Code `json:"code"`
	Severity string       `json:"severity"`
	Place
	Message string  `json:"message"`
	Cure    string  `json:"cure,omitempty"`
	Count   int     `json:"count"`
	Repeats []Place `json:"repeats,omitempty"` // the places after the first
}

// A Place is a [problem.Position].
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func (p Place) String() string { return problem.Position(p).String() }

// NewReport groups the repeats among problems. It leaves out those in the
// baseline, which may be nil.
func NewReport(problems problem.List, prefabs int, baseline *Report) *Report {
	type kind struct {
		code          problem.Code
		message, cure string
	}
	type occurrence struct {
		kind
		at problem.Position
	}
	r := &Report{Problems: []*Finding{}, Prefabs: prefabs}
	known, seen, groups := baseline.fingerprints(), map[occurrence]bool{}, map[kind]*Finding{}
	for _, p := range slices.SortedStableFunc(slices.Values(problems), compare) {
		k := kind{p.Code, p.Message, p.Cure}
		if seen[occurrence{k, p.Position}] { // a source is checked with each file that places it
			continue
		}
		seen[occurrence{k, p.Position}] = true
		if f := fingerprintOf(p.Code, p.Position.File, p.Message); known[f] > 0 && p.Severity != problem.Note {
			known[f]--
			r.Known++
			continue
		}
		switch p.Severity {
		case problem.Error:
			r.Errors++
		case problem.Warning:
			r.Warnings++
		}
		if f := groups[k]; f != nil {
			f.Count, f.Repeats = f.Count+1, append(f.Repeats, Place(p.Position))
			continue
		}
		groups[k] = &Finding{Code: p.Code, Severity: p.Severity.String(), Place: Place(p.Position), Message: p.Message, Cure: p.Cure, Count: 1}
		r.Problems = append(r.Problems, groups[k])
	}
	return r
}

func compare(a, b *problem.Problem) int {
	// A missing Gem comes before the many prefabs that then lack a source.
	inPrefab := func(p *problem.Problem) int { return strings.Count(path.Ext(p.Position.File), ".prefab") }
	return cmp.Or(
		cmp.Compare(a.Severity, b.Severity), cmp.Compare(inPrefab(a), inPrefab(b)), cmp.Compare(a.Position.File, b.Position.File),
		cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Position.Column, b.Position.Column))
}

// A fingerprint is what stays of a problem when lines move, or when the project
// is checked on another machine.
type fingerprint struct {
	code          problem.Code
	file, message string
}

var (
	lineNumbers = regexp.MustCompile(`:\d+|line \d+`)
	folders     = regexp.MustCompile(`(^|\s)(/|[A-Za-z]:[/\\])\S*[/\\]`)
)

func fingerprintOf(code problem.Code, file, message string) fingerprint {
	if file = strings.ReplaceAll(file, `\`, "/"); path.IsAbs(file) || strings.Contains(file, ":/") {
		file = path.Join(path.Base(path.Dir(file)), path.Base(file))
	}
	return fingerprint{code, file, lineNumbers.ReplaceAllString(folders.ReplaceAllString(message, " "), "")}
}

func (r *Report) fingerprints() map[fingerprint]int {
	counts := map[fingerprint]int{}
	if r != nil {
		for _, f := range r.Problems {
			for _, at := range append([]Place{f.Place}, f.Repeats...) {
				counts[fingerprintOf(f.Code, at.File, f.Message)]++
			}
		}
	}
	return counts
}

// ReadBaseline reads a report that was saved as JSON.
func ReadBaseline(name string) (*Report, error) {
	const cure = "make one with `facet check DIR --json > %s`"
	data, err := jsondoc.ReadFile(nil, name, name)
	if err != nil {
		return nil, fmt.Errorf("baseline %w; "+cure, err, filepath.Base(name))
	}
	root, err := jsondoc.Parse(name, data, jsondoc.Options{Comments: true})
	if err != nil {
		return nil, fmt.Errorf("baseline %w", err)
	}
	r := new(Report)
	if json.Unmarshal([]byte(root.String()), r) != nil || r.Problems == nil || slices.Contains(r.Problems, nil) {
		return nil, fmt.Errorf("%s is not a baseline; "+cure, name, filepath.Base(name))
	}
	return r, nil
}

// Failed reports whether there are errors or, if strict, warnings.
func (r *Report) Failed(strict bool) bool { return r.Errors > 0 || strict && r.Warnings > 0 }

// Findings returns a line for each finding, and for the first of its repeats.
func (r *Report) Findings() string {
	const shownRepeats = 3
	var text strings.Builder
	for _, f := range r.Problems {
		p := problem.Problem{Position: problem.Position(f.Place), Message: f.Severity + ": " + f.Message, Cure: f.Cure}
		fmt.Fprintf(&text, "%v [%s]\n", &p, string(f.Code))
		for _, at := range f.Repeats[:min(len(f.Repeats), shownRepeats)] {
			fmt.Fprintf(&text, "    also at %v\n", at)
		}
		if more := len(f.Repeats) - shownRepeats; more > 0 {
			fmt.Fprintf(&text, "    and at %s\n", Count(more, "more place"))
		}
	}
	return text.String()
}

// WriteText writes the report for people: its findings, then a summary.
func (r *Report) WriteText(w io.Writer) error {
	summary := fmt.Sprintf("%s checked: %s, %s", Count(r.Prefabs, "prefab"), Count(r.Errors, "error"), Count(r.Warnings, "warning"))
	if r.Known > 0 {
		summary += fmt.Sprintf(", and %d in the baseline", r.Known)
	}
	_, err := fmt.Fprintln(w, r.Findings()+summary)
	return err
}

// Count returns "1 prefab" or "2 prefabs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
