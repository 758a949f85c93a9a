package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
)

// readObject reads a manifest from fsys, or from disk if that is nil.
func readObject(fsys fs.FS, path, shown string) (*jsondoc.Node, error) {
	data, err := jsondoc.ReadFile(fsys, path, shown)
	if err != nil {
		return nil, err
	}
	return jsondoc.Parse(shown, data, jsondoc.Options{})
}

// fields reads the members of a manifest and collects what is wrong with them.
// Its methods take an absent or null member as an empty one.
type fields struct {
	problems problem.List
}

func (f *fields) report(at *jsondoc.Node, message, cure string) {
	f.add(at.Position(), problem.Error, message, cure)
}

func (f *fields) add(at problem.Position, severity problem.Severity, message, cure string) {
	f.problems = append(f.problems, &problem.Problem{Position: at, Code: BadManifest, Severity: severity, Message: message, Cure: cure})
}

// expect returns member if it is of the given kind, and otherwise nil.
func (f *fields) expect(member *jsondoc.Node, kind jsondoc.Kind) *jsondoc.Node {
	switch member.Kind() {
	case kind:
		return member
	case jsondoc.Absent, jsondoc.Null:
	default:
		subject := "this entry"
		if member.Name() != "" {
			subject = fmt.Sprintf("%q", member.Name())
		}
		f.report(member, fmt.Sprintf("%s is %s", subject, member.Kind()), "make it "+kind.String())
	}
	return nil
}

func (f *fields) text(member *jsondoc.Node) string { return f.expect(member, jsondoc.String).Text() }

// name returns the mandatory member of a manifest.
func (f *fields) name(root *jsondoc.Node, key string) string {
	name, _ := root.Get(key).Str()
	if name = strings.TrimSpace(name); name == "" {
		f.report(root, fmt.Sprintf("the manifest has no %q", key), fmt.Sprintf(`make it an object with %q: "MyName"`, key))
	}
	return name
}

// entries returns the elements of a list, without blank ones.
func (f *fields) entries(member *jsondoc.Node) []*jsondoc.Node {
	return slices.DeleteFunc(slices.Clone(f.expect(member, jsondoc.Array).Children()), func(entry *jsondoc.Node) bool {
		return entry.Kind() == jsondoc.Null || entry.Kind() == jsondoc.String && strings.TrimSpace(entry.Text()) == ""
	})
}

func (f *fields) texts(member *jsondoc.Node) []string {
	var texts []string
	for _, entry := range f.entries(member) {
		if text := f.text(entry); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// folders returns a list of paths, with the relative ones joined to base.
func (f *fields) folders(member *jsondoc.Node, base string) []string {
	paths := f.texts(member)
	for i, path := range paths {
		paths[i] = joinPath(base, path)
	}
	return paths
}

// joinPath resolves a path from a manifest, which may have been written on Windows.
func joinPath(base, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// requirement reads a string, or an object with "name" and "optional".
func (f *fields) requirement(entry *jsondoc.Node) (Requirement, bool) {
	text, ok := entryText(entry).Str()
	if !ok {
		f.report(entry, "this entry names nothing", `write "Name" or {"name": "Name", "optional": true}`)
		return Requirement{}, false
	}
	r, err := parseRequirement(text)
	if err != nil {
		f.report(entry, err.Error(), requirementCure)
		return Requirement{}, false
	}
	r.Optional, _ = f.expect(entry.Get("optional"), jsondoc.Bool).Bool()
	r.Position = entry.Position()
	if entry.Get("optional") != nil {
		r.form = objectWithOptional
	} else if entry.Kind() == jsondoc.Object {
		r.form = objectWithoutOptional
	}
	return r, true
}

func entryText(entry *jsondoc.Node) *jsondoc.Node {
	if entry.Kind() == jsondoc.Object {
		return entry.Get("name")
	}
	return entry
}

func (f *fields) requirements(member *jsondoc.Node) []Requirement {
	var list []Requirement
	for _, entry := range f.entries(member) {
		if r, ok := f.requirement(entry); ok {
			list = append(list, r)
		}
	}
	return list
}

// version returns a version, or 0.0.0 in place of none or a template's placeholder.
func (f *fields) version(member *jsondoc.Node) version {
	text := member.Text()
	if member.Kind() == jsondoc.Null || text == "" || text[0] == '$' {
		text = noVersion
	}
	v, err := parseVersion(text)
	if err != nil {
		f.add(member.Position(), problem.Warning, fmt.Sprintf("%v, so it counts as %s", err, noVersion), "write one like 1.2.0")
		v, _ = parseVersion(noVersion)
	}
	return v
}

// object returns member if it is an object, and warns of its members that are
// not among known. They are not errors, as a later Facet may know them.
func (f *fields) object(member *jsondoc.Node, known ...string) *jsondoc.Node {
	member = f.expect(member, jsondoc.Object)
	for _, child := range member.Children() {
		if slices.Contains(known, child.Name()) {
			continue
		}
		cure := "use " + strings.Join(known, ", ")
		if near := nearest.Name(child.Name(), known); near != "" {
			cure = fmt.Sprintf("did you mean %q?", near)
		}
		f.problems = append(f.problems, &problem.Problem{
			Position: child.NamePosition(), Code: UnknownKey, Severity: problem.Warning,
			Message: fmt.Sprintf("%q has no member %q", member.Name(), child.Name()), Cure: cure,
		})
	}
	return member
}

// warnOfTypos warns of members that look like an absent one of the keys. Other
// members may be O3DE's, or another tool's.
func (f *fields) warnOfTypos(root *jsondoc.Node, keys ...string) {
	for _, child := range root.Children() {
		if near := nearest.Within(2, child.Name(), keys); near != "" && root.Get(near).Kind() == jsondoc.Absent {
			f.problems = append(f.problems, &problem.Problem{
				Position: child.NamePosition(), Code: UnknownKey, Severity: problem.Warning,
				Message: fmt.Sprintf("%q is ignored", child.Name()), Cure: fmt.Sprintf("did you mean %q?", near),
			})
		}
	}
}

// withSeverity returns copies of the problems in err.
func withSeverity(severity problem.Severity, err error) problem.List {
	list, ok := errors.AsType[problem.List](err)
	if !ok {
		if p, ok := errors.AsType[*problem.Problem](err); ok {
			list = problem.List{p}
		}
	}
	var copies problem.List
	for _, p := range list {
		c := *p
		c.Severity = severity
		copies = append(copies, &c)
	}
	return copies
}
