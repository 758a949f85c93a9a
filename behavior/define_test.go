package behavior

import (
	"errors"
	"reflect"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/settings"
)

var handDescriptor = entity.Descriptor{Name: "Hand", UUID: "{0B7A0000-0000-4000-8000-000000000001}"}

func TestADefinedTypeHasItsDefaultsAndBounds(t *testing.T) {
	hand := must(Define(handDescriptor, []Property{
		{Name: "Hand size", Type: reflect.TypeFor[int](), Default: 5.0, Min: 1, Max: 9},
		{Type: reflect.TypeFor[[4]byte]()},
		{Name: "Stance", Type: reflect.TypeFor[int](), Choices: "Bold, Shy"},
		{Name: "Best", Type: reflect.TypeFor[card](), Default: Table{{"Rank", 3}}},
		{Name: "Notes", Type: reflect.TypeFor[Stored](), Default: []any{"none"}},
	}, entity.Behavior{}))
	c := hand.New()
	expect(t, []any{must(Get(c, "Hand size")), must(Get(c, "Notes")), hand.Struct().Field("Notes").State}, "[5 [none] true]")

	expect(t, Set(c, "Stance", "Shy"), "<nil>")
	expect(t, Set(c, "Stance", 2), "Hand.Stance: 2 is not a choice")
	expect(t, Set(c, "Hand size", 10), "10 is too large")
	expect(t, Set(c, "Best", Table{{"Rank", 4}, {"Suit", "Wands"}}), `Suit: "Wands" is not a choice`)
	expect(t, []any{must(Get(c, "Stance")), must(Get(c, "Hand size")), must(Get(c, "Best"))}, "[1 5 [{Suit 0} {Rank 3}]]")

	_, err := Define(handDescriptor, []Property{{Name: "Size", Type: reflect.TypeFor[int](), Default: "five"}}, entity.Behavior{})
	expect(t, err, `Hand: the default of "Size": it is a string`)
}

func TestASettingWithNoKindIsPlainJSON(t *testing.T) {
	var registry settings.Registry
	if err := registry.UnmarshalJSON([]byte(`{"Deck": {"b": [1, {"c": null}], "a": "x"}}`)); err != nil {
		t.Fatal(err)
	}
	want := Table{{"a", "x"}, {"b", []any{1.0, Table{{"c", nil}}}}}
	if got := must(Setting(&registry, "/Deck", nil)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
	if _, err := Setting(&registry, "Deck", nil); !errors.Is(err, ErrInvalid) {
		t.Errorf("with no slash: got %v", err)
	}
	if _, err := Setting(&registry, "/Dice", 6); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
