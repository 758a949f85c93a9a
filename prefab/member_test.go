package prefab_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/facet-engine/facet/prefab"
)

func TestEachEntityKnowsItsOrigin(t *testing.T) {
	w := newWorld(t)
	keysOf := func(f files, ref prefab.Ref) map[uint64]string {
		instance, _ := spawn(t, w, f.load(t, ref))
		keys := map[uint64]string{}
		for i, id := range instance.Entities {
			o, ok := prefab.OriginOf(w.Entity(id))
			if !ok || o.Prefab != ref || o.Root != instance.Root || o.Index != i || o.Key == 0 || keys[o.Key] != "" {
				t.Errorf("entity %d of %s has the origin %+v", i, ref, o)
			}
			keys[o.Key] = w.Entity(id).Name()
		}
		return keys
	}
	keysOf(files{"one": `{"ContainerEntity": {}}`}, "one")

	edited := maps.Clone(squad)
	edited["level"] = strings.Replace(edited["level"], `"Entities": {`, `"Entities": {"Added": {"Components": [{"$type": "Shell"}, {"$type": "Rig"}]},`, 1)
	after := keysOf(edited, "level")
	for key, name := range keysOf(squad, "level") {
		if after[key] != name {
			t.Errorf("after an edit, the key of %s is that of %q", name, after[key])
		}
	}

	made, _ := w.Spawn("In code", ShellType.New())
	if o, ok := prefab.OriginOf(made); ok {
		t.Errorf("got %+v", o)
	}
}
