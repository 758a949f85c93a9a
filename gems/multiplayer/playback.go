package multiplayer

import (
	"math"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer/internal/mirror"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/tick"
)

// playback is a client's game since it was last admitted.
type playback struct {
	mirror   *mirror.Mirror // nil before that
	end      func()         // of the context that its handlers have
	interval uint32         // the frames from one message of input to the next
	// unheardOf holds the players of the link before, until the server has told who is still there.
	unheardOf []wire.Seat
	tagged    entity.Entity
	fired     []firedEvent
	repeating bool // a call of the server's is being delivered

	latest     uint32  // the server's frame, in the latest update
	ackedAt    uint32  // the frame here in which the latest packet came
	offset     float64 // what to add to a frame here, to get that of the update which comes in it
	moment     float64 // of the server's, that is shown
	clock      wire.Clock
	clockFrame uint32

	commands [mirror.MaxAhead]command // by their numbers
	newest   uint32
	message  wire.Input
	buffer   []byte
}

func (c *client) stopPlayback() {
	if c.mirror != nil {
		c.mirror.Clear()
		c.end()
	}
}

func (c *client) receiveUpdate(data []byte) error {
	acked := c.mirror.Ack().Latest
	head, err := c.mirror.ReceiveUpdate(data)
	if c.mirror.Ack().Latest != acked {
		c.ackedAt = c.frame
	}
	if err != nil || head.Frame <= c.latest {
		return err
	}
	// The estimate moves slowly, to even out jitter, unless this side has fallen far behind.
	const (
		pull   = 0.05
		behind = 250 * time.Millisecond
	)
	if sample := float64(head.Frame) - float64(c.frame); c.latest == 0 || sample-c.offset > float64(c.frames(behind)) {
		c.offset = sample
	} else {
		c.offset += (sample - c.offset) * pull
	}
	c.latest, c.conn.RoundTrip = head.Frame, time.Duration(head.RoundTrip)*time.Millisecond
	return nil
}

// play predicts in the world that the player was looking at, and then moves that on.
func (c *client) play() {
	dt := c.step.Seconds()
	if c.mirror.Reconcile(c.replay) && c.welcomed {
		c.conn.Corrections++
	}
	if c.welcomed && !c.clock.Paused && c.latest != 0 && c.newest-c.mirror.Confirmed() < mirror.MaxAhead-1 {
		c.predict(dt)
	}
	if c.welcomed && c.frame%c.interval == 0 {
		c.sendInput()
	}
	if c.latest != 0 {
		aim := float64(c.frame) + c.offset - c.config.Interpolation.Seconds()/dt
		c.moment = max(c.moment, min(math.Round(aim*wire.Subframes)/wire.Subframes, float64(c.latest)))
	}
	c.mirror.Present(c.moment)
	c.mirror.Smooth(dt)
	if c.clockFrame != 0 {
		now := clockAfter(c.clock, uint32(max(c.moment-float64(c.clockFrame), 0)), c.step)
		tick.Follow(c.world, now.Elapsed, now.Frame)
		c.unseat(c.unheardOf) // the players come with the first clock
	}
	c.tagAvatar()
}

func (c *client) predict(dt float64) {
	c.newest++
	next := command{number: c.newest}
	if !c.idle && !tick.Paused(c.world) { // by a menu of this player's, which the game does not wait for
		next.frame = input.Current(c.world)
	}
	if before := &c.commands[(c.newest-1)%mirror.MaxAhead]; next.frame == before.frame {
		next.Frame = before.Frame
	} else if _, err := next.frame.AppendBinary(next.Frame[:0]); err != nil {
		c.world.Handle().Stop(err)
	}
	next.View = uint64(c.moment * wire.Subframes)
	c.commands[c.newest%mirror.MaxAhead] = next
	c.controls.refresh(c.node)
	c.run(c.newest, dt)
}

func (c *client) run(number uint32, dt float64) {
	c.controls.run(c.id, c.commands[number%mirror.MaxAhead].frame, dt)
	c.mirror.Remember(number)
}

// replay runs again the commands that the server's state does not include.
func (c *client) replay() {
	c.controls.refresh(c.node)
	tick.Replay(c.world, func() {
		dt := c.step.Seconds()
		for ahead := c.unconfirmed(); ahead > 0; ahead-- {
			c.run(c.newest-ahead+1, dt)
		}
	})
}

func (c *client) unconfirmed() uint32 {
	return min(c.newest-min(c.mirror.Confirmed(), c.newest), mirror.MaxAhead-1)
}

func (c *client) sendInput() {
	m := &c.message
	m.Ack, m.Corrections, m.Last, m.Commands = c.mirror.Ack(), uint32(c.conn.Corrections), c.newest, m.Commands[:0]
	m.Ack.Held = c.frame - c.ackedAt
	for ahead := min(c.unconfirmed(), wire.MaxCommands); ahead > 0; ahead-- {
		m.Commands = append(m.Commands, c.commands[(c.newest-ahead+1)%mirror.MaxAhead].Command)
	}
	c.buffer = m.Append(c.buffer[:0])
	c.conn.SendDatagram(c.buffer)
}

// handle carries out a change that is not about entities.
func (c *client) handle(frame uint32, change wire.Change) {
	switch change := change.(type) {
	case wire.Clock:
		c.followPause(change.Paused)
		c.clock, c.clockFrame = change, frame
		tick.Follow(c.world, change.Elapsed, change.Frame)
	case wire.Seat:
		c.seat(change)
	case wire.Call:
		c.receiveCall(change)
	}
}

// followPause pauses with the server, and leaves a pause of the player's own as it is.
func (c *client) followPause(paused bool) {
	if paused && !tick.Paused(c.world) || !paused && c.serverPaused {
		c.serverPaused = paused
		tick.SetPaused(c.world, paused)
	}
}
