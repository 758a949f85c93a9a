/* A Gem that uses all of the ABI, and prints what happens to it. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "facet.h"

static FacetStatus say(const FacetContext *ctx, const char *format, ...) {
	char line[256];
	va_list args;
	va_start(args, format);
	vsnprintf(line, sizeof line - 1, format, args);
	va_end(args);
	return facet_print(ctx, strcat(line, "\n"));
}

/* ---- Mover ---- */

typedef struct {
	bool enabled;
	int32_t mode;
	const char *label;
	FacetVec3 velocity;
	float weights[3];
	uint8_t lives;
	FacetEntity target;
	FacetDuration period;
	const char *texture;
	int64_t ticks;
	double luck;
	char *scratch;
	int secret;
} Mover;

static FacetStatus mover_tick(void *self, const FacetContext *ctx) {
	Mover *m = self;
	FacetValue by = facet_vec3(m->velocity.x * ctx->delta, m->velocity.y * ctx->delta, m->velocity.z * ctx->delta);
	m->ticks++;
	ctx->env->random(ctx, &m->luck);
	if (m->mode == 2) {
		ctx->env->destroy(ctx, ctx->entity);
		strcpy(m->scratch, "still mine");
	}
	return facet_call(ctx, "Transform", facet_entity(ctx->entity), "Move", &by, 1, NULL);
}

static FacetStatus mover_timer(void *self, const FacetContext *ctx) {
	Mover *m = self;
	sprintf(m->scratch, "rang at %g", ctx->now);
	m->label = m->scratch;
	return FACET_OK;
}

static FacetStatus mover_init(void *self, const FacetContext *ctx) {
	Mover *m = self;
	if (m->scratch || m->secret++ != 42) return facet_fail(ctx, "the private members are not the defaults");
	m->scratch = ctx->env->allocate(ctx, 64, 0);
	return say(ctx, "Mover.init %s", m->label);
}

static FacetStatus mover_activate(void *self, const FacetContext *ctx) {
	Mover *m = self;
	say(ctx, "Mover.activate");
	if (!m->enabled) return facet_fail(ctx, "it is switched off");
	ctx->env->timer(ctx, "ring", FACET_TIMER_EVERY, m->period, mover_timer);
	return facet_tick(ctx, mover_tick);
}

static FacetStatus mover_deactivate(void *self, const FacetContext *ctx) { return say(ctx, "Mover.deactivate"); }

static FacetStatus mover_destroy(void *self, const FacetContext *ctx) {
	say(ctx, "Mover.destroy");
	return ctx->env->release(ctx, ((Mover *)self)->scratch);
}

static const Mover mover_defaults = {.enabled = true, .label = "plain", .velocity = {1, 0, 0}, .weights = {1, 2, 3}, .lives = 3, .period = 2 * FACET_SECOND, .secret = 42};

static const FacetField mover_fields[] = {
	FACET_PROPERTY(Mover, label, FACET_STRING, "Label", NULL),
	FACET_PROPERTY(Mover, enabled, FACET_BOOL, "Enabled", "Says \"go\" `now`"),
	FACET_ENUM(Mover, mode, "Mode", NULL, "Walk, Run, Vanish"),
	FACET_PROPERTY(Mover, velocity, FACET_VEC3, "Velocity", NULL),
	FACET_ARRAY(Mover, weights, FACET_FLOAT, "Weights", NULL),
	FACET_RANGE(Mover, lives, FACET_UINT, "Lives", NULL, 1, HUGE_VAL),
	FACET_PROPERTY(Mover, target, FACET_ENTITY, "Target", NULL),
	FACET_PROPERTY(Mover, period, FACET_DURATION, "Period", NULL),
	FACET_PROPERTY(Mover, texture, FACET_ASSET, "Texture", NULL),
	FACET_STATE(Mover, ticks, FACET_INT, "Ticks"),
	FACET_STATE(Mover, luck, FACET_FLOAT, "Luck"),
};

