package multiplayer

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

func goOnline(*gem.Environment, config) error { return nil }

// StopHosting closes w's port, if it has one.
func StopHosting(*entity.World) {}
