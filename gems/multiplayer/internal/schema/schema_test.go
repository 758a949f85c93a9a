package schema

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/geom"
)

type node struct{ Children []node }

func TestWrongTagsNameTheFieldAndTheCure(t *testing.T) {
	type tagged struct {
		N int `net:"owner"`
	}
	for want, value := range map[string]any{
		`field A: net:"al" has the unknown word "al"`: struct {
			A int `net:"al"`
		}{},
		"give one of all and owner": struct {
			A int `net:"predict"`
		}{},
		"field a: it has a net tag, but is not exported": struct {
			a int `net:"all"`
		}{},
		`field A: step:"0" is not a number above 0`: struct {
			A float64 `net:"all" step:"0"`
		}{},
		"field A: only floats and vectors can be smooth": struct {
			A int `net:"all,smooth"`
		}{},
		"field A: a list, a map or a rare struct is sent whole": struct {
			A []tagged `net:"all"`
		}{},
		"field B.A: *int cannot be sent": struct {
			B struct{ A *int } `net:"all"`
		}{},
		"it contains itself": struct {
			A []node `net:"all"`
		}{},
		"add predict": struct {
			A int `net:"all,loose"`
		}{},
		"looked at too seldom": struct {
			A int `net:"all,rare,predict"`
		}{},
	} {
		if _, err := NewPlan(reflect.TypeOf(value)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type everything struct {
	F  float32
	D  time.Duration
	U  uint16
	B  bool
	S  string
	ID entity.ID
	L  [][2]int8
	E  []struct{}
	M  map[string][]geom.Vec2
}

func FuzzValue(f *testing.F) {
	codec := Codec{Strict: true}
	sample := everything{1.5, -time.Hour, 9, true, "é", 7<<32 | 3, [][2]int8{{-128, 127}}, make([]struct{}, 3), map[string][]geom.Vec2{"a": {{X: 1}}, "": nil}}
	encoded := codec.Append(nil, reflect.ValueOf(sample))
	var back everything
	if err := codec.Decode(encoded, reflect.ValueOf(&back).Elem()); err != nil || !reflect.DeepEqual(back, sample) {
		f.Fatalf("got %+v, %v", back, err)
	}
	f.Add(encoded)
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second everything
		if codec.Decode(data, reflect.ValueOf(&first).Elem()) != nil {
			return
		}
		err := codec.Decode(codec.Append(nil, reflect.ValueOf(first)), reflect.ValueOf(&second).Elem())
		if err != nil || !reflect.DeepEqual(first, second) || len(first.L)+len(first.E) > len(data) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}

func TestADifferenceLeadsFromOneStateToAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		from := State{make([]int64, poseSlots+random.IntN(20)), make([]string, random.IntN(3))}
		to := from.Clone()
		for range random.IntN(6) {
			i, shift := random.IntN(len(to.Slots)), min(random.IntN(64), random.IntN(2)*64)|48*random.IntN(2)
			from.Slots[i], to.Slots[i] = int64(random.Uint64())>>shift, int64(random.Uint64())>>shift
		}
		if len(to.Blobs) > 0 {
			to.Blobs[0] = "changed"
		}
		if fast, plain := AppendPose(nil, from.Pose(), to.Pose()), AppendSlots(nil, from.Pose()[:], to.Pose()[:]); string(fast) != string(plain) {
			t.Fatalf("a pose's difference is % x, want % x", fast, plain)
		}
		data := AppendBlobs(AppendSlots([]byte{0}, from.Slots, to.Slots), from.Blobs, to.Blobs)[1:]
		reader, skipper := wire.NewReader(data), wire.NewReader(data)
		ReadDifference(&reader, &from, true)
		if ReadDifference(&skipper, nil, true); !from.Equal(to) || reader.End() != nil || skipper.End() != nil {
			t.Fatalf("% x gave %v, want %v", data, from, to)
		}
	}
}

func TestAPoseComesBackWithinItsStep(t *testing.T) {
	random, grid := rand.New(rand.NewPCG(1, 1)), Grid(256)
	for range 2000 {
		v := geom.V3(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
		want := geom.Transform{Translation: v.Scale(1e4), Rotation: geom.FromEulerDegrees(v.Scale(200)), Scale: random.Float64() * 9}
		rounded := grid.Round(want)
		got := grid.pose(Still(State{Slots: rounded[:]}), geom.Identity())
		degrees := geom.Degrees(2 * math.Acos(min(math.Abs(got.Rotation.Mul(want.Rotation.Inverse()).W), 1)))
		if got.Translation.Distance(want.Translation) > 0.87/256 || degrees > 0.05 || math.Abs(got.Scale-want.Scale) > 0.0005 {
			t.Fatalf("%v came back as %v", want, got)
		}
	}
	if p := grid.Round(geom.At(geom.V3(math.NaN(), math.Inf(1), -1e300))); p[0] != 0 || p[1] != 1<<51 || p[2] != -1<<51 {
		t.Errorf("a pose that is nowhere is %v", p)
	}
}

func TestAHistoryKeepsItsLatestStates(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	state := State{make([]int64, poseSlots+1), []string{""}}
	h, model := NewHistory(state, 0), []State{state.Clone()}
	for frame := uint32(1); frame < 3000; frame++ {
		state.Slots[0], state.Blobs[0] = int64(frame), fmt.Sprint(frame)
		h.Push(state, frame, frame-1)
		model = append(model, state.Clone())
		back := uint32(random.IntN(min(int(frame)+1, wire.History+1)))
		version, ok := h.Find(frame - back)
		if ok != (back < wire.History) || ok && !h.At(version).Equal(model[frame-back]) {
			t.Fatalf("in frame %d, that of %d before is %v, %v", frame, back, h.At(version), ok)
		}
	}
}
