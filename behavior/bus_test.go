package behavior

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/facet-engine/facet/ebus"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

func newScope(t testing.TB, buses ...entity.AnyBus) Scope {
	w := entity.NewWorld(entity.Options{Registry: new(entity.Registry)})
	t.Cleanup(func() { _ = w.Close() }) // some tests stop it on purpose
	must(w.Registry().OfferBuses("Tests", buses...))
	return scopeIn(w)
}

func scopeIn(w *entity.World) Scope {
	ctx, _ := w.NewContext()
	return Scope{ctx}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s Scope) answerWith(t testing.TB, bus string, address any, h Handler) {
	t.Helper()
	b := must(Find(s.World(), bus))
	if err := scopeIn(s.World()).Connect(b, address, b.Order, h); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		t.Errorf("got %s, want %s", text, want)
	}
}

type dealer interface {
	Deal(hands ...suit) (card, error)
	Shuffle(*int)
}

type dealerProxy struct{ forward Forward }

func (p *dealerProxy) Shuffle(seed *int) { p.forward("Shuffle", []any{seed}) }
func (p *dealerProxy) Deal(hands ...suit) (c card, err error) {
	p.forward("Deal", []any{hands}, &c, &err)
	return c, err
}

var dealerBus = entity.NewKeyedBus[suit, dealer]("Dealer")

func TestAProxyCarriesArgumentsResultsAndErrors(t *testing.T) {
	s, refusal := newScope(t, dealerBus, WithProxy(dealerBus, func(f Forward) any { return &dealerProxy{f} })), errors.New("no cards")
	s.answerWith(t, "Dealer", "Swords", func(c Call) ([]any, error) {
		if seed, ok := c.Args[0].(*int); ok {
			*seed++
			return nil, nil
		}
		if hands := c.Args[0].([]any); len(hands) > 0 {
			return []any{Table{{"Suit", c.Address}, {"Rank", len(hands)}}}, nil
		}
		return nil, refusal
	})
	d, _ := dealerBus.FirstAt(s.World(), 1)
	expect(t, must(d.Deal(0, 0, 1)), "{1 3}")
	expect(t, must(s.Call("Dealer", "Deal", 1.0, []any{"Cups"})), "{[[{Suit 1} {Rank 1}]] 1}")
	seed := 0
	d.Shuffle(&seed)
	must(s.Call("Dealer", "Shuffle", nil, &seed))
	expect(t, seed, "2")

	_, err := s.Call("Dealer", "Deal", nil, nil)
	if _, ok := errors.AsType[*HandlerError](err); !ok || !errors.Is(err, refusal) || s.World().Handle().Err() != nil {
		t.Errorf("got %v, and the world has %v", err, s.World().Handle().Err())
	}
}

func TestAnInterfaceWithoutItsProxyIsRefused(t *testing.T) {
	for want, bus := range map[string]entity.AnyBus{
		"with behavior.WithProxy":          dealerBus,
		"its proxy is int, which is not a": WithProxy(dealerBus, func(Forward) any { return 0 }),
	} {
		s := newScope(t, bus)
		expect(t, s.Connect(must(Find(s.World(), "Dealer")), 0, 0, nil), want)
	}
}

func TestAnErrorThatGoCannotBeHandedStopsTheWorld(t *testing.T) {
	s := newScope(t, tick.Bus)
	s.answerWith(t, "Tick", nil, func(c Call) ([]any, error) {
		if frame := c.Args[0].(Table).Get("Frame"); frame == uint64(2) {
			return nil, errors.New("tired")
		}
		return nil, ErrUnhandled
	})
	expect(t, tick.Step(s.World(), 1), "<nil>")
	_ = tick.Step(s.World(), 1)
	expect(t, s.World().Handle().Err(), "tired")
}

func TestAnOpenBusTakesAnyMessageAndSkipsThoseWhoPass(t *testing.T) {
	s := newScope(t)
	must(Declare(s.World(), Declaration{Name: "Gossip", Address: String}))
	s.answerWith(t, "Gossip", "inn", func(c Call) ([]any, error) { return append([]any{c.Message.Name}, c.Args...), nil })
	s.answerWith(t, "Gossip", "inn", func(Call) ([]any, error) { return []any{"nothing"}, ErrUnhandled })
	reply := must(s.Call("Gossip", "Tell", "inn", 1, card{}))
	expect(t, fmt.Sprintf("%v %T", reply, reply.Results[1]), "{[Tell 1 [{Suit 0} {Rank 0}]] 1} int64")
	expect(t, must(s.Call("Gossip", "Tell", "well")), "{[] 0}")
}

