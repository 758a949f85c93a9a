package prefabdoc

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/transform"
)

// Encode returns the stored form of a component, as O3DE writes it: defaults
// are left out, and a standard component other than the transform is wrapped.
// The func gives the alias path of each entity that it refers to.
func Encode(c entity.Component, reference func(entity.ID) string) *jsondoc.Node {
	d := c.Type.Descriptor()
	stored := jsondoc.NewObject().Set("$type", jsondoc.NewString(d.UUID+" "+d.Name))
	if c.ID != 0 {
		stored.Set("Id", jsondoc.NewUint(uint64(c.ID)))
	}
	fields := stored
	switch {
	case c.Type == transform.Type:
		stored.Set("$type", jsondoc.NewString(TransformTypeName)).Set(ParentMember, jsondoc.NewString(""))
	case d.Kind == entity.Standard:
		fields = jsondoc.NewObject().Set("$type", stored.Get("$type").Clone())
		stored.Set("$type", jsondoc.NewString(WrapperType.Name())).Set(TemplateMember, fields)
	}
	for _, member := range (propjson.Encoder{Entity: reference}).Component(c).Children() {
		fields.Set(member.Name(), member)
	}
	return stored
}
