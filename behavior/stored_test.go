package behavior

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

var everyKind = []any{
	nil, true, int64(-2), uint64(3), 0.5, "é\xff", time.Second, geom.Vec2{X: 1}, geom.V3(1, 2, 3), geom.Quat{W: 1}, geom.Color{A: 1},
	entity.ID(9), geom.At(geom.V3(4, 5, 6)), []byte{0, 1}, []any{}, Table{{"k", []any{Table{}}}, {1.0, nil}},
}

func TestAStoredValueComesBackAndDamageIsNoticed(t *testing.T) {
	var s Stored
	if err := s.Set(everyKind); err != nil {
		t.Fatal(err)
	}
	if got, err := s.Value(); err != nil || !reflect.DeepEqual(got, everyKind) {
		t.Errorf("got %#v, %v", got, err)
	}
	for n := 1; n < len(s); n++ {
		if got, err := s[:n].Value(); err == nil {
			t.Errorf("cut to %d bytes, it gave %v", n, got)
		}
	}
	for _, damaged := range []Stored{s + "\x00", "\x63", "\x0e\xff\xff\xff\xff\x7f"} {
		if got, err := damaged.Value(); err == nil {
			t.Errorf("%q gave %v", damaged, got)
		}
	}
}

// Users' snapshots hold this text.
func TestTheEncodingOfAStoredIsFixed(t *testing.T) {
	var s Stored
	if err := s.Set(Table{{"hp", []any{true, 258}}}); err != nil || s != "\x0f\x01\x05\x02hp\x0e\x02\x01\x01\x02\x02\x01\x00\x00\x00\x00\x00\x00" {
		t.Errorf("got %q, %v", s, err)
	}
	for kind, value := range everyKind {
		if KindOf(value) != Kind(kind) {
			t.Errorf("a %T has the number %d, and snapshots have %d", value, KindOf(value), kind)
		}
	}
}

func TestWhatCannotBeStoredChangesNothing(t *testing.T) {
	loop := []any{nil}
	loop[0] = loop
	for _, value := range []any{loop, []any{new(int)}, make([]byte, MaxStored)} {
		s := Stored("\x01\x01")
		if err := s.Set(value); !errors.Is(err, ErrInvalid) || s != "\x01\x01" {
			t.Errorf("got %v, and %d bytes", err, len(s))
		}
	}
}
