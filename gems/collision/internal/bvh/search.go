package bvh

import "github.com/facet-engine/facet/geom"

// Overlap calls visit with the item of each box that overlaps the given one.
func (t *Tree) Overlap(box *geom.AABB, visit func(item int32)) {
	var room [64]int32
	for stack := append(room[:0], t.root); len(stack) > 0 && t.root != 0; {
		n := &t.nodes[stack[len(stack)-1]]
		switch stack = stack[:len(stack)-1]; {
		case !n.box.Overlaps(*box):
		case n.height == 0:
			visit(n.children[0])
		default:
			stack = append(stack, n.children[0], n.children[1])
		}
	}
}

// A Path is a box that moves along a ray, up to Limit.
type Path struct {
	Ray    geom.Ray
	Extent geom.Vec3 // half the box's size
	Limit  float64
}

// Meets reports whether the moving box touches another.
func (p *Path) Meets(box geom.AABB) bool {
	at, ok := geom.AABB{Min: box.Min.Sub(p.Extent), Max: box.Max.Add(p.Extent)}.Hit(p.Ray)
	return ok && at <= p.Limit
}

// Cast calls visit with the item of each box on a path, the nearer ones mostly
// first. Visit may lower the path's limit.
func (t *Tree) Cast(path *Path, visit func(item int32)) {
	var room [64]int32
	for stack := append(room[:0], t.root); len(stack) > 0 && t.root != 0; {
		n := &t.nodes[stack[len(stack)-1]]
		switch stack = stack[:len(stack)-1]; {
		case !path.Meets(n.box):
		case n.height == 0:
			visit(n.children[0])
		default:
			near, far := n.children[0], n.children[1]
			if t.nodes[far].box.Center().Sub(t.nodes[near].box.Center()).Dot(path.Ray.Direction) < 0 {
				near, far = far, near
			}
			stack = append(stack, far, near)
		}
	}
}
