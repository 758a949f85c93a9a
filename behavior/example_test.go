package behavior_test

import (
	"fmt"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
)

// A binding answers a Go Gem's bus, and asks on it, knowing only its name.
func Example() {
	priceBus := entity.NewWorldBus[func(item string, count int) float64]("Price")
	registry := new(entity.Registry)
	if _, err := registry.OfferBuses("Shop", priceBus); err != nil { // a gem.Manager does this for Module.Buses
		panic(err)
	}
	world := entity.NewWorld(entity.Options{Registry: registry})
	defer world.Close()
	ctx, end := world.NewContext()
	defer end()

	scope := behavior.Scope{Context: ctx}
	bus, err := behavior.Find(world, "Price")
	if err != nil {
		panic(err)
	}
	if err := scope.Connect(bus, nil, bus.Order, func(c behavior.Call) ([]any, error) {
		return []any{c.Args[1].(int64) * 3}, nil
	}); err != nil {
		panic(err)
	}

	for price := range priceBus.All(world) {
		fmt.Println("from Go:", price("rope", 2))
	}
	reply, _ := scope.Call("Price", "", nil, "rope", 4.0)
	fmt.Println("by name:", reply.Results)
	_, err = scope.Call("Price", "", nil, "rope", 0.5)
	fmt.Println(err)
	// Output:
	// from Go: 6
	// by name: [12]
	// bus Price: argument 2: it is 0.5; make it a whole number, for Go's int
}
