package entity_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
)

func TestADynamicBusSharesItsHandlersWithTheTypedOne(t *testing.T) {
	byEntity, byKey, single := entity.NewBus[func() string]("ByEntity"), entity.NewKeyedBus[string, func() string]("ByKey"), entity.NewWorldBus[func() string]("Single")
	registry, w := new(entity.Registry), entity.NewWorld(entity.Options{})
	defer w.Close()
	if _, err := registry.OfferBuses("Tests", byEntity, byKey, single); err != nil {
		t.Fatal(err)
	}
	e, _ := w.Spawn("Thing")
	typed, _ := w.NewContext()
	dynamic, _ := w.NewContext()
	first := func() string { return "typed" }
	for _, err := range []error{byEntity.ConnectTo(typed, e.ID(), first), byKey.ConnectTo(typed, "key", first), single.Connect(typed, first)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, address := range map[string]any{"ByEntity": e.ID(), "ByKey": "key", "Single": nil} {
		bus, _ := registry.Bus(name)
		hears := func(address any, want ...string) {
			t.Helper()
			var got []string
			for handler := range bus.At(w, address) {
				got = append(got, handler.Call(nil)[0].String())
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s at %v: got %v, want %v", name, address, got, want)
			}
		}
		bus.Order = -1
		if err := bus.Connect(dynamic, address, reflect.ValueOf(func() string { return "dynamic" })); err != nil || bus.Address != reflect.TypeOf(address) {
			t.Fatalf("%s has addresses of %v, and the error %v", name, bus.Address, err)
		}
		hears(address, "dynamic", "typed")
		hears(nil, "dynamic", "typed")
		bus.Disconnect(dynamic, address)
		hears(address, "typed")
		bus.Disconnect(typed, nil)
		hears(address)
	}
}

func TestABusIsOfferedUntilItsLastOfferIsWithdrawn(t *testing.T) {
	bus, registry := entity.NewBus[func()]("Alarm"), new(entity.Registry)
	first, _ := registry.OfferBuses("A", bus)
	second, _ := registry.OfferBuses("B", bus.WithOrder(1))
	_, err := registry.OfferBuses("C", entity.NewBus[func()]("Other"), entity.NewWorldBus[func()]("Alarm"))
	if err == nil || !strings.Contains(err.Error(), `two buses are named "Alarm", in Gems A and C`) || len(registry.Buses()) != 1 {
		t.Errorf("got %v, with %d buses", err, len(registry.Buses()))
	}
	for _, bad := range []entity.AnyBus{nil, entity.Bus[func()]{}} {
		if _, err := registry.OfferBuses("D", bad); err == nil {
			t.Errorf("%#v was accepted", bad)
		}
	}
	first()
	_, kept := registry.Bus("Alarm")
	second()
	if _, left := registry.Bus("Alarm"); !kept || left {
		t.Errorf("offered after one withdrawal: %t; after both: %t", kept, left)
	}
}

func TestAFallbackGivesWayAndNeverFailsAnOffer(t *testing.T) {
	registry, first, second := new(entity.Registry), entity.NewBus[func()]("Alarm"), entity.NewWorldBus[func()]("Alarm")
	for i, step := range []struct {
		bus  entity.AnyBus
		want string // how many are found, whether that is the world bus, and its note
	}{
		{entity.Fallback(first), "1 false <nil>"},
		{entity.Fallback(entity.Annotate(second, "loud")), "0 true <nil>"},
		{second, "1 true loud"},
	} {
		_, err := registry.OfferBuses("A", step.bus)
		bus, _ := registry.Bus("Alarm")
		if got := fmt.Sprint(len(registry.Buses()), bus.Address == nil) + " " + fmt.Sprint(bus.Note); err != nil || got != step.want {
			t.Errorf("offer %d: got %s, %v; want %s", i+1, got, err, step.want)
		}
	}
}
