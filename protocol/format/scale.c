/* Multiplies a number by any powers of two and ten, exactly, in as many limbs as that takes. */
#include "format/scale.h"

enum {
    LIMB_BITS = 32,
    LIMB_LIMIT = 96, /* the most digits take 82, and 4 more once they are shifted */
    TENS_IN_LIMB = 9,
    FIVES_IN_LIMB = 13,
};

typedef struct long_number {
    uint32_t count;
    bool is_inexact;            /* a division has left a remainder */
    uint32_t limbs[LIMB_LIMIT]; /* the lowest first */
} long_number;

/* Leaves the other limbs alone: clearing them would take longer than most numbers do. */
static void assign(long_number *number, uint64_t value) {
    number->limbs[0] = (uint32_t)value;
    number->limbs[1] = (uint32_t)(value >> LIMB_BITS);
    number->count = number->limbs[1] != 0 ? 2 : 1;
    number->is_inexact = false;
}

/* Makes it number * factor + carry. */
static void multiply(long_number *number, uint64_t factor, uint64_t carry) {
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

static void shift_by_limbs(long_number *number, uint32_t count) {
    for (uint32_t i = number->count + count; i-- > 0;) {
        number->limbs[i] = i >= count ? number->limbs[i - count] : 0;
    }
    number->count += count;
}

static uint64_t limb_at(const long_number *number, uint32_t index) {
    return index < number->count ? number->limbs[index] : 0;
}

/* Gives number * 2^exponent * 10^power, and uses the number up. */
static lmsg_fixed scale(long_number *number, int32_t exponent, int32_t power) {
    /* 10^power is 5^power * 2^power. The point is put between two limbs, with at least one after
     * it, which tells whether the fraction is a half. */
    const int32_t twos = exponent + power;
    const uint32_t point = (uint32_t)(1 + (LMSG_MAX(-twos, 0) + LIMB_BITS - 1) / LIMB_BITS);
    const uint32_t shift = (uint32_t)(twos + (int32_t)point * LIMB_BITS);
    multiply(number, UINT64_C(1) << shift % LIMB_BITS, 0);
    shift_by_limbs(number, shift / LIMB_BITS);
    for (int32_t left = power; left > 0; left -= FIVES_IN_LIMB) {
        multiply(number, lmsg_five_power((uint32_t)LMSG_MIN(left, FIVES_IN_LIMB)), 0);
    }
    for (int32_t left = -power; left > 0; left -= FIVES_IN_LIMB) {
        divide(number, lmsg_five_power((uint32_t)LMSG_MIN(left, FIVES_IN_LIMB)));
    }
    for (uint32_t i = 0; i + 1 < point; i++) {
        number->is_inexact |= limb_at(number, i) != 0;
    }
    return (lmsg_fixed){limb_at(number, point + 1) << LIMB_BITS | limb_at(number, point),
                        limb_at(number, point - 1) << LIMB_BITS | number->is_inexact};
}

lmsg_fixed lmsg_scale_far(lmsg_binary number, int32_t power) {
    long_number whole;
    assign(&whole, number.mantissa);
    return scale(&whole, number.exponent, power);
}

lmsg_fixed lmsg_scale_digits(lmsg_slice digits, int32_t exponent, int32_t power) {
    long_number whole;
    assign(&whole, 0);
    while (digits.length > 0) {
        const size_t count = LMSG_MIN(digits.length, TENS_IN_LIMB);
        uint64_t group = 0;
        for (size_t i = 0; i < count; i++) {
            group = 10 * group + (uint64_t)(digits.data[i] - '0');
        }
        multiply(&whole, lmsg_ten_power((uint32_t)count), group);
        digits = lmsg_slice_after(digits, count);
    }
    return scale(&whole, exponent, power);
}
