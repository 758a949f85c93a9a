/* facet.h: the interface between Facet and a Gem written in C99 or C++11, or in
 * any language that can export C functions. There is nothing to link against.
 *
 *     static const FacetComponent *const components[] = {&spinner, NULL};
 *     static const FacetModuleClass module_class = {.components = components};
 *     FACET_DECLARE_MODULE_CLASS(module_class)
 *
 * Compatibility. The numbers and layouts here never change. A later version only
 * adds constants, and members at the end of FacetEnvironment, FacetModule and
 * FacetComponent. A host loads every Gem of its own version or an earlier one.
 * No call passes a struct or a floating-point number by value.
 *
 * Text is UTF-8 and ends with a zero. The host copies what it is given, and what
 * it gives lasts until the Gem's function returns, unless a comment says otherwise.
 *
 * Threads. Each world runs one call at a time, though not always on one thread.
 * Worlds run at the same time as each other, so keep state in components.
 */
#ifndef FACET_H
#define FACET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if UINTPTR_MAX != UINT64_MAX
#error "Facet loads C Gems on 64-bit platforms only"
#endif

#ifdef __cplusplus
#include <exception>
extern "C" {
#endif

#pragma pack(push, 8)

#define FACET_ABI_VERSION 2

/* What InitializeDynamicModule returns: "FCET", then the Gem's version. */
#define FACET_ABI_TAG (UINT64_C(0x4643455400000000) | FACET_ABI_VERSION)

typedef int32_t FacetStatus;
enum {
	FACET_OK = 0,
	FACET_FAILED = 1,       /* the request was sound, but it did not succeed */
	FACET_INVALID = 2,      /* an argument is wrong; this is also logged */
	FACET_NOT_FOUND = 3,    /* no such bus, method, type, component, property, asset, setting or timer */
	FACET_NO_HANDLER = 4,   /* a result was asked for, and nobody is there to give it */
	FACET_ENDED = 5,        /* the context's lifetime is over */
	FACET_WRONG_THREAD = 6, /* the context's world is not the one that is calling the Gem */
	FACET_UNHANDLED = 7     /* from a FacetHandler only: it passes over this message */
};

/* ---- Values ---- */

typedef uint64_t FacetEntity; /* an id in one world; zero means none */
typedef int64_t FacetDuration; /* nanoseconds */
#define FACET_SECOND INT64_C(1000000000)

typedef struct FacetVec2 { double x, y; } FacetVec2;
typedef struct FacetVec3 { double x, y, z; } FacetVec3;
typedef struct FacetQuat { double x, y, z, w; } FacetQuat;
typedef struct FacetColor { double r, g, b, a; } FacetColor;
typedef struct FacetTransform { FacetVec3 translation; FacetQuat rotation; double scale; } FacetTransform;

typedef uint32_t FacetKind;
enum {
	FACET_NONE = 0,
	FACET_BOOL = 1,
	FACET_INT = 2,   /* a field has 1, 2, 4 or 8 bytes */
	FACET_UINT = 3,  /* the same */
	FACET_FLOAT = 4, /* a field is a float or a double */
	FACET_STRING = 5,
	FACET_DURATION = 6,
	FACET_VEC2 = 7,
	FACET_VEC3 = 8,
	FACET_QUAT = 9,
	FACET_COLOR = 10,
	FACET_ENTITY = 11,
	FACET_ASSET = 12,     /* fields only: a string that is the path of an asset */
	FACET_TRANSFORM = 13, /* values only */
	FACET_LIST = 14,      /* values only: a Go slice or array; on a bus, also a struct's exported fields */
	FACET_BYTES = 15,     /* values only */
	FACET_TABLE = 16,     /* values only: a Go map; in a property, also a struct's fields by name */
	FACET_ANY = 17        /* fields only: see FACET_SAVED */
};

struct FacetEntry;

/* An argument, a result, an address, a setting or a property. */
typedef struct FacetValue {
	FacetKind kind;
	uint32_t reserved;
	union {
		FacetTransform transform;
		bool boolean;
		int64_t integer;
		uint64_t unsigned_integer;
		double number;
		const char *string; /* for one that may hold zeros, the host also sets bytes.size */
		FacetDuration duration;
		FacetVec2 vec2;
		FacetVec3 vec3;
		FacetQuat quat;
		FacetColor color;
		FacetEntity entity;
		struct { const struct FacetValue *items; size_t count; } list;
		struct { const void *data; size_t size; } bytes; /* the host's are followed by a zero */
		struct { const struct FacetEntry *entries; size_t count; } table;
	} as;
} FacetValue;

typedef struct FacetEntry { FacetValue key, value; } FacetEntry;

/* A call on a bus, whether the Gem makes it or handles it. */
typedef struct FacetMessage {
	const char *bus;
	const char *method; /* NULL or "" on a bus whose handler is a func */
	FacetValue address; /* an entity or a key; FACET_NONE for every address */
	const FacetValue *args;
	size_t arg_count;
	/* A caller gets the last handler's results, as many as it has room for. A
	 * handler finds zeros of the right kinds, and overwrites them; strings and
	 * lists that it puts there must outlast its return. A Go error is not among
	 * the results: it is the status. On a bus that lists no messages, a handler
	 * finds FACET_OPEN_RESULTS of FACET_NONE. */
	FacetValue *results;
	size_t result_count;
	size_t handled; /* tells a caller how many handlers ran */
} FacetMessage;

enum { FACET_OPEN_RESULTS = 8 };

/* A message of a bus that the Gem declares. args and results are kinds, separated
 * by commas, out of: bool, int, uint, float, string, duration, vec2, vec3, quat,
 * color, entity, transform, bytes, list, map and any. */
typedef struct FacetSignature {
	const char *name, *args, *results;
} FacetSignature;

enum {
	FACET_SINGLE_HANDLER = 1 /* refuse a second handler at an address */
};

/* A bus that Gems and scripts in every language can use by its name. */
typedef struct FacetBus {
	const char *name;
	FacetKind address; /* FACET_ENTITY, FACET_STRING, FACET_INT, or FACET_NONE for one in each world */
	uint32_t flags;
	const FacetSignature *messages; /* with none, it takes any message with any arguments */
	size_t message_count;
} FacetBus;

/* ---- Entities ---- */

/* A component's type, by name or UUID, and values for some of its properties. */
typedef struct FacetPart {
	const char *type;
	const FacetEntry *values; /* each key is a string */
	size_t value_count;
} FacetPart;

/* What to spawn, and where. Each member may be zero. */
typedef struct FacetSpawn {
	const char *prefab; /* a path; without one, the parts make one entity */
	const char *name;
	FacetEntity parent;
	const FacetVec3 *position;  /* relative to the parent; it keeps the rotation and scale */
	const FacetTransform *pose; /* replaces all three, so set its scale and its rotation's w */
	/* In a prefab, each part sets the components of its type before their code runs. */
	const FacetPart *parts;
	size_t part_count;
} FacetSpawn;

typedef struct FacetEntities {
	const FacetEntity *items;
	size_t count;
} FacetEntities;

/* ---- Contexts ---- */

typedef struct FacetEnvironment FacetEnvironment;

/* A context names a world, a component and a lifetime. The connections and
 * timers made with it end when it does. To keep one, copy the struct: the host's
 * own is freed when it ends. */
typedef struct FacetContext {
	const FacetEnvironment *env;
	uint64_t handle;    /* the host's own */
	uint64_t world;     /* no other world in the process has this number */
	FacetEntity entity; /* zero in the module's context */
	/* These are as of the host's latest call with this context. */
	uint64_t frame;     /* 1 during the first tick */
	double now;         /* simulated seconds since the world began */
	double delta;       /* seconds since the tick before */
	uint32_t restoring; /* 1 while a snapshot is restored: the state is set, so only reconnect */
	uint32_t reserved;
} FacetContext;

/* self is the component's struct, or NULL in the module's context. To fail,
 * return facet_fail(ctx, "why"), or the status of the call that failed. A failure
 * of init or activate undoes the entity's transition, and that of a handler
 * becomes its Go error, if it has one. Any other stops the world. */
typedef FacetStatus (*FacetMethod)(void *self, const FacetContext *ctx);
typedef FacetStatus (*FacetHandler)(void *self, const FacetContext *ctx, FacetMessage *message);

/* A guard calls whichever of method and handler is not NULL. */
typedef FacetStatus (*FacetGuard)(FacetMethod method, FacetHandler handler, void *self, const FacetContext *ctx, FacetMessage *message);

/* ---- Components ---- */

enum {
	FACET_FIELD_STATE = 1 /* in snapshots, but not in prefabs or the inspector */
};

/* A member of a component's struct that the engine loads, saves and shows.
 *
 * A string is a `const char *`, never NULL, whose text belongs to the host. To
 * change it, point it at text that outlasts the function; the host then takes a copy. */
typedef struct FacetField {
	const char *name; /* in files and the inspector */
	const char *doc;
	FacetKind kind;
	uint32_t flags;
	size_t offset;
	size_t size;         /* of the whole member */
	size_t count;        /* of an array's items, which cannot be strings; else zero */
	double min, max;     /* a number's bounds, unless both are zero */
	const char *choices; /* makes an integer an enum: "Red, Green" are 0 and 1 */
} FacetField;

#define FACET_FIELD(Struct, member, kind, name, doc, flags, count, min, max, choices) \
	{name, doc, kind, flags, offsetof(Struct, member), sizeof(((Struct *)0)->member), count, min, max, choices}
#define FACET_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define FACET_PROPERTY(Struct, member, kind, name, doc) FACET_FIELD(Struct, member, kind, name, doc, 0, 0, 0, 0, NULL)
#define FACET_RANGE(Struct, member, kind, name, doc, min, max) FACET_FIELD(Struct, member, kind, name, doc, 0, 0, min, max, NULL)
#define FACET_ENUM(Struct, member, name, doc, choices) FACET_FIELD(Struct, member, FACET_INT, name, doc, 0, 0, 0, 0, choices)
#define FACET_ARRAY(Struct, member, kind, name, doc) \
	FACET_FIELD(Struct, member, kind, name, doc, 0, FACET_COUNT(((Struct *)0)->member), 0, 0, NULL)
#define FACET_STATE(Struct, member, kind, name) FACET_FIELD(Struct, member, kind, name, NULL, FACET_FIELD_STATE, 0, 0, 0, NULL)
/* State of any shape, such as a list that grows. It is no member of the struct:
 * read it with facet_load, and after each change write it with facet_save. */
#define FACET_SAVED(name) {name, NULL, FACET_ANY, FACET_FIELD_STATE, 0, 0, 0, 0, 0, NULL}

enum {
	FACET_STANDARD = 0,    /* goes on entities */
	FACET_SYSTEM = 1,      /* one for the application, in its main world */
	FACET_WORLD_SYSTEM = 2 /* one for each world */
};

/* A component type. Only name and uuid must be set.
 *
 * The host owns each component's struct. From init until destroy it never moves.
 * It is aligned to 8 bytes and holds at most 64 KiB; keep more behind a pointer.
 * Members that are not fields have their defaults when init is called. */
typedef struct FacetComponent {
	const char *name;
	const char *uuid;
	const char *category;
	const char *description;
	uint32_t kind;
	uint32_t version; /* stored with each component */

	/* Lists of names, separated by commas. */
	const char *provided;
	const char *required;     /* their providers must be present, and activate first */
	const char *dependent;    /* their providers activate first if they are present */
	const char *incompatible; /* no other component may provide them */
	const char *tags;         /* a system component with tags runs only where one is asked for */

	size_t size;
	const void *defaults; /* the struct's first value; NULL for zeros */
	const FacetField *fields;
	size_t field_count;

	FacetMethod init;       /* its context lasts until destroy */
	FacetMethod activate;   /* its context lasts until deactivate has returned */
	FacetMethod deactivate;
	FacetMethod destroy;    /* once for each init that succeeded; its context has ended */

	/* Since version 2. */

	/* Gets the timers that were set with no method, each as the message's method.
	 * After a restore it gets all that init and activate do not set or resume. */
	FacetHandler timer;
	/* Comes before any other function but init and destroy, if a FACET_SAVED field
	 * is not as the component last saved it, as after a restore or a rewind. It
	 * has init's context. Rebuild in it what the component keeps of those fields. */
	FacetMethod load;
} FacetComponent;

/* ---- The environment ---- */

enum { FACET_CLIENT = 0, FACET_SERVER = 1, FACET_EDITOR = 2 };
enum { FACET_DEBUG = -4, FACET_INFO = 0, FACET_WARN = 4, FACET_ERROR = 8 };

enum {
	FACET_TIMER_AFTER = 0,  /* fire once */
	FACET_TIMER_EVERY = 1,  /* fire again and again */
	FACET_TIMER_RESUME = 2, /* in activate: give a restored timer its method, if it was set */
	FACET_TIMER_CANCEL = 3
};

/* Stands for the bus's own order value. Lower values run first. */
#define FACET_DEFAULT_ORDER INT32_MIN

/* The host's side. It lasts until UninitializeDynamicModule has returned, and
 * each load of a module has its own. */
struct FacetEnvironment {
	uint32_t size;    /* of this struct, as the host has it */
	uint32_t version; /* the host's FACET_ABI_VERSION */
	/* The module's own context, in the main world. It ends just before
	 * UninitializeDynamicModule. */
	const FacetContext *context;
	const char *project;
	uint32_t application; /* FACET_CLIENT, FACET_SERVER or FACET_EDITOR */
	uint32_t reserved;

	/* These five work on any thread, and with a context that has ended. */

	FacetStatus (*log)(const FacetContext *ctx, int32_t level, const char *text);
	/* Writes to the program's output, as opposed to its log. */
	FacetStatus (*print)(const FacetContext *ctx, const char *text);
	/* Reads the setting at a JSON pointer, as the kind that value already has.
	 * After a failure value is unchanged, so it can hold the default. A string
	 * lasts as long as the environment. */
	FacetStatus (*setting)(const FacetContext *ctx, const char *pointer, FacetValue *value);
	/* Returns zeroed memory, or NULL. The alignment is a power of two, or zero for
	 * 16. What is left at unload is logged and freed. */
	void *(*allocate)(const FacetContext *ctx, size_t size, size_t alignment);
	FacetStatus (*release)(const FacetContext *ctx, void *memory);

	/* These two work inside any call from the host, also with a context that has ended. */

	/* Says why the Gem's function is about to fail, and returns FACET_FAILED. */
	FacetStatus (*fail)(const FacetContext *ctx, const char *why);
	/* Returns the reason for the latest failure in this function, or "". */
	const char *(*error)(const FacetContext *ctx);

	/* The rest work only inside a call from the context's world. */

	/* In InitializeDynamicModule only: has each later call of a method or handler
	 * go through guard, where a language can catch its exceptions. */
	FacetStatus (*set_guard)(const FacetContext *ctx, FacetGuard guard);

	FacetStatus (*send)(const FacetContext *ctx, FacetMessage *message);
	/* A NULL address stands for the context's entity, or a world bus's only address. */
	FacetStatus (*connect)(const FacetContext *ctx, const char *bus, const FacetValue *address, int32_t order, FacetHandler handler);
	/* A NULL address stands for all. */
	FacetStatus (*disconnect)(const FacetContext *ctx, const char *bus, const FacetValue *address);
	/* Calls method once a tick, in place of the context's earlier one. NULL stops it. */
	FacetStatus (*tick)(const FacetContext *ctx, int32_t order, FacetMethod method);
	/* Sets the context's timer of that name. Snapshots keep its deadline. A NULL
	 * method stands for the component's timer function. */
	FacetStatus (*timer)(const FacetContext *ctx, const char *name, uint32_t action, FacetDuration delay, FacetMethod method);
	/* Draws from the world's seeded source: at least 0 and less than 1. */
	FacetStatus (*random)(const FacetContext *ctx, double *number);
	/* Destroys an entity once the Gem's function has returned. */
	FacetStatus (*destroy)(const FacetContext *ctx, FacetEntity entity);

	/* Since version 2. A type is a component type's name or UUID. */

	/* Gives the time until the context's timer of that name is due. */
	FacetStatus (*remaining)(const FacetContext *ctx, const char *name, FacetDuration *left);
	/* Read and write a property or state of an entity's first component of a type.
	 * For a system component the entity is zero. On the context's entity, a NULL
	 * type stands for the context's component. That component is not told of a
	 * change, so move a transform through its bus. */
	FacetStatus (*get)(const FacetContext *ctx, FacetEntity entity, const char *type, const char *field, FacetValue *value);
	FacetStatus (*set)(const FacetContext *ctx, FacetEntity entity, const char *type, const char *field, const FacetValue *value);
	/* Makes and activates entities. A failure leaves none. root may be NULL. */
	FacetStatus (*spawn)(const FacetContext *ctx, const FacetSpawn *what, FacetEntity *root);
	/* Is destroy for all of the prefab instance that the entity belongs to. */
	FacetStatus (*despawn)(const FacetContext *ctx, FacetEntity entity);
	/* Finds the active entities that have all the types of one list and none of the
	 * other, in an order that repeats. The types are separated by commas. */
	FacetStatus (*query)(const FacetContext *ctx, const char *with, const char *without, FacetEntities *found);
	/* Says whether an entity has a component of a type or, for NULL, whether it exists.
	 * For a system component the entity is zero. */
	FacetStatus (*has)(const FacetContext *ctx, FacetEntity entity, const char *type, bool *answer);
	/* Removes an entity's first component of each type in a list, and adds parts, as
	 * one step. A failure changes nothing. A component may remove itself: its
	 * contexts end, and self stays its own until its function returns. */
	FacetStatus (*change)(const FacetContext *ctx, FacetEntity entity, const char *remove, const FacetPart *add, size_t add_count);
	/* Reads a file of the project or of one of its Gems, as FACET_BYTES. */
	FacetStatus (*asset)(const FacetContext *ctx, const char *path, FacetValue *content);
};

/* ---- Modules ---- */

enum {
	FACET_SINGLETON = 1 /* refuse a second instance in the process */
};

/* What CreateModuleClass returns. The host reads it once, straight away. */
typedef struct FacetModule {
	const FacetComponent *const *components; /* ends with NULL; the system components are run */
	void *data;                              /* the Gem's own */
	uint32_t flags;
	uint32_t reserved;
	const FacetBus *const *buses; /* since version 2; NULL, or it ends with NULL */
} FacetModule;

/* The four entry points, in the order that they are called:
 *
 *     uint64_t InitializeDynamicModule(const FacetEnvironment *env);
 *     FacetModule *CreateModuleClass(const FacetEnvironment *env);
 *     void DestroyModuleClass(const FacetEnvironment *env, FacetModule *instance);
 *     void UninitializeDynamicModule(const FacetEnvironment *env);
 *
 * The first returns FACET_ABI_TAG, or zero if it failed, after which no other is
 * called. If env->version is below the Gem's, it must return the tag at once, and
 * the host refuses the Gem. The second can be called more than once, and returns
 * NULL if it failed. FACET_DECLARE_MODULE_CLASS writes all four from this: */
typedef struct FacetModuleClass {
	const FacetComponent *const *components;
	uint32_t flags;
	/* Each may be NULL. ctx is the module's context. */
	FacetStatus (*initialize)(const FacetContext *ctx);
	FacetStatus (*create)(const FacetContext *ctx, FacetModule *instance);
	void (*destroy)(const FacetContext *ctx, FacetModule *instance);
	void (*uninitialize)(const FacetContext *ctx);
	const FacetBus *const *buses;
} FacetModuleClass;

#pragma pack(pop)

#ifdef __cplusplus
} /* extern "C" */
#endif

