package prefab

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/facet-engine/facet/entity"
)

// An Origin says where a spawned entity came from.
type Origin struct {
	// Prefab is the one that was spawned, and not one that is nested in it.
	Prefab Ref `facet:"state"`
	// Root is the [Instance.Root] of that spawn. It may have been destroyed since.
	Root entity.ID `facet:"state"`
	// Index is the entity's place in the [Spawnable], and so in [Instance.Entities].
	// If a reload finds that the prefab no longer has the entity, it is -1.
	Index int `facet:"state"`
	// Key stands for the entity's alias path. Unlike Index, it stays the same when
	// the prefab is edited. It is never zero.
	Key uint64 `doc:"Tells the entity from the others of its prefab"`
}

// OriginOf returns false for an entity that was not spawned from a prefab.
func OriginOf(e entity.Entity) (Origin, bool) {
	if m := memberType.Get(e); m != nil && m.Prefab != "" {
		return m.Origin, true
	}
	return Origin{}, false
}

// A Member ties an entity to its prefab and its instance. Treat it as read-only.
type Member struct {
	Container entity.ID   `doc:"The container of the entity's instance; none on a container"`
	Instance  []entity.ID `doc:"On a container: itself and all that it contains"`
	Origin
}

var memberType = entity.DefineData(Member{}, entity.Descriptor{
	Name:        "PrefabMember",
	UUID:        "{8B0C6F0E-52D7-4A39-9E41-7C3A15D6B2F8}",
	Description: "Ties a spawned entity to its prefab instance. Export adds it.",
})

// MemberType is the type of the [Member] that export adds to each entity, for
// [Despawn] and [OriginOf]. Register it wherever snapshots are taken or restored.
var MemberType entity.Type = memberType

// member is nil unless the prefab is an export, or addMembers has run.
func (d *draft) member() *Member {
	if i := slices.IndexFunc(d.components, func(c entity.Component) bool { return c.Type == MemberType }); i >= 0 {
		return d.components[i].Value.(*Member)
	}
	return nil
}

// addMembers records which instance each entity belongs to, unless the prefab
// is an export, which already says so.
func addMembers(kept []*draft) {
	contents := map[*draft][]entity.ID{}
	for _, d := range kept {
		if d.isContainer() && len(kept) > 1 {
			contents[d] = []entity.ID{d.id}
		}
	}
	for _, d := range kept {
		for c := d.container; c != nil; c = c.container {
			contents[c] = append(contents[c], d.id)
		}
	}
	for _, d := range kept {
		if d.member() != nil {
			continue
		}
		m := Member{Instance: contents[d]}
		if m.Instance == nil && d.container != nil {
			m.Container = d.container.id
		}
		d.components = append(d.components, memberType.With(m))
	}
}

// addOrigins keeps the keys of an export, whose aliases are not those of its source.
func (x *export) addOrigins(kept []*draft) {
	const rootKey = 1
	added := map[string]int{} // the entities that export has added, by the path of their source
	for i, d := range kept {
		m, path := d.member(), d.source.Path
		m.Prefab, m.Index = Ref(x.doc.Source), i
		switch {
		case d == x.root:
			m.Key = rootKey
			continue
		case d.path() == "":
			added[path]++
			path = fmt.Sprint(path, "#", added[path])
		case m.Key > rootKey && d.source.Instance == x.doc.Root:
			continue
		}
		hash := fnv.New64a()
		hash.Write([]byte(path))
		m.Key = max(hash.Sum64(), rootKey+1)
	}
}
