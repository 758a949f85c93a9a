package main

import (
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/gems/lua"
	luaeditor "github.com/facet-engine/facet/gems/lua/editor"
	"github.com/facet-engine/facet/gems/webeditor"
	"github.com/facet-engine/facet/gems/webview"
	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/tools"
)

// standIn acts as a launcher of a project with no code, if args ask for that.
func standIn(args []string) (code int, ok bool) {
	program := launcher.Program{
		Modules: map[string]gem.Declaration{
			builtin.Gem.Name: builtin.Gem, editor.Gem.Name: editor.Gem,
			webeditor.Gem.Name: webeditor.Gem, webview.Gem.Name: webview.Gem,
			lua.Gem.Name: lua.Gem, luaeditor.Gem.Name: luaeditor.Gem,
		},
	}
	switch {
	case len(args) > 0 && args[0] == workspace.LauncherCommand:
		return launcher.Main(program, args[1:], nil), true
	case len(args) > 0 && args[0] == workspace.ToolsCommand:
		return tools.Main(program), true
	default:
		return 0, false
	}
}
