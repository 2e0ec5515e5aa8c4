/* Divides a binary number by a power of ten, exactly. */
#include "format/scale.h"

bool lmsg_scale_down(lmsg_binary number, uint32_t power, lmsg_fixed *scaled) {
    if (power > LMSG_TEN_POWER_LIMIT || number.exponent >= 64 ||
        (number.exponent > 0 && number.mantissa >> (64 - number.exponent) != 0)) {
        return false;
    }
    const lmsg_fixed dividend = lmsg_fixed_shift((lmsg_fixed){number.mantissa, 0}, number.exponent);
    const uint64_t divisor = lmsg_ten_power(power);
    const uint64_t rest = dividend.whole % divisor;
    const bool has_half = rest >= divisor / 2;
    const bool has_more = rest != (has_half ? divisor / 2 : 0) || dividend.fraction != 0;
    *scaled = (lmsg_fixed){dividend.whole / divisor, (has_half ? LMSG_FIXED_HALF : 0) | has_more};
    return true;
}
