package cabi

import (
	"testing"
	"time"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/testenv"
)

// otherWorld returns a world whose only handler of reaperBus is reap.
func (h *host) otherWorld(reap func(entity.Entity)) *entity.World {
	w := entity.NewWorld(entity.Options{Main: h.world.Handle(), Logger: h.world.Logger()})
	ctx, _ := w.NewContext()
	h.must(reaperBus.Connect(ctx, reap))
	h.Cleanup(func() { _ = w.Close() })
	return w
}

// A newcomer takes the memory of the component that it replaces, whose code is still running.
func TestAComponentIsRemovedOrSwappedDuringItsOwnCall(t *testing.T) {
	library := testenv.Compile(t, "testdata/moments.c")
	for how, want := range map[string]string{
		"remove": "ended 101/1 remove; destroy 101/1 shed",
		"swap":   "ended 101/1 swap; destroy 101/1 shed; tick 2/2 stay; destroy 2/2 stay",
		"ask":    "ended 101/1 ask; destroy 101/1 shed; tick 7/7 stay; destroy 7/7 stay",
	} {
		h := newHost(t)
		handle, main := h.load(library), h.world
		h.world = h.otherWorld(func(e entity.Entity) {
			old := e.Components()[1]
			h.must(e.Remove(old.ID))
			h.must(e.Add(h.component("Snake", "Skin", 7)))
		})
		e, _ := h.spawn(h.component("Snake", "How", how))
		h.step(2)
		e.Destroy()
		h.printed(want)
		h.world = main
		h.must(handle.Release())
		if log := h.log.take(); log != "" {
			t.Errorf("%s: it logged %s", how, log)
		}
	}
}

func TestAContextIsRefusedInAnotherWorldsCall(t *testing.T) {
	h := newHost(t)
	h.load(testenv.Compile(t, "testdata/moments.c"))
	spawn := func(w *entity.World, name string) {
		if _, err := w.Spawn(name, h.component(name)); err != nil {
			t.Error(err)
		}
	}

	// On one thread: the lender's call leads to the other world's.
	spawn(h.otherWorld(func(entity.Entity) { spawn(h.world, "Borrower") }), "Lender")
	h.printed("refused; lent")

	// On two: both worlds are running C at once.
	other, done := h.otherWorld(func(entity.Entity) {}), make(chan struct{})
	go func() {
		defer close(done)
		spawn(other, "Lender")
	}()
	for h.output.take() == "" {
		select {
		case <-done:
			return // it has failed
		case <-time.After(time.Millisecond):
		}
	}
	spawn(h.world, "Borrower")
	<-done
	h.printed("refused")
}

func TestAComponentThatRemovesItselfInLoadGetsNoFurtherCall(t *testing.T) {
	h := newHost(t)
	h.load(compileText(t, `
		static FacetStatus tick(void *self, const FacetContext *ctx) { return facet_print(ctx, "tick\n"); }
		static FacetStatus activate(void *self, const FacetContext *ctx) { return facet_tick(ctx, tick); }
		static FacetStatus deactivate(void *self, const FacetContext *ctx) { return facet_print(ctx, "deactivate\n"); }
		static FacetStatus load(void *self, const FacetContext *ctx) { return ctx->env->change(ctx, ctx->entity, "Moth", NULL, 0); }
		static const FacetField bag = FACET_SAVED("Bag");
		static const FacetComponent moth = {.name = "Moth", .uuid = "00000000-0000-4000-8000-000000000031", .fields = &bag, .field_count = 1,
			.activate = activate, .deactivate = deactivate, .load = load};
		static const FacetComponent *const components[] = {&moth, NULL};
		static const FacetModuleClass module_class = {.components = components};
		FACET_DECLARE_MODULE_CLASS(module_class)`))
	_, c := h.spawn(h.component("Moth"))
	h.step(1)
	h.must(behavior.Set(c, "Bag", 1))
	h.step(1)
	h.printed("tick; deactivate")
}
