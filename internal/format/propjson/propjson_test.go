package propjson_test

import (
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

type stop struct {
	At   entity.ID
	Wait time.Duration
}

type sample struct {
	On     bool
	Small  int8
	Big    uint64
	Ratio  float32 `min:"0" max:"1"`
	Fov    float64 `name:"Field of View" in:"Controller/Configuration"`
	Label  string
	Team   string `enum:"Red,Blue"`
	Gear   uint8  `enum:"Low,High"`
	Delay  time.Duration
	Size   geom.Vec3
	Tint   geom.Color
	Script property.Asset
	Stops  []stop
	Pair   [2]int
	Prices map[int]string
	Home   stop
	Score  int `facet:"state"`
}

func defaults() sample {
	return sample{
		Fov: 75, Team: "Red", Size: geom.V3(1, 1, 1), Tint: geom.Color{A: 0.5},
		Prices: map[int]string{1: "one"}, Home: stop{Wait: time.Second},
	}
}

var sampleType = entity.DefineData(defaults(), entity.Descriptor{UUID: "{00000000-0000-4000-8000-000000000001}"})

func decode(t rapid.TB, of entity.Type, text string) (any, problem.List) {
	t.Helper()
	n, err := jsondoc.Parse("f", []byte(text), jsondoc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	d := propjson.Decoder{Entity: func(path *jsondoc.Node) entity.ID {
		id, _ := strconv.ParseUint(path.Text(), 10, 64)
		return entity.ID(id)
	}}
	return d.Component(of, n).Value, d.Problems
}

func encode(c entity.Component) string {
	return propjson.Encoder{Entity: func(id entity.ID) string { return strconv.FormatUint(uint64(id), 10) }}.Component(c).String()
}

func TestStoredFormsAreRead(t *testing.T) {
	for text, change := range map[string]func(*sample){
		`{"$type": "x", "Id": 3, "Size": {}, "Prices": {}, "On": {}}`: func(*sample) {},
		`{"Big": 18446744073709551615, "Small": -1e2}`:                func(s *sample) { s.Big, s.Small = math.MaxUint64, -100 },
		`{"Controller": {"Configuration": {"Field of View": 55}}}`:    func(s *sample) { s.Fov = 55 },
		`{"Team": "blue", "Gear": 1}`:                                 func(s *sample) { s.Team, s.Gear = "Blue", 1 },
		`{"Delay": 0.25, "Home": {"At": "7"}}`:                        func(s *sample) { s.Delay, s.Home.At = time.Second/4, 7 },
		`{"Delay": "1m"}`:                                             func(s *sample) { s.Delay = time.Minute },
		`{"Size": {"x": 2, "Z": 3}, "Tint": [1, 0, 0]}`:               func(s *sample) { s.Size, s.Tint = geom.V3(2, 1, 3), geom.Color{R: 1, A: 1} },
		`{"Stops": [{}, {"Wait": 2}]}`:                                func(s *sample) { s.Stops = []stop{{}, {Wait: 2 * time.Second}} },
		`{"Prices": {"-2": "a"}}`:                                     func(s *sample) { s.Prices = map[int]string{-2: "a"} },
		`{"Prices": [{"Key": 4, "Value": "b"}]}`:                      func(s *sample) { s.Prices = map[int]string{4: "b"} },
	} {
		want := defaults()
		change(&want)
		got, problems := decode(t, sampleType, text)
		if diff := cmp.Diff(&want, got); diff != "" || problems != nil {
			t.Errorf("%s: %v (-want +got):\n%s", text, problems, diff)
		}
	}
}

func TestMistakesSayWhereWhatAndTheCure(t *testing.T) {
	for text, want := range map[string]string{
		`{"On": "yes"}`:               `f:1:8: On: found the string "yes"; write true or false`,
		`{"Small": 200}`:              `f:1:11: Small: found 200; write a whole number from -128 to 127`,
		`{"Big": -1}`:                 `f:1:9: Big: found -1; write a whole number from 0 to 18446744073709551615`,
		`{"Small": 1.5}`:              `f:1:11: Small: found 1.5; write a whole number from -128 to 127`,
		`{"Ratio": 2}`:                `f:1:11: Ratio: 2 is too large; use at most 1`,
		`{"Ratio": 1e39}`:             `f:1:11: Ratio: found 1e39; write a number that fits a float32`,
		`{"Team": "Blu"}`:             `f:1:10: Team: "Blu" is not a choice; did you mean "Blue"?`,
		`{"Gear": 2}`:                 `f:1:10: Gear: found 2; write one of Low, High`,
		`{"Size": [1, 2]}`:            `f:1:10: Size: the array has 2 items; write the numbers [x, y, z]`,
		`{"Size": {"w": 2}}`:          `f:1:16: Size: there is no part "w"; write the numbers [x, y, z]`,
		`{"Pair": [1]}`:               `f:1:10: Pair: the array has 1 items; give exactly 2`,
		`{"Stops": [{"Wait": null}]}`: `f:1:21: Stops/0/Wait: found null; write a number of seconds, or a string such as "250ms"`,
		`{"Prices": {"a": ""}}`:       `f:1:13: Prices/a: found the string "a"; write a whole number from -9223372036854775808 to 9223372036854775807`,
		`{"Lable": ""}`:               `f:1:2: "Lable" is not a property, so it is ignored; did you mean "Label"?`,
		`{"Field of View": 1}`:        `f:1:2: "Field of View" is not a property, so it is ignored; move it into "Controller/Configuration"`,
		`{"Home": {"Colour": 1}}`:     `f:1:11: "Home/Colour" is not a property, so it is ignored; remove it, or use one of At, Wait`,
		`{"Score": 1}`:                `f:1:2: "Score" is not a property, so it is ignored; remove it: it is run-time state, which prefabs do not hold`,
		`{"$version": 1}`:             `f:1:14: it was saved at version 1, and the type is only at 0; update the Gem that defines it`,
	} {
		if _, problems := decode(t, sampleType, text); problems.Error() != want {
			t.Errorf("%s:\n got %v\nwant %s", text, problems, want)
		}
	}
}

func TestDefaultsAreLeftOutAtEveryDepth(t *testing.T) {
	s := defaults()
	s.Fov, s.Home.At, s.Ratio, s.Score = 60, 2, 0.1, 9
	want := `{"Ratio":0.10000000149011612,"Controller":{"Configuration":{"Field of View":60.0}},"Home":{"At":"2"}}`
	if got := encode(sampleType.With(s)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatIsWrittenReadsBackTheSame(t *testing.T) {
	for seed := range 200 {
		s := rapid.Make[sample]().Example(seed)
		s.Score, s.Team, s.Gear, s.Ratio = 0, "Blue", s.Gear%2, float32(seed)/200
		c := sampleType.With(s)
		if sampleType.Struct().Check(reflect.ValueOf(s)) != nil {
			continue
		}
		got, problems := decode(t, sampleType, encode(c))
		if diff := cmp.Diff(&s, got, cmpopts.EquateEmpty()); diff != "" || problems != nil {
			t.Fatalf("%s: %v (-want +got):\n%s", encode(c), problems, diff)
		}
	}
}

func TestJSONHoldsWhatThePlanDoes(t *testing.T) {
	type base struct {
		Speed int
		Cache int `facet:"-"`
	}
	type mover struct {
		base
		Legs []base
		Lap  int `facet:"-"`
	}
	moverType := entity.DefineData(mover{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-000000000009}"})
	whole := mover{base{1, 2}, []base{{3, 4}}, 5}
	text := encode(moverType.With(whole))
	if want := `{"Speed":1,"Legs":[{"Speed":3}]}`; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
	got, problems := decode(t, moverType, text)
	if !values.Compile(moverType.Struct()).Equal(reflect.ValueOf(got).UnsafePointer(), reflect.ValueOf(&whole).UnsafePointer()) || problems != nil {
		t.Errorf("it came back as %+v, %v", got, problems)
	}
}

func TestUpgradeRewritesAnOlderVersion(t *testing.T) {
	type health struct{ Max, Armour int }
	healthType := entity.DefineData(health{}, entity.Descriptor{
		UUID: "{00000000-0000-4000-8000-000000000002}", Version: 2,
		Upgrade: func(from int, fields map[string]any) error {
			if from == 1 {
				return errors.New("lost")
			}
			fields["Max"] = fields["HP"]
			delete(fields, "HP")
			return nil
		},
	})
	for _, text := range []string{`{"HP": 5}`, `{"$version": 2, "Max": 5}`, encode(healthType.With(health{Max: 5}))} {
		if got, problems := decode(t, healthType, text); *got.(*health) != (health{Max: 5}) || problems != nil {
			t.Errorf("%s gave %v, %v", text, got, problems)
		}
	}
	for text, want := range map[string]string{
		`{"$version": 1}`:          "f:1:1: the upgrade from version 1 to 2 failed: lost",
		`{"HP": "a"}`:              "f:1:1: Max: found",
		`{"HP": 1, "Armour": "a"}`: "f:1:21: Armour: found",
	} {
		if _, problems := decode(t, healthType, text); !strings.HasPrefix(problems.Error(), want) {
			t.Errorf("%s gave %v, want %s", text, problems, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"Stops": [{"At": "1", "Wait": "1s"}], "Prices": [{"Key": 1, "Value": ""}], "Tint": {"r": 1}, "Gear": "High"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := jsondoc.Parse("f", []byte(text), jsondoc.Options{}); err != nil {
			return
		}
		value, problems := decode(t, sampleType, text)
		if err := sampleType.Struct().Check(reflect.ValueOf(value).Elem()); err != nil && problems.Err() == nil {
			t.Errorf("accepted an invalid value: %v", err)
		}
	})
}
