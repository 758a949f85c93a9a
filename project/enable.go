package project

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
)

const gemNames = "gem_names"

// Enable lists a requirement, such as "Steering>=1.2", in place of any other for
// that Gem. It does not look for the Gem, and moves no other entry. A sorted list
// stays sorted, as O3DE's tools keep it; in any other, a new Gem goes last.
func (m *Manifest) Enable(requirement string, optional bool) error {
	return m.enable(requirement, optional, false)
}

// Enable is [Manifest.Enable] with the Gems in view. It keeps the load order of the
// others wherever the order of the list can. In a project that is
// [Manifest.SharedWithO3DE], a Gem that O3DE could not use goes in facet.gem_names.
func (p *Project) Enable(requirement string, optional bool) error {
	name := entryName(jsondoc.NewString(requirement))
	facetOnly := p.SharedWithO3DE() && p.knows(name) && !p.usableByO3DE()[name]
	return p.keepingOrder(name, func() error { return p.enable(requirement, optional, facetOnly) })
}

func (m *Manifest) enable(requirement string, optional, facetOnly bool) error {
	r, err := parseRequirement(requirement)
	if err != nil {
		return &problem.Problem{Code: BadManifest, Message: err.Error(), Cure: requirementCure}
	}
	owner, texts := m.doc.Root, []string{r.String()}
	if facetOnly || slices.ContainsFunc(owner.Get("facet").Get(gemNames).Children(), naming(r.Name)) {
		owner = member(owner, "facet", jsondoc.NewObject())
	} else if m.SharedWithO3DE() {
		texts = r.forCMake()
	}
	list := member(owner, gemNames, jsondoc.NewArray())
	place := slices.IndexFunc(list.Children(), naming(r.Name))
	if place < 0 && slices.IsSortedFunc(list.Children(), byGemName) {
		place, _ = slices.BinarySearchFunc(list.Children(), jsondoc.NewString(r.Name), byGemName)
	} else if place < 0 {
		place = list.Len()
	}
	m.unlist(r.Name)
	for i, text := range texts {
		entry := jsondoc.NewString(text)
		if optional {
			entry = jsondoc.NewObject().Set("name", entry).Set("optional", jsondoc.NewBool(true))
		}
		list.Insert(place+i, entry)
	}
	return m.refresh()
}

// Disable takes the Gem of that name off the project's lists, enabled_gems.cmake
// among them. The Gem stays active if another depends on it. The error is
// [MissingGem] if the project does not list it.
func (m *Manifest) Disable(name string) error {
	if !slices.ContainsFunc(m.Gems, func(r Requirement) bool { return r.Name == name }) {
		listed := make([]string, len(m.Gems))
		for i, r := range m.Gems {
			listed[i] = r.Name
		}
		p := &problem.Problem{
			Position: problem.Position{File: projectFile}, Code: MissingGem,
			Message: name + " is not in gem_names", Cure: "see facet gem list",
		}
		if near := nearest.Name(name, listed); near != "" {
			p.Cure = "did you mean " + near + "?"
		}
		return p
	}
	m.unlist(name)
	return m.refresh()
}

// Disable is [Manifest.Disable], and keeps the load order of the other Gems
// wherever the order of the list can.
func (p *Project) Disable(name string) error {
	return p.keepingOrder(name, func() error { return p.Manifest.Disable(name) })
}

func (m *Manifest) lists() []*jsondoc.Node {
	return []*jsondoc.Node{m.doc.Root.Get(gemNames), m.doc.Root.Get("facet").Get(gemNames)}
}

func (m *Manifest) unlist(name string) {
	m.legacy.remove(name)
	for _, list := range m.lists() {
		list.DeleteFunc(naming(name))
	}
}

func entryName(entry *jsondoc.Node) string {
	r, _ := parseRequirement(entryText(entry).Text()) // the name comes before any mistake
	return r.Name
}

func naming(name string) func(*jsondoc.Node) bool {
	return func(entry *jsondoc.Node) bool { return entryName(entry) == name }
}

func byGemName(a, b *jsondoc.Node) int { return strings.Compare(entryName(a), entryName(b)) }

// keepingOrder edits the entry of the named Gem. A Gem loads its dependencies early, so
// adding or removing one can move others. The entries are then rearranged, if that
// brings the old order back.
func (p *Project) keepingOrder(name string, edit func() error) error {
	before, _ := p.Resolve()
	if err := edit(); err != nil {
		return err
	}
	kept := func() bool {
		after, _ := p.Resolve()
		_, _, swapped := Swapped(before, after)
		return !swapped
	}
	if kept() {
		return nil
	}
	places, edited := placesOf(before), p.doc.Bytes()
	editedLast := func(entry *jsondoc.Node) int {
		if entryName(entry) == name {
			return 1
		}
		return 0
	}
	asLoaded := func(entry *jsondoc.Node) int { return cmp.Or(places[entryName(entry)], len(before)+1) }
	for _, rank := range []func(*jsondoc.Node) int{editedLast, asLoaded} {
		for _, list := range p.lists() {
			list.SortFunc(func(a, b *jsondoc.Node) int { return cmp.Compare(rank(a), rank(b)) })
		}
		if err := p.refresh(); err != nil || kept() {
			return err
		}
	}
	return p.parse(edited)
}

// placesOf numbers Gems from 1.
func placesOf(gems []*Gem) map[string]int {
	places := make(map[string]int, len(gems))
	for i, g := range gems {
		places[g.Name] = i + 1
	}
	return places
}

// Swapped compares two results of [Project.Resolve]. It names two Gems, if there are
// any, of which the first now loads before the second and used to load after it.
func Swapped(before, after []*Gem) (first, second string, ok bool) {
	places := placesOf(before)
	for _, g := range after {
		switch place := places[g.Name]; {
		case place == 0:
		case place < places[first]:
			return first, g.Name, true
		default:
			first = g.Name
		}
	}
	return "", "", false
}
