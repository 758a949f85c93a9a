package multiplayer_test

import (
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

func TestABudgetIsKeptAndNothingStarves(t *testing.T) {
	const budget, frames = 6000, 600
	m := newRange(t, 1, 1, badLine, setting{"Budget": budget, "JumpDistance": 100})
	c := m.Clients[0]
	var drones []entity.Entity
	for i := range 300 {
		drones = append(drones, m.Server.SpawnPrefab("Drone.prefab", prefab.At(geom.V3(float64(i+5), 0, 0)), prefab.Set(droneType, func(d *Drone) { d.Velocity.Y = 3 })))
	}
	urgent := drones[len(drones)-1]
	noError(t, multiplayer.ReplicationType.Add(urgent, multiplayer.Replication{Priority: 100}))
	m.Step(300)

	before, corrections := multiplayer.Totals(m.Server.World()).BytesOut, correctionsOf(c)
	moveAction.Steer(c.World(), 0, 1)
	var lag, urgentLag float64 // the most, in seconds
	for range frames {
		m.Step(1)
		for _, e := range drones {
			behind := (transform.Position(e).Y - transform.Position(c.Copy(e)).Y) / 3
			if lag = max(lag, behind); e == urgent {
				urgentLag = max(urgentLag, behind)
			}
		}
	}
	// All would take ten times the budget. So each comes about twice a second, and may be lost a few times.
	rate := float64(multiplayer.Totals(m.Server.World()).BytesOut-before) / frames * 60
	if rate > budget*1.02 || rate < budget*0.9 || lag > 3 || lag < 0.5 || urgentLag > 0.3 || correctionsOf(c) != corrections {
		t.Errorf("%.0f bytes went in a second; a drone lagged by %.2f s, and the urgent one by %.2f", rate, lag, urgentLag)
	}
}

func TestAWorldAtRestCostsOnlyItsHeartbeat(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	for i := range 200 {
		m.Server.SpawnPrefab("Crate.prefab", prefab.At(geom.V3(float64(i), 0, 0)))
	}
	m.Step(120)
	m.CheckInSync()
	before := multiplayer.Totals(m.Server.World()).BytesOut
	m.Step(60)
	if got := multiplayer.Totals(m.Server.World()).BytesOut - before; got > 30*11 {
		t.Errorf("a second took %d bytes", got)
	}
}

func TestAPlayerMayOwnMoreThanAPacketOrABudgetHolds(t *testing.T) {
	m := newRange(t, 1, 1, badLine, setting{"Budget": 20_000})
	c := m.Clients[0]
	fly := prefab.Set(droneType, func(d *Drone) { d.Velocity = geom.V3(3, 5, 7) })
	for range 250 {
		noError(t, multiplayer.Give(m.Server.SpawnPrefab("Drone.prefab", prefab.At(geom.V3(0, 9, 9)), fly), idOf(c)))
	}
	moveAction.Steer(c.World(), 1, 0)
	m.Step(60)
	other := m.Server.SpawnPrefab("Drone.prefab", prefab.At(geom.V3(0, 9, 9)), fly)
	m.Step(270)
	if x := transform.Position(c.Avatar()).X; x < 329*stride || correctionsOf(c) != 0 {
		t.Errorf("of 330 steps the player took %v, with %d corrections", x/stride, correctionsOf(c))
	}
	if lag := transform.Position(other).Distance(transform.Position(c.Copy(other))); lag > 5 {
		t.Errorf("what is not the player's is %v behind", lag)
	}
}
