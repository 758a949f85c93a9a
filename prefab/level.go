package prefab

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
)

// LevelBus tells of each spawn with [AsLevel], once its entities exist and before
// any is initialised. A handler may destroy some, and must not keep the instance's slice.
var LevelBus = entity.NewWorldBus[func(Ref, Instance)]("LevelSpawning")

// LevelStartedBus tells of each spawn with [AsLevel], once its entities are active.
var LevelStartedBus = entity.NewWorldBus[func(Ref)]("LevelStarted")

// FindLevel returns the prefab that a level's path or bare name stands for.
// The path may be that of the .spawnable which O3DE makes of the prefab.
func FindLevel(files fs.FS, name string) (Ref, error) {
	if name == "" {
		return "", nil
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	stem := name
	if ext := path.Ext(name); strings.EqualFold(ext, ".prefab") || strings.EqualFold(ext, ".spawnable") {
		stem = strings.TrimSuffix(name, ext)
	}
	own := path.Base(stem) + ".prefab"
	for _, candidate := range []string{
		stem + ".prefab", path.Join(stem, own), path.Join("Levels", stem+".prefab"), path.Join("Levels", stem, own),
		name, path.Join("Levels", name), // last, as a program may have the level's name
	} {
		if info, err := fs.Stat(files, candidate); err == nil && !info.IsDir() {
			return Ref(candidate), nil
		}
	}
	cure := "give the path of a .prefab in the project"
	if known := someLevels(files); known != nil {
		cure += ", such as " + strings.Join(known, " or ")
	}
	return "", &problem.Problem{Message: fmt.Sprintf("level %q: %v", name, fs.ErrNotExist), Cure: cure, Err: fs.ErrNotExist}
}

func someLevels(files fs.FS) (found []string) {
	_ = fs.WalkDir(files, "Levels", func(name string, _ fs.DirEntry, _ error) error { // it only makes a hint
		if strings.EqualFold(path.Ext(name), ".prefab") {
			found = append(found, name)
		}
		if len(found) == 3 {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
