/* The suite's components in C. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "facet.h"

#define TRY(call) do { FacetStatus status_ = (call); if (status_ != FACET_OK) return status_; } while (0)

static FacetStatus report(const FacetContext *ctx, const char *format, ...) {
	char line[256] = "";
	FacetValue text = facet_string(line);
	va_list args;
	va_start(args, format);
	vsnprintf(line, sizeof line, format, args);
	va_end(args);
	return facet_call(ctx, "Report", facet_none(), NULL, &text, 1, NULL);
}

/* POKE begins a handler of Poke, and writes an activate that connects it. */
#define POKE(name) \
	static FacetStatus name##_poke(void *self, const FacetContext *ctx, FacetMessage *m); \
	static FacetStatus name##_activate(void *self, const FacetContext *ctx) { return facet_connect(ctx, "Poke", name##_poke); } \
	static FacetStatus name##_poke(void *self, const FacetContext *ctx, FacetMessage *m)

#define TYPE(number, Name) .name = "C" Name, .uuid = "5A17E000-0000-4000-8000-0000000002" number, .required = "TransformService"
#define FIELDS(Struct, list) .size = sizeof(Struct), .fields = list, .field_count = FACET_COUNT(list)

/* ---- Life ---- */

POKE(life) { return report(ctx, "poke"); }

static FacetStatus life_start(void *self, const FacetContext *ctx) {
	TRY(report(ctx, "activate"));
	return life_activate(self, ctx);
}

static FacetStatus life_stop(void *self, const FacetContext *ctx) { return report(ctx, "deactivate"); }

static const FacetComponent life = {TYPE("01", "Life"), .activate = life_start, .deactivate = life_stop};

/* ---- Knobs ---- */

typedef struct {
	const char *label;
	double speed;
	bool on;
	FacetVec3 heading;
	FacetEntity target;
} Knobs;

POKE(knobs) {
	Knobs *k = self;
	FacetValue level;
	TRY(report(ctx, "%s %g %s %g", k->label, k->speed, k->on ? "on" : "off", k->heading.y));
	k->speed *= 2;
	TRY(ctx->env->get(ctx, k->target, "Gauge", "Level", &level));
	TRY(report(ctx, "level %g", level.as.number));
	level.as.number += k->speed;
	return ctx->env->set(ctx, k->target, "Gauge", "Level", &level) == FACET_INVALID ? report(ctx, "refused") : FACET_OK;
}

static const Knobs knobs_defaults = {.label = "plain", .speed = 2.5, .on = true, .heading = {0, 1, 0}};
static const FacetField knobs_fields[] = {
	FACET_PROPERTY(Knobs, label, FACET_STRING, "Label", NULL),
	FACET_PROPERTY(Knobs, speed, FACET_FLOAT, "Speed", NULL),
	FACET_PROPERTY(Knobs, on, FACET_BOOL, "On", NULL),
	FACET_PROPERTY(Knobs, heading, FACET_VEC3, "Heading", NULL),
	FACET_PROPERTY(Knobs, target, FACET_ENTITY, "Target", NULL),
};
static const FacetComponent knobs = {TYPE("02", "Knobs"), FIELDS(Knobs, knobs_fields), .defaults = &knobs_defaults, .activate = knobs_activate};

/* ---- Clock ---- */

static FacetStatus clock_tick(void *self, const FacetContext *ctx) {
	double drawn;
	TRY(ctx->env->random(ctx, &drawn));
	TRY(report(ctx, "tick %d of %.4f drew %.6f", (int)ctx->frame, ctx->delta, drawn));
	return ctx->frame == 3 ? facet_tick(ctx, NULL) : FACET_OK;
}

static FacetStatus clock_activate(void *self, const FacetContext *ctx) { return facet_tick(ctx, clock_tick); }

static const FacetComponent ticking = {TYPE("03", "Clock"), .activate = clock_activate};

/* ---- Alarm ---- */

POKE(alarm) { return ctx->env->timer(ctx, "ring", FACET_TIMER_AFTER, FACET_SECOND * 7 / 100, NULL); }

static FacetStatus alarm_timer(void *self, const FacetContext *ctx, FacetMessage *m) {
	if (strcmp(m->method, "ring") == 0) TRY(ctx->env->timer(ctx, "beat", FACET_TIMER_CANCEL, 0, NULL));
	return report(ctx, "%s", m->method);
}

static FacetStatus alarm_start(void *self, const FacetContext *ctx) {
	TRY(ctx->env->timer(ctx, "beat", FACET_TIMER_EVERY, FACET_SECOND * 4 / 100, NULL));
	return alarm_activate(self, ctx);
}

static const FacetComponent alarm = {TYPE("04", "Alarm"), .activate = alarm_start, .timer = alarm_timer};

/* ---- Walker ---- */

