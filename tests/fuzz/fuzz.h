/* What every fuzz target includes. A target checks what must hold for any input, beyond not
 * crashing: mostly that what was read can be written and read back. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require_at(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
        abort();
    }
}

#define REQUIRE(condition) require_at((condition), #condition, __FILE__, __LINE__)

static inline lmsg_slice input_of(const uint8_t *data, size_t size) {
    return (lmsg_slice){(const char *)data, size};
}

#endif
