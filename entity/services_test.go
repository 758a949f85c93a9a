package entity_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/testenv"
)

// A sortCase is a set of components, with their order or O3DE's name for the error.
type sortCase struct {
	Name       string
	Components []sortComponent
	Order      []entity.ComponentID
	Error      string
}

type sortComponent struct {
	ID                                          entity.ComponentID
	Type                                        string
	Provides, Requires, Dependent, Incompatible services
}

var sortErrors = map[string]error{
	"HasIncompatibleServices": entity.ErrIncompatibleService,
	"MissingRequiredService":  entity.ErrMissingService,
	"HasCyclicDependency":     entity.ErrServiceCycle,
}

// check activates the components, listed forwards and then backwards.
func (c sortCase) check(t *testing.T) {
	r := newRig(t)
	var activated []entity.ComponentID
	r.on("+", func(ctx entity.Context) {
		component, _ := ctx.Component()
		activated = append(activated, component.ID)
	})
	var components []entity.Component
	types := map[string]entity.Type{}
	for _, s := range c.Components {
		if types[s.Type] == nil {
			types[s.Type] = entity.Define(actor{rig: r}, entity.Descriptor{
				UUID: s.Type, Provides: s.Provides, Requires: s.Requires, Dependent: s.Dependent, Incompatible: s.Incompatible,
			})
		}
		components = append(components, entity.Component{Type: types[s.Type], ID: s.ID})
	}
	for range 2 {
		activated = nil
		_, err := r.Spawn(c.Name, components...)
		if !errors.Is(err, sortErrors[c.Error]) || !slices.Equal(activated, c.Order) {
			t.Errorf("%s: got %v and %v, want %v%s", c.Name, activated, err, c.Order, c.Error)
		}
		slices.Reverse(components)
	}

	// A valid set can be put together in its order, and an invalid one in none.
	var joined []entity.Type
	slices.SortFunc(components, func(a, b entity.Component) int { return slices.Index(c.Order, a.ID) - slices.Index(c.Order, b.ID) })
	for range components {
		if i := slices.IndexFunc(components, func(next entity.Component) bool { return len(entity.Violations(next.Type, joined...)) == 0 }); i >= 0 {
			joined, components = append(joined, components[i].Type), slices.Delete(components, i, i+1)
		}
	}
	if (len(components) == 0) != (c.Error == "") {
		t.Errorf("%s: Violations kept out %d components, and the sort's error is %q", c.Name, len(components), c.Error)
	}
}

func TestConformanceOfTheDependencySortToO3DE(t *testing.T) {
	recorded, err := os.ReadFile(testenv.Shared(t, "conformance", "dependency-sort.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	repeatsAName := func(c sortComponent) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(c.Provides)))) < len(c.Provides)
	}
	checked, leftOut := 0, 0
	for line := range strings.Lines(string(recorded)) {
		var c sortCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(c.Components, repeatsAName) {
			leftOut++
			continue
		}
		c.check(t)
		checked++
	}
	t.Logf("checked %d cases, and left out %d that repeat a name in provides", checked, leftOut)
	if checked <= leftOut {
		t.Error("too few cases were checked")
	}
}

// sorting reads components written as "UUID LISTS", where each word of LISTS is
// a service that is +provided, !required, ?dependent or -incompatible. Their ids count from 1.
func sorting(texts ...string) (components []sortComponent) {
	for i, text := range texts {
		words := strings.Fields(text)
		c := sortComponent{ID: entity.ComponentID(i + 1), Type: words[0] + strings.Repeat("0", 31-len(words[0])) + "1"}
		for _, word := range words[1:] {
			list := map[byte]*services{'+': &c.Provides, '!': &c.Requires, '?': &c.Dependent, '-': &c.Incompatible}[word[0]]
			*list = append(*list, entity.Service(word[1:]))
		}
		components = append(components, c)
	}
	return components
}

func TestConformanceOfTheDependencySortOnSmallCases(t *testing.T) {
	type order = []entity.ComponentID
	const incompatible, missing, cycle = "HasIncompatibleServices", "MissingRequiredService", "HasCyclicDependency"
	for _, c := range []sortCase{
		{"no components", nil, nil, ""},
		{"needs outrank UUIDs", sorting("1 +c !b", "2 +b !a", "3 +a"), order{3, 2, 1}, ""},
		{"providers come before the rest", sorting("1", "3 +a", "2"), order{2, 1, 3}, ""},
		{"UUIDs compare as unsigned bytes as written", sorting("80", "7F", "0001", "0100"), order{3, 4, 2, 1}, ""},
		{"ids settle a tie", sorting("2", "1", "2", "1"), order{2, 4, 1, 3}, ""},
		{"the choice is made afresh each time", sorting("5 +a", "6 +c", "1 +b !a"), order{1, 3, 2}, ""},
		{"a need waits for every provider", sorting("1 +b !a", "2 +a", "3 +a"), order{2, 3, 1}, ""},
		{"a dependent service counts only if present", sorting("1 +b ?a ?z", "2 +a"), order{2, 1}, ""},
		{"names have no case", sorting("1 +b !JOINT", "2 +joint"), order{2, 1}, ""},
		{"lists are sets", sorting("1 +a +a", "2 +b !a !a ?a", "3 +a"), order{1, 3, 2}, ""},
		{"a repeat hides no cycle", sorting("1 +a +a", "2 +b !a", "3 +a !b"), nil, cycle},
		{"nothing conflicts with itself", sorting("1 +a -a"), order{1}, ""},
		{"its own service makes a type one per entity", sorting("1 +a -a", "1 +a -a"), nil, incompatible},
		{"needing its own service is a cycle", sorting("1 +a ?a"), nil, cycle},
		{"a conflict outranks a missing service", sorting("1 !z", "2 +a", "3 -a"), nil, incompatible},
		{"a missing service outranks a cycle", sorting("1 +a !b", "2 +b !a", "3 !z"), nil, missing},
	} {
		c.check(t)
	}
}

func TestAServiceErrorSaysWhereWhatAndWhatToDo(t *testing.T) {
	var registry entity.Registry
	r := newRigWith(t, entity.Options{Registry: &registry})
	r.ok(registry.Register("Vehicles", typeA))
	ghost := actorType("Ghost", 5, entity.Descriptor{Incompatible: services{"FRAME"}})
	dynamo := actorType("Dynamo", 6, entity.Descriptor{Provides: services{"Frame"}, Requires: services{"Motor"}})
	for want, components := range map[string][]entity.Component{
		"B requires Frame, which nothing on it provides; add A (Gem Vehicles)":               r.parts(typeB),
		"C requires Motor, which nothing on it provides; add a component that provides it":   r.parts(typeC),
		"A allows only one provider of Frame, and there are two; remove one A":               r.parts(typeA, typeA),
		"Ghost is incompatible with FRAME, which A provides; remove one of them":             r.parts(typeA, ghost),
		"B > Dynamo > B: each needs a service of the next, starting with Frame, so none can": r.parts(typeC, typeB, dynamo),
	} {
		_, err := r.Spawn("Tank", components...)
		if _, ok := errors.AsType[*entity.ServiceError](err); !ok || !strings.HasPrefix(err.Error(), `entity "Tank": `+want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
	_, err := entity.NewTemplate("Cart", r.part(typeB))
	r.refused(registry.Advise(err), entity.ErrMissingService, `entity "Cart": B requires Frame, which nothing on it provides; add A (Gem Vehicles)`)
}