/* ---- Shorthands. They are compiled into the Gem, and are no part of the ABI. ---- */

static inline FacetValue facet_zero(FacetKind kind) {
	FacetValue v = {kind, 0, {{{0, 0, 0}, {0, 0, 0, 0}, 0}}};
	return v;
}
static inline FacetValue facet_none(void) { return facet_zero(FACET_NONE); }
static inline FacetValue facet_bool(bool x) { FacetValue v = facet_zero(FACET_BOOL); v.as.boolean = x; return v; }
static inline FacetValue facet_int(int64_t x) { FacetValue v = facet_zero(FACET_INT); v.as.integer = x; return v; }
static inline FacetValue facet_float(double x) { FacetValue v = facet_zero(FACET_FLOAT); v.as.number = x; return v; }
static inline FacetValue facet_string(const char *x) { FacetValue v = facet_zero(FACET_STRING); v.as.string = x; return v; }
static inline FacetValue facet_entity(FacetEntity x) { FacetValue v = facet_zero(FACET_ENTITY); v.as.entity = x; return v; }
static inline FacetValue facet_vec3(double x, double y, double z) {
	FacetValue v = facet_zero(FACET_VEC3);
	v.as.vec3.x = x;
	v.as.vec3.y = y;
	v.as.vec3.z = z;
	return v;
}
/* These three point at what they are given, and copy nothing. */
static inline FacetValue facet_list(const FacetValue *items, size_t count) {
	FacetValue v = facet_zero(FACET_LIST);
	v.as.list.items = items;
	v.as.list.count = count;
	return v;
}
static inline FacetValue facet_table(const FacetEntry *entries, size_t count) {
	FacetValue v = facet_zero(FACET_TABLE);
	v.as.table.entries = entries;
	v.as.table.count = count;
	return v;
}
static inline FacetValue facet_bytes(const void *data, size_t size) {
	FacetValue v = facet_zero(FACET_BYTES);
	v.as.bytes.data = data;
	v.as.bytes.size = size;
	return v;
}

