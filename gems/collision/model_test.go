package collision

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/transform"
)

func randomVector(r *rand.Rand, reach float64) geom.Vec3 {
	return geom.V3(r.Float64()*2-1, r.Float64()*2-1, r.Float64()*2-1).Scale(reach)
}

func randomShape(r *rand.Rand) Shape {
	return Shape{Kind(r.IntN(4)), randomVector(r, 3).Abs(), 0.1 + r.Float64(), 0.1 + 3*r.Float64()}
}

func randomPose(r *rand.Rand) geom.Transform {
	return geom.Transform{Translation: randomVector(r, 4), Rotation: geom.FromEulerDegrees(randomVector(r, 180)), Scale: 0.5 + r.Float64()}
}

func randomCollider(r *rand.Rand) Collider {
	c := Collider{
		Shape: randomShape(r), Trigger: r.IntN(3) == 0, QueriesOnly: r.IntN(12) == 0, SkipQueries: r.IntN(12) == 0,
		Layer: Layer(r.IntN(3)), Ignores: Layers(Layer(r.IntN(9))),
	}
	if r.IntN(3) == 0 {
		c.Offset, c.Rotate = randomVector(r, 1), randomVector(r, 180)
	}
	return c
}

func (f fixture) actors() (all []entity.Entity) {
	for e := range f.Entities() {
		if e.Has(listenerType) {
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b entity.Entity) int { return cmp.Compare(a.ID(), b.ID()) })
	return all
}

// stir makes random changes of every kind, and returns the entities that it stopped.
func (f fixture) stir(changes int) (stopped map[entity.ID]bool) {
	r, stopped := f.Rand(), map[entity.ID]bool{}
	for range changes {
		all := f.actors()
		if len(all) < 30 {
			parts := []entity.Component{listenerType.New(), scale.Type.New(), randomCollider(r).New(), randomCollider(r).New()}
			f.posed("", randomPose(r), parts[:3+r.IntN(2)]...)
			continue
		}
		switch e := all[r.IntN(len(all))]; r.IntN(16) {
		case 0:
			stopped[e.ID()] = true
			e.Destroy()
		case 1:
			stopped[e.ID()] = true
			e.Deactivate()
		case 2, 3, 4:
			f.must(e.Activate())
		case 5:
			f.must(Edit(e, func(c *Collider) { *c = randomCollider(r) }))
		case 6:
			transform.Type.Get(e).Place(randomPose(r))
		case 7:
			for s := range scale.Bus.At(f.World, e.ID()) {
				s.SetScale(randomVector(r, 0.5).Add(geom.V3(1, 1, 1)))
			}
		case 8:
			Move(e, randomVector(r, 1))
		default:
			transform.Move(e, randomVector(r, 0.3))
		}
	}
	return stopped
}

// A plain is a collider as brute force sees it, with no scene.
type plain struct {
	Collider
	id    entity.ID
	solid convex.Solid
}

func (f fixture) plains() (all []plain) {
	for _, e := range f.actors() {
		for c := range colliderType.All(e) {
			if form := c.form(e); e.State() == entity.Active {
				all = append(all, plain{c.Collider, e.ID(), form.at(transform.World(e))})
			}
		}
	}
	return all
}

func allPairs(all []plain) map[key]bool {
	pairs := map[key]bool{}
	for _, a := range all {
		for _, b := range all {
			if a.Trigger && !b.Trigger && a.id != b.id && !a.QueriesOnly && !b.QueriesOnly &&
				!a.Ignores.Has(b.Layer) && !b.Ignores.Has(a.Layer) && convex.Touch(&a.solid, &b.solid) {
				pairs[key{a.id, b.id}] = true
			}
		}
	}
	return pairs
}

func TestEventsAgreeWithAllPairs(t *testing.T) {
	for seed := range 4 {
		f, events := start(t), 0
		f.stir(30 + 50*seed)
		var before map[key]bool
		for frame := range 150 {
			stopped := f.stir(frame % 12)
			now := allPairs(f.plains())
			var want []heard
			for i, sets := range [][2]map[key]bool{{before, now}, {now, before}} {
				for _, k := range slices.SortedFunc(maps.Keys(sets[0]), key.compare) {
					for _, id := range []entity.ID{k.Trigger, k.Visitor} {
						if (!sets[1][k] || stopped[k.Trigger] || stopped[k.Visitor]) && f.Entity(id).State() == entity.Active {
							want = append(want, heard{id, k, i == 1})
						}
					}
				}
			}
			if got := f.step(); !slices.Equal(got, want) {
				t.Fatalf("seed %d, frame %d:\n got %v\nwant %v", seed, frame, got, want)
			}
			inside := map[key]bool{}
			for _, e := range f.actors() {
				for visitor := range Inside(e) {
					inside[key{e.ID(), visitor.ID()}] = true
				}
			}
			if !maps.Equal(inside, now) {
				t.Fatalf("seed %d, frame %d: inside are %v, want %v", seed, frame, inside, now)
			}
			before, events = now, events+len(want)
		}
		if events < 200 {
			t.Errorf("seed %d has only %d events", seed, events)
		}
	}
}

