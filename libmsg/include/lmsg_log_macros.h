/* What the log macros of <lmsg.h> are made of. Include that, not this. */
#ifndef LMSG_LOG_MACROS_H
#define LMSG_LOG_MACROS_H

#include "lmsg_pen.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One log call's constants. The library fills in the first two fields, and keeps no pointer to it.
 */
typedef struct lmsg_site_ {
    const uint8_t *threshold; /* the lowest level that the channel records */
    const void *registered;
    const char *channel;
    const char *format;
    const char *file;
    uint32_t line;
    uint8_t level;
    uint8_t argument_count;
} lmsg_site_;

/* If a call has only its words to copy, `registered` becomes a tag that spares it a look at the
 * library's memory: the site's id, above a byte that holds an entry's size and the mark. */
enum {
    LMSG_TAG_MARK_ = 1,
    LMSG_TAG_SHIFT_ = 8
};

LMSG_API void lmsg_log_(lmsg_site_ *site, const uint64_t *words);

/* Never defined: it is only named in dead code, for the compiler to check the format. */
int lmsg_check_(const char *format, ...) LMSG_PRINTF_(1, 2);

#ifdef __cplusplus
}
#endif

/* Whether a level passes the threshold that a site points to, if it points to one yet. The acquire
 * pairs with the release store that registers the site. */
static inline bool lmsg_enabled_(const uint8_t *const *gate, uint8_t level) {
#if LMSG_PEN_IS_PUBLIC_
    /* With cold caches, following the pointer would be one more miss in a row. */
    if (LMSG_LOAD_(uint8_t, &lmsg_now_.highest_threshold, RELAXED) <= level) {
        return true;
    }
#endif
    const uint8_t *threshold = LMSG_LOAD_(const uint8_t *, gate, ACQUIRE);
    return !threshold || LMSG_LOAD_(uint8_t, threshold, RELAXED) <= level;
}

#ifdef __has_feature
#define LMSG_CLANG_HAS_(feature) __has_feature(feature)
#else
#define LMSG_CLANG_HAS_(feature) 0
#endif

/* A call whose arguments are all numbers is written inline, unless the game is built for size, or
 * with ThreadSanitizer, which would see its writes but not what orders them. */
#if LMSG_PEN_IS_PUBLIC_ && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && \
    !defined(__SANITIZE_THREAD__) && !LMSG_CLANG_HAS_(thread_sanitizer)
static inline void lmsg_log_numbers_(lmsg_site_ *site, const uint64_t *words, uint32_t count) {
    const uint32_t size = (LMSG_ENTRY_WORDS_ + count) * 8;
    const uintptr_t tag = LMSG_ADDRESS_(__atomic_load_n(&site->registered, __ATOMIC_ACQUIRE));
    lmsg_pen_ *pen = lmsg_own_pen_();
    if (LMSG_LIKELY_((tag & 0xFF) == (size | LMSG_TAG_MARK_)) && LMSG_LIKELY_(pen->by_cycles) &&
        LMSG_LIKELY_(lmsg_pen_find_room_(pen, size))) {
        uint64_t *entry = lmsg_pen_next_(pen);
        lmsg_stamp_(entry, size, LMSG_CAST_(uint32_t, tag >> LMSG_TAG_SHIFT_),
                    __builtin_ia32_rdtsc(), pen->thread);
#if __GNUC__ >= 8 /* which clang does not claim to be; it needs no telling */
#pragma GCC unroll 16
#endif
        for (uint32_t i = 0; i != count; i++) {
            entry[LMSG_ENTRY_WORDS_ + i] = words[i];
        }
        lmsg_pen_commit_(pen, size);
        /* What the game does next may crash, and must not be moved ahead of the commit. */
        __asm__ volatile("" : : : "memory");
    } else {
        lmsg_log_(site, words);
    }
}
#define LMSG_NO_POINTER_(index, value) &&__builtin_classify_type(value) != 5
#define LMSG_LOG_(site, words, count, ...)                                                         \
    (true LMSG_EACH_(count, LMSG_NO_POINTER_, __VA_ARGS__) ? lmsg_log_numbers_(site, words, count) \
                                                           : lmsg_log_(site, words))
