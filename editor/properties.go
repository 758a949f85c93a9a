package editor

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// SetProperty sets one property of a component, whatever its status, to a value
// in the form of [Component.Values]. A value of the wrong kind, out of bounds or
// naming no entity is [ErrInvalid]. Setting a transform's parent is [Document.Reparent].
func (d *Document) SetProperty(key Key, component, name string, value json.RawMessage) (Change, error) {
	return d.editComponent("Set "+name, key, component, func(l *level, n *node, it *item) error {
		if it.Type == nil {
			return fixedError(n, it)
		}
		if _, ok := it.Type.New().Value.(Inspectable); ok {
			return d.assign(n, it, name, value)
		}
		var keys keyTable
		f, v, err := l.parseValue(it.Type.Struct(), reflect.ValueOf(it.Type.New().Value).Elem(), name, value, &keys)
		switch {
		case err != nil:
			return fmt.Errorf("entity %q: %s: %w", n.label(), it.key, err)
		case it.isFixed() && name == prefabdoc.ParentMember:
			return l.setParentProperty(n, Key(keys.key(entity.ID(v.Uint()))))
		}
		if err := l.setField(n, it, f, v, &keys); err != nil {
			return err
		}
		if err := l.read(); err != nil {
			return err
		}
		now, _ := l.valuesOf(n.data, n.item(component).Component)
		if want := (propjson.Encoder{Entity: keys.key}).Value(shown(f.Type), v); string(now[name]) != want.String() {
			return fmt.Errorf("entity %q: %s: %s %w, as a mistake in the file hides the new value; see the document's problems", n.label(), it.key, name, ErrFixed)
		}
		return nil
	})
}

func (l *level) setParentProperty(n *node, key Key) error {
	parent, err := l.parentNamed(key)
	if err != nil || parent == n.Parent {
		return err
	}
	return l.reparent(n, parent, nil)
}

