package multiplayer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/transform"
	"github.com/facet-engine/facet/userdata"
)

func newWorld(t testing.TB, o gemtest.Options) *gemtest.World {
	return o.New(t, append([]gem.Declaration{input.Gem, multiplayer.Gem}, rangeModules...)...)
}

func TestTheSameInputGivesTheSameGameAloneOnAHostAndOnAClient(t *testing.T) {
	const script = "20 Move=-1,0\n1 Fire\n40 Move=-1,1\n1 Fire Move=0,1\n90"
	alone := newWorld(t, rangeOptions(1, nil))
	alone.Step(1)
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 1, Line: badLine, Host: true}.New(t, rangeModules...)
	dedicated := newRange(t, 1, 1, badLine, nil)
	worlds := []*entity.World{alone.World(), m.Server.World(), m.Clients[0].World(), dedicated.Clients[0].World()}
	frames := 0
	for _, w := range worlds {
		var err error
		frames, err = input.Play(w, script)
		noError(t, err)
	}
	alone.Step(frames)
	m.Step(frames)
	dedicated.Step(frames)
	first, _ := multiplayer.LocalPlayer(alone.World())
	for i, w := range worlds {
		p, _ := multiplayer.LocalPlayer(w)
		tagged := slices.Collect(tag.Find(w, multiplayer.LocalTag))
		if at := transform.Position(p.Avatar); at != transform.Position(first.Avatar) || at.Y < 2 || gunnerType.Get(p.Avatar).Ammo != 998 || !slices.Equal(tagged, []entity.Entity{p.Avatar}) {
			t.Errorf("in world %d the player is at %v with %d shots, and %d have the tag", i, at, gunnerType.Get(p.Avatar).Ammo, len(tagged))
		}
	}
	if _, ok := multiplayer.LocalPlayer(dedicated.Server.World()); ok {
		t.Error("a dedicated server has a player of its own")
	}
	own, hosts := m.Clients[0].Avatar(), m.Clients[0].Copy(multiplayer.Players(m.Server.World())[0].Avatar)
	got := []multiplayer.Role{multiplayer.RoleOf(m.Original(own)), multiplayer.RoleOf(own), multiplayer.RoleOf(hosts)}
	if !slices.Equal(got, []multiplayer.Role{multiplayer.Authority, multiplayer.Autonomous, multiplayer.Client}) || multiplayer.IsLocal(m.Original(own)) {
		t.Errorf("the roles are %v", got)
	}
}

func TestAnEntityWithNoOwnerIsTheLocalPlayers(t *testing.T) {
	o := rangeOptions(1, nil)
	o.Level = ""
	w := newWorld(t, o)
	gunner := w.SpawnPrefab("Gunner.prefab")
	moveAction.Steer(w.World(), 1, 0)
	w.Step(60)
	if x := transform.Position(gunner).X; x < 4.9 || !multiplayer.IsLocal(gunner) {
		t.Errorf("it is at %v", x)
	}
}

func TestOwnershipCanBeHandedOver(t *testing.T) {
	m := newRange(t, 1, 2, badLine, nil)
	cart := m.Server.SpawnPrefab("Gunner.prefab", prefab.At(geom.V3(0, 5, 0)))
	gunnerType.Get(cart).Motto = "mine"
	moveAction.Steer(m.Clients[0].World(), 1, 0)
	moveAction.Steer(m.Clients[1].World(), 0, 1)
	for i, c := range m.Clients {
		p, _ := multiplayer.LocalPlayer(c.World())
		noError(t, multiplayer.Give(cart, p.ID))
		m.Step(60)
		before := transform.Position(c.Copy(cart))
		m.Step(1)
		if moved := transform.Position(c.Copy(cart)).Sub(before); moved.Distance(geom.V3(float64(1-i), float64(i), 0).Scale(stride)) > 0.01 || gunnerType.Get(c.Copy(cart)).Motto != "mine" {
			t.Errorf("for its owner %d it moved by %v", i, moved)
		}
		if other := m.Clients[1-i].Copy(cart); multiplayer.RoleOf(other) != multiplayer.Client || multiplayer.OwnerOf(other) != p.ID {
			t.Error("the other client does not know whose it is")
		}
	}
	if err := multiplayer.Give(m.Clients[0].Avatar(), 3); !errors.Is(err, multiplayer.ErrNotAuthority) {
		t.Errorf("a client's gift gave %v", err)
	}
}

func recordPlayers(t *testing.T, ctx entity.Context) *[]string {
	var events []string
	noError(t, multiplayer.PlayerBus.Connect(ctx, func(p multiplayer.Player, e multiplayer.PlayerEvent) {
		events = append(events, fmt.Sprint(p.Name, " ", e))
	}))
	return &events
}

