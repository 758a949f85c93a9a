package window

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

// TextType is the type of a [Text].
var TextType = entity.DefineData(Text{Color: geom.RGB(1, 1, 1)}, only(TextService, entity.Descriptor{
	UUID: "{36E1C41E-FFD9-4A6D-BAE6-5B2A6BF85B3A}", Description: "Writing, in the world or fixed to the screen",
}))

// A Text is writing at its entity's position, or at the origin if that has no
// transform. The middle of its first line is level with that point. It scales
// with the entity, and stays upright.
type Text struct {
	Text     string         `net:"all" doc:"What to write; it may have several lines"`
	Font     property.Asset `net:"all" doc:"A TrueType or OpenType file; by default Go Regular"`
	Size     float64        `net:"all" min:"0" doc:"The font's size; 0 is half a unit, or on the screen 24 pixels"`
	Color    geom.Color     `net:"all" doc:"All zero counts as white"`
	Align    Align          `net:"all" doc:"Which part of each line is at the position"`
	Width    float64        `net:"all" min:"0" doc:"Break lines between words to fit this width; 0 is no limit"`
	Offset   geom.Vec2      `net:"all" doc:"Added to the entity's position"`
	Layer    int            `net:"all" doc:"A higher layer is in front"`
	OnScreen bool           `net:"all" doc:"Place and size it in the screen's pixels, from the top left"`
	Hidden   bool           `net:"all"`
}

// Align says which part of a line of text is at its position.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// EnumNames implements [property.Enumerated].
func (Align) EnumNames() []string { return []string{"Left", "Center", "Right"} }
