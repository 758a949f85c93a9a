package editor_test

import (
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/arena/Gems/Combat"
	match "github.com/facet-engine/facet/examples/arena/Gems/Match"
	matcheditor "github.com/facet-engine/facet/examples/arena/Gems/Match/editor"
	steering "github.com/facet-engine/facet/examples/arena/Gems/Steering"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	builtineditor "github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/transform"
)

func TestArenaPlaysWithAnUnsavedSpawnArea(t *testing.T) {
	modules := []gem.Source{
		builtin.Gem.Source(), combat.Gem.Source(), steering.Gem.Source(), match.Gem.Source(),
		builtineditor.Gem.Source(), matcheditor.Gem.Source(),
	}
	modules[4].Editor, modules[5].Editor = true, true
	host := gem.Host{Kind: gem.Editor, Assets: assets.New(filepath.Join(testenv.Root(t), "examples", "arena")), Output: io.Discard}
	a := must(app.Start(app.Config{Host: host, Modules: modules, Logger: slog.New(slog.DiscardHandler)}))
	defer a.Stop()
	d := must(editor.Open(a, "Levels/arena.prefab", editor.Options{}))
	entities := d.Entities()
	base := entities[slices.IndexFunc(entities, func(e editor.Entity) bool { return e.Name == "Red base" })].Key
	must(d.SetProperty(base, "SpawnArea", "Count", []byte("7")))

	var c debugdraw.Canvas
	d.DrawEntities(&c, base)
	equal(t, len(slices.DeleteFunc(c.Figures, func(f debugdraw.Figure) bool { return f.Kind != debugdraw.Capsule })), 7)
	play := must(d.Play(1))
	for range 60 {
		check(play.Tick(frame))
	}
	others := func(e entity.Entity) bool { return play.Key(transform.Parent(e).ID()) != base }
	equal(t, len(slices.DeleteFunc(slices.Collect(play.World().Entities()), others)), 7)
	play.Stop()
	wantError(t, d.Save(), editor.ErrOutsideProject) // it was given no folder to write in
}
