package project

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
)

// String returns the demand with what led to it: "Arena > Combat > Steering>=2.0".
func (d *demand) String() string { return strings.Join(d.chain(), " > ") + d.Versions }

// explain says why a demand cannot be met, at the entry that led to it.
func (r *resolution) explain(d *demand) *problem.Problem {
	p := &problem.Problem{Position: d.root().Position}
	known := r.known[d.Name]
	accepted := slices.IndexFunc(known, func(g *Gem) bool { return d.accepts(g.version) })
	var reason string
	switch {
	case r.project.Unreadable(d.Name) != nil:
		p.Code, reason, p.Cure = MissingGem, "its gem.json cannot be read", "correct that file"
	case len(known) == 0:
		p.Code, reason, p.Cure = MissingGem, "no Gem of that name was found", r.cureMissing(d.Name)
	case accepted < 0:
		p.Code, reason = GemVersion, "found only "+describeVersions(known)
		p.Cure = fmt.Sprintf("add a version that fits, or change the requirement in %s", d.Position.File)
	case len(r.solver.fits(d.Requirement)) == 0:
		g, engine := known[accepted], r.project.Engine
		p.Code = IncompatibleEngine
		reason = fmt.Sprintf("%s in %s needs %s, but the engine is %s %s", g.Version, g.shownDir, g.needs, engine.Name, engine.Version)
		p.Cure = "use another version of the Gem or the engine, or add this engine to the Gem's compatible_engines"
	default:
		p.Code, reason = GemConflict, fmt.Sprintf("conflicts with %s (found %s)", r.rivals(d), describeVersions(known))
		p.Cure = "only one version of a Gem can be used, so relax one of these requirements"
	}
	p.Message = fmt.Sprintf("%s: %s", d, reason)
	return p
}

func describeVersions(gems []*Gem) string {
	texts := make([]string, len(gems))
	for i, g := range gems {
		texts[i] = g.Version + " in " + g.shownDir
		if g.badVersion != "" {
			texts[i] += fmt.Sprintf(" (its gem.json has %q, which is not a version)", g.badVersion)
		}
	}
	return strings.Join(texts, ", ")
}

// rivals names the other demands on the version of the Gem that d asks for.
func (r *resolution) rivals(d *demand) string {
	var rivals []string
	for _, other := range r.demands[d.Name] {
		if other.Versions != "" && other.Requirement != d.Requirement {
			rivals = append(rivals, other.String())
		}
	}
	if len(rivals) == 0 {
		return "what the other Gems require"
	}
	return strings.Join(rivals, " and ")
}

func (r *resolution) cureMissing(name string) string {
	p := r.project
	if dir := filepath.Join(p.Dir, "Gems", name); holdsGem(dir) && !slices.Contains(p.GemDirs, dir) {
		return fmt.Sprintf("add %q to external_subdirectories in project.json", p.ShortPath(dir))
	}
	general := "add its folder to external_subdirectories in project.json, or name it with --gems"
	if p.Engine == nil && p.engine.Name != "" {
		general = "if it comes with O3DE, name the engine's folder with --o3de; otherwise " + general
	}
	if near := nearest.Name(name, slices.Sorted(maps.Keys(r.known))); near != "" {
		return fmt.Sprintf("did you mean %s? If not, %s", near, general)
	}
	return general
}
