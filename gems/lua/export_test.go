package lua

import "github.com/facet-engine/facet/entity"

// Forget makes a world that runs no script as if it had never read one.
func Forget(w *entity.World) {
	if r := section.Get(w).kept; r != nil {
		r.Reset()
		clear(r.compiled)
	}
}
