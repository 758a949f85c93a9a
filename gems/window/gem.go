// Package window is what a game's code and levels use of the Window Gem. It says
// what is to be seen and heard, and links no graphics or sound library, so the
// same game runs on a server and in tests.
//
//	To show a picture, or animate one   [Sprite]
//	To lay out a map                    [Tiles]
//	To write, in the world or on a HUD  [Text]
//	To draw anything else               [DrawBus]
//	To follow the player                [Camera]
//	To play a sound, or music           [Play], [Sound]
//
// The window looks down on the world: X is right and Y is up. What is OnScreen is
// placed in the pixels of [ScreenSize] instead, from the top left, with Y down.
//
// A higher layer is drawn in front, and all that is OnScreen is in front of the
// world. In one layer the order is tiles, shapes, sprites, text, and then what
// [DrawBus] draws.
//
// Every property may be changed at any time.
package window

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// Gem declares the module with the components. The window itself is another
// module, which only a client links.
var Gem = gem.Declare("Window", func() *gem.Module {
	return &gem.Module{
		Components: []entity.Type{SpriteType, TilesType, TextType, CameraType, SoundType},
		Buses:      []entity.AnyBus{DrawBus, EffectBus, FullscreenBus},
	}
})

// The services of a [Sprite] and a [Text], for a component that changes one to require.
const (
	SpriteService entity.Service = "SpriteService"
	TextService   entity.Service = "TextService"
)

const category = "Window"

// only gives a descriptor a service that limits its type to one for each entity.
func only(service entity.Service, d entity.Descriptor) entity.Descriptor {
	d.Category, d.Provides, d.Incompatible = category, []entity.Service{service}, []entity.Service{service}
	return d
}
