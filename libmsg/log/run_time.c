/* The log calls whose channel and text are known only at run time. */
#include "base/copy.h"
#include "log/channel.h"
#include "log/entry.h"
#include "log/formats.h"

#include <errno.h>
#include <lmsg.h>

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
        return nullptr;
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

static LMSG_NOINLINE LMSG_PRINTF_LIKE(2, 0) void format_now(const lmsg_site *site,
                                                            const char *format, va_list arguments) {
    char room[LMSG_KIB];
    lmsg_buffer text = lmsg_buffer_within(room, sizeof room);
    const uint64_t cut = lmsg_printf_limited(&text, LMSG_MESSAGE_LIMIT, format, arguments);
    write_text(text.failed ? nullptr : site, lmsg_buffer_slice(&text), cut);
    lmsg_buffer_free(&text);
}

void lmsg_vwrite(int level, const char *channel, const char *format, va_list arguments) {
    const lmsg_site *site = text_site(level, channel);
    if (site && !lmsg_site_is_enabled(site)) {
        return;
    }
    const lmsg_slice text = lmsg_slice_of(format ? format : "(null)");
    if (!site || !memchr(text.data, '%', text.length)) {
        write_text(site, text, 0);
        return;
    }
    const int game_errno = errno;
    const lmsg_format *known = lmsg_format_find(site, text);
    if (LMSG_LIKELY(known)) {
        lmsg_printf_words taken;
        lmsg_printf_take(&known->types, arguments, &taken);
        lmsg_entry_write_call(known->site, taken.words);
    } else {
        format_now(site, text.data, arguments);
    }
    errno = game_errno;
}