static inline FacetStatus facet_log(const FacetContext *ctx, int32_t level, const char *text) { return ctx->env->log(ctx, level, text); }
static inline FacetStatus facet_print(const FacetContext *ctx, const char *text) { return ctx->env->print(ctx, text); }
static inline FacetStatus facet_fail(const FacetContext *ctx, const char *why) { return ctx->env->fail(ctx, why); }
static inline FacetStatus facet_tick(const FacetContext *ctx, FacetMethod method) { return ctx->env->tick(ctx, FACET_DEFAULT_ORDER, method); }
static inline FacetStatus facet_connect(const FacetContext *ctx, const char *bus, FacetHandler handler) {
	return ctx->env->connect(ctx, bus, NULL, FACET_DEFAULT_ORDER, handler);
}

/* Calls a method of the handlers at an address. result may be NULL. */
static inline FacetStatus facet_call(const FacetContext *ctx, const char *bus, FacetValue address, const char *method,
		const FacetValue *args, size_t arg_count, FacetValue *result) {
	FacetMessage message = {bus, method, facet_none(), args, arg_count, result, result ? 1u : 0u, 0};
	message.address = address;
	return ctx->env->send(ctx, &message);
}

/* Write and read a FACET_SAVED field of the context's component. At first it is FACET_NONE. */
static inline FacetStatus facet_save(const FacetContext *ctx, const char *field, FacetValue value) {
	return ctx->env->set(ctx, ctx->entity, NULL, field, &value);
}
static inline FacetStatus facet_load(const FacetContext *ctx, const char *field, FacetValue *value) {
	return ctx->env->get(ctx, ctx->entity, NULL, field, value);
}

