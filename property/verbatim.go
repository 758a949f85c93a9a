package property

// Verbatim is a property whose shape no Go type tells, such as the values for a script.
// A prefab holds it as JSON of any form, which is kept as it is. ID is entity.ID.
//
// Within it, a reference to an entity is written as O3DE does:
//
//	{"$type": "EntityId", "value": "Entity_[3]"}
//
// In the field JSON that value is an index of Entities, which each spawn remaps.
type Verbatim[ID Reference] struct {
	JSON     string // empty for {}
	Entities []ID
}

// EntityType is the "$type" of a reference to an entity in a [Verbatim].
const EntityType = "EntityId"

type verbatim interface{ verbatim() }

func (Verbatim[ID]) verbatim() {}
