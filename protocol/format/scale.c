/* Multiplies a binary number by a power of ten, exactly. */
#include "format/scale.h"

enum {
    FIVE_POWER_LIMIT = 27 /* the last that fits 64 bits */
};

static uint64_t five_power(uint32_t exponent) {
    const uint32_t first = LMSG_MIN(exponent, LMSG_TEN_POWER_LIMIT);
    const uint32_t second = exponent - first;
    return (lmsg_ten_power(first) >> first) * (lmsg_ten_power(second) >> second);
}

/* number * 2^exponent, which must fit. */
static LMSG_ALWAYS_INLINE lmsg_fixed shift(lmsg_fixed number, int32_t exponent) {
    if (exponent >= 64) {
        return (lmsg_fixed){number.fraction << (exponent - 64), 0};
    }
    if (exponent >= 0) {
        return (lmsg_fixed){number.whole << exponent | number.fraction >> 1 >> (63 - exponent),
                            number.fraction << exponent};
    }
    if (exponent <= -64) { /* what is left is under a half, as no product here has 127 bits */
        return (lmsg_fixed){0, (number.whole | number.fraction) != 0};
    }
    const bool inexact = number.fraction << (64 + exponent) != 0;
    return (lmsg_fixed){number.whole >> -exponent,
                        number.whole << (64 + exponent) | number.fraction >> -exponent | inexact};
}

static bool divide(lmsg_binary number, uint32_t power, lmsg_fixed *scaled) {
    if (power > LMSG_TEN_POWER_LIMIT || number.exponent >= 64 ||
        (number.exponent > 0 && number.mantissa >> (64 - number.exponent) != 0)) {
        return false;
    }
    const lmsg_fixed dividend = shift((lmsg_fixed){number.mantissa, 0}, number.exponent);
    const uint64_t divisor = lmsg_ten_power(power);
    const uint64_t rest = dividend.whole % divisor;
    const bool has_half = rest >= divisor / 2;
    const bool has_more = rest != (has_half ? divisor / 2 : 0) || dividend.fraction != 0;
    *scaled = (lmsg_fixed){dividend.whole / divisor, (has_half ? LMSG_FIXED_HALF : 0) | has_more};
    return true;
}

bool lmsg_scale(lmsg_binary number, int32_t power, lmsg_fixed *scaled) {
    if (power < 0) {
        return divide(number, (uint32_t)-power, scaled);
    }
    if (power > FIVE_POWER_LIMIT) {
        return false;
    }
    const lmsg_fixed product = lmsg_fixed_product(number.mantissa, five_power((uint32_t)power));
    *scaled = shift(product, number.exponent + power + 64);
    return true;
}
