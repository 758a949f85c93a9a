package bvh

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/geom"
)

func TestSearchesAgreeWithAList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	vector := func(size float64) geom.Vec3 { return geom.V3(r.Float64(), r.Float64(), r.Float64()).Scale(size) }
	var tree Tree
	var boxes [200]geom.AABB
	var leaves [len(boxes)]Leaf
	for round := range 3000 {
		if i := r.IntN(min(1+round/10, len(boxes))); leaves[i] != 0 {
			tree.Remove(leaves[i])
			leaves[i] = 0
		} else {
			boxes[i] = geom.Around(vector(20), vector(2))
			leaves[i] = tree.Insert(boxes[i], int32(i))
		}
		box := geom.Around(vector(20), vector(4))
		path := Path{geom.Ray{Origin: vector(20), Direction: vector(20).Sub(vector(20))}, vector(1), 1}
		var got, want [2][]int32
		tree.Overlap(&box, func(i int32) { got[0] = append(got[0], i) })
		tree.Cast(&path, func(i int32) { got[1] = append(got[1], i) })
		for k, meets := range []func(geom.AABB) bool{box.Overlaps, path.Meets} {
			for i, b := range boxes {
				if leaves[i] != 0 && meets(b) {
					want[k] = append(want[k], int32(i))
				}
			}
			if slices.Sort(got[k]); !slices.Equal(got[k], want[k]) {
				t.Fatalf("round %d, search %d: got %v, want %v", round, k, got[k], want[k])
			}
		}
	}
}

func TestOrderlyBoxesMakeAShallowTree(t *testing.T) {
	one := geom.V3(0.5, 0.5, 0.5)
	for name, box := range map[string]func(i int) geom.AABB{
		"a row":     func(i int) geom.AABB { return geom.Around(geom.V3(float64(i), 0, 0), one) },
		"tiles":     func(i int) geom.AABB { return geom.Around(geom.V3(float64(i%64), float64(i/64), 0), one) },
		"one place": func(int) geom.AABB { return geom.Around(geom.V3(0.1, 0.2, 0.3), one) },
	} {
		var tree Tree
		for i := range 4096 {
			tree.Insert(box(i), int32(i))
		}
		if height := tree.nodes[tree.root].height; height > 40 {
			t.Errorf("%s: the tree is %d deep", name, height)
		}
	}
}
