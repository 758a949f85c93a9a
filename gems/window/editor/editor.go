// Package editor is the Window Gem's module for tools. It lets facet check open
// the images, fonts and sounds that prefabs name.
package editor

import (
	"errors"
	"io/fs"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/config"
	"github.com/facet-engine/facet/gems/window/internal/scene"
	"github.com/facet-engine/facet/gems/window/internal/sound"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

// Gem declares the module.
var Gem = gem.Declare("Window.Editor", func() *gem.Module {
	return &gem.Module{Check: checkSettings, CheckComponent: new(checker).check}
})

func checkSettings(host gem.Host) problem.List {
	_, err := config.Read(host)
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return problem.List{p}
	}
	return nil
}

// A checker decodes each file once, however many components name it.
type checker struct {
	mu     sync.Mutex
	files  *scene.Files
	sounds map[property.Asset]error
}

func (c *checker) check(assets fs.FS, component entity.Component) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		c.files, c.sounds = scene.NewFiles(assets), map[property.Asset]error{"": nil}
	}
	s, ok := component.Value.(*window.Sound)
	if !ok {
		return c.files.Check(component.Value)
	}
	if _, known := c.sounds[s.File]; !known {
		c.sounds[s.File] = sound.Check(assets, s.File)
	}
	return c.sounds[s.File]
}
