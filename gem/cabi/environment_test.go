package cabi

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// Each call is the body of a component's activate, and ends in a status.
var calls = []struct{ name, code, want string }{
	{"a result", `facet_call(ctx, "Transform", me, "Rotation", NULL, 0, &v); SAY("%g", v.as.quat.w)`, "1; 0"},
	{"a list", `FacetValue n[] = {facet_int(1), facet_float(2.5)}; v = facet_zero(FACET_LIST); v.as.list.items = n; v.as.list.count = 2;
		facet_call(ctx, "Calculator", none, "Sum", &v, 1, &v); SAY("%g", v.as.number)`, "3.5; 0"},
	{"two results", `FacetValue r[2]; v = facet_string("a bc"); FacetMessage m = {"Calculator", "Split", none, &v, 1, r, 2, 9}; env->send(ctx, &m);
		SAY("%s %d %d", r[0].as.list.items[1].as.string, (int)r[1].as.unsigned_integer, (int)m.handled)`, "bc 2 1; 0"},
	{"a broadcast", `FacetMessage m = {"Transform", "Position", none, NULL, 0, NULL, 0, 0}; env->send(ctx, &m); SAY("%d", (int)m.handled)`, "1; 0"},
	{"an event that nobody hears", `facet_call(ctx, "Transform", facet_entity(999), "Position", NULL, 0, NULL)`, "0"},
	{"a request that nobody hears", `facet_call(ctx, "Transform", facet_entity(~0ull), "Position", NULL, 0, &v)`, "4 send: bus Transform.Position: nothing handles it"},
	{"a Go error", `facet_call(ctx, "Transform", me, "SetParent", &me, 1, NULL)`, "its own ancestor"},
	{"a Go panic", `facet_call(ctx, "Calculator", none, "Explode", NULL, 0, NULL)`, ": bang"},
	{"the application", `SAY("%s %d %d", env->project, env->application == FACET_SERVER, env->size == sizeof *env)`, "Tests 1 1; 0"},
	{"a setting", `v = facet_string("x"); env->setting(ctx, "/Rain/Name", &v); FacetValue n = facet_int(0); env->setting(ctx, "/Rain/Drops", &n);
		FacetValue w = facet_vec3(0, 0, 9); env->setting(ctx, "/Rain/Wind", &w); SAY("%s %d %g %g", v.as.string, (int)n.as.integer, w.as.vec3.x, w.as.vec3.z)`, "drizzle 12 4 9; 0"},
	{"no such setting", `v = facet_int(5); s = env->setting(ctx, "/Snow", &v); SAY("%d", (int)v.as.integer); (void)s; s`, "5; 3 setting: /Snow is not set"},
	{"a setting of another type", `v = facet_int(5); env->setting(ctx, "/Rain/Name", &v)`, "1 setting: "},
	{"a setting of no kind", `env->setting(ctx, "/Rain", &v)`, "2 setting: /Rain: a setting cannot be read as a FACET_NONE"},
	{"aligned memory", `char *p = env->allocate(ctx, 10, 4096); SAY("%d %d", (int)((uintptr_t)p % 4096), p[9]); env->release(ctx, p)`, "0 0; 0"},
	{"too much memory", `env->allocate(ctx, (size_t)-1, 0) == NULL`, "1 allocate: "},
	{"a bad alignment", `env->allocate(ctx, 1, 3) == NULL`, "1 allocate: "},
	{"releasing twice", `void *p = env->allocate(ctx, 0, 0); env->release(ctx, p); env->release(ctx, p)`, "2 release: the memory is not from"},
	{"releasing NULL", `env->release(ctx, NULL)`, "0"},
	{"no such bus", `facet_call(ctx, "Motion", me, "Move", NULL, 0, NULL)`, `3 send: no bus is named "Motion"; list it in its Gem's Module.Buses, or use one of Transform, `},
	{"no such method", `facet_call(ctx, "Calculator", none, NULL, NULL, 0, NULL)`, "3 send: bus Calculator: it has no such method; use one of Explode, Lookup, Split, Sum, Twice"},
	{"a method of a func", `facet_call(ctx, "Price", me, "Get", NULL, 0, NULL)`, "3 send: bus Price.Get: its handler is a func"},
	{"too few arguments", `facet_call(ctx, "Transform", me, "Move", NULL, 0, NULL)`, "2 send: bus Transform.Move: it got 0 arguments; pass 1: [geom.Vec3]"},
	{"too many results", `facet_call(ctx, "Transform", me, "Move", &v, 1, &v)`, "2 send: bus Transform.Move: it was asked for 1 results"},
	{"NULL arguments", `facet_call(ctx, "Transform", me, "Move", NULL, 1, NULL)`, "2 send: the list of arguments is NULL"},
	{"the wrong kind", `v.kind = 77; facet_call(ctx, "Transform", me, "Move", &v, 1, NULL)`, "2 send: a value is a kind 77"},
	{"out of range", `FacetValue o[] = {facet_string("tea"), facet_int(128)}; v = facet_zero(FACET_LIST); v.as.list.items = o; v.as.list.count = 2;
		facet_call(ctx, "Price", me, NULL, &v, 1, NULL)`, "argument 1: item 2: it is out of range; pass a number that fits Go's int8"},
	{"a wild length", `v = facet_zero(FACET_LIST); v.as.list.items = &v; v.as.list.count = -1; facet_call(ctx, "Calculator", none, "Sum", &v, 1, NULL)`, "2 send: a list has 18446744073709551615 items"},
	{"a type that C cannot have", `facet_call(ctx, "Calculator", none, "Lookup", &v, 1, NULL)`, "Go's *int cannot pass to or from C"},
	{"a map", `FacetEntry e[] = {{facet_string("b"), facet_int(2)}, {facet_string("a"), facet_int(1)}}; v = facet_table(e, 2);
		facet_call(ctx, "Calculator", none, "Twice", &v, 1, &v); SAY("%s %d", v.as.table.entries[0].key.as.string, (int)v.as.table.entries[1].value.as.integer)`, "a 4; 0"},
	{"a list that contains itself", `FacetValue l[2]; l[0] = l[1] = facet_list(l, 2); facet_save(ctx, "Bag", l[0])`, "2 set: a value nests more than 64 deep"},
	{"saved bytes", `facet_save(ctx, "Bag", facet_bytes("a\0b", 3)); facet_load(ctx, "Bag", &v); SAY("%d %s", (int)v.as.bytes.size, (const char *)v.as.bytes.data + 2)`, "3 b; 0"},
	{"nothing saved", `v = me; facet_load(ctx, "Bag", &v); SAY("%d", v.kind == FACET_NONE)`, "1; 0"},
	{"no such field", `facet_save(ctx, "Bog", me)`, `3 set: Caller has no property "Bog"; use "Bag"`},
	{"its own string", `v = facet_string("new"); env->set(ctx, ctx->entity, "Caller", "Note", &v); SAY("%s", ((Caller *)self)->note);
		((Caller *)self)->note = "newer"; facet_load(ctx, "Note", &v); SAY("%s", v.as.string)`, "new; newer; 0"},
	{"no such type", `env->get(ctx, ctx->entity, "Gauge", "Level", &v)`, "3 get: no component type is named"},
	{"no such component", `env->get(ctx, 0, "Caller", "Which", &v)`, "1 get: entity"},
	{"no type on another entity", `env->get(ctx, 0, NULL, "Which", &v)`, "2 get: no component type is named, and"},
	{"a property of another kind", `env->set(ctx, ctx->entity, NULL, "Which", &me)`, "2 set: Caller.Which: it is an entity; make it an int"},
	{"no such timer", `env->remaining(ctx, "t", &v.as.duration)`, `3 remaining: the timer "t" is not set`},
	{"time left", `env->timer(ctx, "t", FACET_TIMER_AFTER, 5, activate); env->remaining(ctx, "t", &v.as.duration); SAY("%d", (int)v.as.duration)`, "5; 0"},
	{"one new entity", `FacetVec3 at = {1, 2, 3}; FacetSpawn what = {.name = "Dot", .parent = ctx->entity, .position = &at}; v = me; env->spawn(ctx, &what, &v.as.entity);
		facet_call(ctx, "Transform", v, "Position", NULL, 0, &none); env->despawn(ctx, v.as.entity); SAY("%g", none.as.vec3.y)`, "2; 0"},
	{"a wild root", `FacetSpawn what = {.name = "Stray"}; env->spawn(ctx, &what, WILD)`, "2 spawn: a pointer leads outside"},
	{"a dead parent", `FacetSpawn what = {.parent = 999}; env->spawn(ctx, &what, NULL)`, "1 spawn: parent"},
	{"unmet services", `FacetPart p = {"Caller", NULL, 0}; FacetSpawn what = {.parts = &p, .part_count = 1}; env->spawn(ctx, &what, NULL)`, "Caller requires TransformService"},
	{"removing what is needed", `env->change(ctx, ctx->entity, "TransformComponent", NULL, 0)`, "Caller requires TransformService"},
	{"an empty query", `FacetEntities found; env->query(ctx, NULL, "Caller", &found)`, "2 query: a query has no type"},
	{"whether it exists", `bool a, b; env->has(ctx, ctx->entity, NULL, &a); env->has(ctx, 999, NULL, &b); SAY("%d %d", a, b)`, "1 0; 0"},
	{"a path that is no asset's", `env->asset(ctx, "../a.txt", &v)`, `2 asset: "../a.txt" is not an asset's path`},
	{"an open bus", `FacetValue r[3], at = facet_int(7); r[2] = me; env->connect(ctx, "Chatter", &at, 0, echo); FacetMessage m = {"Chatter", "Hello", at, &me, 1, r, 3, 0};
		env->send(ctx, &m); SAY("%s %d %d", r[0].as.string, r[1].as.entity == ctx->entity, r[2].kind)`, "Hello 1 0; 0"},
	{"a message passed over", `FacetValue at = facet_int(7); env->connect(ctx, "Chatter", &at, 0, echo); facet_call(ctx, "Chatter", at, "Hello", NULL, 0, &v)`, "4 send: bus Chatter.Hello: nothing handles it"},
	{"the wrong address", `facet_call(ctx, "Transform", facet_int(1), "Position", NULL, 0, NULL)`, "the address: it is an int; make it an entity"},
	{"an address on a world bus", `facet_call(ctx, "Calculator", me, "Explode", NULL, 0, NULL)`, "it has one address in each world"},
	{"a NULL message", `env->send(ctx, NULL)`, "2 send: the message is NULL"},
	{"a NULL context", `env->send(NULL, NULL)`, "2"},
	{"a context of zeros", `FacetContext c = {0}; env->random(&c, &v.as.number)`, "2"},
	{"a wild context", `env->log(WILD, 0, "")`, "2"},
	{"a wild string", `env->log(ctx, 0, WILD)`, "2 log: a pointer leads outside"},
	{"a small number for a string", `env->print(ctx, (void *)8)`, "2 print: a string is NULL"},
	{"a read-only result", `static const double d = 1; env->random(ctx, (double *)&d)`, "2 random: a pointer leads outside"},
	{"a wild method", `env->tick(ctx, 0, WILD)`, "2 tick: a pointer leads outside"},
	{"a NULL handler", `facet_connect(ctx, "Price", NULL)`, "2 connect: the handler is NULL"},
	{"a NULL timer", `env->timer(ctx, "t", FACET_TIMER_AFTER, 0, NULL)`, "2 timer: the method is NULL, and the context has no component with a timer function"},
	{"a bad timer", `env->timer(ctx, "t", 9, 0, NULL)`, "2 timer: the action is 9"},
	{"connecting twice", `facet_connect(ctx, "Price", handler); facet_connect(ctx, "Price", handler)`, "1 connect: bus \"Price\": this context has another handler"},
	{"handling an interface", `facet_connect(ctx, "Calculator", handler)`, "2 connect: bus Calculator.Lookup: Go's *int cannot pass"},
	{"an interface with no proxy", `facet_connect(ctx, "Transform", handler)`, "which no other language can implement"},
	{"a keyed bus with no key", `facet_connect(ctx, "Channel", handler)`, "it has an address for each string; pass one"},
	{"a late guard", `env->set_guard(ctx, NULL)`, "2 set_guard: the module is running"},
	{"an ended context", `env->random(&previous, &v.as.number)`, "5 random: the context has ended"},
	{"asking an ended context why", `env->tick(&previous, 0, NULL); SAY("%s", env->error(&previous))`, "tick: the context has ended"},
	{"failing with an ended context", `facet_fail(&previous, "why")`, "1 why"},
	{"a setting with no slash", `v = facet_int(5); env->setting(ctx, "Rain/Drops", &v)`, `3 setting: "Rain/Drops" is not a JSON pointer; start it with a slash`},
	{"a variadic's items", `FacetValue n[] = {facet_int(1), facet_float(2.5)}; facet_call(ctx, "Calculator", none, "Sum", n, 2, &v); SAY("%g", v.as.number)`, "3.5; 0"},
	{"a pose of zeros", `FacetTransform pose = {.translation = {1, 2, 3}}; FacetSpawn what = {.pose = &pose}; env->spawn(ctx, &what, NULL)`, "2 spawn: the pose's rotation and scale are all zeros"},
	{"a position that is no number", `FacetVec3 at = {0, __builtin_nan(""), 0}; FacetSpawn what = {.prefab = "a.prefab", .position = &at}; env->spawn(ctx, &what, NULL)`, "2 spawn: the place has the number NaN"},
	{"a pointer in an any", `v = facet_int(0); facet_call(ctx, "Oracle", none, NULL, &v, 1, &v)`, "2 send: bus Oracle: Go's *int cannot pass to C"},
	{"a zero in a string", `v = facet_int(1); facet_call(ctx, "Oracle", none, NULL, &v, 1, &v); SAY("%d %s", (int)v.as.bytes.size, v.as.string + 2)`, "3 b; 0"},
	{"a Go bus's message passed over", `env->connect(ctx, "Oracle", NULL, 1, pass); v = facet_int(1); facet_call(ctx, "Oracle", none, NULL, &v, 1, &v); SAY("%d", v.kind == FACET_STRING)`, "1; 0"},
	{"another thread", `pthread_t id; void *r; pthread_create(&id, NULL, elsewhere, (void *)ctx); pthread_join(id, &r); (FacetStatus)(intptr_t)r`, "from a thread; 6"},
}

