package multiplayer

import (
	"errors"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

var errBrowser = errors.New("a browser cannot host a game; run a server, and join that")

func (*online) host(*entity.World, string) (string, error) { return "", errBrowser }
func (*online) hostFromStart(*gem.Environment, int) error  { return errBrowser }
func stopHosting(*entity.World)                            {}
func hosting(*entity.World) (HostStatus, bool)             { return HostStatus{}, false }
