package launcher

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/host/plan"
)

// diskAssets returns the data folder's assets over those of the project.
func diskAssets(dir string, pl *plan.Plan) fs.FS {
	exported := filepath.Join(dir, plan.AssetsDir)
	all := assets.New(append([]string{exported}, pl.Folders...)...)
	if slices.ContainsFunc(pl.Modules, func(m plan.Module) bool { return m.Editor }) {
		return all // it can export a prefab as it loads it
	}
	return exportedOnly{all, assets.New(exported)}
}

// exportedOnly refuses a prefab that has no exported copy. Read from its source,
// it would spawn without what its editor components build.
type exportedOnly struct {
	*assets.FS
	exported *assets.FS
}

var errNotExported = errors.New("it was not exported; facet check says why, unless it is new or excluded")

func (e exportedOnly) Open(name string) (fs.File, error) {
	if err := e.refusal(name); err != nil {
		return nil, err
	}
	return e.FS.Open(name)
}

func (e exportedOnly) Stat(name string) (fs.FileInfo, error) {
	if err := e.refusal(name); err != nil {
		return nil, err
	}
	return e.FS.Stat(name)
}

func (e exportedOnly) refusal(name string) error {
	if assets.IsPrefab(name) && e.exported.Locate(name) == "" && e.Locate(name) != "" {
		return &fs.PathError{Op: "open", Path: name, Err: errNotExported}
	}
	return nil
}
