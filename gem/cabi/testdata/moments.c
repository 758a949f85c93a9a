/* Components that are caught at awkward moments. */
#include <stdio.h>
#include <string.h>

#include "facet.h"

/* ---- Snake: it is removed, or swapped for another, during its own tick ---- */

typedef struct {
	int32_t skin;
	const char *how;
	int32_t *heap; /* holds the skin that init saw */
} Snake;

static FacetStatus snake_say(const Snake *s, const FacetContext *ctx, const char *what) {
	char line[128];
	snprintf(line, sizeof line, "%s %d/%d %s\n", what, s->skin, *s->heap, s->how);
	return facet_print(ctx, line);
}

static FacetStatus snake_tick(void *self, const FacetContext *ctx) {
	Snake *s = self;
	FacetEntry skin = {facet_string("Skin"), facet_int(s->skin + 1)};
	FacetPart next = {"Snake", &skin, 1};
	FacetValue me = facet_entity(ctx->entity);
	FacetStatus status = FACET_OK;
	double number;
	if (!strcmp(s->how, "stay")) return snake_say(s, ctx, "tick");
	if (!strcmp(s->how, "remove")) status = ctx->env->change(ctx, ctx->entity, "Snake", NULL, 0);
	if (!strcmp(s->how, "swap")) status = ctx->env->change(ctx, ctx->entity, "Snake", &next, 1);
	if (!strcmp(s->how, "ask")) status = facet_call(ctx, "Reaper", facet_none(), NULL, &me, 1, NULL);
	s->skin += 100;
	snake_say(s, ctx, ctx->env->random(ctx, &number) == FACET_ENDED ? "ended" : "running");
	s->how = "shed";
	return status;
}

static FacetStatus snake_init(void *self, const FacetContext *ctx) {
	Snake *s = self;
	s->heap = ctx->env->allocate(ctx, sizeof *s->heap, 0);
	*s->heap = s->skin;
	return FACET_OK;
}

static FacetStatus snake_activate(void *self, const FacetContext *ctx) { return facet_tick(ctx, snake_tick); }

static FacetStatus snake_destroy(void *self, const FacetContext *ctx) {
	Snake *s = self;
	snake_say(s, ctx, "destroy");
	return ctx->env->release(ctx, s->heap);
}

static const Snake snake_defaults = {.skin = 1, .how = "stay"};
static const FacetField snake_fields[] = {
	FACET_PROPERTY(Snake, skin, FACET_INT, "Skin", NULL),
	FACET_PROPERTY(Snake, how, FACET_STRING, "How", NULL),
};
static const FacetComponent snake = {
	.name = "Snake", .uuid = "00000000-0000-4000-8000-000000000051",
	.size = sizeof(Snake), .defaults = &snake_defaults, .fields = snake_fields, .field_count = FACET_COUNT(snake_fields),
	.init = snake_init, .activate = snake_activate, .destroy = snake_destroy,
};

/* ---- Lender and Borrower: one uses the other's context ---- */

static const FacetContext *lent;
static int returned;

/* The lender stays in C until the borrower has finished, or else lets Go run it. */
static FacetStatus lender_activate(void *self, const FacetContext *ctx) {
	FacetValue me = facet_entity(ctx->entity);
	double number;
	__atomic_store_n(&lent, ctx, __ATOMIC_SEQ_CST);
	facet_call(ctx, "Reaper", facet_none(), NULL, &me, 1, NULL);
	facet_print(ctx, "lent\n");
	while (!__atomic_exchange_n(&returned, 0, __ATOMIC_SEQ_CST)) {}
	return ctx->env->random(ctx, &number);
}

static FacetStatus borrower_activate(void *self, const FacetContext *ctx) {
	const FacetContext *other = __atomic_load_n(&lent, __ATOMIC_SEQ_CST);
	double number;
	facet_print(ctx, other->env->random(other, &number) == FACET_WRONG_THREAD ? "refused\n" : "allowed\n");
	__atomic_store_n(&returned, 1, __ATOMIC_SEQ_CST);
	return FACET_OK;
}

static const FacetComponent lender = {.name = "Lender", .uuid = "00000000-0000-4000-8000-000000000052", .activate = lender_activate};
static const FacetComponent borrower = {.name = "Borrower", .uuid = "00000000-0000-4000-8000-000000000053", .activate = borrower_activate};

static const FacetComponent *const components[] = {&snake, &lender, &borrower, NULL};
static const FacetModuleClass module_class = {.components = components};
FACET_DECLARE_MODULE_CLASS(module_class)
