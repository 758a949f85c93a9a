package snapshot_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/snapshot"
)

// savedValue returns a snapshot of one entity that holds the value.
func savedValue[T any](t *testing.T, value T, version int) []byte {
	old := entity.DefineData(value, entity.Descriptor{Name: "Thing", UUID: uuid(10), Version: version})
	w := newWorld(t, 0, old)
	_, err := w.Spawn("", old.New())
	must(t, err)
	return save(t, w)
}

// restoredValue restores that entity in a program whose type is now T.
func restoredValue[T any](t *testing.T, data []byte, defaults T, d entity.Descriptor) (T, problem.List) {
	t.Helper()
	d.Name, d.UUID = "Thing", uuid(10)
	now := entity.DefineData(defaults, d)
	w := newWorld(t, 0, now)
	problems, err := tryRestore(data, w, snapshot.AllowLoss())
	must(t, err)
	return *now.Get(slices.Collect(w.Entities())[0]), problems
}

func expectProblems(t *testing.T, problems problem.List, want ...string) {
	t.Helper()
	ok := len(problems) == len(want) && problems.Err() == nil
	for i := 0; ok && i < len(want); i++ {
		code, text, _ := strings.Cut(want[i], " ")
		ok = problems[i].Code == problem.Code(code) && strings.Contains(problems[i].Message, text)
	}
	if !ok {
		t.Fatalf("got:\n%v\nwant %q", problems, want)
	}
}

type everything struct {
	Truth      bool
	Small      int8
	Large      int64
	Unsigned   uint64
	Single     float32
	Odd        []float64 `facet:"state"`
	Text       string    `in:"A/B"`
	Choice     int       `enum:"Red,Blue"`
	Word       string    `enum:"Up,Down"`
	Waits      []time.Duration
	Plane      geom.Vec2
	Pose       geom.Transform
	Color      geom.Color
	Who        []entity.ID
	Bytes      []byte
	Nil, Empty []string
	Grid       [2][]uint8
	Marks      []struct{}
	NoMap      map[string]int
	ByNumber   map[int]struct{ N []int }
	ByEntity   map[entity.ID]bool `facet:"state"`
}

func TestEveryKindOfValueComesBackExactly(t *testing.T) {
	want := everything{
		true, -128, math.MinInt64, math.MaxUint64, 0.1, []float64{math.NaN(), math.Inf(-1), 1e-320, 0.1}, "é\xff", 1, "Down",
		[]time.Duration{0, -1, 10 * time.Second, math.MaxInt64, math.MinInt64},
		geom.V2(1, 2), geom.At(geom.V3(1, 2, 3)), geom.RGB(1, 0, 1), []entity.ID{0, 1<<63 + 1},
		[]byte{0, 255}, nil, []string{}, [2][]uint8{{1}, nil}, make([]struct{}, 3), nil,
		map[int]struct{ N []int }{-1: {[]int{1}}, 2: {[]int{2}}}, map[entity.ID]bool{0: true, 1<<32 + 1: false},
	}
	data := savedValue(t, want, 0)
	for name, d := range map[string]entity.Descriptor{
		"unchanged": {},
		"upgraded":  {Version: 1, Upgrade: func(int, map[string]any) error { return nil }},
	} {
		got, problems := restoredValue(t, data, everything{Word: "Up", Nil: []string{"x"}, NoMap: map[string]int{"x": 1}}, d)
		if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" || problems != nil {
			t.Errorf("%s: %s%v", name, diff, problems)
		}
	}
}

func TestChangedFieldsAreMatchedByNameAndLossesReported(t *testing.T) {
	type before struct {
		Kept, Removed, Widened, Narrowed, Retyped int
		Moved                                     int `in:"Old"`
		Choice, Dropped                           int `enum:"Red,Blue"`
		Items                                     []struct{ Kept, Removed int }
	}
	type after struct {
		Added, Kept int
		Widened     float64
		Narrowed    int8
		Retyped     string
		Moved       int `in:"New"`
		Choice      int `enum:"Green,Red,Blue"`
		Dropped     int `enum:"Green,Red"`
		Items       []struct{ Kept int }
	}
	data := savedValue(t, before{1, 2, 3, 400, 5, 6, 1, 1, []struct{ Kept, Removed int }{{7, 8}, {9, 10}}}, 0)
	got, problems := restoredValue(t, data, after{Added: 99, Narrowed: 98, Retyped: "default"}, entity.Descriptor{})
	if diff := cmp.Diff(after{99, 1, 3, 98, "default", 6, 2, 0, []struct{ Kept int }{{7}, {9}}}, got); diff != "" {
		t.Error(diff)
	}
	expectProblems(t, problems, "removed_field Thing.Items.Removed", "removed_field Thing.Removed",
		"changed_field Thing.Dropped", "changed_field Thing.Narrowed", "changed_field Thing.Retyped")
}