POKE(walker) {
	FacetValue me = facet_entity(ctx->entity), by = facet_vec3(2, 0, 0), at;
	TRY(facet_call(ctx, "Transform", me, "Move", &by, 1, NULL));
	TRY(facet_call(ctx, "Transform", me, "Position", NULL, 0, &at));
	return report(ctx, "at %g", at.as.vec3.x);
}

static FacetStatus walker_moved(void *self, const FacetContext *ctx, FacetMessage *m) {
	return report(ctx, "moved to %g", m->args[1].as.transform.translation.x);
}

static FacetStatus walker_start(void *self, const FacetContext *ctx) {
	TRY(facet_connect(ctx, "TransformNotification", walker_moved));
	return walker_activate(self, ctx);
}

static const FacetComponent walker = {TYPE("05", "Walker"), .activate = walker_start};

/* ---- Seller and Buyer ---- */

static const FacetSignature trade_messages[] = {{"Quote", "string, int", "float, string"}};
static const FacetBus trade = {.name = "CTrade", .address = FACET_ENTITY, .messages = trade_messages, .message_count = FACET_COUNT(trade_messages)};

typedef struct {
	const char *bus;
	char receipt[32];
} Seller;

static FacetStatus seller_quote(void *self, const FacetContext *ctx, FacetMessage *m) {
	Seller *s = self;
	snprintf(s->receipt, sizeof s->receipt, "%s!", m->args[0].as.string);
	m->results[0].as.number = 1.5 * (double)m->args[1].as.integer;
	m->results[1].as.string = s->receipt;
	return report(ctx, "C sells %d %s", (int)m->args[1].as.integer, m->args[0].as.string);
}

static FacetStatus seller_activate(void *self, const FacetContext *ctx) { return facet_connect(ctx, ((Seller *)self)->bus, seller_quote); }

static const FacetField seller_fields[] = {FACET_PROPERTY(Seller, bus, FACET_STRING, "Bus", NULL)};
static const FacetComponent seller = {TYPE("06", "Seller"), FIELDS(Seller, seller_fields), .activate = seller_activate};

typedef struct {
	const char *bus;
	FacetEntity shop;
} Buyer;

POKE(buyer) {
	Buyer *b = self;
	FacetValue order[] = {facet_string("tea"), facet_int(4)}, quote[2];
	FacetMessage ask = {b->bus, "Quote", facet_entity(b->shop), order, 2, quote, 2, 0};
	FacetStatus status = ctx->env->send(ctx, &ask);
	if (status == FACET_NO_HANDLER) return report(ctx, "closed");
	TRY(status);
	return report(ctx, "paid %g for %s", quote[0].as.number, quote[1].as.string);
}

static const FacetField buyer_fields[] = {
	FACET_PROPERTY(Buyer, bus, FACET_STRING, "Bus", NULL),
	FACET_PROPERTY(Buyer, shop, FACET_ENTITY, "Shop", NULL),
};
static const FacetComponent buyer = {TYPE("07", "Buyer"), FIELDS(Buyer, buyer_fields), .activate = buyer_activate};

/* ---- Hen ---- */

typedef struct {
	int32_t pokes;
	FacetEntity egg;
} Hen;

static FacetStatus lay(Hen *hen, const FacetContext *ctx) {
	FacetVec3 above = {0, 3, 0};
	FacetEntry level = {facet_string("Level"), facet_int(7)};
	FacetPart gauge = {"Gauge", &level, 1};
	FacetSpawn egg = {.prefab = "Prefabs/Egg.prefab", .parent = ctx->entity, .position = &above, .parts = &gauge, .part_count = 1};
	return ctx->env->spawn(ctx, &egg, &hen->egg);
}

POKE(hen) {
	Hen *hen = self;
	switch (++hen->pokes) {
	case 1: return lay(hen, ctx);
	case 2: return ctx->env->despawn(ctx, hen->egg);
	default: return ctx->env->destroy(ctx, ctx->entity);
	}
}

static const FacetField hen_fields[] = {FACET_STATE(Hen, pokes, FACET_INT, "Pokes"), FACET_STATE(Hen, egg, FACET_ENTITY, "Egg")};
static const FacetComponent hen = {TYPE("08", "Hen"), FIELDS(Hen, hen_fields), .activate = hen_activate};

/* ---- Census ---- */

POKE(census) {
	char line[128] = "found";
	FacetEntities found;
	TRY(ctx->env->query(ctx, "Gauge", "Mark", &found));
	for (size_t i = 0; i < found.count; i++) {
		FacetValue level;
		TRY(ctx->env->get(ctx, found.items[i], "Gauge", "Level", &level));
		snprintf(line + strlen(line), sizeof line - strlen(line), " %g", level.as.number);
	}
	return report(ctx, "%s", line);
}