/* ---- FACET_DECLARE_MODULE_CLASS ---- */

/* An exception must not reach the host, so in C++ it becomes a failure. */
#if defined(__cplusplus) && (defined(__cpp_exceptions) || defined(_CPPUNWIND))
#define FACET_TRY_(ctx, status, call) \
	try { status = (call); } \
	catch (const std::exception &e) { status = facet_fail(ctx, e.what()); } \
	catch (...) { status = facet_fail(ctx, "it threw an exception; catch it in the Gem"); }

static inline FacetStatus facet_guard_(FacetMethod method, FacetHandler handler, void *self, const FacetContext *ctx, FacetMessage *message) {
	FacetStatus status;
	FACET_TRY_(ctx, status, method ? method(self, ctx) : handler(self, ctx, message))
	return status;
}
#define FACET_GUARD_ facet_guard_
#else
#define FACET_TRY_(ctx, status, call) status = (call);
#define FACET_GUARD_ NULL
#endif

static inline uint64_t facet_initialize_(const FacetEnvironment *env, const FacetModuleClass *c) {
	FacetStatus status = FACET_OK;
	if (env->version < FACET_ABI_VERSION) return FACET_ABI_TAG;
	env->set_guard(env->context, FACET_GUARD_);
	if (c->initialize) { FACET_TRY_(env->context, status, c->initialize(env->context)) }
	return status == FACET_OK ? FACET_ABI_TAG : 0;
}

