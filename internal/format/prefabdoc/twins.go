package prefabdoc

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
)

// A patchedTwin is a property with two places, such as a shape's colour, that the
// instance being patched overrides.
type patchedTwin struct {
	component *jsondoc.Node
	drawn     string // the pointer to the place that is read
}

func (t *tree) noteTwin(of entity.Type, component *jsondoc.Node, p jsondoc.Pointer) {
	const depth = 3 // of the drawn place
	other, otherIsDrawn := propjson.Twin(of, p)
	if other == nil {
		return
	}
	if t.twins == nil {
		t.twins = map[patchedTwin]bool{}
	}
	if !otherIsDrawn {
		t.twins[patchedTwin{component, p[:depth].String()}] = true
	} else if key := (patchedTwin{component, other[:depth].String()}); !t.twins[key] {
		t.twins[key] = false
	}
}

// settleTwins lets an override of the inspector's place alone take effect, by
// dropping the source's value from the place that is read.
func (t *tree) settleTwins() {
	for twin, drawnIsPatched := range t.twins {
		if p, _ := jsondoc.ParsePointer(twin.drawn); !drawnIsPatched && twin.component.Find(p) != nil {
			t.ownPath(twin.component, p[:len(p)-1]).Delete(p[len(p)-1])
		}
	}
	t.twins = nil
}
