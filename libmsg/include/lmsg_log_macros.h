/* What the log macros of <lmsg.h> are made of. Include that, not this. */
#ifndef LMSG_LOG_MACROS_H
#define LMSG_LOG_MACROS_H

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

LMSG_API void lmsg_log_(lmsg_site_ *site, const uint64_t *words);

/* Never defined: it is only named in dead code, for the compiler to check the format. */
int lmsg_check_(const char *format, ...) LMSG_PRINTF_(1, 2);

#ifdef __cplusplus
}
#define LMSG_CAST_(type, value) static_cast<type>(value)
#define LMSG_ADDRESS_(pointer) reinterpret_cast<uintptr_t>(pointer)
#define LMSG_NULL_ nullptr
#else
#define LMSG_CAST_(type, value) ((type)(value))
#define LMSG_ADDRESS_(pointer) ((uintptr_t)(pointer))
#define LMSG_NULL_ NULL
#endif

/* Whether a level passes the threshold that a site points to, if it points to one yet. The acquire
 * pairs with the release store that registers the site. */
static inline bool lmsg_enabled_(const uint8_t *const *gate, uint8_t level) {
#ifdef __GNUC__
    const uint8_t *threshold = __atomic_load_n(gate, __ATOMIC_ACQUIRE);
    return !threshold || __atomic_load_n(threshold, __ATOMIC_RELAXED) <= level;
#else
    const volatile uint8_t *threshold = *LMSG_CAST_(const uint8_t *const volatile *, gate);
    return !threshold || *threshold <= level;
#endif
}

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
/* The conditional widens every integer, enum and bit-field, and leaves a pointer a pointer. */
/* clang-format off */
#define LMSG_WORD_(index, value)                      \
    _Generic(1 ? (value) : 0LL,                       \
             long long: lmsg_word_signed_,            \
             unsigned long long: lmsg_word_unsigned_, \
             float: lmsg_word_float_,                 \
             double: lmsg_word_double_,               \
             long double: lmsg_word_long_double_,     \
             default: lmsg_word_pointer_)((value), &lmsg_spill_[index]),
/* clang-format on */
#endif

/* LMSG_WORDS_n_(format, n arguments). LMSG_ID_ makes MSVC's older preprocessor split __VA_ARGS__.
 */
#define LMSG_ID_(x) x
#define LMSG_WORDS_0_(f)
#define LMSG_WORDS_1_(f, a) LMSG_WORD_(1, a)
#define LMSG_WORDS_2_(f, a, ...) LMSG_WORD_(2, a) LMSG_ID_(LMSG_WORDS_1_(f, __VA_ARGS__))
#define LMSG_WORDS_3_(f, a, ...) LMSG_WORD_(3, a) LMSG_ID_(LMSG_WORDS_2_(f, __VA_ARGS__))
#define LMSG_WORDS_4_(f, a, ...) LMSG_WORD_(4, a) LMSG_ID_(LMSG_WORDS_3_(f, __VA_ARGS__))
#define LMSG_WORDS_5_(f, a, ...) LMSG_WORD_(5, a) LMSG_ID_(LMSG_WORDS_4_(f, __VA_ARGS__))
#define LMSG_WORDS_6_(f, a, ...) LMSG_WORD_(6, a) LMSG_ID_(LMSG_WORDS_5_(f, __VA_ARGS__))
#define LMSG_WORDS_7_(f, a, ...) LMSG_WORD_(7, a) LMSG_ID_(LMSG_WORDS_6_(f, __VA_ARGS__))
#define LMSG_WORDS_8_(f, a, ...) LMSG_WORD_(8, a) LMSG_ID_(LMSG_WORDS_7_(f, __VA_ARGS__))
#define LMSG_WORDS_9_(f, a, ...) LMSG_WORD_(9, a) LMSG_ID_(LMSG_WORDS_8_(f, __VA_ARGS__))
#define LMSG_WORDS_10_(f, a, ...) LMSG_WORD_(10, a) LMSG_ID_(LMSG_WORDS_9_(f, __VA_ARGS__))
#define LMSG_WORDS_11_(f, a, ...) LMSG_WORD_(11, a) LMSG_ID_(LMSG_WORDS_10_(f, __VA_ARGS__))
#define LMSG_WORDS_12_(f, a, ...) LMSG_WORD_(12, a) LMSG_ID_(LMSG_WORDS_11_(f, __VA_ARGS__))
#define LMSG_WORDS_13_(f, a, ...) LMSG_WORD_(13, a) LMSG_ID_(LMSG_WORDS_12_(f, __VA_ARGS__))
#define LMSG_WORDS_14_(f, a, ...) LMSG_WORD_(14, a) LMSG_ID_(LMSG_WORDS_13_(f, __VA_ARGS__))
#define LMSG_WORDS_15_(f, a, ...) LMSG_WORD_(15, a) LMSG_ID_(LMSG_WORDS_14_(f, __VA_ARGS__))
#define LMSG_WORDS_16_(f, a, ...) LMSG_WORD_(16, a) LMSG_ID_(LMSG_WORDS_15_(f, __VA_ARGS__))
#define LMSG_PICK_(f, a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q, count, ...) count
#define LMSG_COUNT_(...) \
    LMSG_ID_(LMSG_PICK_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0))
#define LMSG_FIRST_(first, ...) first
#define LMSG_WORDS_(count, ...) LMSG_ID_(LMSG_WORDS_##count##_(__VA_ARGS__))

#define LMSG_OFF_(level, channel, ...) ((void)(false && lmsg_check_(__VA_ARGS__)))
#define LMSG_ON_(level, channel, ...) \
    LMSG_CALL_(level, channel, LMSG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define LMSG_CALL_(level, channel, count, ...)                                            \
    do {                                                                                  \
        static lmsg_site_ lmsg_here_ = {                                                  \
            LMSG_NULL_, LMSG_NULL_, "" channel, "" LMSG_ID_(LMSG_FIRST_(__VA_ARGS__, 0)), \
            __FILE__,   __LINE__,   level,      count};                                   \
        LMSG_OFF_(level, channel, __VA_ARGS__);                                           \
        if (lmsg_enabled_(&lmsg_here_.threshold, level)) {                                \
            long double lmsg_spill_[(count) + 1];                                         \
            const uint64_t lmsg_words_[] = {LMSG_WORDS_(count, __VA_ARGS__) 0};           \
            (void)lmsg_spill_;                                                            \
            lmsg_log_(&lmsg_here_, lmsg_words_);                                          \
        }                                                                                 \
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