static inline FacetModule *facet_create_(const FacetEnvironment *env, const FacetModuleClass *c) {
	FacetStatus status = FACET_OK;
	FacetModule *instance = (FacetModule *)env->allocate(env->context, sizeof(FacetModule), 0);
	if (!instance) return NULL;
	instance->components = c->components;
	instance->flags = c->flags;
	instance->buses = c->buses;
	if (c->create) { FACET_TRY_(env->context, status, c->create(env->context, instance)) }
	if (status == FACET_OK) return instance;
	env->release(env->context, instance);
	return NULL;
}

static inline void facet_destroy_(const FacetEnvironment *env, const FacetModuleClass *c, FacetModule *instance) {
	FacetStatus status = FACET_OK;
	if (c->destroy) { FACET_TRY_(env->context, status, (c->destroy(env->context, instance), FACET_OK)) }
	if (status != FACET_OK) facet_log(env->context, FACET_ERROR, env->error(env->context));
	env->release(env->context, instance);
}

static inline void facet_uninitialize_(const FacetEnvironment *env, const FacetModuleClass *c) {
	FacetStatus status = FACET_OK;
	if (c->uninitialize) { FACET_TRY_(env->context, status, (c->uninitialize(env->context), FACET_OK)) }
	if (status != FACET_OK) facet_log(env->context, FACET_ERROR, env->error(env->context));
}

