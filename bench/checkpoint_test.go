package bench

import (
	"reflect"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A runner has state, a field that is not saved, a handler and perhaps a timer.
type runner struct {
	Speed    float64
	Timed    bool
	Velocity geom.Vec3 `facet:"state"`
	self     entity.Entity
}

func (r *runner) Activate(ctx entity.Context) error {
	if r.self = ctx.Entity(); r.Timed {
		tick.Every(ctx, "turn", time.Duration(ctx.ID().Index())*time.Second, func() {})
	}
	return tick.Bus.Connect(ctx, r)
}

func (r *runner) OnTick(tick.Time) { transform.Move(r.self, r.Velocity) }

var runnerType = entity.Define(runner{Velocity: geom.V3(1, 0, 0)}, named("Runner"))

// checkpoints compares saving or rewinding 1,000 entities, a frame apart, with one
// plain copy of their components' bytes.
func checkpoints(b *testing.B, rewind bool, components ...entity.Component) {
	const crowd = 1000
	b.Run("baseline", func(b *testing.B) {
		size := 0
		for _, c := range components {
			size += crowd * int(reflect.TypeOf(c.Value).Elem().Size())
		}
		to, from := make([]byte, size), make([]byte, size)
		clear(from)
		measure(b, crowd, func() { copy(to, from) })
	})
	b.Run("facet", func(b *testing.B) {
		w, c := newWorld(b), new(entity.Checkpoint)
		spawn(b, w, crowd, newTemplate(b, components...))
		must := func(err error) {
			if err != nil {
				b.Fatal(err)
			}
		}
		must(w.Checkpoint(c))
		measureAfter(b, crowd, func() { must(tick.Step(w, time.Second)) }, func() {
			if rewind {
				must(w.Rewind(c))
			} else {
				must(w.Checkpoint(c))
			}
		})
		if hash, err := w.Hash(); err != nil || hash != c.Hash() {
			b.Fatalf("the world differs from its checkpoint, or %v", err)
		}
	})
}

var (
	plainData = []entity.Component{positionType.New(), velocityType.New()}
	runners   = []entity.Component{transform.At(geom.Vec3{}), runnerType.New()}
	timed     = []entity.Component{transform.At(geom.Vec3{}), runnerType.With(runner{Timed: true})}
)

func BenchmarkCheckpointData(b *testing.B)   { checkpoints(b, false, plainData...) }
func BenchmarkRewindData(b *testing.B)       { checkpoints(b, true, plainData...) }
func BenchmarkCheckpoint(b *testing.B)       { checkpoints(b, false, runners...) }
func BenchmarkRewind(b *testing.B)           { checkpoints(b, true, runners...) }
func BenchmarkCheckpointTimers(b *testing.B) { checkpoints(b, false, timed...) }
func BenchmarkRewindTimers(b *testing.B)     { checkpoints(b, true, timed...) }
