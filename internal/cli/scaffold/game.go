package scaffold

import (
	"bytes"
	"context"
	"embed"
	"go/format"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/cli/workspace"
)

// The game is kept as ordinary packages, so that it is compiled and tested here.
//
//go:embed game
var gameFiles embed.FS

const gamePackage = build.EngineModule + "/internal/cli/scaffold/game"

var uuidText = regexp.MustCompile(`\{[0-9A-F-]{36}\}`)

// addGame copies the game into a new project, and enables its Gem.
func (c *change) addGame(ctx context.Context, m *build.GoModule, engine build.Engine) error {
	err := fs.WalkDir(gameFiles, "game", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := gameFile(name, m.Path())
		if err != nil {
			return err
		}
		return c.create(filepath.Join(m.Dir, strings.TrimPrefix(name, "game/")), content)
	})
	if err != nil {
		return err
	}
	p, err := workspace.Find(ctx, m.Dir, workspace.Options{Engine: engine})
	if err != nil {
		return err
	}
	if err := p.AddGemDir(filepath.Join(p.Dir, "Gems", "Game")); err != nil {
		return err
	}
	if err := p.Enable("Game", false); err != nil {
		return err
	}
	if err := c.save(p.Manifest); err != nil {
		return err
	}
	// Only now is the Gem found, and with it those that it depends on.
	if p, err = workspace.Find(ctx, m.Dir, workspace.Options{Engine: engine}); err != nil {
		return err
	}
	return Scaffolder{Project: p, Engine: engine}.saveGems(c)
}

// gameFile returns one of the game's files for a module. Its components get UUIDs
// of their own, so that Gems of two such projects can be used together.
func gameFile(name, modulePath string) ([]byte, error) {
	content, err := gameFiles.ReadFile(name)
	if err != nil || path.Ext(name) != ".go" {
		return content, err
	}
	content = uuidText.ReplaceAllFunc(content, func([]byte) []byte { return []byte(newUUID()) })
	return format.Source(bytes.ReplaceAll(content, []byte(gamePackage), []byte(modulePath)))
}
