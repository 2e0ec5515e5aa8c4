/* The table of run-time formats. It takes no lock, so two threads may add the same one. */
#include "log/formats.h"

#include "base/allocate.h"
#include "base/map.h"
#include "log/sites.h"

enum {
    FORMAT_LIMIT = 4096,
    LENGTH_LIMIT = 256,
    BUCKET_COUNT = 4096,
    MARK_BITS = 16,
};

/* Stored with release and loaded with acquire, so that a format is seen whole. */
static const lmsg_format *_Atomic buckets[BUCKET_COUNT];

/* Relaxed: these publish nothing. */
static _Atomic uint64_t strangers[BUCKET_COUNT]; /* marks of the last four that were not found */
static _Atomic uint32_t format_count;

static LMSG_NOINLINE const lmsg_format *add(const lmsg_format *_Atomic *bucket,
                                            const lmsg_site *text_site, lmsg_slice text) {
    lmsg_printf_types types;
    lmsg_definition definition;
    if (lmsg_log_forked ||
        atomic_load_explicit(&format_count, memory_order_relaxed) >= FORMAT_LIMIT ||
        !lmsg_printf_list_types(text, &types) || !lmsg_sites_get(text_site->id, &definition)) {
        return nullptr;
    }
    atomic_fetch_add_explicit(&format_count, 1, memory_order_relaxed);
    definition.kind = LMSG_SITE_PRINTF;
    definition.detail = text;
    const lmsg_site *site = lmsg_site_register_call(&definition, types.count);
    lmsg_format *format = site ? lmsg_allocate(sizeof *format + text.length) : nullptr;
    if (format) {
        text.data = memcpy(format + 1, text.data, text.length);
        *format = (lmsg_format){atomic_load(bucket), text_site, site, types, text};
        while (!atomic_compare_exchange_weak(bucket, &format->next, format)) {
        }
    }
    return format;
}

/* Formats take turns, so a bucket remembers several. A race only loses a mark. */
static bool was_seen(_Atomic uint64_t *marks, uint64_t hash) {
    const uint16_t mark = (uint16_t)(hash >> (64 - MARK_BITS) | 1);
    const uint64_t seen = atomic_load_explicit(marks, memory_order_relaxed);
    for (uint64_t rest = seen; rest != 0; rest >>= MARK_BITS) {
        if ((uint16_t)rest == mark) {
            return true;
        }
    }
    atomic_store_explicit(marks, seen << MARK_BITS | mark, memory_order_relaxed);
    return false;
}

const lmsg_format *lmsg_format_find(const lmsg_site *text_site, lmsg_slice text) {
    if (text.length > LENGTH_LIMIT) {
        return nullptr;
    }
    const uint64_t hash = lmsg_hash(text) + text_site->id;
    const size_t index = hash % BUCKET_COUNT;
    const lmsg_format *format = atomic_load_explicit(&buckets[index], memory_order_acquire);
    for (; format; format = format->next) {
        if (format->text_site == text_site && lmsg_slice_equals(format->text, text)) {
            return format;
        }
    }
    return was_seen(&strangers[index], hash) ? add(&buckets[index], text_site, text) : nullptr;
}
