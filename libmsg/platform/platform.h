/* What libmsg needs from the operating system, beyond system/system.h and libuv. */
#ifndef LMSG_PLATFORM_PLATFORM_H
#define LMSG_PLATFORM_PLATFORM_H

#include "system/system.h"

/* Locks need no set-up call, so they work in static constructors, and need no libuv. */
#ifdef _WIN32
typedef void *lmsg_mutex;
typedef void *lmsg_condition;
#define LMSG_MUTEX_INITIALIZER nullptr
#define LMSG_CONDITION_INITIALIZER nullptr
#else
#include <pthread.h>
typedef pthread_mutex_t lmsg_mutex;
typedef pthread_cond_t lmsg_condition;
#define LMSG_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define LMSG_CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#endif

/* The initial-exec model makes a thread-local in the shared library one load rather than a call. */
#ifdef __GLIBC__
#define LMSG_THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))
#else
#define LMSG_THREAD_LOCAL thread_local
#endif

void lmsg_mutex_lock(lmsg_mutex *mutex);
void lmsg_mutex_unlock(lmsg_mutex *mutex);
void lmsg_condition_wait(lmsg_condition *condition, lmsg_mutex *mutex);
void lmsg_condition_wake_all(lmsg_condition *condition);

/* The locks that the calling thread holds, as it may when a signal handler calls exit(). Windows
 * has no such handlers, and does not count its mutexes. */
extern LMSG_THREAD_LOCAL volatile uint32_t lmsg_locks_held;

/* Runs `work` where no signal handler and no cancellation can cut it short. */
void lmsg_run_uninterrupted(void (*work)(void));

typedef struct lmsg_thread lmsg_thread;

/* Starts a thread on which all signals are blocked and the locale is "C". Null on failure. */
lmsg_thread *lmsg_thread_start(void (*run)(void *user), void *user);

/* Both free `thread`. Abandon one that may be stuck in the system, such as on a full pipe. */
void lmsg_thread_join(lmsg_thread *thread);
void lmsg_thread_abandon(lmsg_thread *thread);

void lmsg_thread_yield(void);

/* Sleeps as briefly as the system does. */
void lmsg_thread_nap(void);

/* Below 2^31. */
uint32_t lmsg_thread_id(void);
bool lmsg_thread_is_main(void);

/* Has `ended` called on this thread when it ends. Every call must pass the same function. */
bool lmsg_thread_at_end(void (*ended)(void));

/* Whether the processor's cycle counter runs evenly and agrees between cores. */
bool lmsg_cycle_counter_is_steady(void);

/* Appends the program's file name, without folder or extension. */
void lmsg_program_name(lmsg_buffer *out);

/* Appends where a run listens unasked, given "FOLDER/NAME.PID" and the run's id. */
void lmsg_default_address(lmsg_buffer *out, const char *stem, const char *run);

/* Has `ending` called during exit(), after the game's own exit handlers and destructors, which may
 * log. Call it once. */
void lmsg_at_exit(void (*ending)(void));

/* Has `before` called ahead of a fork, and `after` in both processes. Call it once. */
void lmsg_at_fork(void (*before)(void), void (*after)(bool in_child));

/* Takes over a fresh descriptor: moves it above 2, keeps it from programs that the game starts, and
 * has a forked child close it. Returns its new number, or LMSG_NO_FILE having closed it. */
lmsg_file lmsg_descriptor_adopt(lmsg_file file);

/* Call before libuv closes an adopted descriptor. */
void lmsg_descriptor_forget(lmsg_file file);

/* Closes an adopted descriptor that libuv does not own. LMSG_NO_FILE is harmless. */
static inline void lmsg_descriptor_close(lmsg_file file) {
    if (file != LMSG_NO_FILE) {
        lmsg_descriptor_forget(file);
        lmsg_file_close(file);
    }
}

/* Writes to standard error as far as that can be done without waiting. */
void lmsg_standard_error_write(lmsg_slice text);

/* Goes around libuv's first calls, which the game must not feel. On POSIX libuv aborts if it opens
 * descriptor 0, 1 or 2, so those that the game has closed are filled meanwhile. On Windows it
 * changes the error mode, which would hide the game's crash dialog. */
uint32_t lmsg_libuv_guard_begin(void);
void lmsg_libuv_guard_end(uint32_t guard);

/* libuv also aborts if it cannot open its first pipe. Says whether a loop can have what it needs.
 */
bool lmsg_descriptors_are_spare(void);

#endif