const callsGem = `
#define WILD ((void *)0x7000dead0000)
#define SAY(format, ...) (sprintf(line, format "\n", __VA_ARGS__), facet_print(ctx, line))
typedef struct { int32_t which; const char *note; } Caller;
static FacetContext previous;
static FacetStatus handler(void *self, const FacetContext *ctx, FacetMessage *m) { return FACET_OK; }
static FacetStatus pass(void *self, const FacetContext *ctx, FacetMessage *m) { return FACET_UNHANDLED; }
static FacetStatus echo(void *self, const FacetContext *ctx, FacetMessage *m) {
	if (m->arg_count == 0) return FACET_UNHANDLED;
	m->results[0] = facet_string(m->method);
	m->results[1] = m->args[0];
	return FACET_OK;
}
static void *elsewhere(void *context) {
	const FacetContext *ctx = context;
	double number;
	ctx->env->release(ctx, ctx->env->allocate(ctx, 8, 0));
	facet_print(ctx, "from a thread\n");
	return (void *)(intptr_t)ctx->env->random(ctx, &number);
}
static FacetStatus activate(void *self, const FacetContext *ctx) {
	const FacetEnvironment *env = ctx->env;
	FacetValue none = facet_none(), v = none, me = facet_entity(ctx->entity);
	FacetStatus s = 0;
	char line[1024];
	switch (((Caller *)self)->which) { CASES }
	previous = *ctx;
	return SAY("%d %s", s, env->error(ctx));
}
static const FacetField fields[] = {FACET_PROPERTY(Caller, which, FACET_INT, "Which", NULL), FACET_PROPERTY(Caller, note, FACET_STRING, "Note", NULL), FACET_SAVED("Bag")};
static const FacetComponent caller = {.name = "Caller", .uuid = "00000000-0000-4000-8000-000000000031", .required = "TransformService",
	.size = sizeof(Caller), .fields = fields, .field_count = FACET_COUNT(fields), .activate = activate};
static const FacetComponent *const components[] = {&caller, NULL};
static const FacetBus chatter = {.name = "Chatter", .address = FACET_INT};
static const FacetBus *const buses[] = {&chatter, NULL};
static const FacetModuleClass module_class = {.components = components, .buses = buses};
FACET_DECLARE_MODULE_CLASS(module_class)`

