/* libmsg: what a game embeds to stream its messages to msgcon and take commands back.
 *
 *     lmsg_start(&(lmsg_config){.name = "mygame"});
 *     while (running) {
 *         LMSG_INFO("ai.path", "agent %d stuck at %.1f, %.1f", id, x, y);
 *         lmsg_frame();
 *     }
 *     lmsg_stop();
 *
 * C11 or C++17. Every call copies the text it is given, and is harmless before lmsg_start, after
 * lmsg_stop and in a forked child. Names that end in an underscore serve the macros only. */
#ifndef LMSG_H
#define LMSG_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(LMSG_BUILD_SHARED)
#define LMSG_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LMSG_API __attribute__((visibility("default")))
#else
#define LMSG_API
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define LMSG_PRINTF_(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define LMSG_PRINTF_(text, first) __attribute__((format(printf, text, first)))
#else
#define LMSG_PRINTF_(text, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Starting and stopping ------------------------------------------------------------------- */

/* Calls that return int give 0 or one of these. */
enum {
    LMSG_ERROR_INVALID = -1, /* a bad argument or setting */
    LMSG_ERROR_MEMORY = -2,
    LMSG_ERROR_SYSTEM = -3, /* the operating system refused */
    LMSG_ERROR_STATE = -4,  /* not at this time: started twice, or in a forked child */
    LMSG_ERROR_EXISTS = -5,
    LMSG_ERROR_NOT_FOUND = -6,
    LMSG_ERROR_FULL = -7, /* a stated limit was reached */
};

/* A short, constant description of an error. */
LMSG_API const char *lmsg_error_text(int error);

/* A zero field means its default. The environment variable named beside a field wins over it. */
typedef struct lmsg_config {
    const char *name; /* LMSG_NAME: what consoles call the game; the program's name by default */
    const char
        *level; /* LMSG_LEVEL: what is recorded, as in "info,physics=trace"; all by default */
    const char *listen;         /* LMSG_LISTEN adds to it: more addresses, comma separated */
    const char *token;          /* LMSG_TOKEN: what TCP clients must present; random by default */
    const char *folder;         /* LMSG_DIR: the runtime folder */
    const char *file;           /* LMSG_FILE: a log file; none by default */
    uint64_t file_rotate_bytes; /* start a new log file at this size; never by default */
    uint32_t file_rotate_keep;  /* older files that rotation keeps; all by default */
    uint32_t frame_budget_us;   /* time for commands in one lmsg_frame; 2,000 by default */
} lmsg_config;

/* Starts libmsg's thread and listens for consoles. `config` may be null. If a part cannot be had
 * (the runtime folder, an address, the log file) the rest runs, and a warning says what is lacking.
 */
LMSG_API int lmsg_start(const lmsg_config *config);

/* Any thread. Delivers what was logged, then disconnects. exit() does the same by itself. */
LMSG_API void lmsg_stop(void);

/* The game's thread, once a frame. Counts the frame, runs commands and delivers messages. */
LMSG_API void lmsg_frame(void);

/* Makes libmsg take its heap memory from `resize`, which acts as realloc does and frees when
 * new_size is 0. It is called on any thread, must align to 16 bytes and must not log. Null restores
 * the C library's. A block always goes back to the allocator that it came from. */
LMSG_API void lmsg_set_allocator(void *(*resize)(void *block, size_t old_size, size_t new_size,
                                                 void *user),
                                 void *user);

/* ---- Logging, from any thread ---------------------------------------------------------------- */

#define LMSG_LEVEL_TRACE 0
#define LMSG_LEVEL_DEBUG 1
#define LMSG_LEVEL_INFO 2
#define LMSG_LEVEL_WARN 3
#define LMSG_LEVEL_ERROR 4
#define LMSG_LEVEL_FATAL 5

/* Define LMSG_MIN_LEVEL to compile out the log calls below it, or LMSG_DISABLE for all of them. */
#ifdef LMSG_DISABLE
#undef LMSG_MIN_LEVEL
#define LMSG_MIN_LEVEL (LMSG_LEVEL_FATAL + 1)
#elif !defined(LMSG_MIN_LEVEL)
#define LMSG_MIN_LEVEL LMSG_LEVEL_TRACE
#endif

/* Each takes a channel literal, a printf format literal and up to 16 arguments, which are not
 * evaluated when the level is off. */
#define LMSG_TRACE(channel, ...) LMSG_AT_TRACE_(LMSG_LEVEL_TRACE, channel, __VA_ARGS__)
#define LMSG_DEBUG(channel, ...) LMSG_AT_DEBUG_(LMSG_LEVEL_DEBUG, channel, __VA_ARGS__)
#define LMSG_INFO(channel, ...) LMSG_AT_INFO_(LMSG_LEVEL_INFO, channel, __VA_ARGS__)
#define LMSG_WARN(channel, ...) LMSG_AT_WARN_(LMSG_LEVEL_WARN, channel, __VA_ARGS__)
#define LMSG_ERROR(channel, ...) LMSG_AT_ERROR_(LMSG_LEVEL_ERROR, channel, __VA_ARGS__)
#define LMSG_FATAL(channel, ...) LMSG_AT_FATAL_(LMSG_LEVEL_FATAL, channel, __VA_ARGS__)

/* Logs run-time text: for an engine's own log function, and for other languages. */
LMSG_API void lmsg_write(int level, const char *channel, const char *text, size_t length);

/* As lmsg_write, with a run-time format. Unlike the macros it formats before it returns. */
LMSG_API void lmsg_vwrite(int level, const char *channel, const char *format, va_list arguments)
    LMSG_PRINTF_(3, 0);

/* Returns once everything logged so far is formatted. */
LMSG_API void lmsg_flush(void);

/* Names the calling thread in its later records. The default is "main" or the thread's id. */
LMSG_API void lmsg_thread_name(const char *name);

/* For a thread that must never wait, such as audio: when its ring is full its calls are dropped and
 * counted. This also reserves the ring, so call it before the time-critical work. */
LMSG_API void lmsg_thread_realtime(bool realtime);

/* ---- What the macros are made of ------------------------------------------------------------- */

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

/* Never defined: it is only named inside sizeof, for the compiler to check the format. */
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
template <typename T> inline uint64_t lmsg_word_(T value, const long double *) {
    return static_cast<uint64_t>(value);
}
template <typename T> inline uint64_t lmsg_word_(T *value, const long double *) {
    return LMSG_ADDRESS_(value);
}
inline uint64_t lmsg_word_(decltype(nullptr), const long double *) {
    return 0;
}
static inline uint64_t lmsg_word_(float value, const long double *spill) {
    return lmsg_word_double_(static_cast<double>(value), spill);
}
static inline uint64_t lmsg_word_(double value, const long double *spill) {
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

#define LMSG_OFF_(level, channel, ...) ((void)sizeof(lmsg_check_(__VA_ARGS__)))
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