/* To link several Gems into one executable, compile each with a prefix of its
 * own for the entry points, such as -DFACET_ENTRY_PREFIX=Weather_. */
#ifdef FACET_ENTRY_PREFIX
#define FACET_PASTE_(a, b) a##b
#define FACET_JOIN_(a, b) FACET_PASTE_(a, b)
#define FACET_ENTRY(name) FACET_JOIN_(FACET_ENTRY_PREFIX, name)
#else
#define FACET_ENTRY(name) name
#endif

#ifdef __cplusplus
#define FACET_LINKAGE_ extern "C"
#else
#define FACET_LINKAGE_
#endif

#ifdef _WIN32
#define FACET_EXPORT FACET_LINKAGE_ __declspec(dllexport)
#else
#define FACET_EXPORT FACET_LINKAGE_ __attribute__((visibility("default")))
#endif

#define FACET_DEFINE_ENTRY_(signature, body) FACET_EXPORT signature; FACET_EXPORT signature { body; }

/* Writes the four entry points for a FacetModuleClass. Use it once in a module. */
#define FACET_DECLARE_MODULE_CLASS(module_class) \
	FACET_DEFINE_ENTRY_(uint64_t FACET_ENTRY(InitializeDynamicModule)(const FacetEnvironment *facet_env_), \
		return facet_initialize_(facet_env_, &(module_class))) \
	FACET_DEFINE_ENTRY_(FacetModule *FACET_ENTRY(CreateModuleClass)(const FacetEnvironment *facet_env_), \
		return facet_create_(facet_env_, &(module_class))) \
	FACET_DEFINE_ENTRY_(void FACET_ENTRY(DestroyModuleClass)(const FacetEnvironment *facet_env_, FacetModule *facet_instance_), \
		facet_destroy_(facet_env_, &(module_class), facet_instance_)) \
	FACET_DEFINE_ENTRY_(void FACET_ENTRY(UninitializeDynamicModule)(const FacetEnvironment *facet_env_), \
		facet_uninitialize_(facet_env_, &(module_class)))

#endif /* FACET_H */