func TestAPlayerWhoDropsComesBackOrGoes(t *testing.T) {
	m := newRange(t, 1, 2, badLine, setting{"Grace": "5s"})
	onServer, onOther := recordPlayers(t, m.Server.Context()), recordPlayers(t, m.Clients[1].Context())
	c := m.Clients[0]
	original := m.Original(c.Avatar())
	c.Unplugged = true
	c.Drop()
	m.Step(120)
	m.Server.SpawnPrefab("Drone.prefab")
	activeNamed(m.Server.World(), "Lid")[0].Destroy()
	c.Unplugged = false
	m.Step(170)
	if m.CheckInSync(); m.Original(c.Avatar()) != original {
		t.Error("the player came back as another")
	}

	c.Unplugged = true
	c.Drop()
	m.Step(480)
	m.CheckInSync()
	if original.Alive() || c.Err == nil || len(activeNamed(c.World(), "Wall")) != 0 || len(activeNamed(m.Server.World(), "Hat")) != 1 {
		t.Errorf("after the grace the avatar's life is %v, and the client has the error %v", original.Alive(), c.Err)
	}
	want := []string{"Player 1 Dropped", "Player 1 Returned", "Player 1 Dropped", "Player 1 Left"}
	if !slices.Equal(*onServer, want) || !slices.Equal(*onOther, want) {
		t.Errorf("the server heard %q, and the other client %q", *onServer, *onOther)
	}
}

func TestALineThatFallsSilentCountsAsLost(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, setting{"Timeout": 1})
	original := m.Original(m.Clients[0].Avatar())
	m.Network.Conditions.Loss = 1
	m.Step(70)
	if !multiplayer.Players(m.Server.World())[0].Away {
		t.Error("the player is not away")
	}
	m.Network.Conditions.Loss = 0
	m.Step(180)
	if m.CheckInSync(); m.Original(m.Clients[0].Avatar()) != original {
		t.Error("the player came back as another")
	}
}

func TestAGameThatIsStartedAgainIsTheSamePlayer(t *testing.T) {
	o := rangeOptions(1, nil)
	o.UserData = new(userdata.Store)
	m := nettest.Options{Game: o}.New(t, rangeModules...)
	join := func() *nettest.Client {
		c := m.Join(multiplayer.JoinOptions{Remember: "here"})
		m.Step(20)
		return c
	}
	first, second := join(), join()
	original := m.Original(second.Avatar())
	if m.Original(first.Avatar()) == original || !first.Avatar().Alive() {
		t.Fatal("a second window on the machine displaced the first")
	}
	second.Drop()
	m.Clients = m.Clients[:1]
	m.Step(5)
	if m.Original(join().Avatar()) != original {
		t.Error("the game came back as another player")
	}
}

func TestARestoredServerTakesItsPlayersBack(t *testing.T) {
	m := newRange(t, 1, 2, badLine, nil)
	m.Server.SpawnPrefab("Crate.prefab", prefab.At(geom.V3(3, 3, 0)))
	moveAction.Steer(m.Clients[1].World(), 0, 1)
	m.Step(60)
	moveAction.Release(m.Clients[1].World())
	m.Step(30)
	saved, err := snapshot.Take(m.Server.World())
	noError(t, err)
	m.Server.SpawnPrefab("Drone.prefab") // which the next server never had
	m.Step(30)
	id, at := multiplayer.ServerID(m.Clients[1].Avatar()), transform.Position(m.Clients[1].Avatar())

	o := rangeOptions(1, nil)
	o.Kind, o.Level = gem.Server, ""
	m.Replace(o)
	problems, err := saved.Restore(m.Server.World())
	noError(t, errors.Join(err, problems.Err()))
	m.Step(120)
	m.CheckInSync()
	if avatar := m.Clients[1].Avatar(); multiplayer.ServerID(avatar) != id || transform.Position(avatar).Distance(at) > 0.01 || len(multiplayer.Players(m.Server.World())) != 2 {
		t.Errorf("the avatar is %v at %v, want %v at %v", multiplayer.ServerID(avatar), transform.Position(avatar), id, at)
	}
}

func TestAnAvatarThatIsDestroyedIsSpawnedAgain(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	prefab.Despawn(m.Original(m.Clients[0].Avatar()))
	if m.Step(50); m.Clients[0].Avatar().Alive() {
		t.Error("it is back before its time")
	}
	if m.Step(20); !m.Clients[0].Avatar().Alive() {
		t.Error("it is not back")
	}
}