static const FacetComponent mover = {
	.name = "Mover", .uuid = "{00000000-0000-4000-8000-000000000001}", .category = "Tests", .version = 3,
	.provided = "MoverService", .required = "TransformService", .dependent = "FuelService", .incompatible = "MoverService, AnchorService",
	.size = sizeof(Mover), .defaults = &mover_defaults, .fields = mover_fields, .field_count = FACET_COUNT(mover_fields),
	.init = mover_init, .activate = mover_activate, .deactivate = mover_deactivate, .destroy = mover_destroy,
};

/* ---- Listener ---- */

static FacetStatus on_price(void *self, const FacetContext *ctx, FacetMessage *m) {
	const FacetValue *order = m->args[0].as.list.items;
	if (order[1].as.integer < 0) return facet_fail(ctx, "no refunds");
	if (order[1].as.integer == 0) m->results[0] = facet_string("free");
	else m->results[0].as.number = (double)strlen(order[0].as.string) * (double)order[1].as.integer;
	m->results[1].as.string = "coins";
	return FACET_OK;
}

static FacetStatus on_channel(void *self, const FacetContext *ctx, FacetMessage *m) {
	if (!strcmp(m->args[0].as.string, "fail")) return facet_fail(ctx, "it was told to");
	if (!strcmp(m->args[0].as.string, "leave")) return ctx->env->disconnect(ctx, m->bus, &m->address);
	if (!strcmp(m->args[0].as.string, "again")) return facet_call(ctx, m->bus, m->address, NULL, m->args, 1, NULL);
	if (!strcmp(m->args[0].as.string, "die")) {
		FacetValue me = facet_entity(ctx->entity);
		facet_call(ctx, "Reaper", facet_none(), NULL, &me, 1, NULL);
	}
	return say(ctx, "%s %s: %s", m->bus, m->address.as.string, m->args[0].as.string);
}

static FacetStatus on_moved(void *self, const FacetContext *ctx, FacetMessage *m) {
	return say(ctx, "%s %g", m->method, m->args[1].as.transform.translation.x);
}

static FacetStatus listener_activate(void *self, const FacetContext *ctx) {
	FacetValue news = facet_string("news");
	return facet_connect(ctx, "Price", on_price) || facet_connect(ctx, "TransformNotification", on_moved) ||
		ctx->env->connect(ctx, "Channel", &news, -1, on_channel);
}

static FacetStatus listener_destroy(void *self, const FacetContext *ctx) { return say(ctx, "Listener.destroy"); }

static const FacetComponent listener = {
	.name = "Listener", .uuid = "{00000000-0000-4000-8000-000000000002}", .activate = listener_activate, .destroy = listener_destroy,
};

/* ---- The module ---- */

static FacetStatus climate_activate(void *self, const FacetContext *ctx) { return say(ctx, "Climate.activate"); }
static FacetStatus climate_deactivate(void *self, const FacetContext *ctx) { return say(ctx, "Climate.deactivate"); }

static const FacetComponent climate = {
	.name = "Climate", .uuid = "{00000000-0000-4000-8000-000000000003}", .kind = FACET_SYSTEM, .provided = "ClimateService",
	.activate = climate_activate, .deactivate = climate_deactivate,
};

static const FacetComponent score = {
	.name = "Score", .uuid = "{00000000-0000-4000-8000-000000000004}", .kind = FACET_WORLD_SYSTEM, .required = "ClimateService",
};

static const FacetComponent baker = {
	.name = "Baker", .uuid = "{00000000-0000-4000-8000-000000000005}", .kind = FACET_SYSTEM, .tags = "AssetBuilder",
};

static FacetStatus initialize(const FacetContext *ctx) { return say(ctx, "InitializeDynamicModule"); }
static FacetStatus create(const FacetContext *ctx, FacetModule *m) { return say(ctx, "CreateModuleClass"); }
static void destroy(const FacetContext *ctx, FacetModule *m) { say(ctx, "DestroyModuleClass"); }
static void uninitialize(const FacetContext *ctx) { say(ctx, "UninitializeDynamicModule"); }

#ifndef FLAGS
#define FLAGS 0
#endif

static const FacetComponent *const components[] = {&mover, &listener, &score, &climate, &baker, NULL};
static const FacetModuleClass module_class = {
	.components = components, .flags = FLAGS, .initialize = initialize, .create = create, .destroy = destroy, .uninitialize = uninitialize,
};
FACET_DECLARE_MODULE_CLASS(module_class)
