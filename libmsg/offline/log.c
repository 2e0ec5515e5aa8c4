/* The log of an offline build, which takes every call and keeps nothing. */
#include "log/entry.h"

#include <lmsg.h>

lmsg_present_ lmsg_now_ = {.highest_threshold = LMSG_LEVEL_FATAL + 1};
LMSG_PEN_API_ LMSG_THREAD_LOCAL lmsg_pen_ lmsg_thread_pen_;
bool lmsg_log_forked;

static const _Atomic uint8_t above_every_level = LMSG_LEVEL_FATAL + 1;

const lmsg_site *lmsg_site_register(const lmsg_definition *) {
    static const lmsg_site silent = {.threshold = &above_every_level};
    return &silent;
}

void lmsg_site_append_source(lmsg_buffer *out, const char *file, uint32_t line) {
    (void)out, (void)file, (void)line;
}

lmsg_entry *lmsg_entry_begin_slowly(uint32_t site, uint32_t payload_size) {
    (void)site, (void)payload_size;
    return nullptr;
}

void lmsg_entry_commit_shared([[maybe_unused]] uint32_t stride) {
}

void lmsg_log_drop(void) {
}

void lmsg_log_fence(void) {
}

bool lmsg_log_mark(lmsg_mark *) {
    return false;
}

void lmsg_log_wake(void) {
}

void lmsg_log_lack([[maybe_unused]] const char *format, ...) {
}

/* Turns the call off, so that from now on it costs what a disabled one does. The release pairs with
 * the acquire in lmsg_enabled_. */
void lmsg_log_(lmsg_site_ *site, [[maybe_unused]] const uint64_t *words) {
    atomic_store_explicit((const void *_Atomic *)(void *)&site->threshold,
                          (const void *)(uintptr_t)&above_every_level, memory_order_release);
}

void lmsg_write(int level, const char *channel, const char *text, size_t length) {
    (void)level, (void)channel, (void)text, (void)length;
}

void lmsg_vwrite(int level, const char *channel, const char *format, va_list arguments) {
    (void)level, (void)channel, (void)format, (void)arguments;
}

void lmsg_flush(void) {
}

void lmsg_thread_name([[maybe_unused]] const char *name) {
}

void lmsg_thread_realtime([[maybe_unused]] bool realtime) {
}
