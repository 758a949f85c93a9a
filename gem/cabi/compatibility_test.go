package cabi

import (
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/transform"
)

// version1 makes a source see the first released header, whose guard hides today's.
var version1 = []string{"-include", "../../cmd/facet/testdata/release1/Gems/Wind/facet.h"}

func TestALibraryOfVersion1StillRuns(t *testing.T) {
	h := newHost(t)
	handle := h.load(testenv.Compile(t, "testdata/gem.c", version1...))
	mover, c := h.spawn(h.component("Mover", "Velocity", geom.Vec3{Y: 2}))
	listener, _ := h.spawn(h.component("Listener"))
	h.step(3)
	if at, label := transform.Position(mover), field(c, "Label").String(); at.Y != 6 || label != "rang at 2" {
		t.Errorf("it is at %v, with the label %q", at, label)
	}
	price, _ := priceBus.FirstAt(h.world, listener.ID())
	if amount, unit, err := price(order{"tea", 4}); amount != 12 || unit != "coins" || err != nil {
		t.Errorf("got %v %v, %v", amount, unit, err)
	}
	mover.Destroy()
	listener.Destroy()
	h.must(handle.Release())
	h.printed("InitializeDynamicModule; CreateModuleClass; Climate.activate; Mover.init plain; Mover.activate; " +
		"Mover.deactivate; Mover.destroy; Listener.destroy; Climate.deactivate; DestroyModuleClass; UninitializeDynamicModule")
}

func TestWhatFollowsTheStructsOfVersion1IsNotRead(t *testing.T) {
	h := newHost(t)
	h.load(compileText(t, `
		#if FACET_ABI_VERSION != 1
		#error "this is not the released header"
		#endif
		static const FacetField spare; /* with no field_count, which that version took */
		static const struct { FacetComponent type; uintptr_t junk[2]; } old = {{.name = "Old", .uuid = "00000000-0000-4000-8000-000000000041", .fields = &spare}, {8, 8}};
		static const FacetComponent *const components[] = {&old.type, NULL};
		static struct { FacetModule module; uintptr_t junk; } instance = {{.components = components}, 8};
		FACET_EXPORT uint64_t InitializeDynamicModule(const FacetEnvironment *env) { return FACET_ABI_TAG; }
		FACET_EXPORT FacetModule *CreateModuleClass(const FacetEnvironment *env) { return &instance.module; }
		FACET_EXPORT void DestroyModuleClass(const FacetEnvironment *env, FacetModule *m) {}
		FACET_EXPORT void UninitializeDynamicModule(const FacetEnvironment *env) {}`, version1...))
	if e, _ := h.spawn(h.component("Old")); e.State() != entity.Active {
		t.Errorf("it is %v", e.State())
	}
}
