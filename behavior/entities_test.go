package behavior

import (
	"errors"
	"testing"

	"github.com/facet-engine/facet/entity"
)

type coin struct{ Worth int }

type mint struct{}

func (*coin) Activate(entity.Context) error { return nil }
func (*mint) Activate(entity.Context) error { return nil }

var (
	coinType = entity.Define(coin{}, entity.Descriptor{Name: "Coin", UUID: "00000000-0000-4000-8000-0000000000c1"})
	mintType = entity.Define(mint{}, entity.Descriptor{Name: "Mint", UUID: "00000000-0000-4000-8000-0000000000c2", Kind: entity.WorldSystem})
)

func scopeWithCoins(t *testing.T) Scope {
	s := newScope(t)
	if err := s.World().Registry().Register("Tests", coinType, mintType); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestATypeThatIsRemovedTwiceStandsForTwoComponents(t *testing.T) {
	s := scopeWithCoins(t)
	worth := func(n int) Part { return Part{"Coin", Table{{"Worth", n}}} }
	id := must(s.Create(Placement{}, worth(1), worth(2), worth(3)))
	twice := []string{"Coin", "Coin"}
	if err := s.Change(id, twice); err != nil {
		t.Fatal(err)
	}
	if err := s.Change(id, twice); !errors.Is(err, ErrInvalid) {
		t.Errorf("with one left: got %v", err)
	}
	expect(t, must(s.Get(id, "Coin", "Worth")), "3")
}

func TestASystemComponentIsAtEntityZero(t *testing.T) {
	s := scopeWithCoins(t)
	expect(t, must(s.Has(0, "Mint")), "false")
	if err := s.World().StartSystems(mintType.New()); err != nil {
		t.Fatal(err)
	}
	expect(t, must(s.Has(0, "Mint")), "true")
}
