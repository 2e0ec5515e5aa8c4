/* What every unit test includes: cmocka, a seeded generator and a slice assertion. */
#ifndef TESTS_SUPPORT_UNIT_H
#define TESTS_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/slice.h"

/* The same numbers on every machine, from any seed. */
static inline uint64_t random_next(uint64_t *seed) {
    *seed += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = (*seed ^ (*seed >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ (mixed >> 32);
}

static inline uint32_t random_below(uint64_t *seed, uint32_t bound) {
    return (uint32_t)(random_next(seed) % bound);
}

#define assert_slice_equal(slice, text)                                                \
    do {                                                                               \
        const lmsg_slice actual_ = (slice);                                            \
        if (!lmsg_slice_is(actual_, (text))) {                                         \
            fail_msg("\"%.*s\" is not \"%s\"", LMSG_SLICE_ARGUMENTS(actual_), (text)); \
        }                                                                              \
    } while (0)

#endif
