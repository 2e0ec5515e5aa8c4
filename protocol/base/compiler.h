/* Names for the extensions of GCC and clang, and the few macros that every folder uses. */
#ifndef LMSG_BASE_COMPILER_H
#define LMSG_BASE_COMPILER_H

#if defined(__MINGW32__) && !defined(__clang__)
#define LMSG_PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define LMSG_PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

#define LMSG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define LMSG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LMSG_PREFETCH(address) __builtin_prefetch(address)
#define LMSG_NOINLINE __attribute__((noinline))
#ifdef __OPTIMIZE__
#define LMSG_ALWAYS_INLINE inline __attribute__((always_inline))
#else /* where gcc would warn of inlined branches that are never taken */
#define LMSG_ALWAYS_INLINE inline
#endif

#define LMSG_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LMSG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LMSG_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
