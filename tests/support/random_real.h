/* Seeded numbers of the kinds that trouble a formatter. */
#ifndef TESTS_SUPPORT_RANDOM_REAL_H
#define TESTS_SUPPORT_RANDOM_REAL_H

#include "unit.h"

#include <float.h>
#include <math.h>

/* Of any length, and often next to a power of two or ten. */
static inline uint64_t random_integer(uint64_t *seed) {
    uint64_t number = random_next(seed);
    number >>= random_below(seed, 64);
    if (random_below(seed, 3) == 0) {
        const uint64_t base = random_below(seed, 2) ? 10 : 2;
        number = 1;
        for (uint32_t count = random_below(seed, base == 2 ? 65 : 20); count > 0; count--) {
            number *= base;
        }
        number += (uint64_t)random_below(seed, 3) - 1;
    }
    return random_below(seed, 4) ? number : 0 - number;
}

static inline double random_magnitude(uint64_t *seed) {
    static const double SPECIAL[] = {0,       0.5,     1.5,          2.5,      999999.5,
                                     DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, NAN};
    const uint64_t bits = random_next(seed);
    const uint64_t digits = random_integer(seed) % 1000000000;
    const int step = (int)random_below(seed, 60);
    double number;
    switch (random_below(seed, 8)) {
    case 0:
        memcpy(&number, &bits, sizeof number);
        return number;
    case 1:
        return SPECIAL[bits % (sizeof SPECIAL / sizeof *SPECIAL)];
    case 2: /* exact halves at some precision */
        return ldexp((double)digits, -step / 3);
    case 3: /* near halves */
        return ((double)digits + 0.5) / pow(10, step % 20);
    case 4:
        return nextafter(pow(10, step - 30), bits & 1 ? 0 : INFINITY);
    case 5:
        return (double)digits * pow(10, step - 35);
    default:
        return ldexp((double)(bits >> 11), (int)random_below(seed, 180) - 160);
    }
}

static inline double random_real(uint64_t *seed) {
    const double magnitude = random_magnitude(seed);
    return random_below(seed, 4) ? magnitude : -magnitude;
}

#endif
