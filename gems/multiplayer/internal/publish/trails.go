package publish

import (
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/geom"
)

// A trail is a column of [trails]. Zero is none.
type trail uint32

// trails holds where the entities that have ever moved were in each of the latest updates.
// An update's poses lie side by side, since it reads and writes them all in turn.
type trails struct {
	rows [wire.History][]schema.Pose
	free []trail
}

// at returns a pose in one of the latest updates.
func (t *trails) at(update uint32, of trail) *schema.Pose { return &t.rows[update%wire.History][of] }

// begin starts an update with the poses of the one before.
func (t *trails) begin(update uint32) {
	copy(t.rows[update%wire.History], t.rows[(update-1)%wire.History])
}

// add returns a trail that has stood at a pose all along.
func (t *trails) add(pose schema.Pose) trail {
	added := trail(max(len(t.rows[0]), 1))
	if n := len(t.free); n > 0 {
		added, t.free = t.free[n-1], t.free[:n-1]
	}
	for i := range t.rows {
		t.rows[i] = lengthen(t.rows[i], int(added)+1)
		t.rows[i][added] = pose
	}
	return added
}

func (t *trails) remove(gone trail) {
	if gone != 0 {
		t.free = append(t.free, gone)
	}
}

// poseAt returns an entity's pose in one of the latest updates.
func (s *Source) poseAt(update uint32, r *record) *schema.Pose {
	if r.trail == 0 {
		return &r.resting
	}
	return s.trails.at(update, r.trail)
}

// samplePose reports whether an entity's pose has changed, as it rounds.
func (s *Source) samplePose(r *record, pose geom.Transform) (moved bool) {
	turned := pose.Rotation != r.lastPose.Rotation || pose.Scale != r.lastPose.Scale
	if !turned && !r.teleported && pose.Translation == r.lastPose.Translation {
		return false
	}
	if r.trail == 0 {
		r.trail = s.trails.add(r.resting)
		s.summaries[r.index].trail = r.trail
	}
	p := s.trails.at(s.updates, r.trail)
	steps := p.SetPosition(pose.Translation, s.Grid)
	if r.lastPose.Translation, moved = pose.Translation, steps > 0; turned {
		r.lastPose, moved = pose, p.SetRotationAndScale(pose.Rotation, pose.Scale) || moved
	}
	if r.teleported || steps > s.jumpSteps {
		p.Jump()
		r.teleported, moved = false, true
	}
	return moved
}