func TestEveryCallGetsAnAnswerAndNoneCrashes(t *testing.T) {
	var cases strings.Builder
	for i, c := range calls {
		fmt.Fprintf(&cases, "case %d: s = ({ %s; }); break;\n", i, c.code)
	}
	h := newHost(t)
	h.must(h.settings.UnmarshalJSON([]byte(`{"Rain": {"Name": "drizzle", "Drops": 12, "Wind": {"x": 4}}}`)))
	h.load(compileText(t, strings.Replace(callsGem, "CASES", cases.String(), 1)))
	for i, c := range calls {
		e, _ := h.spawn(h.component("Caller", "Which", i))
		e.Destroy()
		got := h.output.take()
		if exact := len(c.want) == 1; got != c.want && (exact || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	mentions(t, h.world.Handle().Err(), "bang")
	if left := h.world.Len(); left != 0 {
		t.Errorf("%d entities are left", left)
	}

	mentions(t, errors.New(h.log.take()), "random: the context has ended", "is not a JSON pointer")
	h.spawn(h.component("Caller", "Which", len(calls)-1))
	if log := h.log.take(); log != "" {
		t.Errorf("a repeated mistake was logged again: %s", log)
	}
}

func TestMistakesAndLeaksAreLogged(t *testing.T) {
	h := newHost(t)
	h.must(h.load(compileText(t, `
		static FacetStatus start(const FacetContext *ctx) {
			ctx->env->allocate(ctx, 100, 0);
			facet_call(ctx, "Nobody", facet_none(), NULL, NULL, 0, NULL);
			return facet_log(ctx, FACET_ERROR, "100% wet");
		}
		static const FacetModuleClass module_class = {.initialize = start};
		FACET_DECLARE_MODULE_CLASS(module_class)`)).Release())
	mentions(t, fmt.Errorf("%s", h.log.take()), `WARN msg="a call from C was refused" module=fixture error="send: no bus`,
		`ERROR msg="100% wet" module=fixture`, `did not release all of its memory" module=fixture blocks=1 bytes=100`)
}

func TestHandlersAreToldOfWhatTheyCannotHaveAndMayPassOverATimer(t *testing.T) {
	h := newHost(t)
	h.load(compileText(t, `
		static FacetStatus pass(void *self, const FacetContext *ctx, FacetMessage *m) {
			facet_print(ctx, m->arg_count && m->args[0].kind == FACET_NONE ? "none\n" : m->method);
			return FACET_UNHANDLED;
		}
		static FacetStatus activate(void *self, const FacetContext *ctx) {
			ctx->env->timer(ctx, "rang", FACET_TIMER_AFTER, 0, NULL);
			return facet_connect(ctx, "Oracle", pass);
		}
		static const FacetComponent idler = {.name = "Idler", .uuid = "00000000-0000-4000-8000-000000000031", .activate = activate, .timer = pass};
		static const FacetComponent *const components[] = {&idler, NULL};
		static const FacetModuleClass module_class = {.components = components};
		FACET_DECLARE_MODULE_CLASS(module_class)`))
	h.spawn(h.component("Idler"))
	for ask := range oracleBus.All(h.world) {
		ask(new(bool))
	}
	h.step(1)
	h.printed("none; rang")
	mentions(t, errors.New(h.log.take()), "did not reach a handler in C", "Go's *bool cannot pass")
}
