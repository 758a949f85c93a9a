package shipment

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A doubt is a reason not to ship a file unasked.
type doubt struct {
	path string // of the file, or of a folder that holds it
	why  string // follows the path in a sentence
	// mild is true if being named in a shipped prefab settles it.
	mild bool
}

// A root is a folder that the project names as a source of its files.
type root struct{ dir, real string }

// addRoot notes a folder. One that is a link counts as what it leads to.
func (s *Selector) addRoot(dir string) {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		s.roots = append(s.roots, root{dir, real})
	}
}

// rootOf returns the first root that holds a path, and the path's name in it.
func (s *Selector) rootOf(path string) (r root, name string, ok bool) {
	for _, r := range s.roots {
		if name, ok := inside(r.dir, path); ok {
			return r, name, true
		}
	}
	return root{}, "", false
}

// unlinked returns where a path leads, spelt from its root if it has one.
func (s *Selector) unlinked(path string) (target string, rooted bool) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path, true // reading it will say what is wrong
	}
	for _, r := range s.roots {
		if name, ok := inside(r.real, real); ok {
			return filepath.Join(r.dir, name), true
		}
	}
	return real, false
}

// doubtOfPlace checks a file by where it is and where it leads. The result is
// nil if nothing speaks against it.
func (s *Selector) doubtOfPlace(path string) *doubt {
	r, _, ok := s.rootOf(path)
	if !ok {
		return &doubt{path: path, why: "is outside the project and its Gems"}
	}
	target, rooted := s.unlinked(path)
	if !rooted {
		link := path
		for above := filepath.Dir(path); above != r.dir; above = filepath.Dir(above) {
			if to, rooted := s.unlinked(above); !rooted {
				link, target = above, to
			}
		}
		return &doubt{path: link, why: "is a link out of the project, to " + target}
	}
	if target != path {
		if d := s.doubtOfName(target); d != nil {
			return &doubt{path: path, why: fmt.Sprintf("leads through a link to %s, which %s", s.project.ShortPath(d.path), d.why)}
		}
	}
	return s.doubtOfName(path)
}

func (s *Selector) doubtOfName(path string) *doubt {
	r, name, _ := s.rootOf(path)
	if top, _, _ := strings.Cut(name, "/"); r.dir == s.project.Dir && strings.EqualFold(top, "user") {
		return &doubt{path: path, why: "is among the user's own files"}
	}
	if ignored := s.ignored(path); ignored != "" {
		return &doubt{path: ignored, why: "is ignored by git", mild: true}
	}
	if hidden := s.hidden(path); hidden != "" {
		return &doubt{path: hidden, why: "is hidden", mild: true}
	}
	return nil
}

// ignored returns the file, or the outermost folder that holds it, that git ignores.
func (s *Selector) ignored(path string) string {
	r, name, ok := s.rootOf(path)
	if !ok {
		return ""
	}
	if name, ok = inside(r.real, s.git.ignored(r.real, filepath.Join(r.real, name))); !ok {
		return ""
	}
	return filepath.Join(r.dir, name)
}

// hidden returns the file, or the outermost folder that holds it, whose name
// starts with a dot. Those above a Gem's own folder do not count.
func (s *Selector) hidden(path string) string {
	for _, r := range slices.Backward(s.roots) {
		if name, ok := inside(r.dir, path); ok {
			if part := hiddenPart(name); part != "" {
				return filepath.Join(r.dir, part)
			}
			break
		}
	}
	return ""
}

// doubtOfContent finds a key or a saved world, under either name if it is a link.
func (s *Selector) doubtOfContent(path string) (*doubt, error) {
	why, err := secretIn(path, s.buffer)
	if target, _ := s.unlinked(path); why == "" && err == nil && target != path {
		why, err = secretIn(target, s.buffer)
	}
	if why == "" {
		return nil, err
	}
	return &doubt{path: path, why: why}, nil
}
