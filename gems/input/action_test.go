package input_test

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/userdata"
)

func near(v geom.Vec3, x, y float64) bool { return math.Hypot(v.X-x, v.Y-y) < 0.01 }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// send takes events such as "+KeyW -KeyW".
func send(w *entity.World, events string) {
	for word := range strings.FieldsSeq(events) {
		input.Send(w, input.Event{Key: input.Key(word[1:]), Down: word[0] == '+'})
	}
}

// start is for the tests in which an application fails, or ends before the test does.
func start(t *testing.T, c app.Config) (*app.App, error) {
	t.Helper()
	c.Modules = []gem.Source{input.Gem.Source(), Gem.Source()}
	if c.Logger == nil {
		c.Logger = slog.New(slog.DiscardHandler)
	}
	a, err := app.Start(c)
	if err == nil {
		t.Cleanup(func() { _ = a.Stop() })
	}
	return a, err
}

func TestNoPressIsLost(t *testing.T) {
	// Each frame is P if pressed, D if still down, R if released, and else a dot.
	for events, want := range map[string]string{
		"+Space||-Space|":                       "PDR.",
		"+Space -Space||":                       "PR.",
		"+Space -Space +Space -Space||||":       "PRPR.",
		"+Space|-Space +Space||":                "PRPD",
		"+Space -Space|+MouseLeft -MouseLeft||": "PRPR",
		"+Space|+MouseLeft|-Space|-MouseLeft":   "PDDR",
	} {
		w, got := gemtest.Options{Assets: project}.New(t, input.Gem), ""
		for frame := range strings.SplitSeq(events, "|") {
			send(w.World(), frame)
			switch w.Step(1); {
			case Attack.Pressed(w.World()):
				got += "P"
			case Attack.Down(w.World()):
				got += "D"
			case Attack.Released(w.World()):
				got += "R"
			default:
				got += "."
			}
		}
		if got != want {
			t.Errorf("%s gave %s, want %s", events, got, want)
		}
	}
}

func TestEachDeviceWorksActions(t *testing.T) {
	type world = *entity.World
	for name, c := range map[string]struct {
		do     func(world)
		action input.Action
		x, y   float64
	}{
		"diagonal":        {func(w world) { send(w, "+KeyW +ArrowRight") }, Move, math.Sqrt2 / 2, math.Sqrt2 / 2},
		"opposites":       {func(w world) { send(w, "+KeyA +KeyD") }, Move, 0, 0},
		"tap beside hold": {func(w world) { send(w, "+PadDown +KeyA -KeyA") }, Move, -math.Sqrt2 / 2, -math.Sqrt2 / 2},
		"one axis":        {func(w world) { send(w, "+KeyQ") }, "Turn", -1, 0},
		"stick":           {func(w world) { input.SendStick(w, input.LeftStick, 0, -0.4) }, Move, 0, -0.25},
		"dead zone":       {func(w world) { input.SendStick(w, input.LeftStick, 0.1, 0.1) }, Move, 0, 0},
		"broken stick":    {func(w world) { input.SendStick(w, input.LeftStick, math.NaN(), math.Inf(1)) }, Move, 0, 0},
		"light trigger":   {func(w world) { input.SendPressure(w, input.PadRightTrigger, 0.3) }, Attack, 0, 0},
		"trigger":         {func(w world) { input.SendPressure(w, input.PadRightTrigger, 0.6) }, Attack, 1, 0},
		"wheel":           {func(w world) { input.SendWheel(w, 1) }, "Next", 1, 0},
		"touch button":    {func(w world) { input.SendTouch(w, input.Finger{X: 0.9, Y: 0.9, Down: true}) }, Attack, 1, 0},
		"touch elsewhere": {func(w world) { input.SendTouch(w, input.Finger{X: 0.9, Y: 0.1, Down: true}) }, Attack, 0, 0},
		"touch stick": {func(w world) {
			input.SendTouch(w, input.Finger{X: 0.45, Y: 0.7, Down: true})
			input.SendTouch(w, input.Finger{X: 0.6, Y: 0.7, Down: true})
		}, Move, 1, 0},
	} {
		w := gemtest.Options{Assets: project}.New(t, input.Gem)
		c.do(w.World())
		if w.Step(1); !near(c.action.Vector(w.World()), c.x, c.y) {
			t.Errorf("%s: %v, want %v, %v", name, c.action.Vector(w.World()), c.x, c.y)
		}
		input.ReleaseAll(w.World())
		if w.Step(1); c.action.Down(w.World()) {
			t.Errorf("%s: still down after ReleaseAll", name)
		}
	}
}

func TestAFrameCanBeSent(t *testing.T) {
	client, server := gemtest.Options{Assets: project}.New(t, input.Gem), gemtest.Options{Assets: project}.New(t, input.Gem)
	send(client.World(), "+KeyS +Space")
	place := input.Pointer{X: 0.25, Y: 0.5, World: geom.V3(1, 2, 3)}
	input.SendPointer(client.World(), place)
	if allocations := testing.AllocsPerRun(1, func() { _ = Move.Vector(client.World()) }); allocations > 0 {
		t.Errorf("a query allocates %v times", allocations)
	}
	client.Step(1)
	data, err := input.Current(client.World()).AppendBinary(nil)
	check(t, err)
	f, err := input.DecodeFrame(server.World(), data)
	check(t, err)
	input.Feed(server.World(), f)
	server.Step(1)
	if w := server.World(); len(data) != 52 || input.Current(w) != f || !Attack.Pressed(w) || !near(Move.Vector(w), 0, -1) || f.Pointer() != place {
		t.Errorf("%d bytes gave %+v", len(data), input.Current(w))
	}
	for _, bad := range [][]byte{nil, data[1:], append(slices.Clone(data), 0), slices.Repeat([]byte{255}, len(data))} {
		if _, err := input.DecodeFrame(server.World(), bad); err == nil {
			t.Errorf("%x was accepted", bad)
		}
	}
}