#else
#define LMSG_LOG_(site, words, count, ...) lmsg_log_(site, words)
#endif

/* An argument as a word. A long double does not fit, so it goes to `spill` and travels by address.
 */
static inline uint64_t lmsg_word_double_(double value, const long double *spill) {
    uint64_t word;
    (void)spill;
    memcpy(&word, &value, sizeof word);
    return word;
}

static inline uint64_t lmsg_word_long_double_(long double value, long double *spill) {
    *spill = value;
    return LMSG_ADDRESS_(spill);
}

#ifdef __cplusplus
extern "C++" {
template <typename T> inline uint64_t lmsg_word_(T value, long double *) {
    return static_cast<uint64_t>(value);
}
template <typename T> inline uint64_t lmsg_word_(T *value, long double *) {
    return LMSG_ADDRESS_(value);
}
inline uint64_t lmsg_word_(decltype(nullptr), long double *) {
    return 0;
}
static inline uint64_t lmsg_word_(float value, long double *spill) {
    return lmsg_word_double_(static_cast<double>(value), spill);
}
static inline uint64_t lmsg_word_(double value, long double *spill) {
    return lmsg_word_double_(value, spill);
}
static inline uint64_t lmsg_word_(long double value, long double *spill) {
    return lmsg_word_long_double_(value, spill);
}
}
#define LMSG_WORD_(index, value) lmsg_word_((value), &lmsg_spill_[index]),
#else
static inline uint64_t lmsg_word_signed_(long long value, const long double *spill) {
    (void)spill;
    return (uint64_t)value;
}
static inline uint64_t lmsg_word_unsigned_(unsigned long long value, const long double *spill) {
    (void)spill;
    return value;
}
static inline uint64_t lmsg_word_float_(float value, const long double *spill) {
    return lmsg_word_double_((double)value, spill);
}
static inline uint64_t lmsg_word_pointer_(const volatile void *value, const long double *spill) {
    (void)spill;
    return LMSG_ADDRESS_(value);
}
#if __STDC_VERSION__ >= 202311L
#define LMSG_NOTHING_(value) _Generic((value), typeof(nullptr): nullptr, default: 0LL)
#else
#define LMSG_NOTHING_(value) 0LL
#endif
/* The conditional widens every integer, enum and bit-field, and leaves a pointer a pointer. */
/* clang-format off */
#define LMSG_WORD_(index, value)                      \
    _Generic(1 ? (value) : LMSG_NOTHING_(value),      \
             long long: lmsg_word_signed_,            \
             unsigned long long: lmsg_word_unsigned_, \
             float: lmsg_word_float_,                 \
             double: lmsg_word_double_,               \
             long double: lmsg_word_long_double_,     \
             default: lmsg_word_pointer_)((value), &lmsg_spill_[index]),
/* clang-format on */
#endif

/* LMSG_EACH_n_(macro, format, n arguments). LMSG_ID_ makes MSVC's older preprocessor split
 * __VA_ARGS__. */
