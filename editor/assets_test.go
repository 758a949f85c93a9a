package editor_test

import (
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestAssetsLeavesOutTheCopiesThatABuildMade(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{
		"Prefabs/Bot.prefab":                  "{}",
		"dist/.facet-build.json":              `{"game": {"data/assets/Prefabs/Bot.prefab": "0"}}`,
		"dist/data/assets/Prefabs/Bot.prefab": "{}",
	})
	equal(t, editor.Assets(gem.Host{}, dir), []string{"Prefabs/Bot.prefab"})
}
