// Package plan defines what the facet command hands to a launcher: a data folder
// with the resolved modules, the merged settings and the exported prefabs.
// The folder is the same during development, beside a shipped launcher, and
// embedded in one. A launcher only meets the data built with it, so the format
// has no version.
package plan

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/settings"
)

// The entries of a data folder.
const (
	File         = "plan.json"
	SettingsFile = "settings.json"
	AssetsDir    = "assets"
)

// Archive is the name under which a data folder is embedded, as a ZIP file. One
// file, unlike a folder, can be embedded whatever the assets are called.
const Archive = "facet_data.zip"

// DataVariable is the environment variable that names the data folder of a
// launcher started by the facet command.
const DataVariable = "FACET_DATA"

// ShippedDataDir is the name of the data folder beside a shipped launcher.
const ShippedDataDir = "data"

// A Plan is what a launcher is to run.
type Plan struct {
	Project string
	Kind    gem.Kind
	Level   string
	Modules []Module // dependencies first
	// Folders are searched for the assets that AssetsDir lacks. A shipped
	// launcher has none.
	Folders []string
	// Origins says which file set each setting, for errors. A shipped launcher has none.
	Origins []settings.Origin
}

// A Module is one module of a Gem.
type Module struct {
	Name   string
	Gem    string
	Needs  []string
	Editor bool
	// Library is absolute, or relative to the data folder. It is empty for a
	// module that is linked into the launcher.
	Library string
}

// Read reads the plan in a data folder.
func Read(data fs.FS) (*Plan, error) {
	text, err := fs.ReadFile(data, File)
	if err != nil {
		return nil, err
	}
	p := new(Plan)
	if err := json.Unmarshal(text, p); err != nil {
		return nil, fmt.Errorf("%s: %w", File, err)
	}
	return p, nil
}

// Write saves the plan in a data folder.
func (p *Plan) Write(dir string) error {
	text, err := json.MarshalIndent(p, "", "    ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, File), text, 0o644)
}