func TestThePlayersBindingsAreKept(t *testing.T) {
	store := new(userdata.Store)
	check(t, store.Write("bindings.json", []byte("{oops")))
	options := gemtest.Options{Assets: project, UserData: store}
	w := options.New(t, input.Gem)
	askForKey(w.Context())
	send(w.World(), "+KeyJ")
	if w.Step(1); Attack.Down(w.World()) {
		t.Error("the press that chose the key attacked")
	}
	for _, controls := range [][]string{{"WASD"}, {"Spcae"}} {
		if Attack.Rebind(w.World(), controls...) == nil {
			t.Errorf("%v was accepted", controls)
		}
	}
	if names, _ := store.Names(""); len(names) != 2 {
		t.Errorf("the damaged file was not kept: %v", names)
	}

	w = options.New(t, input.Gem)
	send(w.World(), "+KeyJ")
	if w.Step(1); !Attack.Pressed(w.World()) || fmt.Sprint(Attack.Bindings(w.World())) != "[KeyJ MouseLeft PadRightTrigger Fire]" {
		t.Errorf("the next run has %v", Attack.Bindings(w.World()))
	}
	check(t, input.ResetBindings(w.World()))
	if w.Step(1); Attack.Down(w.World()) || Attack.Bindings(options.New(t, input.Gem).World())[0] != "Space" {
		t.Error("the reset did not hold")
	}
}

func TestBrokenBindingsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		`"Actions": {"Jump": ["Spcae"]}`:           `the action "Jump": no key, button or stick is named "Spcae"`,
		`"Actions": {"Jump": ["Space", "WASD"]}`:   "Space is a button, but WASD is a direction",
		`"Actions": {"Jump": ["A/B/C"]}`:           "has 3 keys",
		`"Actions": {"Jump": []}`:                  "has no control",
		`"Actions": {"Jump": 7}`:                   "make it an array",
		`"Actions": {"Big jump": "B"}`:             "cannot be a name",
		`"Actions": {"Jump": "B", "Jump": "C"}`:    "twice",
		`"Actions": []`:                            "make it an object",
		`"Jump": ["Space"]`:                        `the member "Jump" is not known`,
		`"TouchButtons": {"Fire": [0, 0, 90, 90]}`: "from 0 to 1",
		`"TouchButtons": {"Space": [0, 0, 1, 1]}`:  "another control",
		`"Actions": {}}, "TouchSticks": {`:         "",
		`"TouchButtons": {"Fire": [0, 0, "1", 1]}`: "make it a number",
		`"Actions" {}`:                             "",
	} {
		_, err := start(t, app.Config{Host: gem.Host{Assets: withBindings("{\n" + text + "}")}})
		if err == nil || !strings.Contains(err.Error(), "input.json:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
	loose := withBindings("\ufeff{ // mine\r\n\"actions\": {\"Attack\": [\" space\", \"w\", \"1\", \"Up\",],},}")
	if got := Attack.Bindings(gemtest.Options{Assets: loose}.New(t, input.Gem).World()); fmt.Sprint(got) != "[Space KeyW Digit1 ArrowUp]" {
		t.Errorf("a file as people type it gave %v", got)
	}
}

func TestAnUnboundActionNamesTheFileAndItsUser(t *testing.T) {
	for _, assets := range []fstest.MapFS{{}, withBindings(`{"Actions": {"Move": "WASD"}}`)} {
		a, err := start(t, app.Config{Host: gem.Host{Assets: assets}})
		check(t, err)
		Attack.Down(a.World())
		if err := a.Tick(app.DefaultStep); !errors.Is(err, input.UnboundAction) || !strings.Contains(err.Error(), "input.json: input/action_test.go:") {
			t.Errorf("running: %v", err)
		}
		module, err := input.Gem.CreateModuleClass()
		check(t, err)
		if found := module.Check(gem.Host{Assets: assets}); !strings.Contains(found.Error(), `input.json: input/example_test.go:17 uses the action "Attack"`) {
			t.Errorf("checking: %v", found)
		}
		type lever struct{ Pull []input.Action }
		if err := module.CheckComponent(assets, entity.Component{Value: &lever{[]input.Action{"", "Use"}}}); !errors.Is(err, input.UnboundAction) {
			t.Errorf("checking a property: %v", err)
		}
	}
}

func TestEachPlayOfAnEditorReadsTheBindings(t *testing.T) {
	assets := withBindings("{")
	a, err := start(t, app.Config{Host: gem.Host{Kind: gem.Editor, Assets: assets}})
	check(t, err)
	if w, err := a.NewWorld(app.WorldConfig{}); err == nil && w.Handle().Err() == nil {
		t.Error("a broken file did not end the play")
	}
	assets["input.json"] = project["input.json"]
	w, err := a.NewWorld(app.WorldConfig{})
	check(t, err)
	send(w, "+Space")
	if check(t, tick.SystemStep(w)); !Attack.Pressed(w) {
		t.Error("the key did not work the action")
	}
}