static const FacetComponent census = {TYPE("09", "Census"), .activate = census_activate};

/* ---- Tailor ---- */

typedef struct {
	FacetEntity target;
	int32_t pokes;
} Tailor;

POKE(tailor) {
	Tailor *t = self;
	FacetEntry level = {facet_string("Level"), facet_float(9)};
	FacetPart gauge = {"Gauge", &level, 1}, mark = {"Mark", NULL, 0};
	bool worn;
	if (++t->pokes == 3) {
		TRY(report(ctx, "retired"));
		return ctx->env->change(ctx, ctx->entity, "CTailor", &mark, 1);
	}
	TRY(ctx->env->has(ctx, t->target, "Gauge", &worn));
	TRY(report(ctx, worn ? "removed" : "added"));
	return worn ? ctx->env->change(ctx, t->target, "Gauge", NULL, 0) : ctx->env->change(ctx, t->target, NULL, &gauge, 1);
}

static const FacetField tailor_fields[] = {FACET_PROPERTY(Tailor, target, FACET_ENTITY, "Target", NULL), FACET_STATE(Tailor, pokes, FACET_INT, "Pokes")};
static const FacetComponent tailor = {TYPE("10", "Tailor"), FIELDS(Tailor, tailor_fields), .activate = tailor_activate};

/* ---- Reader ---- */

POKE(reader) {
	FacetValue card, stake = facet_int(0), limit = facet_int(3);
	TRY(ctx->env->asset(ctx, "Data/card.txt", &card));
	TRY(report(ctx, "%.*s", (int)card.as.bytes.size, (const char *)card.as.bytes.data));
	if (ctx->env->asset(ctx, "Data/lost.txt", &card) == FACET_NOT_FOUND) TRY(report(ctx, "no such asset"));
	ctx->env->setting(ctx, "/Suite/Stake", &stake);
	ctx->env->setting(ctx, "/Suite/Limit", &limit);
	TRY(report(ctx, "stake %d", (int)stake.as.integer));
	return report(ctx, "limit %d", (int)limit.as.integer);
}

static const FacetComponent reader = {TYPE("11", "Reader"), .activate = reader_activate};

/* ---- Diary ---- */

enum { MOST_PAGES = 8 };

/* None of this is a field: load makes it again from what was saved. */
typedef struct {
	size_t count;
	struct { int64_t square; char text[MOST_PAGES + 1]; } pages[MOST_PAGES];
} Diary;

static FacetStatus diary_save(const Diary *d, const FacetContext *ctx) {
	FacetValue pages[MOST_PAGES], parts[MOST_PAGES][2];
	for (size_t i = 0; i < d->count; i++) {
		parts[i][0] = facet_int(d->pages[i].square);
		parts[i][1] = facet_string(d->pages[i].text);
		pages[i] = facet_list(parts[i], 2);
	}
	return facet_save(ctx, "Pages", facet_list(pages, d->count));
}

static FacetStatus diary_load(void *self, const FacetContext *ctx) {
	Diary *d = self;
	FacetValue pages;
	TRY(facet_load(ctx, "Pages", &pages));
	memset(d, 0, sizeof *d);
	for (; pages.kind == FACET_LIST && d->count < pages.as.list.count && d->count < MOST_PAGES; d->count++) {
		const FacetValue *parts = pages.as.list.items[d->count].as.list.items;
		d->pages[d->count].square = parts[0].as.integer;
		snprintf(d->pages[d->count].text, MOST_PAGES + 1, "%s", parts[1].as.string);
	}
	return FACET_OK;
}

POKE(diary) {
	Diary *d = self;
	char line[256] = "";
	size_t n = d->count + 1;
	if (n > MOST_PAGES) return facet_fail(ctx, "the diary is full");
	d->pages[d->count].square = (int64_t)(n * n);
	memset(d->pages[d->count++].text, 'x', n);
	for (size_t i = 0; i < n; i++) {
		snprintf(line + strlen(line), sizeof line - strlen(line), " %d:%s", (int)d->pages[i].square, d->pages[i].text);
	}
	TRY(diary_save(d, ctx));
	return report(ctx, "%s", line + 1);
}

static const FacetField diary_fields[] = {FACET_SAVED("Pages")};
static const FacetComponent diary = {TYPE("12", "Diary"), FIELDS(Diary, diary_fields), .activate = diary_activate, .load = diary_load};

static const FacetComponent *const components[] = {
	&life, &knobs, &ticking, &alarm, &walker, &seller, &buyer, &hen, &census, &tailor, &reader, &diary, NULL,
};
static const FacetBus *const buses[] = {&trade, NULL};
static const FacetModuleClass module_class = {.components = components, .buses = buses};
FACET_DECLARE_MODULE_CLASS(module_class)