// parseValue reads a value for a field of into, which is a struct of type t.
func (l *level) parseValue(t *property.Type, into reflect.Value, name string, value []byte, keys *keyTable) (*property.Field, reflect.Value, error) {
	f := t.Field(name)
	if f == nil || f.State {
		var names []string
		for f := range t.Properties() {
			names = append(names, f.Name)
		}
		err := fmt.Errorf("property %q: %w", name, ErrNotFound)
		if near := nearest.Name(name, names); near != "" {
			err = fmt.Errorf("%w; did you mean %q?", err, near)
		}
		return nil, reflect.Value{}, err
	}
	parsed, err := jsondoc.Parse(name, value, jsondoc.Options{})
	if err != nil {
		return nil, reflect.Value{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	known := len(*keys)
	decoder := propjson.Decoder{Entity: func(key *jsondoc.Node) entity.ID { return keys.id(Key(key.Text())) }}
	v, plain := into.FieldByIndex(f.Index), *f
	plain.Type = shown(f.Type)
	if decoder.Field(&plain, v, spellOutEmptyMaps(plain.Type, parsed)); len(decoder.Problems) > 0 {
		found := decoder.Problems[0]
		return nil, v, fmt.Errorf("%w: %s; %s", ErrInvalid, found.Message, found.Cure)
	}
	for _, key := range (*keys)[known:] {
		if !l.holds(key) {
			return nil, v, fmt.Errorf("%w: %s: %q names no entity", ErrInvalid, name, key)
		}
	}
	return f, v, nil
}

// setField stores v as a property of one of n's components.
func (l *level) setField(n *node, it *item, f *property.Field, v reflect.Value, keys *keyTable) error {
	encoder := propjson.Encoder{Entity: func(id entity.ID) string { return n.referTo(Key(keys.key(id))).Text() }}.For(it.Type)
	valueIn := func(c *prefabdoc.Component) *jsondoc.Node {
		whole, problems := decode(n.data, c, keys.id)
		if problems.Err() != nil {
			return nil
		}
		return spellOutEmptyMaps(f.Type, encoder.Value(f.Type, whole.FieldByIndex(f.Index)))
	}
	value := spellOutEmptyMaps(f.Type, encoder.Value(f.Type, v))
	if value.Equal(valueIn(it.Component)) {
		return nil
	}
	if n.inInstance() {
		original, fields := n.originalOf(it), n.home(it.FieldsPointer())
		restores := original != nil && value.Equal(valueIn(original))
		for _, place := range propjson.Places(it.Type, f) {
			restores = restores && (!slices.Equal(original.FieldsPointer(), fields) || !n.isEnclosed(slices.Concat(fields, propjson.Pointer(place))))
		}
		for _, place := range propjson.Places(it.Type, f) {
			inner := propjson.Pointer(place)
			if p := slices.Concat(fields, inner); restores {
				l.put(n, p, original.Fields.Find(inner), true) // that leaves no override
			} else {
				l.override(n.record, slices.Concat(n.data.Pointer()[2:], p), value, nil, true)
			}
		}
		return nil
	}
	stored := n.record.json.Clone()
	fields := stored.Find(it.FieldsPointer())
	upgraded, found := propjson.Upgrade(it.Type, fields)
	if found != nil {
		return fmt.Errorf("entity %q: %s %w: %w", n.label(), it.key, ErrFixed, found)
	}
	fields.Replace(upgraded)
	only := it.Type.New()
	reflect.ValueOf(only.Value).Elem().FieldByIndex(f.Index).Set(v)
	for _, place := range propjson.Places(it.Type, f) {
		storeField(fields, propjson.Stored(it.Type), place, encoder.Component(only).Find(propjson.Pointer(place)))
	}
	l.write(n.record.recordID, stored)
	return nil
}

// storeField sets a property among stored fields as O3DE would: in the order
// declared, and left out if value is nil, along with the objects that leaves empty.
func storeField(fields *jsondoc.Node, t *property.Type, f *property.Field, value *jsondoc.Node) {
	p := propjson.Pointer(f)
	if value = keepUnknown(f.Type, fields.Find(p), value); value == nil {
		putIn(fields, p, nil)
		for p = p[:len(p)-1]; len(p) > 0 && fields.Find(p).Len() == 0; p = p[:len(p)-1] {
			putIn(fields, p, nil)
		}
		return
	}
	for i, name := range p {
		if fields.Get(name).Kind() != jsondoc.Object {
			fields.SetAt(declaredPlace(fields, t, f, i), name, jsondoc.NewObject())
		}
		fields = fields.Get(name)
	}
	fields.Replace(value)
}

// declaredPlace returns the position, in an object at some depth on the way to
// f, of the first member that holds a property declared after f.
func declaredPlace(object *jsondoc.Node, t *property.Type, f *property.Field, depth int) int {
	place, after := object.Len(), false
	for other := range t.Properties() {
		if p := propjson.Pointer(other); after && len(p) > depth && hasPrefix(p, f.In[:depth]) {
			if i := slices.Index(object.Children(), object.Get(p[depth])); i >= 0 {
				place = min(place, i)
			}
		}
		after = after || other.Name == f.Name
	}
	return place
}

// keepUnknown returns now, the new stored value of a struct, with the members of
// the old one that the type lacks.
func keepUnknown(t *property.Type, old, now *jsondoc.Node) *jsondoc.Node {
	if t.Kind == property.List && old.Len() == now.Len() {
		for i, element := range now.Children() {
			keepUnknown(t.Elem, old.At(i), element)
		}
	}
	if t.Verbatim {
		return keepOrder(old, now)
	}
	if t.Kind != property.Struct || old.Kind() != jsondoc.Object {
		return now
	}
	for f := range t.Properties() {
		storeField(old, t, f, now.Find(propjson.Pointer(f)).Clone())
	}
	if now != nil {
		now.Replace(old.Clone())
		return now
	}
	if old.Len() == 0 {
		return nil
	}
	return old.Clone()
}

// keepOrder returns now, with the members of its objects in the order that old has them.
func keepOrder(old, now *jsondoc.Node) *jsondoc.Node {
	switch now.Kind() {
	case jsondoc.Array:
		for i, element := range now.Children() {
			keepOrder(old.At(i), element)
		}
	case jsondoc.Object:
		ordered := jsondoc.NewObject()
		for _, member := range slices.Concat(old.Children(), now.Children()) {
			if name := member.Name(); now.Get(name) != nil && ordered.Get(name) == nil {
				ordered.Set(name, keepOrder(old.Get(name), now.Get(name)).Clone())
			}
		}
		now.Replace(ordered)
	}
	return now
}

// originalOf returns a component as the source of n's instance has it, or nil.
func (n *node) originalOf(it *item) *prefabdoc.Component {
	for _, original := range itemsOf(n.original()) {
		if original.key == it.key && original.Type == it.Type {
			return original.Component
		}
	}
	return nil
}

// isEnclosed reports whether an override of n replaces something that holds p.
func (n *node) isEnclosed(p jsondoc.Pointer) bool {
	p = slices.Concat(n.data.Pointer()[2:], p)
	return slices.ContainsFunc(n.record.json.Get(prefabdoc.PatchesMember).Children(), func(entry *jsondoc.Node) bool {
		at, _ := jsondoc.ParsePointer(entry.Get("path").Text())
		return len(at) > 0 && len(at) < len(p) && hasPrefix(p, at)
	})
}

// SetPose gives an entity a pose in the world. Its descendants move with it.
func (d *Document) SetPose(key Key, world geom.Transform) (Change, error) {
	return d.editEntity("Move", key, func(l *level, n *node) error { return l.setPose(n, n.Parent, world) })
}

// setPose stores the local pose that gives n a world pose under parent. It leaves
// alone the parts that would change only by rounding.
func (l *level) setPose(n, parent *node, world geom.Transform) error {
	local := parent.world.Inverse().Mul(world)
	var want transform.Component
	want.Place(local)
	if err := transform.Type.Struct().Check(reflect.ValueOf(want)); err != nil || parent.world.Scale == 0 {
		return fmt.Errorf("entity %q: %w: the pose is not finite, or an ancestor has a scale of zero", n.label(), ErrInvalid)
	}
	if err := l.needTransform(n); err != nil {
		return err
	}
	const tolerance = 1e-9
	old := n.data.Local
	turn := old.Rotation.Inverse().Mul(local.Rotation.Normalize())
	for _, part := range []struct {
		name       string
		value      any
		difference float64
	}{
		{"Translate", rounded(want.Translate(), old.Translation), old.Translation.Sub(local.Translation).Len()},
		{"Rotate", rounded(want.Rotate(), geom.Vec3{}), geom.V3(turn.X, turn.Y, turn.Z).Len()},
		{"UniformScale", roundedScale(want.UniformScale()), math.Abs(old.Scale - local.Scale)},
	} {
		if part.difference > tolerance {
			f := transform.Type.Struct().Field(part.name)
			if err := l.setField(n, n.stored(transform.Type), f, reflect.ValueOf(part.value), new(keyTable)); err != nil {
				return err
			}
		}
	}
	return l.read()
}

// rounded drops the noise of arithmetic, which would show as 2.9999999999999996.
// A part that differs from the old one by no more than that keeps all its digits.
func rounded(v, old geom.Vec3) geom.Vec3 {
	round := func(x, old float64) float64 {
		if math.Abs(x-old) < 5e-10 {
			return old
		}
		if math.Abs(x) > 1e6 {
			return x
		}
		return math.Round(x*1e9)/1e9 + 0 // adding zero clears the sign of a zero
	}
	return geom.V3(round(v.X, old.X), round(v.Y, old.Y), round(v.Z, old.Z))
}

// roundedScale is rounded for a factor, whose noise is in proportion to it.
func roundedScale(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64) // it reads what it wrote
	return rounded
}

// needTransform gives n a transform if a file written by hand left it out.
func (l *level) needTransform(n *node) error {
	if n.stored(transform.Type) != nil {
		return nil
	}
	d := n.draft()
	d.put(prefabdoc.Live, n.freeKey(transform.Type.Name()), l.newTransform(""), 0)
	l.update(n, d.json)
	return l.read()
}

// setParent stores the parent of n, which has a transform.
func (l *level) setParent(n *node, parent Key) {
	if it := n.stored(transform.Type); it != nil && storedParent(n.data) != parent {
		l.put(n, append(it.FieldsPointer(), prefabdoc.ParentMember), n.referTo(parent), true)
	}
}
