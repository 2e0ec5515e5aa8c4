/* All that the engine needs from the operating system, beyond the C library. */
#ifndef ENGINE_PLATFORM_H
#define ENGINE_PLATFORM_H

/* Seconds since some fixed moment. Never steps back. */
double platform_seconds(void);

void platform_sleep(double seconds);

/* Null on failure. */
struct thread *platform_thread_start(void (*run)(void *user), void *user);

/* Waits for the thread to end, and frees it. */
void platform_thread_join(struct thread *thread);

#endif
