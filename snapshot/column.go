package snapshot

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/internal/values"
)

// decodeColumn returns the saved components of one type as values of today's
// struct. It also returns the migration, if the type has changed.
func decodeColumn(saved *savedType, t entity.Type, count int) (image.Column, *migration, error) {
	described, now := t.Struct(), t.Descriptor()
	if saved.Version > now.Version {
		return image.Column{}, nil, fmt.Errorf("%w of %s: it was saved at version %d, and this program has version %d; restore it with the newer Gem",
			ErrNewer, now.Name, saved.Version, now.Version)
	}
	c := image.Column{Values: reflect.MakeSlice(reflect.SliceOf(described.Go), count, count)}
	upgrades := saved.Version < now.Version && now.Upgrade != nil
	var m *migration
	if upgrades || !reflect.DeepEqual(saved.Shape, shapeOf(described)) {
		m = newMigration(upgrades)
		c.Saved = m.set
	}
	s, rest, ok := parseShape(saved.Shape, 0)
	d := decoder{values.Decoder{Data: saved.Values}}
	d.Require(ok && len(rest) == 0 && s.Go == "struct" && s.Length == 0)

	plan, defaults := values.Compile(described), reflect.ValueOf(t.New().Value).Elem()
	for i := 0; i < count && !d.Failed; i++ {
		v := c.Values.Index(i)
		if v.Set(defaults); m == nil {
			d.Read(plan, values.Address(v))
			continue
		}
		plan.Unshare(values.Address(v))
		again := d
		fields, _ := d.generic(s, upgrades).(map[string]any)
		if !upgrades || d.Failed {
			m.assign("", described, v, fields)
			continue
		}
		var err error
		if panicked := entity.Catch(func() { err = now.Upgrade(saved.Version, fields) }); panicked != nil || err != nil {
			return c, nil, fmt.Errorf("%s could not be upgraded from version %d: %w", now.Name, saved.Version, cmp.Or(panicked, err))
		}
		m.assign("", described, v, fields)
		m.checkUpgraded(described, v, again.generic(s, true), fields)
	}
	if !d.Done() {
		return c, nil, corrupt(fmt.Errorf("the values of %s cannot be read", now.Name))
	}
	return c, m, nil
}
