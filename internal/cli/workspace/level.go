package workspace

import (
	"cmp"
	"path/filepath"

	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/prefab"
)

// loadLevelSetting is where an O3DE project names its first level.
const loadLevelSetting = "/O3DE/Autoexec/ConsoleCommands/LoadLevel"

// startLevel finds the level that was asked for, or else the project's own.
func (w *Workspace) startLevel(c content, asked string) (prefab.Ref, error) {
	name := cmp.Or(asked, w.Project.Level)
	if name == "" {
		if err := c.settings.Decode(loadLevelSetting, &name); err != nil {
			return "", err
		}
	}
	return c.findLevel(name)
}

// findLevel also takes a path on disk, as a shell completes it.
func (c content) findLevel(name string) (prefab.Ref, error) {
	level, err := launcher.FindLevel(c.files, name)
	if absolute, absErr := filepath.Abs(name); err != nil && absErr == nil {
		for _, dir := range c.files.Dirs() {
			if inside, relErr := filepath.Rel(dir, absolute); relErr == nil && filepath.IsLocal(inside) {
				if level, err := launcher.FindLevel(c.files, inside); err == nil {
					return level, nil
				}
			}
		}
	}
	return level, err
}