func TestQueriesAgreeWithTryingEveryCollider(t *testing.T) {
	f, found := start(t), 0
	f.stir(30)
	for round := range 900 {
		f.stir(3)
		r := f.Rand()
		shape, pose, by := randomShape(r), randomPose(r), randomVector(r, 8)
		filter := Filter{Mask(r.IntN(8)), f.actors()[0].ID(), r.IntN(2) == 0}
		solid := shape.at(&pose)
		var got []Hit
		var first Hit
		switch round % 3 {
		case 0:
			solid = convex.Point(pose.Translation)
			got = slices.Collect(RaycastAll(f.World, pose.Translation, pose.Translation.Add(by), filter))
			first, _ = Raycast(f.World, pose.Translation, pose.Translation.Add(by), filter)
		case 1:
			got = slices.Collect(SweepAll(f.World, shape, pose, by, filter))
			first, _ = Sweep(f.World, shape, pose, by, filter)
		default:
			got = slices.Collect(Overlap(f.World, shape, pose, filter))
		}
		want := map[entity.ID]float64{}
		for _, p := range f.plains() {
			ok, distance := convex.Touch(&solid, &p.solid), 0.0
			if round%3 == 2 {
				distance = p.solid.Nearest(solid.Center).Distance(solid.Center)
			} else if !ok {
				distance, _, ok = convex.Sweep(&solid, &p.solid, by)
				distance *= by.Len()
			}
			if known, seen := want[p.id]; ok && (!seen || distance < known) && !p.SkipQueries && p.id != filter.Except &&
				(filter.Triggers || !p.Trigger) && (filter.Layers == 0 || filter.Layers.Has(p.Layer)) {
				want[p.id] = distance
			}
		}
		order := slices.SortedFunc(maps.Keys(want), func(a, b entity.ID) int { return cmp.Or(cmp.Compare(want[a], want[b]), cmp.Compare(a, b)) })
		same := func(h Hit, id entity.ID) bool { return h.Entity.ID() == id && math.Abs(h.Distance-want[id]) < 1e-6 }
		if !slices.EqualFunc(got, order, same) || round%3 < 2 && first != append(got, Hit{})[0] {
			t.Fatalf("round %d: got %v and first %v, want %v", round, got, first, want)
		}
		found += len(got)
	}
	if found < 400 {
		t.Errorf("only %d hits", found)
	}
}

// play stirs and steps, and returns all that a game could see of it, to the last bit.
func (f fixture) play(frames int) (story []string) {
	for range frames {
		story = append(story, fmt.Sprint(f.step()))
		f.stir(8) // so a save falls between a change and its events
		for h := range SweepAll(f.World, randomShape(f.Rand()), randomPose(f.Rand()), randomVector(f.Rand(), 8), Filter{Triggers: true}) {
			story = append(story, fmt.Sprint(h.Entity.ID(), h.Distance, h.Point, h.Normal))
		}
		hash, err := f.Hash()
		f.must(err)
		story = append(story, fmt.Sprint(hash))
	}
	return story
}

func TestARunRepeatsAfterARewindOrARestore(t *testing.T) {
	f, elsewhere := start(t), start(t)
	f.stir(30)
	for round := range 25 {
		f.play(3)
		var checkpoint entity.Checkpoint
		f.must(f.Checkpoint(&checkpoint))
		taken, err := snapshot.Take(f.World)
		f.must(err)
		var file bytes.Buffer
		f.must(snapshot.Write(&file, taken))
		read, err := snapshot.Read(&file)
		f.must(err)
		want := f.play(6)

		restore := func(w *entity.World) error {
			_, err := read[0].Restore(w)
			return err
		}
		for _, way := range []struct {
			name string
			in   fixture
			back func(*entity.World) error
		}{
			{"a rewind", f, func(w *entity.World) error { return w.Rewind(&checkpoint) }},
			{"a restore", f, restore},
			{"a restore in another world", elsewhere, restore},
		} {
			*way.in.heard = nil
			if f.must(way.back(way.in.World)); len(*way.in.heard) > 0 {
				t.Fatalf("round %d: %s sent %v", round, way.name, *way.in.heard)
			}
			if got := way.in.play(6); !slices.Equal(got, want) {
				t.Fatalf("round %d, after %s:\n got %v\nwant %v", round, way.name, got, want)
			}
		}
	}
}
