package prefab

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

// checkAuthored checks the services of the entities as the editor holds them.
// The components of one that fails go pending when it is opened.
func (x *export) checkAuthored() {
	isEditor := func(c entity.Component) bool { return c.Type.Descriptor().Kind == entity.Editor }
	for _, d := range x.drafts {
		if d.broken || !d.editorOnly && !slices.ContainsFunc(d.stored, isEditor) {
			continue // already reported, or the same as what was exported
		}
		if _, err := entity.NewTemplate(d.name, d.stored...); err != nil {
			x.failComposition(d, err, " (in the editor)")
		}
	}
}

// checkFiles looks for the prefabs and other assets that properties name.
func (x *export) checkFiles(fsys fs.FS) {
	exists := map[string]bool{"": true}
	for _, d := range x.drafts {
		reported := map[string]bool{} // an exporter often passes its own property on
		for _, c := range slices.Concat(d.stored, d.components) {
			check := func(ref *string) {
				name := *ref
				if _, known := exists[name]; !known {
					_, err := fs.Stat(fsys, prefabdoc.Clean(name))
					exists[name] = err == nil
				}
				if !exists[name] && !reported[name] {
					reported[name] = true
					x.fail(d, d.positionOf(c.Type), prefabdoc.MissingAsset, fs.ErrNotExist,
						fmt.Sprintf("%s names %q, which is not found", c.Type.Name(), name), prefabdoc.MissingCure)
				}
			}
			values.Visit(x.planOf(c.Type), addressOf(c), property.PrefabRef, check)
			values.Visit(x.planOf(c.Type), addressOf(c), property.AssetRef, check)
		}
	}
}

// checkWith reports what a Gem's own check finds. A missing file is left to checkFiles.
func (x *export) checkWith(fsys fs.FS, check func(fs.FS, entity.Component) error) {
	for _, d := range x.drafts {
		for _, c := range d.components {
			err := check(fsys, c)
			if err == nil || errors.Is(err, fs.ErrNotExist) {
				continue
			}
			p, ok := errors.AsType[*problem.Problem](err)
			if !ok {
				p = &problem.Problem{Message: err.Error()}
			}
			x.fail(d, d.positionOf(c.Type), prefabdoc.BadAsset, err, c.Type.Name()+": "+p.Message, p.Cure)
		}
	}
}