func TestUpgradeGetsTheFormOfAPrefab(t *testing.T) {
	type before struct {
		Hits   int `in:"Stats"`
		Reload time.Duration
		Aim    geom.Vec2
		Left   int `facet:"state"`
	}
	type after struct {
		Health float64 `in:"Stats"`
		Reload time.Duration
		Aim    geom.Vec3
		Left   int `facet:"state"`
	}
	var seen string
	got, problems := restoredValue(t, savedValue(t, before{7, 1500 * time.Millisecond, geom.V2(1, 2), 3}, 2), after{}, entity.Descriptor{
		Version: 3,
		Upgrade: func(from int, fields map[string]any) error {
			text, err := json.Marshal(fields)
			seen = fmt.Sprint(from, string(text))
			fields["Stats"] = map[string]any{"Health": fields["Stats"].(map[string]any)["Hits"]}
			fields["Aim"], fields["Reload"] = append(fields["Aim"].([]any), 9), json.Number("2e0")
			return err
		},
	})
	if seen != `2{"Aim":[1,2],"Left":3,"Reload":1.5,"Stats":{"Hits":7}}` || got != (after{7, 2 * time.Second, geom.V3(1, 2, 9), 3}) {
		t.Errorf("saw %s, got %v", seen, got)
	}
	expectProblems(t, problems)
}

func TestUpgradeMayWriteAnyFormThatAPrefabCan(t *testing.T) {
	type lamp struct {
		Period time.Duration
		Tint   geom.Color
		Aim    geom.Vec2
		Mode   string `enum:"Steady,Blink"`
		Kept   int
		Prices map[string]int
		Power  int `max:"10"`
		Heat   int `max:"10"`
	}
	got, problems := restoredValue(t, savedValue(t, struct{ Heat int }{99}, 0), lamp{Mode: "Steady", Kept: 4}, entity.Descriptor{
		Version: 1,
		Upgrade: func(_ int, fields map[string]any) error {
			return json.Unmarshal([]byte(`{"Period": "250ms", "Tint": [1, 0, 0], "Aim": {"y": 2}, "Mode": "blink", "Kept": {},
				"Prices": [{"Key": "oil", "Value": 3}], "Power": 11}`), &fields)
		},
	})
	if diff := cmp.Diff(lamp{250 * time.Millisecond, geom.RGB(1, 0, 0), geom.V2(0, 2), "Blink", 4, map[string]int{"oil": 3}, 11, 99}, got); diff != "" {
		t.Error(diff)
	}
	expectProblems(t, problems, "changed_field Thing.Power")
}

func TestWhatCannotBeRestoredLeavesTheWorldUntouched(t *testing.T) {
	refusal := errors.New("no")
	data := savedValue(t, luggage{}, 1)
	for name, c := range map[string]struct {
		now  entity.Descriptor
		want error
	}{
		"older type":      {entity.Descriptor{}, snapshot.ErrNewer},
		"failed upgrade":  {entity.Descriptor{Version: 2, Upgrade: func(int, map[string]any) error { return refusal }}, refusal},
		"upgrade's panic": {entity.Descriptor{Version: 2, Upgrade: func(int, map[string]any) error { panic(refusal) }}, refusal},
		"unmet service":   {entity.Descriptor{Version: 1, Requires: []entity.Service{"New"}}, entity.ErrMissingService},
		"now a system":    {entity.Descriptor{Version: 1, Kind: entity.System}, entity.ErrWrongKind},
		"now for editing": {entity.Descriptor{Version: 1, Kind: entity.Editor}, entity.ErrWrongKind},
	} {
		c.now.Name, c.now.UUID = "Thing", uuid(10)
		w := simulate(t, 1, 3)
		must(t, w.Registry().Register("Test", entity.DefineData(luggage{}, c.now)))
		before := save(t, w)
		if _, err := tryRestore(data, w); !errors.Is(err, c.want) || !bytes.Equal(save(t, w), before) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestMissingTypeIsDroppedOnRequestAndTheRestGoesOn(t *testing.T) {
	original := simulate(t, 1, 20)
	w := simulationWorld(t, 0)
	w.Registry().Unregister(luggageType)
	problems, err := tryRestore(save(t, original), w, snapshot.AllowLoss())
	must(t, err)
	expectProblems(t, problems, "missing_type luggage", "changed_order ")
	if w.Len() != original.Len() || w.Count(luggageType) != 0 || entity.NewQuery1(w, agentType).Len() != entity.NewQuery1(original, agentType).Len() {
		t.Fatal("other components were lost")
	}
	run(t, w, 20)
}
