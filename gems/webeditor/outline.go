package webeditor

import (
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/prefab"
)

// An outline is how the instances whose prefabs are missing change the outliner,
// which lists them among the entities.
type outline struct {
	missing map[editor.Key]prefab.Ref
	places  map[editor.Key]rowPlace
}

type rowPlace struct{ parent, next editor.Key }

func outlineOf(d *editor.Document) outline {
	instances, children := d.Missing()
	if len(instances) == 0 {
		return outline{}
	}
	o := outline{map[editor.Key]prefab.Ref{}, map[editor.Key]rowPlace{}}
	for _, in := range instances {
		o.missing[in.Key] = in.Source
	}
	for parent, keys := range children {
		var next editor.Key
		for _, key := range slices.Backward(keys) {
			o.places[key], next = rowPlace{parent, next}, key
		}
	}
	return o
}

// since returns the rows that differ from an earlier outline's, and the missing instances that have gone.
func (o outline) since(old outline) (changed, gone []editor.Key) {
	for key, place := range o.places {
		if old.places[key] != place || old.missing[key] != o.missing[key] {
			changed = append(changed, key)
		}
	}
	for key := range old.places {
		if _, ok := o.places[key]; !ok {
			changed = append(changed, key)
		}
		if _, was := old.missing[key]; was && !o.isMissing(key) {
			gone = append(gone, key)
		}
	}
	return changed, gone
}

func (o outline) isMissing(key editor.Key) bool {
	_, ok := o.missing[key]
	return ok
}

// entityFrom returns the first row, from key on, that is an entity.
func (o outline) entityFrom(key editor.Key) editor.Key {
	for o.isMissing(key) {
		key = o.places[key].next
	}
	return key
}

// rows describes those of some keys that name an entity or a missing instance.
func (o outline) rows(d *editor.Document, keys []editor.Key) (rows []web.Entity) {
	for _, key := range keys {
		var row web.Entity
		if e, ok := d.Entity(key); ok {
			row = describeEntity(d, e)
		} else if source, ok := o.missing[key]; ok {
			row = web.Entity{ID: string(key), Name: missingName(source), Prefab: string(source), Missing: true}
		} else {
			continue
		}
		if place, ok := o.places[key]; ok {
			row.Parent, row.Next = string(place.parent), string(place.next)
		}
		rows = append(rows, row)
	}
	return rows
}

func missingName(source prefab.Ref) string {
	if source == "" {
		return "Instance"
	}
	return strings.TrimSuffix(path.Base(string(source)), path.Ext(string(source)))
}
