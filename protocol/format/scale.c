/* Multiplies a binary number by any power of ten, exactly, in as many limbs as that takes. */
#include "format/scale.h"

enum {
    LIMB_BITS = 32,
    LIMB_LIMIT = 32, /* the smallest double takes 28 */
    FIVES_IN_LIMB = 13,
};

typedef struct long_number {
    uint32_t count;
    bool is_inexact;            /* a division has left a remainder */
    uint32_t limbs[LIMB_LIMIT]; /* the lowest first */
} long_number;

static void multiply(long_number *number, uint64_t factor) {
    uint64_t carry = 0;
    for (uint32_t i = 0; i < number->count; i++) {
        carry += number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
    number->limbs[number->count] = (uint32_t)carry;
    number->count += carry != 0;
}

static void divide(long_number *number, uint64_t divisor) {
    uint64_t rest = 0;
    for (uint32_t i = number->count; i-- > 0;) {
        rest = rest << LIMB_BITS | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    number->count -= number->count > 0 && number->limbs[number->count - 1] == 0;
    number->is_inexact |= rest != 0;
}

static uint64_t limb_at(const long_number *number, uint32_t index) {
    return index < number->count ? number->limbs[index] : 0;
}

lmsg_fixed lmsg_scale_far(lmsg_binary number, int32_t power) {
    /* 10^power is 5^power * 2^power. The point is put between two limbs, with at least one after
     * it, which tells whether the fraction is a half. */
    const int32_t twos = number.exponent + power;
    const uint32_t point = (uint32_t)(1 + (LMSG_MAX(-twos, 0) + LIMB_BITS - 1) / LIMB_BITS);
    const uint32_t shift = (uint32_t)(twos + (int32_t)point * LIMB_BITS);
    long_number scaled = {.count = shift / LIMB_BITS};
    scaled.limbs[scaled.count++] = (uint32_t)number.mantissa;
    scaled.limbs[scaled.count++] = (uint32_t)(number.mantissa >> LIMB_BITS);
    multiply(&scaled, UINT64_C(1) << shift % LIMB_BITS);
    for (int32_t left = power; left > 0; left -= FIVES_IN_LIMB) {
        multiply(&scaled, lmsg_five_power((uint32_t)LMSG_MIN(left, FIVES_IN_LIMB)));
    }
    for (int32_t left = -power; left > 0; left -= FIVES_IN_LIMB) {
        divide(&scaled, lmsg_five_power((uint32_t)LMSG_MIN(left, FIVES_IN_LIMB)));
    }
    for (uint32_t i = 0; i + 1 < point; i++) {
        scaled.is_inexact |= limb_at(&scaled, i) != 0;
    }
    return (lmsg_fixed){limb_at(&scaled, point + 1) << LIMB_BITS | limb_at(&scaled, point),
                        limb_at(&scaled, point - 1) << LIMB_BITS | scaled.is_inexact};
}
