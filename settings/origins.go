package settings

import "github.com/facet-engine/facet/internal/format/jsondoc"

// SetOrigins has values report where they were set, as [Registry.Origins] listed
// it in the registry that this one was marshalled from. Each position becomes
// the File of the new one. A pointer to nothing is passed over.
func (r *Registry) SetOrigins(origins []Origin) {
	_ = r.change(func(root *jsondoc.Node) error { // this change cannot fail
		for _, o := range origins {
			if pointer, err := jsondoc.ParsePointer(o.Pointer); err == nil && root.Find(pointer) != nil {
				root.Find(pointer).SetOrigin(o.Position.String())
			}
		}
		return nil
	})
}