func TestLeavingAndKicking(t *testing.T) {
	m := newRange(t, 1, 3, badLine, nil)
	multiplayer.Leave(m.Clients[0].World())
	second, _ := multiplayer.LocalPlayer(m.Clients[1].World())
	noError(t, multiplayer.Kick(m.Server.World(), second.ID, "no pushing"))
	m.Step(60)
	if players := multiplayer.Players(m.Server.World()); len(players) != 1 || m.Clients[0].Err != nil || !strings.HasSuffix(fmt.Sprint(m.Clients[1].Err), "no pushing") {
		t.Errorf("the players are %v, after %v and %v", players, m.Clients[0].Err, m.Clients[1].Err)
	}
	multiplayer.Leave(m.Server.World())
	m.Step(60)
	for _, c := range m.Clients {
		if multiplayer.IsClient(c.World()) || c.World().Len() != 0 {
			t.Errorf("a client still has %d entities", c.World().Len())
		}
	}
}

func TestJoinsThatAreRefused(t *testing.T) {
	type otherGunner struct {
		Speed float64 `net:"all" step:"0.5"`
	}
	changed := gem.Declare("Range", func() *gem.Module {
		gunner := entity.DefineData(otherGunner{}, gunnerType.Descriptor())
		return &gem.Module{Components: []entity.Type{gunner, droneType, cargoType, boostType}, SystemComponents: []entity.Type{scoreType}}
	})
	extra := gem.Declare("Extra", func() *gem.Module {
		return &gem.Module{Components: []entity.Type{entity.DefineData(otherGunner{}, entity.Descriptor{Name: "Jetpack", UUID: "{00000000-0000-4000-8000-0000000000B1}"})}}
	})
	m := newRange(t, 1, 1, badLine, setting{"MaxPlayers": 2})
	noError(t, multiplayer.JoinBus.Connect(m.Server.Context(), func(r multiplayer.JoinRequest) error {
		if r.Ticket != "sesame" {
			return fmt.Errorf("wrong password, %s", r.Name)
		}
		return nil
	}))
	try := func(want string, o multiplayer.JoinOptions, modules ...gem.Declaration) {
		t.Helper()
		c := m.Join(o, modules...)
		if m.Step(60); !strings.Contains(fmt.Sprint(c.Err), want) {
			t.Errorf("got %v, want %q", c.Err, want)
		}
	}
	known := multiplayer.JoinOptions{Ticket: "sesame"}
	try("could not join: wrong password, Ann", multiplayer.JoinOptions{Name: "Ann"})
	try("printable text", multiplayer.JoinOptions{Name: "a\x1b[2Jb", Ticket: "sesame"})
	try("the client's component Gunner is not the same as the server's", known, append(rangeModules[:3:3], changed)...)
	try("the server lacks the client's component Jetpack", known, append(slices.Clone(rangeModules), extra)...)
	try("the client lacks the server's component Gunner", known, rangeModules[:3]...)
	try("<nil>", known)
	try("the match is full", known)
}

func TestOtherFilesAreRefused(t *testing.T) {
	for file, want := range map[string]string{"Crate.prefab": "the prefab Levels/Range.prefab is not the same", "input.json": "input.json is not the same"} {
		o := rangeOptions(1, nil)
		m := nettest.Options{Game: o}.New(t, rangeModules...)
		text := strings.NewReplacer("tea", "rum", `"Fire"`, `"Jump": ["KeyJ"], "Fire"`).Replace(string(rangeFiles[file].Data))
		o.Assets.(fstest.MapFS)[file] = &fstest.MapFile{Data: []byte(text)}
		c := m.Join(multiplayer.JoinOptions{})
		if m.Step(20); !strings.Contains(fmt.Sprint(c.Err), want) {
			t.Errorf("got %v, want %q", c.Err, want)
		}
	}
}

func TestLinksGiveTheRoundTrip(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	m.Step(300)
	server, client := multiplayer.Links(m.Server.World())[0], multiplayer.Links(m.Clients[0].World())[0]
	// The line takes 150 ms and a mean jitter of 30, and each end waits half a frame.
	for _, l := range []multiplayer.LinkStats{server, client} {
		if l.RoundTrip < 175*time.Millisecond || l.RoundTrip > 215*time.Millisecond {
			t.Errorf("the round trip is %v", l.RoundTrip)
		}
	}
	if lost := 1 - float64(server.BytesIn)/float64(client.BytesOut); lost < 0.01 || lost > 0.15 {
		t.Errorf("the server has %d of the client's %d bytes", server.BytesIn, client.BytesOut)
	}
}
