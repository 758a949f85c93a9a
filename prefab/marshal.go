package prefab

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/problem"
)

// marshal writes the spawnable as a prefab file, unless that would be too large
// to load. It holds only one entity at a time as a tree, which is many times the
// size of the text.
func (s *Spawnable) marshal() ([]byte, error) {
	// Aliases are padded, so that sorting them as O3DE does keeps their order.
	width := len(strconv.Itoa(len(s.entities)))
	alias := func(place entity.ID) string {
		if place == 1 {
			return prefabdoc.ContainerMember
		}
		return fmt.Sprintf("Entity_[%0*d]", width, uint64(place))
	}
	var parts [][]byte // one slice that grew would leave several times its size behind
	size := len("\n    }\n}")
	for i, e := range s.entities {
		id := alias(entity.ID(i + 1))
		stored := jsondoc.NewObject().Set("Id", jsondoc.NewString(id)).Set("Name", jsondoc.NewString(e.template.Name()))
		components := jsondoc.NewObject()
		for _, c := range e.template.Components() {
			components.Set(fmt.Sprintf("Component_[%d]", c.ID), prefabdoc.Encode(c, alias))
		}
		stored.Set(prefabdoc.ComponentsMember, components)
		if e.inactive {
			stored.Set(prefabdoc.ActiveMember, jsondoc.NewBool(false))
		}
		before, margin := ",", "\n        "
		switch i {
		case 0:
			before, margin = "{", "\n    "
		case 1:
			before = fmt.Sprintf(",\n    %q: {", prefabdoc.EntitiesMember)
		}
		head, body := fmt.Appendf(nil, "%s%s%q: ", before, margin, id), bytes.ReplaceAll(stored.Format(), []byte("\n"), []byte(margin))
		parts = append(parts, head, body)
		if size += len(head) + len(body); size > jsondoc.MaxSize {
			return nil, &problem.Problem{
				Position: problem.Position{File: string(s.ref)}, Code: prefabdoc.TooLarge, Cure: "spawn some of its parts at run time",
				Message: fmt.Sprintf("once exported, it is over %d MiB, which is the limit", jsondoc.MaxSize>>20),
			}
		}
	}
	if len(s.entities) > 1 {
		parts = append(parts, []byte("\n    }"))
	}
	return slices.Concat(append(parts, []byte("\n}"))...), nil
}
