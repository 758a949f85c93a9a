// Package editor reads and edits the script component that O3DE's prefabs store, and
// exports it as that of package lua. It also writes definitions for the Lua language
// server. Only tools link it.
package editor

import (
	"io/fs"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// Gem declares the module.
var Gem = gem.Declare("Lua.Editor", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{scriptType}, Definitions: definitions}
})

var scriptType = entity.DefineData(script{}, entity.Descriptor{
	Name: "ScriptEditorComponent", UUID: "{B5FC8679-FA2A-4C7C-AC42-DCC279EA613A}", Kind: entity.Editor,
	Category: "Scripting", Description: "Runs a Lua script, in the form that O3DE reads too",
})

// A script has O3DE's fields. The file is named twice.
type script struct {
	Properties  property.Verbatim[entity.ID] `in:"ScriptComponent"`
	Script      asset                        `in:"ScriptComponent"`
	ScriptAsset asset
}

// runtime returns the component that the game gets, and the names of the values that it cannot have.
func (s *script) runtime() (c lua.Component, skipped []string, err error) {
	if c.Script = property.Asset(s.ScriptAsset.source()); c.Script == "" {
		c.Script = property.Asset(s.Script.source())
	}
	group, err := stored.Read(s.Properties)
	if err == nil {
		c.Properties, err = stored.Write(readGroup(group, &skipped))
	}
	return c, skipped, err
}

// Export implements [prefab.Exporter].
func (s *script) Export(b *prefab.Builder) error {
	c, skipped, err := s.runtime()
	for _, name := range skipped {
		b.Warn("its script's property "+name+" is of a class that Facet lacks, so it gets its default", "give the property another type")
	}
	if c.Script == "" && s.ScriptAsset.ID.GUID != "" {
		b.Warn("its script has no assetHint, so the file is not known", "choose the script again")
	}
	b.Add(lua.Type.With(c))
	return err
}

// Inspect shows the script's properties in the editor.
func (s *script) Inspect(assets fs.FS) (form any, err error) {
	c, _, unreadable := s.runtime()
	if form, err = c.Inspect(assets); unreadable != nil {
		err = unreadable
	}
	return form, err
}

// Assign sets one of them, or the script.
func (s *script) Assign(name string, value any) error {
	if name == "Script" {
		path, _ := value.(property.Asset)
		s.Script = assetFor(string(path))
		s.ScriptAsset = s.Script
		return nil
	}
	group, err := stored.Read(s.Properties)
	if err == nil {
		err = store(group, stored.PropertyName(name), value)
	}
	if err == nil {
		s.Properties, err = stored.Write(group)
	}
	return err
}
