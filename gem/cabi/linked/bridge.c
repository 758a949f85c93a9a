//go:build cgo

#include <stdlib.h>

#include "_cgo_export.h"

/* Every function of the ABI takes at most five integers or pointers, and on the
 * supported platforms a callee ignores those that it does not declare. */
typedef uintptr_t (*Function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

uintptr_t facet_linked_call(uintptr_t function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e) {
	return ((Function)function)(a, b, c, d, e);
}

uintptr_t facet_linked_thread(void) {
	static __thread char mark;
	return (uintptr_t)&mark;
}

#define EACH_OP(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) \
	X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23)

#define DEFINE(op) \
	static uintptr_t serve##op(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e) { \
		return facet_linked_serve(op, a, b, c, d, e); \
	}
EACH_OP(DEFINE)

uintptr_t facet_linked_function(int op) {
#define CASE(op) case op: return (uintptr_t)serve##op;
	switch (op) {
		EACH_OP(CASE)
	}
	abort(); /* the environment has grown, and EACH_OP has not */
}
