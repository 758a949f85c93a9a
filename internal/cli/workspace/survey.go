package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

// A survey holds the prefabs that can be read, each with the sources of the
// instances that are left out of it.
type survey map[prefab.Ref]map[string]bool

// surveyPrefabs fails where a prefab has lost something since an earlier survey.
// A run only warns of that, but a reload would trade a whole game for a broken one.
func surveyPrefabs(files fs.FS, refs []prefab.Ref, before survey) (survey, error) {
	loader, now := prefabdoc.NewLoader(files, nil), survey{}
	var unreadable error
	lost := map[string]*problem.Problem{} // by message, since a source may be placed often
	for _, ref := range refs {
		doc, err := loader.Load(string(ref))
		if err != nil {
			if before[ref] != nil {
				unreadable = errors.Join(unreadable, err)
			}
			continue
		}
		now[ref] = map[string]bool{}
		for _, p := range doc.Problems {
			if cause, ok := errors.AsType[*prefabdoc.SourceError](p); ok && p.Severity == problem.Error {
				if now[ref][cause.Source] = true; before[ref] != nil && !before[ref][cause.Source] {
					lost[p.Message] = cmp.Or(lost[p.Message], p)
				}
			}
		}
	}
	var problems problem.List
	for _, message := range slices.Sorted(maps.Keys(lost)) {
		problems = append(problems, lost[message])
	}
	return now, cmp.Or(unreadable, problems.Err())
}