func TestDeclaringAgainKeepsTheHandlers(t *testing.T) {
	s, bell := newScope(t, dealerBus), Declaration{Name: "Bell", Single: true, Messages: []Signature{must(ParseSignature("Ring", "int", "float"))}}
	w, first := s.World(), must(Declare(s.World(), bell))
	s.answerWith(t, "Bell", nil, func(c Call) ([]any, error) { return c.Args, nil })
	if err := s.Connect(first, nil, 0, nil); !errors.Is(err, ebus.ErrOccupied) {
		t.Errorf("a second handler got %v", err)
	}
	bell.Messages = append(bell.Messages, Signature{Name: "Toll", Args: []Kind{Duration}, Results: []Kind{Any, String}})
	must(Declare(w, bell))
	expect(t, must(s.Call("Bell", "Toll", nil, 1.5)), "{[1.5s ] 1}")
	expect(t, fmt.Sprintf("%T", must(s.Call("Bell", "Ring", nil, 2.0)).Results[0]), "float64")
	expect(t, len(Buses(w)), "2")

	for _, taken := range []Declaration{{Name: "Bell"}, {Name: "Dealer", Address: Int}} {
		_, err := Declare(w, taken)
		expect(t, err, "another has that name")
	}
	if _, err := Find(newScope(t).World(), "Bell"); !errors.Is(err, ErrNotFound) {
		t.Errorf("another world found it: %v", err)
	}
}

func TestAHandlerGetsTheDeclaredKinds(t *testing.T) {
	s := newScope(t)
	must(Declare(s.World(), Declaration{Name: "Post", Messages: []Signature{must(ParseSignature("Send", "bytes, list, map, any", ""))}}))
	s.answerWith(t, "Post", nil, func(c Call) ([]any, error) {
		want := []any{[]byte("hi"), []any{[]any{int64(1)}}, Table{{"a", int64(2)}}, Table{{int64(3), 0.5}}}
		if !reflect.DeepEqual(c.Args, want) {
			t.Errorf("got %#v", c.Args)
		}
		return nil, nil
	})
	expect(t, must(s.Call("Post", "Send", nil, "hi", []any{[]any{1}}, map[string]int{"a": 2}, Table{{3, float32(0.5)}})).Handled, "1")
	_, err := s.Call("Post", "Send", nil, "hi", nil, 7, nil)
	expect(t, err, "bus Post.Send: argument 3: it is an int; make it a map")
}

func TestABusIsFoundOnlyWhileItIsOffered(t *testing.T) {
	w := newScope(t).World()
	withdraw := must(w.Registry().OfferBuses("Cards", dealerBus))
	_, err := Find(w, "DealerBus")
	expect(t, err, `or use "Dealer"`)
	must(Find(w, "Dealer"))
	withdraw()
	_, err = Find(w, "Dealer")
	expect(t, err, `no bus is named "Dealer"`)
}

func BenchmarkSend(b *testing.B) {
	add := entity.NewWorldBus[func(float64) float64]("Add")
	s := newScope(b, add)
	if err := add.Connect(s.Context, func(x float64) float64 { return x + 1 }); err != nil {
		b.Fatal(err)
	}
	must(Declare(s.World(), Declaration{Name: "Echo"}))
	s.answerWith(b, "Echo", nil, func(c Call) ([]any, error) { return c.Args, nil })
	for _, name := range []string{"Add", "Echo"} {
		m := must(must(Find(s.World(), name)).Message(""))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(s.Send(m, nil, 2.0))
			}
		})
	}
}

// A broker is a Go handler that asks another address in its turn.
type broker struct {
	dealer
	world *entity.World
}

func (b broker) Deal(...suit) (card, error) {
	next, _ := dealerBus.FirstAt(b.world, 1)
	c, err := next.Deal()
	return card{Rank: c.Rank + 7}, err
}

func TestOneWhoPassesOnAGoBusDoesNotHideAnothersResult(t *testing.T) {
	countBus := entity.NewWorldBus[func() int]("Count")
	s := newScope(t, countBus, WithProxy(dealerBus, func(f Forward) any { return &dealerProxy{f} }))
	pass := func(Call) ([]any, error) { return nil, ErrUnhandled }
	s.answerWith(t, "Count", nil, pass)
	expect(t, must(s.Call("Count", "", nil)), "{[] 0}")
	s.answerWith(t, "Count", nil, func(Call) ([]any, error) { return []any{3}, nil })
	s.answerWith(t, "Count", nil, pass)
	expect(t, must(s.Call("Count", "", nil)), "{[3] 1}")

	if err := dealerBus.ConnectTo(s.Context, 0, broker{world: s.World()}); err != nil {
		t.Fatal(err)
	}
	s.answerWith(t, "Dealer", 1, pass)
	expect(t, must(s.Call("Dealer", "Deal", nil)), "{[[{Suit 0} {Rank 7}]] 1}")
}

func TestAVariadicParameterTakesAListOrItsItems(t *testing.T) {
	joinBus := entity.NewWorldBus[func(string, ...card) string]("Join")
	s := newScope(t, joinBus)
	if err := joinBus.Connect(s.Context, func(title string, cards ...card) string { return fmt.Sprint(title, cards) }); err != nil {
		t.Fatal(err)
	}
	ace := Table{{"Rank", 1}}
	for want, args := range map[string][]any{
		"a[]": {"a"}, "b[{0 1}]": {"b", ace}, "c[{0 1} {0 1}]": {"c", ace, ace}, "d[{0 1} {1 2}]": {"d", []any{ace, card{1, 2}}},
	} {
		expect(t, must(s.Call("Join", "", nil, args...)).Results[0], want)
	}
	_, err := s.Call("Join", "", nil)
	expect(t, err, "it got 0 arguments")
}
