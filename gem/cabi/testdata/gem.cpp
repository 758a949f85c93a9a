// A C++ Gem that throws wherever THROW_IN says.
#include <stdexcept>
#include <string>

#include "facet.h"

#ifndef THROW_IN
#define THROW_IN ""
#endif

namespace {

FacetStatus reach(const std::string &place) {
	if (place == THROW_IN) throw std::runtime_error("thrown in " + place);
	return FACET_OK;
}

const FacetStatus constructed = reach("constructor");

struct Greeter {
	std::string *greeting;
	int32_t patience;
};

const FacetField fields[] = {FACET_PROPERTY(Greeter, patience, FACET_INT, "Patience", nullptr)};

FacetComponent describe() {
	FacetComponent c = {};
	c.name = "Greeter";
	c.uuid = "{00000000-0000-4000-8000-000000000011}";
	c.size = sizeof(Greeter);
	c.fields = fields;
	c.field_count = FACET_COUNT(fields);
	c.init = [](void *self, const FacetContext *) -> FacetStatus {
		static_cast<Greeter *>(self)->greeting = new std::string("hello from C++\n");
		return FACET_OK;
	};
	c.activate = [](void *, const FacetContext *ctx) {
		return facet_tick(ctx, [](void *self, const FacetContext *ctx) {
			if (ctx->frame > 1) throw std::runtime_error("out of patience");
			return facet_print(ctx, static_cast<Greeter *>(self)->greeting->c_str());
		});
	};
	c.destroy = [](void *self, const FacetContext *) -> FacetStatus {
		delete static_cast<Greeter *>(self)->greeting;
		return FACET_OK;
	};
	return c;
}

const FacetComponent greeter = describe();
const FacetComponent *const components[] = {&greeter, nullptr};
const FacetModuleClass module_class = {
	components, 0,
	[](const FacetContext *) { return reach("initialize"); },
	[](const FacetContext *, FacetModule *) { return reach("create"); },
	nullptr, nullptr, nullptr,
};

}

FACET_DECLARE_MODULE_CLASS(module_class)
