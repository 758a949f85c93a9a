package multiplayer_test

import (
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// Sights has predicted references.
type Sights struct {
	Target entity.ID         `facet:"state" net:"owner,predict"`
	Marked []entity.ID       `facet:"state" net:"owner,predict"`
	Threat map[entity.ID]int `facet:"state" net:"owner,predict"`
}

var sightsType = entity.DefineData(Sights{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A6}"})

// A Tiller notes when it takes input.
type Tiller struct {
	self entity.Entity
	runs int
	log  *[]string
}

var tillerType = entity.Define(Tiller{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A7}"})

func (t *Tiller) Activate(ctx entity.Context) error {
	t.self = ctx.Entity()
	return nil
}

func (t *Tiller) ProcessInput(input.Frame, float64) {
	if t.runs++; t.log != nil {
		*t.log = append(*t.log, t.self.Name())
	}
}

var gearGem = gem.Declare("Gear", func() *gem.Module { return &gem.Module{Components: []entity.Type{sightsType, tillerType}} })

func newGearedRange(t *testing.T, line link.Conditions) (*nettest.Match, *nettest.Client) {
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 1, Line: line}.New(t, append(slices.Clone(rangeModules), gearGem)...)
	return m, m.Clients[0]
}

// unevenIDs returns entities whose ids have one order on the server and the other on its clients.
func unevenIDs(m *nettest.Match) (low, high entity.Entity) {
	low = m.Server.Spawn("Low", multiplayer.ReplicationType.With(multiplayer.Replication{Scope: multiplayer.Nobody}))
	high = m.Server.Spawn("High")
	m.Step(20)
	multiplayer.ReplicationType.Get(low).Scope = multiplayer.Near
	m.Step(20)
	return low, high
}

func TestAReferenceThatTheClientCannotFollowIsNoChange(t *testing.T) {
	for name, sights := range map[string]func(gone, low, high entity.ID) Sights{
		"one":    func(gone, _, _ entity.ID) Sights { return Sights{Target: gone} },
		"a list": func(gone, low, _ entity.ID) Sights { return Sights{Marked: []entity.ID{gone, low}} },
		"a map":  func(_, low, high entity.ID) Sights { return Sights{Threat: map[entity.ID]int{low: 1, high: 2}} },
	} {
		m, c := newGearedRange(t, link.Conditions{})
		low, high := unevenIDs(m)
		gone, lid := m.Server.Spawn("Gone"), activeNamed(m.Server.World(), "Lid")[0]
		s := sights(gone.ID(), low.ID(), high.ID())
		noError(t, sightsType.Add(m.Original(c.Avatar()), s))
		cargoType.Get(lid).Route, cargoType.Get(lid).Grudges = []Stop{{At: gone.ID()}}, s.Threat
		m.Step(20)
		gone.Destroy()
		m.Step(20)
		corrections, heard := correctionsOf(c), cargoType.Get(c.Copy(lid)).heard
		m.Step(70)
		if m.CheckInSync(); correctionsOf(c) != corrections || cargoType.Get(c.Copy(lid)).heard != heard {
			t.Errorf("%s: at rest there were %d corrections, and %d changes were heard", name, correctionsOf(c)-corrections, cargoType.Get(c.Copy(lid)).heard-heard)
		}
	}
}

func TestAPlayersEntitiesTakeInputInOneOrderEverywhere(t *testing.T) {
	m, c := newGearedRange(t, link.Conditions{})
	low, high := unevenIDs(m)
	for _, e := range []entity.Entity{low, high} {
		noError(t, tillerType.Add(e, Tiller{}))
		noError(t, multiplayer.Give(e, idOf(c)))
	}
	m.Step(20)
	var onServer, onClient []string
	for _, e := range []entity.Entity{low, high} {
		tillerType.Get(e).log, tillerType.Get(c.Copy(e)).log = &onServer, &onClient
	}
	if m.Step(4); !slices.Equal(onServer[:2], onClient[:2]) {
		t.Errorf("the server runs %q, and the client %q", onServer[:2], onClient[:2])
	}
}

func TestATransientTakesEachInputOnce(t *testing.T) {
	m, c := newGearedRange(t, badLine)
	menu, sight := activeNamed(c.World(), "Menu")[0], activeNamed(c.World(), "Sight")[0]
	noError(t, tillerType.Add(menu, Tiller{}))
	noError(t, tillerType.Add(sight, Tiller{}))
	transform.Move(m.Original(c.Avatar()), geom.V3(1, 0, 0))
	if m.Step(40); tillerType.Get(menu).runs != 40 || tillerType.Get(sight).runs != 40 || correctionsOf(c) == 0 {
		t.Errorf("of 40 inputs the menu took %d and the sight %d", tillerType.Get(menu).runs, tillerType.Get(sight).runs)
	}
}
