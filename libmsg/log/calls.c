/* The public log calls: what the macros expand to, and the calls for run-time text. */
#include "base/copy.h"
#include "format/printf.h"
#include "log/channel.h"
#include "log/entry.h"
#include "log/sites.h"
#include "text/escape.h"

#include <errno.h>
#include <lmsg.h>

/* A site's fields cannot be _Atomic in a header that C++ reads too. Their release stores pair with
 * the acquire loads here and in lmsg_enabled_. */
#define AS_ATOMIC(field) ((const void *_Atomic *)(void *)&(field))

static LMSG_NOINLINE const lmsg_site *register_call(lmsg_site_ *here) {
    if (lmsg_log_forked) {
        return NULL;
    }
    const int game_errno = errno;
    lmsg_buffer source = {0};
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
        source.failed ? NULL : lmsg_site_register_call(&definition, here->argument_count);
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
        lmsg_capture_sizes sizes;
        lmsg_capture_measure(&site->capture, words, &sizes);
        lmsg_entry *entry = lmsg_entry_begin(site->id, sizes.payload);
        if (entry) {
            entry->cut = sizes.cut;
            lmsg_capture_copy(&site->capture, words, &sizes, entry + 1);
            lmsg_entry_commit(entry, sizes.payload);
        }
        if (LMSG_UNLIKELY(sizes.blob_count == 0)) {
            tag_call(here, site, sizes.payload);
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

static LMSG_NOINLINE const lmsg_site *register_text(lmsg_channel *channel, uint8_t level) {
    const lmsg_site *site = lmsg_site_register(&(lmsg_definition){
        .kind = LMSG_SITE_TEXT,
        .level = level,
        .channel = channel->name,
        .type = LMSG_SLICE("Log"),
        .source = LMSG_SLICE("-"),
    });
    /* The release pairs with the acquire in text_site. */
    atomic_store_explicit(&channel->text_sites[level], site, memory_order_release);
    return site;
}

/* A caller mostly passes the same few strings, so a name's address gives a good guess. */
static LMSG_ALWAYS_INLINE lmsg_channel *channel_named(const char *name) {
    enum {
        GUESS_BITS = 8
    };
    static lmsg_channel *_Atomic guesses[1 << GUESS_BITS];
    lmsg_channel *_Atomic *guess =
        &guesses[(uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15) >> (64 - GUESS_BITS)];
    /* The acquire pairs with the release below. */
    lmsg_channel *channel = atomic_load_explicit(guess, memory_order_acquire);
    if (LMSG_UNLIKELY(!channel || !name || strcmp(channel->name.data, name) != 0)) {
        channel = lmsg_channel_find(lmsg_slice_of(name));
        atomic_store_explicit(guess, channel, memory_order_release);
    }
    return channel;
}

/* Null if memory ran out. A level out of range counts as the nearest one. */
static LMSG_ALWAYS_INLINE const lmsg_site *text_site(int level, const char *name) {
    lmsg_channel *channel = channel_named(name);
    if (!channel) {
        return NULL;
    }
    const uint8_t index = (uint8_t)LMSG_MAX(LMSG_LEVEL_TRACE, LMSG_MIN(level, LMSG_LEVEL_FATAL));
    const lmsg_site *site = atomic_load_explicit(&channel->text_sites[index], memory_order_acquire);
    return site ? site : register_text(channel, index);
}

/* `cut` bytes of the text have already been left out. */
static LMSG_ALWAYS_INLINE void write_text(const lmsg_site *site, lmsg_slice text, uint64_t cut) {
    const lmsg_slice kept =
        text.length > LMSG_MESSAGE_LIMIT ? lmsg_utf8_first(text, LMSG_MESSAGE_LIMIT) : text;
    lmsg_entry *entry = lmsg_entry_begin_at(site, (uint32_t)kept.length);
    if (entry) {
        entry->cut = (uint32_t)LMSG_MIN(cut + text.length - kept.length, UINT32_MAX);
        lmsg_copy_few(entry + 1, kept.data, kept.length);
        lmsg_entry_commit(entry, (uint32_t)kept.length);
    }
}

void lmsg_write(int level, const char *channel, const char *text, size_t length) {
    const lmsg_site *site = text_site(level, channel);
    if (!site || lmsg_site_is_enabled(site)) {
        write_text(site, text ? (lmsg_slice){text, length} : lmsg_slice_of(length ? "(null)" : ""),
                   0);
    }
}

void lmsg_vwrite(int level, const char *channel, const char *format, va_list arguments) {
    const lmsg_site *site = text_site(level, channel);
    if (!site || lmsg_site_is_enabled(site)) {
        lmsg_buffer text = {0};
        const uint64_t cut =
            lmsg_printf_limited(&text, LMSG_MESSAGE_LIMIT, format ? format : "(null)", arguments);
        write_text(text.failed ? NULL : site, lmsg_buffer_slice(&text), cut);
        lmsg_buffer_free(&text);
    }
}