#define LMSG_ID_(x) x
#define LMSG_EACH_0_(m, f)
#define LMSG_EACH_1_(m, f, a) m(1, a)
#define LMSG_EACH_2_(m, f, a, ...) m(2, a) LMSG_ID_(LMSG_EACH_1_(m, f, __VA_ARGS__))
#define LMSG_EACH_3_(m, f, a, ...) m(3, a) LMSG_ID_(LMSG_EACH_2_(m, f, __VA_ARGS__))
#define LMSG_EACH_4_(m, f, a, ...) m(4, a) LMSG_ID_(LMSG_EACH_3_(m, f, __VA_ARGS__))
#define LMSG_EACH_5_(m, f, a, ...) m(5, a) LMSG_ID_(LMSG_EACH_4_(m, f, __VA_ARGS__))
#define LMSG_EACH_6_(m, f, a, ...) m(6, a) LMSG_ID_(LMSG_EACH_5_(m, f, __VA_ARGS__))
#define LMSG_EACH_7_(m, f, a, ...) m(7, a) LMSG_ID_(LMSG_EACH_6_(m, f, __VA_ARGS__))
#define LMSG_EACH_8_(m, f, a, ...) m(8, a) LMSG_ID_(LMSG_EACH_7_(m, f, __VA_ARGS__))
#define LMSG_EACH_9_(m, f, a, ...) m(9, a) LMSG_ID_(LMSG_EACH_8_(m, f, __VA_ARGS__))
#define LMSG_EACH_10_(m, f, a, ...) m(10, a) LMSG_ID_(LMSG_EACH_9_(m, f, __VA_ARGS__))
#define LMSG_EACH_11_(m, f, a, ...) m(11, a) LMSG_ID_(LMSG_EACH_10_(m, f, __VA_ARGS__))
#define LMSG_EACH_12_(m, f, a, ...) m(12, a) LMSG_ID_(LMSG_EACH_11_(m, f, __VA_ARGS__))
#define LMSG_EACH_13_(m, f, a, ...) m(13, a) LMSG_ID_(LMSG_EACH_12_(m, f, __VA_ARGS__))
#define LMSG_EACH_14_(m, f, a, ...) m(14, a) LMSG_ID_(LMSG_EACH_13_(m, f, __VA_ARGS__))
#define LMSG_EACH_15_(m, f, a, ...) m(15, a) LMSG_ID_(LMSG_EACH_14_(m, f, __VA_ARGS__))
#define LMSG_EACH_16_(m, f, a, ...) m(16, a) LMSG_ID_(LMSG_EACH_15_(m, f, __VA_ARGS__))
#define LMSG_PICK_(f, a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q, count, ...) count
#define LMSG_COUNT_(...) \
    LMSG_ID_(LMSG_PICK_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0))
#define LMSG_FIRST_(first, ...) first
#define LMSG_EACH_(count, ...) LMSG_ID_(LMSG_EACH_##count##_(__VA_ARGS__))

#define LMSG_OFF_(level, channel, ...) ((void)(false && lmsg_check_(__VA_ARGS__)))
#define LMSG_ON_(level, channel, ...) \
    LMSG_CALL_(level, channel, LMSG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define LMSG_CALL_(level, channel, count, ...)                                             \
    do {                                                                                   \
        static lmsg_site_ lmsg_here_ = {                                                   \
            LMSG_NULL_, LMSG_NULL_, "" channel, "" LMSG_ID_(LMSG_FIRST_(__VA_ARGS__, 0)),  \
            __FILE__,   __LINE__,   level,      count};                                    \
        LMSG_OFF_(level, channel, __VA_ARGS__);                                            \
        if (lmsg_enabled_(&lmsg_here_.threshold, level)) {                                 \
            long double lmsg_spill_[(count) + 1];                                          \
            const uint64_t lmsg_words_[] = {LMSG_EACH_(count, LMSG_WORD_, __VA_ARGS__) 0}; \
            (void)lmsg_spill_;                                                             \
            LMSG_LOG_(&lmsg_here_, lmsg_words_, count, __VA_ARGS__);                       \
        }                                                                                  \
    } while (0)

#if LMSG_MIN_LEVEL <= LMSG_LEVEL_TRACE
#define LMSG_AT_TRACE_ LMSG_ON_
#else
#define LMSG_AT_TRACE_ LMSG_OFF_
#endif
#if LMSG_MIN_LEVEL <= LMSG_LEVEL_DEBUG
#define LMSG_AT_DEBUG_ LMSG_ON_
#else
#define LMSG_AT_DEBUG_ LMSG_OFF_
#endif
#if LMSG_MIN_LEVEL <= LMSG_LEVEL_INFO
#define LMSG_AT_INFO_ LMSG_ON_
#else
#define LMSG_AT_INFO_ LMSG_OFF_
#endif
#if LMSG_MIN_LEVEL <= LMSG_LEVEL_WARN
#define LMSG_AT_WARN_ LMSG_ON_
#else
#define LMSG_AT_WARN_ LMSG_OFF_
#endif
#if LMSG_MIN_LEVEL <= LMSG_LEVEL_ERROR
#define LMSG_AT_ERROR_ LMSG_ON_
#else
#define LMSG_AT_ERROR_ LMSG_OFF_
#endif
#if LMSG_MIN_LEVEL <= LMSG_LEVEL_FATAL
#define LMSG_AT_FATAL_ LMSG_ON_
#else
#define LMSG_AT_FATAL_ LMSG_OFF_
#endif

#endif
