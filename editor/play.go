package editor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// A Play is a run of a document in a world of its own.
type Play struct {
	document *Document
	world    *entity.World
	keys     map[entity.ID]Key
	ids      map[Key]entity.ID
	paused   bool
	err      error
}

// Play exports the document as it is now, as running or building the project
// would, and spawns it in a new world with the given seed. The edit world's
// entities are inactive, and edits are refused, until play ends.
func (d *Document) Play(seed uint64) (*Play, error) {
	if err := d.idle(); err != nil {
		return nil, err
	}
	library := d.app.Prefabs()
	library.Forget() // a prefab may have been saved since the last play
	level, err := library.Compile(d.Ref(), d.Bytes())
	if err != nil {
		return nil, d.level.identify(err)
	}
	w, err := d.app.NewWorld(app.WorldConfig{Name: "play", Seed: seed})
	if err != nil {
		return nil, err
	}
	p := &Play{document: d, world: w, keys: map[entity.ID]Key{}, ids: map[Key]entity.ID{}}
	d.play = p
	for _, n := range slices.Backward(d.level.top.tree()[1:]) {
		n.staged.Deactivate()
	}
	var spawned prefab.Instance
	failure := w.Do(func() { spawned, err = level.Spawn(w, prefab.AsLevel()) })
	if p.end(cmp.Or(err, failure)); p.err != nil {
		return nil, p.err
	}
	for i, id := range spawned.Entities {
		if key := Key(level.Path(i)); key != "" {
			p.keys[id], p.ids[key] = key, id
		}
	}
	return p, nil
}

// Playing returns the play under way, or nil.
func (d *Document) Playing() *Play { return d.play }

// World returns the world that is played.
func (p *Play) World() *entity.World { return p.world }

// Entity returns what became of one of the document's entities. It is not alive
// if it was editor-only, or has been destroyed.
func (p *Play) Entity(key Key) entity.Entity { return p.world.Entity(p.ids[key]) }

// Key returns the document's key for an entity of the played world. One that
// export or the game has made has none.
func (p *Play) Key(id entity.ID) Key { return p.keys[id] }

// Tick is [Play.Step], unless play is paused.
func (p *Play) Tick(dt time.Duration) error {
	if p.paused {
		return p.err
	}
	return p.Step(dt)
}

// Step runs one frame of length dt, even while paused. If the world fails, as it
// does when a component panics, or asks to stop, play ends. It returns [Play.Err].
func (p *Play) Step(dt time.Duration) error {
	if p.Ended() {
		return p.err
	}
	err := tick.SystemStep(p.world)
	if err == nil {
		err = tick.Step(p.world, dt)
	}
	p.end(err)
	return p.err
}

// end stops play if there is a cause, or if its world has asked to stop.
func (p *Play) end(cause error) {
	if cause != nil {
		p.world.Handle().Stop(cause)
	}
	select {
	case <-p.world.Handle().Stopping():
		p.Stop()
	default:
	}
}

// SetPaused pauses play, or resumes it.
func (p *Play) SetPaused(paused bool) { p.paused = paused }

// Paused reports whether play is paused.
func (p *Play) Paused() bool { return p.paused }

// Ended reports whether play has stopped.
func (p *Play) Ended() bool { return p.document.play != p }

// Err returns the failure that ended play, or nil.
func (p *Play) Err() error { return p.err }

// Stop closes the world and returns to edit mode. Nothing of play is written back.
func (p *Play) Stop() {
	if p.Ended() {
		return
	}
	if err := p.world.Close(); err != nil {
		p.err = fmt.Errorf("play ended: %w", err)
	}
	d := p.document
	d.play = nil
	for _, n := range d.level.top.tree()[1:] {
		// They are gone if it is the application that is stopping.
		if n.staged.Alive() && n.staged.State() != entity.Active && n.staged.Activate() != nil {
			d.stage.restart(d.level, n)
		}
	}
}
