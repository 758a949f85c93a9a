package shipment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
	"github.com/facet-engine/facet/settings"
)

// Doubtful is the code of a file that may be private, of which the project has
// not said whether to ship it.
const Doubtful problem.Code = "doubtful_file"

// mostListed is how many doubtful files one refusal names.
const mostListed = 50

// A Selector decides which of a project's files one build may ship.
type Selector struct {
	project          *project.Project
	files            *assets.FS
	include, exclude patterns
	roots            []root // the project's first
	git              gitIgnores
	buffer           []byte
	problems         problem.List
	reported         map[string]bool
}

// NewSelector returns a selector for a project with these Gems and assets.
func NewSelector(ctx context.Context, p *project.Project, gems []*project.Gem, files *assets.FS) *Selector {
	s := &Selector{
		project: p, files: files, include: parsePatterns(p.Ship.Include), exclude: parsePatterns(p.Ship.Exclude),
		git: gitIgnores{ctx, map[[2]string]*gitFolder{}}, buffer: make([]byte, chunkSize), reported: map[string]bool{},
	}
	s.addRoot(p.Dir)
	if p.Engine != nil {
		s.addRoot(p.Engine.Dir)
	}
	for _, g := range gems {
		if !g.BuiltIn {
			s.addRoot(g.Dir)
		}
	}
	for _, dir := range files.Dirs() {
		if _, _, ok := s.rootOf(dir); !ok { // a setting names it
			s.addRoot(dir)
		}
	}
	return s
}

// Err returns the doubtful files that have been met, if there are any.
func (s *Selector) Err() error {
	if more := len(s.problems) - mostListed; more > 0 {
		return append(s.problems[:mostListed:mostListed], &problem.Problem{Code: Doubtful, Message: fmt.Sprintf("%d more files are doubtful", more)})
	}
	return s.problems.Err()
}

// A candidate is a file that the project does not exclude.
type candidate struct {
	assets.File
	names []string // that patterns may give it: among the assets, and in the project
	doubt *doubt
	// optional is true for what is left out in silence, unless it is asked for.
	optional, shipped bool
}

// Assets returns those of all the files that a build into the folder out ships,
// and notes the doubtful ones. The level is the one to start with, or "".
func (s *Selector) Assets(all []assets.File, level, out string) (shipped []assets.File) {
	candidates := s.candidates(all, findBuilds(all, out, s.roots))
	s.addUsed(candidates, level)
	for _, c := range candidates {
		switch {
		case c.shipped && c.Path != "" && !slices.ContainsFunc(c.names, s.include.single):
			d, err := s.doubtOfContent(c.Path)
			if errors.Is(err, fs.ErrNotExist) {
				continue // a build beside this one has just removed it
			} else if err != nil {
				d = &doubt{path: c.Path, why: fmt.Sprintf("cannot be read (%v)", errors.Unwrap(err))}
			}
			c.doubt, c.shipped = d, d == nil
		case !c.shipped && c.optional:
			continue
		}
		if c.shipped {
			shipped = append(shipped, c.File)
		} else {
			s.refuseAsset(c)
		}
	}
	return shipped
}

func (s *Selector) candidates(all []assets.File, earlier builds) (list []*candidate) {
	for _, f := range all {
		c := &candidate{File: f, names: []string{f.Name}}
		if name, ok := inside(s.project.Dir, f.Path); ok {
			c.names = append(c.names, name)
		}
		if f.Shadowed || earlier.files[f.Path] || isSettings(f.Name) || slices.ContainsFunc(c.names, s.exclude.cover) {
			continue
		}
		c.optional = !isAssetName(f.Name) || isGoProgram(f.Path)
		if f.Path != "" {
			c.doubt = s.doubtOfPlace(f.Path)
		}
		switch {
		case slices.ContainsFunc(c.names, s.include.single), !c.optional && slices.ContainsFunc(c.names, s.include.cover):
			c.shipped = true
		case c.doubt == nil:
			c.shipped = !c.optional
		case earlier.holds(f.Path), s.hidden(f.Path) != "" && s.ignored(f.Path) != "": // as a tool's cache is
			c.optional = true
		}
		list = append(list, c)
	}
	return list
}

