/* What the log macros call. */
#include "log/entry.h"
#include "log/sites.h"

#include <errno.h>
#include <lmsg.h>

/* A site's fields cannot be _Atomic in a header that C++ reads too. Their release stores pair with
 * the acquire loads here and in lmsg_enabled_. */
#define AS_ATOMIC(field) ((const void *_Atomic *)(void *)&(field))

static LMSG_NOINLINE const lmsg_site *register_call(lmsg_site_ *here) {
    if (lmsg_log_forked) {
        return nullptr;
    }
    const int game_errno = errno;
    lmsg_buffer source = {};
    lmsg_site_append_source(&source, here->file, here->line);
    const lmsg_definition definition = {
        .kind = LMSG_SITE_PRINTF,
        .level = here->level,
        .channel = lmsg_slice_of(here->channel[0] ? here->channel : "-"),
        .type = LMSG_SLICE("Log"),
        .source = lmsg_buffer_slice(&source),
        .detail = lmsg_slice_of(here->format),
    };
    const lmsg_site *site =
        source.failed ? nullptr : lmsg_site_register_call(&definition, here->argument_count);
    if (site) {
        atomic_store_explicit(AS_ATOMIC(here->registered), site, memory_order_release);
        atomic_store_explicit(AS_ATOMIC(here->threshold), (const void *)(uintptr_t)site->threshold,
                              memory_order_release);
    }
    lmsg_buffer_free(&source);
    errno = game_errno;
    return site;
}

/* Only an enabled call may tag its site. A thread that came upon the site unregistered has not seen
 * the threshold, and takes the tag's word for it. */
static void tag_call(lmsg_site_ *here, const lmsg_site *site, uint32_t payload_size) {
    if ((uint64_t)site->id << LMSG_TAG_SHIFT_ <= UINTPTR_MAX) {
        const uintptr_t tag = (uintptr_t)site->id << LMSG_TAG_SHIFT_ |
                              (sizeof(lmsg_entry) + payload_size) | LMSG_TAG_MARK_;
        atomic_store_explicit(AS_ATOMIC(here->registered), (const void *)tag, memory_order_release);
    }
}

static LMSG_NOINLINE void log_anything(lmsg_site_ *here, const lmsg_site *site,
                                       const uint64_t *words) {
    site = site ? site : register_call(here);
    if (!site) {
        lmsg_log_drop();
    } else if (lmsg_site_is_enabled(site)) {
        lmsg_entry_write_call(site, words);
        if (LMSG_UNLIKELY(site->capture.blob_count == 0)) {
            tag_call(here, site, site->capture.word_count * (uint32_t)sizeof *words);
        }
    }
}

static inline void log_tagged(uintptr_t tag, const uint64_t *words) {
    const uint32_t payload_size = (uint8_t)tag - LMSG_TAG_MARK_ - (uint32_t)sizeof(lmsg_entry);
    lmsg_entry *entry = lmsg_entry_begin((uint32_t)(tag >> LMSG_TAG_SHIFT_), payload_size);
    if (LMSG_LIKELY(entry)) {
        lmsg_capture_copy_words(words, payload_size / sizeof *words, entry + 1);
        lmsg_entry_commit(entry, payload_size);
    }
}

void lmsg_log_(lmsg_site_ *site, const uint64_t *words) {
    const void *known = atomic_load_explicit(AS_ATOMIC(site->registered), memory_order_acquire);
    if ((uintptr_t)known & LMSG_TAG_MARK_) {
        log_tagged((uintptr_t)known, words);
    } else {
        log_anything(site, known, words);
    }
}
