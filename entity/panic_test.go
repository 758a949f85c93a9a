package entity_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
)

var (
	pingBus = entity.NewBus[*pinger]("Ping")
	pongBus = entity.NewWorldBus[*ponger]("Pong")
)

type (
	pinger struct{ ctx entity.Context }
	ponger struct{ ctx entity.Context }
)

func (p *pinger) ping() {
	for other := range pongBus.All(p.ctx.World()) {
		other.pong()
	}
}

func (p *ponger) pong() {
	for other := range pingBus.At(p.ctx.World(), p.ctx.ID()) {
		other.ping()
	}
}

func (p *pinger) Activate(ctx entity.Context) error {
	p.ctx = ctx
	return errors.Join(pingBus.Connect(ctx, p), pongBus.Connect(ctx, &ponger{ctx}))
}

func TestAnEndlessLoopOfHandlersIsToldInTheUsersTypesAndLines(t *testing.T) {
	pingerType := entity.Define(pinger{}, entity.Descriptor{UUID: "{7B0E5D0C-63A1-4E0B-9B57-0C8E2B6F4100}"})
	w := entity.NewWorld(entity.Options{})
	e, err := w.Spawn("", pingerType.New())
	if err != nil {
		t.Fatal(err)
	}
	panicked, ok := errors.AsType[*entity.PanicError](w.Do(pingerType.Get(e).ping))
	if !ok || len(panicked.Loop) != 2 || !strings.Contains(panicked.Place, "panic_test.go") {
		t.Fatalf("got %v", panicked)
	}
	for _, want := range []string{`\(\*pinger\)\.ping \(\S*panic_test.go:24\)`, `\(\*ponger\)\.pong \(\S*panic_test.go:30\)`} {
		if !regexp.MustCompile(want).MatchString(panicked.Error()) {
			t.Errorf("%v lacks %s", panicked, want)
		}
	}
}
