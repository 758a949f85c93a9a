package collision

import (
	"fmt"
	"strings"

	"github.com/facet-engine/facet/gem"
)

// A Layer sorts colliders into kinds, such as walls and enemies. It is from 0 to 63.
type Layer uint8

// A Mask is a set of layers, with a bit for each.
type Mask uint64

// Layers returns the set of the given layers.
func Layers(layers ...Layer) (m Mask) {
	for _, l := range layers {
		m |= 1 << l
	}
	return m
}

// Has reports whether a layer is in the set.
func (m Mask) Has(l Layer) bool { return m>>l&1 != 0 }

// groupsSetting is where O3DE keeps a project's collision groups.
const groupsSetting = "/Amazon/Gems/PhysX/PhysXSystemConfiguration/CollisionConfig/Groups/GroupPresets"

// outsideGroup returns the layers that a group leaves out, given its name or id.
func (s *scene) outsideGroup(name string) (Mask, error) {
	if outside, ok := s.groups[name]; ok || name == "" {
		return outside, nil
	}
	var presets []struct {
		Name  string
		ID    struct{ GroupID string }
		Group struct{ Mask *Mask } // all layers, if it is left out
	}
	if err := gem.HostOf(s.world).Settings.Decode(groupsSetting, &presets); err != nil {
		return 0, err
	}
	var outside Mask
	known := strings.HasPrefix(name, "{") // O3DE takes an id that it does not know for all layers
	for _, p := range presets {
		if strings.EqualFold(name, p.Name) || strings.EqualFold(name, p.ID.GroupID) {
			if known = true; p.Group.Mask != nil {
				outside = ^*p.Group.Mask
			}
			break
		}
	}
	if !known {
		return 0, fmt.Errorf("there is no collision group %q; add it to the setting %s, or use Ignores", name, groupsSetting)
	}
	s.groups[name] = outside
	return outside, nil
}
