package mirror

import (
	"math"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/geom"
)

// MaxAhead is how many commands a client may be ahead of the server's answer.
const MaxAhead = 256

// prediction is the part of a [Mirror] that is about the player's own entities.
type prediction struct {
	own         []*copied
	urgent      uint32 // the frame of the latest Show of one or of a level, which cannot wait
	confirmedAt uint32 // the frame of the latest states that all have
	confirmed   uint32 // the last command in those
	unchecked   bool   // they have not been compared yet
	mustReplay  bool   // one has been set back to the server's state

	// Of the latest update:
	packets   []uint32    // the numbers of those that have been taken in
	ownedHead wire.Update // of the one that ends the player's own entities, until all before it have come
}

// guesswork is what has been predicted of one entity.
type guesswork struct {
	states   [MaxAhead]schema.State // after each command, by its number
	commands [MaxAhead]uint32

	place  geom.Vec3 // where it really is, while it is shown with the offset
	placed bool
	offset geom.Vec3 // what is left of its corrections
	jumps  int64
	parent entity.ID
}

// track keeps the list of the player's own entities, as one is shown or hidden.
func (m *Mirror) track(c *copied) {
	if c.guesses != nil {
		m.own = slices.DeleteFunc(m.own, func(other *copied) bool { return other == c })
	}
	if !c.replica.predicted || c.replica.copy == nil {
		c.guesses = nil
		return
	}
	if c.guesses == nil {
		c.guesses = new(guesswork)
	}
	m.own, m.mustReplay = append(m.own, c), true
}

// Confirmed returns the number of the last command that the server is known to have run.
func (m *Mirror) Confirmed() uint32 { return m.confirmed }

func (m *Mirror) confirm(frame, lastInput uint32) {
	if frame >= m.confirmedAt {
		m.confirmedAt, m.confirmed, m.unchecked = frame, lastInput, true
	}
}

// confirmWhenComplete notes a packet, and confirms once all that hold the player's entities are here.
func (m *Mirror) confirmWhenComplete(head wire.Update) {
	if m.packets = append(m.packets, head.Packet); head.Owned != 0 {
		m.ownedHead = head
	}
	missing := m.ownedHead.Owned
	for _, number := range m.packets {
		if number <= m.ownedHead.Packet {
			missing--
		}
	}
	if m.ownedHead.Owned != 0 && missing == 0 {
		m.confirm(head.Frame, head.LastInput)
		m.ownedHead = wire.Update{}
	}
}

// Remember notes what the player's entities have come to after a command.
func (m *Mirror) Remember(command uint32) {
	for _, c := range m.own {
		if !m.isIntact(c) {
			continue
		}
		i, latest := command%MaxAhead, c.replica.history.Latest()
		state := &c.guesses.states[i]
		if len(state.Slots) != len(latest.Slots) || len(state.Blobs) != len(latest.Blobs) {
			state.Set(latest)
		}
		if c.transform != nil {
			*state.Pose() = m.Grid.Round(c.transform.Local())
		}
		m.sampler.SampleFields(*state, &c.binding, schema.Rare)
		c.guesses.commands[i] = command
	}
}

// Reconcile begins a frame. It puts the player's entities where they really are, and
// compares them with the server's word. If that differs it takes it, and calls replay
// to run the commands after [Mirror.Confirmed] again. It reports whether a prediction was wrong.
func (m *Mirror) Reconcile(replay func()) (corrected bool) {
	for _, c := range m.own {
		if g := c.guesses; g.offset != (geom.Vec3{}) && m.isIntact(c) {
			m.moveTo(c, g.place)
		}
	}
	m.carryOut(float64(m.urgent))
	// Part of a later update may have moved some on, past the command that was confirmed.
	m.unchecked = m.unchecked && m.frame <= m.confirmedAt
	for _, c := range m.own {
		if latest := c.replica.history.Latest(); m.isIntact(c) {
			m.writeFields(c, schema.Still(latest), schema.Choice{Without: schema.Predict | m.unlessChanged(c.replica)})
			corrected = corrected || m.unchecked && !m.mustReplay && !c.replica.superseded && !m.guessedRight(c)
		}
	}
	if m.unchecked = false; corrected || m.mustReplay {
		m.mustReplay = false
		m.Correct(replay)
	}
	return corrected
}

// guessedRight compares the server's latest state with the prediction for the same command.
func (m *Mirror) guessedRight(c *copied) bool {
	i, actual := m.confirmed%MaxAhead, c.replica.history.Latest()
	if c.binding.Has(schema.Refers) {
		m.scratch.Set(actual)
		m.sampler.Localize(m.scratch, &c.binding)
		actual = m.scratch
	}
	guess := c.guesses.states[i]
	return c.guesses.commands[i] == m.confirmed && guess.Slots != nil && c.binding.Agree(guess, actual)
}

// unlessChanged leaves out rare fields, which are slow to compare, until there is a new state.
func (m *Mirror) unlessChanged(r *replica) schema.Flags {
	if r.written == r.history.Version {
		return schema.Rare
	}
	r.written = r.history.Version
	return 0
}

// Correct sets the player's entities back to the server's word, and calls replay.
func (m *Mirror) Correct(replay func()) {
	for _, c := range m.own {
		if m.isIntact(c) {
			to := schema.Still(c.replica.history.Latest())
			m.writePose(c, to)
			m.writeFields(c, to, schema.Choice{With: schema.Predict})
		}
	}
	m.Remember(m.confirmed)
	replay()
	for _, c := range m.own {
		g, r := c.guesses, c.replica
		if c.transform == nil || !m.isIntact(c) {
			continue
		}
		g.offset = g.offset.Add(g.place).Sub(c.transform.Translate())
		if jumps := r.history.Latest().Pose().Jumps(); !g.placed || jumps != g.jumps || r.Parent != g.parent || !(g.offset.Len() <= m.JumpDistance) {
			g.offset, g.jumps, g.parent = geom.Vec3{}, jumps, r.Parent
		}
	}
}

// smoothingTime is the seconds in which two thirds of a correction are made up.
const smoothingTime = 0.08

// Smooth ends a frame. Until the next, it shows each of the player's entities part of
// the way back to where it was before its corrections.
func (m *Mirror) Smooth(delta float64) {
	for _, c := range m.own {
		g := c.guesses
		if c.transform == nil || !m.isIntact(c) {
			continue
		}
		g.place, g.placed = c.transform.Translate(), true
		if g.offset = g.offset.Scale(math.Exp(-delta / smoothingTime)); g.offset.Len()*float64(m.Grid) < 0.5 {
			g.offset = geom.Vec3{}
		} else {
			m.moveTo(c, g.place.Add(g.offset))
		}
	}
}

func (m *Mirror) moveTo(c *copied, position geom.Vec3) {
	if c.transform != nil {
		pose := c.transform.Local()
		pose.Translation = position
		schema.Place(c.transform, pose)
	}
}