// addUsed ships the level, and each file that a shipped prefab names. A doubt
// that this does not settle can no longer be passed over.
func (s *Selector) addUsed(candidates []*candidate, level string) {
	var unread []*candidate
	waiting := map[string]*candidate{}
	for _, c := range candidates {
		if c.shipped {
			unread = append(unread, c)
		} else {
			waiting[strings.ToLower(c.Name)] = c
		}
	}
	use := func(name string) {
		if c := waiting[strings.ToLower(name)]; c != nil && !c.shipped && strings.ContainsAny(name, "./") {
			c.optional, c.shipped = false, c.doubt == nil || c.doubt.mild
			unread = append(unread, c)
		}
	}
	use(level)
	for ; len(unread) > 0; unread = unread[1:] {
		if c := unread[0]; c.shipped && assets.IsPrefab(c.Name) {
			data, _ := jsondoc.ReadFile(s.files, c.Name, c.Name) // exporting it reports a failure
			document, _ := jsondoc.Parse(c.Name, data, prefabdoc.Syntax())
			eachString(document, use)
		}
	}
}

func eachString(n *jsondoc.Node, visit func(string)) {
	if text, ok := n.Str(); ok {
		visit(text)
	}
	for _, child := range n.Children() {
		eachString(child, visit)
	}
}

func (s *Selector) refuseAsset(c *candidate) {
	// The pattern is the path in the project or, for a file outside it, among the assets.
	name := c.names[len(c.names)-1]
	if below, _ := inside(c.doubt.path, c.Path); below != "." && strings.HasSuffix(name, "/"+below) {
		name = strings.TrimSuffix(name, below)
	}
	s.refuse(c.doubt, fmt.Sprintf("in project.json, list %q in facet.ship.exclude to leave it out, or in facet.ship.include to ship it", patternFor(name)))
}

func (s *Selector) refuse(d *doubt, cure string) {
	if !s.reported[d.path] {
		s.reported[d.path] = true
		s.problems = append(s.problems, &problem.Problem{
			Position: problem.Position{File: s.project.ShortPath(d.path)}, Code: Doubtful, Message: "it " + d.why + ", so the build stops", Cure: cure,
		})
	}
}

// CheckSettings notes the doubtful files from which values have been merged.
func (s *Selector) CheckSettings(registry *settings.Registry) {
	places := map[string]*doubt{}
	for _, o := range registry.Origins("") {
		file := filepath.FromSlash(o.Position.File)
		if !filepath.IsAbs(file) {
			file = filepath.Join(s.project.Dir, file)
		}
		if o.Position.File == "" || !exists(file) { // Facet or a built-in Gem set it
			continue
		}
		if _, known := places[file]; !known {
			places[file] = s.doubtOfPlace(file)
		}
		_, name, ok := s.rootOf(file)
		if !ok {
			name = filepath.Base(file)
		}
		d := places[file]
		switch {
		case s.include.single(name):
			continue
		case holdsKey([]byte(o.Value)) || passwordInURL.MatchString(o.Value):
			d = &doubt{path: file, why: "sets " + o.Pointer + " to a password or a key"}
		case keyName.MatchString(filepath.Base(file)):
			d = &doubt{path: file, why: namedAsKey}
		case d == nil || s.include.cover(name):
			continue
		case d.path != file:
			d = &doubt{path: file, why: fmt.Sprintf("is in %s, which %s", s.project.ShortPath(d.path), d.why)}
		}
		s.refuse(d, fmt.Sprintf("to leave its settings out, keep them in user/Registry and do not import them; "+
			"to ship them, list %q in facet.ship.include of project.json", patternFor(name)))
	}
}
