package tools

import (
	"encoding/json"
	"os"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
)

// Definitions collects what the modules tell the tools of other languages.
type Definitions struct {
	// Result is the file that gets a list of [gem.DefinitionFile] as JSON.
	Result string
}

func (d *Definitions) run(a *app.App) error {
	var files []gem.DefinitionFile
	for _, m := range a.Modules().Modules() {
		if m.Module.Definitions != nil {
			files = append(files, m.Module.Definitions(a.World())...)
		}
	}
	return writeResult(d.Result, files)
}

func writeResult(file string, result any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}
