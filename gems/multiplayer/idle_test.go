package multiplayer_test

import (
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/transform"
)

func TestAnIdlePlayerStandsWhileTheOthersPlay(t *testing.T) {
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 1, Host: true, Line: badLine}.New(t, rangeModules...)
	worlds := []*entity.World{m.Server.World(), m.Clients[0].World()}
	place := func(w *entity.World) float64 {
		p, _ := multiplayer.LocalPlayer(w)
		return transform.Position(m.Original(p.Avatar)).X
	}
	for turn, idler := range worlds {
		walker := worlds[1-turn]
		for _, w := range worlds {
			multiplayer.SetIdle(w, w == idler)
			moveAction.Steer(w, 1, 0)
		}
		m.Step(30) // for the input that is on its way
		stood, walked := place(idler), place(walker)
		if m.Step(30); place(idler) != stood || place(walker) < walked+1 || !moveAction.Down(idler) {
			t.Errorf("turn %d: the idle player went %v and the other %v", turn, place(idler)-stood, place(walker)-walked)
		}
	}
}
