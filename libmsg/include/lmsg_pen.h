/* How a log call writes into its thread's ring. It is here so that the call can be inline: with
 * cold caches, a jump into a shared library costs as much as all the rest. Include <lmsg.h>, not
 * this. */
#ifndef LMSG_PEN_H
#define LMSG_PEN_H

#ifdef __cplusplus
#define LMSG_CAST_(type, value) static_cast<type>(value)
#define LMSG_ADDRESS_(pointer) reinterpret_cast<uintptr_t>(pointer)
#define LMSG_POINTER_(type, address) reinterpret_cast<type>(address)
#define LMSG_NULL_ nullptr
#else
#define LMSG_CAST_(type, value) ((type)(value))
#define LMSG_ADDRESS_(pointer) ((uintptr_t)(pointer))
#define LMSG_POINTER_(type, address) ((type)(uintptr_t)(address))
#define LMSG_NULL_ NULL
#endif

/* Fields cannot be _Atomic in a header that C++ reads too. */
#ifdef __GNUC__
#define LMSG_LOAD_(type, place, order) __atomic_load_n(place, __ATOMIC_##order)
#define LMSG_STORE_(type, place, value, order) __atomic_store_n(place, value, __ATOMIC_##order)
#define LMSG_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#else
#define LMSG_LOAD_(type, place, order) (*LMSG_CAST_(type const volatile *, place))
#define LMSG_STORE_(type, place, value, order) (*LMSG_CAST_(type volatile *, place) = (value))
#define LMSG_LIKELY_(condition) (condition)
#endif

/* Where a game can reach a shared library's thread-local variable with one load. */
#if defined(__GNUC__) && defined(__GLIBC__) && defined(__x86_64__) && defined(__LP64__)
#define LMSG_PEN_IS_PUBLIC_ 1
#define LMSG_PEN_API_ LMSG_API __attribute__((used))
#else
#define LMSG_PEN_IS_PUBLIC_ 0
#define LMSG_PEN_API_
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The writing end of a ring. A zeroed pen has no room. Each step changes one field, so that a
 * signal handler that logs and then exits finds it sound. */
typedef struct lmsg_pen_ {
    uint64_t position; /* of the next entry, in the bytes that the ring has ever taken */
    uintptr_t origin;  /* added to a position in this lap, gives its address */
    uint64_t limit;    /* the position up to which there is known to be room */
    uint64_t lap_end;  /* the position at which the ring's data ends, this time round */
    uint64_t *ends;    /* the head, which tells the formatter the position; then the tail */
    uint32_t half;     /* of the ring's capacity */
    uint32_t run;      /* in which the ring was taken */
    uint32_t thread;   /* as entries name it; 0 until it is known */
    bool by_cycles;    /* whether entries are stamped with the cycle counter */
} lmsg_pen_;

/* What all threads' calls read. Relaxed: no field publishes anything but itself. */
typedef struct lmsg_present_ {
    uint64_t frame;
    uint32_t run;              /* changes when libmsg stops, which takes the room from every pen */
    uint8_t highest_threshold; /* of any channel */
} lmsg_present_;

#if LMSG_PEN_IS_PUBLIC_
LMSG_API
#endif
extern lmsg_present_ lmsg_now_;

#ifdef __cplusplus
}
#endif

static inline uint64_t *lmsg_pen_next_(const lmsg_pen_ *pen) {
    return LMSG_POINTER_(uint64_t *, pen->origin + pen->position);
}

/* False at the lap's end, and if the ring is half full, which the formatter must be told. The
 * acquire pairs with the store by which that gives up the bytes before the tail. */
static inline bool lmsg_pen_find_room_(lmsg_pen_ *pen, uint32_t stride) {
    const uint64_t needed = pen->position + stride;
    if (!LMSG_LIKELY_(needed <= pen->limit)) {
        if (needed > pen->lap_end) {
            return false;
        }
        const uint64_t half_full = LMSG_LOAD_(uint64_t, &pen->ends[1], ACQUIRE) + pen->half;
        if (needed > half_full) {
            return false;
        }
        pen->limit = half_full < pen->lap_end ? half_full : pen->lap_end;
    }
    return LMSG_LIKELY_(pen->run == LMSG_LOAD_(uint32_t, &lmsg_now_.run, RELAXED));
}

/* An entry starts with its size and site, its ticks, its frame, and its thread and bytes cut. */
enum {
    LMSG_ENTRY_WORDS_ = 4
};

static inline void lmsg_stamp_(uint64_t *entry, uint32_t size, uint32_t site, uint64_t ticks,
                               uint32_t thread) {
    const uint64_t frame = LMSG_LOAD_(uint64_t, &lmsg_now_.frame, RELAXED);
    const uint32_t size_and_site[2] = {size, site};
    const uint32_t thread_and_cut[2] = {thread, 0};
    memcpy(&entry[0], size_and_site, sizeof *entry);
    memcpy(&entry[1], &ticks, sizeof *entry);
    memcpy(&entry[2], &frame, sizeof *entry);
    memcpy(&entry[3], thread_and_cut, sizeof *entry);
}

/* The release pairs with the acquire of whoever reads the head. */
static inline void lmsg_pen_commit_(lmsg_pen_ *pen, uint32_t stride) {
    const uint64_t position = pen->position + stride;
#ifdef __GNUC__
    __atomic_signal_fence(__ATOMIC_RELEASE);
#endif
    pen->position = position;
    /* Starts to take a line that will soon be needed out of the formatter's cache. An address past
     * the ring's end does no harm. On x86-64 the builtin would only read, by default. */
#if defined(__GNUC__) && defined(__x86_64__)
    __asm__("prefetchw {512(%0)|[%0+512]}" : : "r"(lmsg_pen_next_(pen)));
#elif defined(__GNUC__)
    __builtin_prefetch(lmsg_pen_next_(pen) + 64, 1);
#endif
    LMSG_STORE_(uint64_t, &pen->ends[0], position, RELEASE);
}

#if LMSG_PEN_IS_PUBLIC_
/* The calling thread's pen. A compiler would remember a thread-local's address, which is wrong once
 * a fiber or a coroutine has moved to another thread. */
static inline lmsg_pen_ *lmsg_own_pen_(void) {
    lmsg_pen_ *pen;
    __asm__ volatile("{movq %%fs:0, %0|mov %0, QWORD PTR fs:0}\n\t"
                     "{addq lmsg_thread_pen_@gottpoff(%%rip), %0"
                     "|add %0, QWORD PTR lmsg_thread_pen_@gottpoff[rip]}"
                     : "=r"(pen)
                     :
                     : "cc");
    return pen;
}
#endif

#endif
