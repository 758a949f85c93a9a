package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/host/tools"
)

// WriteDefinitions writes the files that the project's modules have for the tools of
// other languages, and tells out of each.
func (w *Workspace) WriteDefinitions(ctx context.Context, out io.Writer) error {
	c, err := w.content(gem.Editor)
	if err != nil {
		return err
	}
	var files []gem.DefinitionFile
	if err := w.askTools(ctx, c, &files, func(result string) tools.Request {
		return tools.Request{Definitions: &tools.Definitions{Result: result}}
	}); err != nil {
		return err
	}
	if len(files) == 0 {
		return errors.New("none of the project's Gems has definitions to write; for scripts, run facet gem enable Lua")
	}
	for _, f := range files {
		name, err := filepath.Localize(f.Name)
		if err != nil {
			return fmt.Errorf("a Gem's definitions name the file %q, which is not inside the project; correct its Definitions", f.Name)
		}
		path := filepath.Join(w.Project.Dir, name)
		if old, err := os.ReadFile(path); err == nil && f.Keep {
			if string(old) != f.Text {
				fmt.Fprintf(out, "kept %s; %s\n", f.Name, f.Advice)
			}
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), atomicfile.Write(path, []byte(f.Text))); err != nil {
			return err
		}
		fmt.Fprintln(out, "wrote", f.Name)
	}
	return nil
}
