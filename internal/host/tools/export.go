package tools

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
)

const (
	// maxExported bounds the copies together, since many small files can each place one large prefab.
	maxExported = 1 << 30
	// maxKept is how much may be exported before the compiled prefabs are let go.
	maxKept = 64 << 20
)

// Export writes runtime-only copies of prefabs.
type Export struct {
	// Dir gets each copy under the prefab's name.
	Dir string
	// Prefabs lists all of the project's, since code may name any. One that
	// fails is left out with a warning.
	Prefabs []prefab.Ref
	// Level must export, with all the prefabs that it names. It may be empty.
	Level prefab.Ref
	// Replaces is the Dir of a running game's export, if any. What is there must export too.
	Replaces string
}

func (x *Export) wasExported(ref prefab.Ref) bool {
	if x.Replaces == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(x.Replaces, filepath.FromSlash(string(ref))))
	return err == nil
}

// require loads a prefab and all that it names, and logs what is skipped in them.
func require(library *prefab.Library, ref prefab.Ref, seen map[prefab.Ref]bool) error {
	if ref == "" || seen[ref] {
		return nil
	}
	seen[ref] = true
	spawnable, err := library.Load(ref)
	if err != nil {
		return err
	}
	for _, named := range spawnable.Prefabs() {
		if err := require(library, named, seen); err != nil {
			return fmt.Errorf("%w\n    named in %s", err, ref)
		}
	}
	return nil
}

func (x *Export) run(a *app.App) error {
	required := map[prefab.Ref]bool{}
	if err := require(a.Prefabs(), x.Level, required); err != nil {
		return err
	}
	a.Prefabs().Forget() // or a large level would be held twice
	// What is skipped in the level's prefabs has been logged, and the rest may never be used.
	w := a.World()
	quiet := prefab.NewLibrary(gem.HostOf(w).Assets, w.Registry(), prefab.Options{Logger: slog.New(slog.DiscardHandler)})
	total, kept := 0, 0
	for _, ref := range x.Prefabs {
		data, err := quiet.Export(ref)
		switch total += len(data); {
		case err != nil && (required[ref] || x.wasExported(ref)):
			return err
		case err != nil:
			w.Logger().Warn("a prefab cannot be exported, and will fail if it is spawned; see facet check", "prefab", ref)
			if errors.Is(err, prefabdoc.TooLarge) {
				quiet.Forget()
			}
			continue
		case total > maxExported:
			return fmt.Errorf("%s: with it, the exported prefabs are over %d MiB in all, which is the limit; place large prefabs in fewer files, or exclude unused ones", ref, maxExported>>20)
		}
		if kept += len(data); kept > maxKept {
			quiet.Forget()
			kept = 0
		}
		path := filepath.Join(x.Dir, filepath.FromSlash(string(ref)))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
