/* Channels and the rules that give them their levels. */
#include "log/channels.h"

#include "base/allocate.h"
#include "base/map.h"
#include "log/channel.h"

#include <stdlib.h>

/* Only the pages that hold a channel take memory. */
enum {
    BUCKET_COUNT = 32768
};

typedef struct rule {
    struct rule *next;
    uint8_t level;
    size_t length;
    char name[];
} rule;

lmsg_mutex lmsg_channels_lock = LMSG_MUTEX_INITIALIZER;

/* Not an lmsg_map, because lmsg_write looks here without the lock. Chains only grow, at the front:
 * the release store of a new first link pairs with the acquire load in `search`. */
static lmsg_channel *_Atomic buckets[BUCKET_COUNT];

static lmsg_channel **channels;
static size_t channel_count;
static size_t channel_capacity;

/* Newest first, so the first that holds a channel decides. */
static rule *rules;

static bool holds(lmsg_slice parent, lmsg_slice name) {
    return parent.length == 0 || lmsg_slice_is_within(name, parent);
}

static uint8_t level_by_rules(lmsg_slice name) {
    for (const rule *each = rules; each; each = each->next) {
        if (holds((lmsg_slice){each->name, each->length}, name)) {
            return each->level;
        }
    }
    return 0;
}

static lmsg_channel *search(lmsg_channel *_Atomic const *bucket, lmsg_slice name) {
    lmsg_channel *channel = atomic_load_explicit(bucket, memory_order_acquire);
    while (channel && !lmsg_slice_equals(channel->name, name)) {
        channel = channel->next_in_bucket;
    }
    return channel;
}

static LMSG_NOINLINE lmsg_channel *add(lmsg_channel *_Atomic *bucket, lmsg_slice name) {
    lmsg_mutex_lock(&lmsg_channels_lock);
    lmsg_channel *channel = search(bucket, name);
    if (!channel &&
        lmsg_grow(&channels, &channel_capacity, channel_count + 1, sizeof(lmsg_channel *)) &&
        (channel = lmsg_allocate(sizeof *channel + name.length + 1)) != nullptr) {
        channel->name = (lmsg_slice){memcpy(channel + 1, name.data, name.length), name.length};
        channel->threshold = level_by_rules(name);
        channel->next_in_bucket = atomic_load(bucket);
        channels[channel_count++] = channel;
        atomic_store_explicit(bucket, channel, memory_order_release);
    }
    lmsg_mutex_unlock(&lmsg_channels_lock);
    return channel;
}

lmsg_channel *lmsg_channel_find(lmsg_slice name) {
    name = name.length ? lmsg_slice_first(name, LMSG_LABEL_LIMIT) : LMSG_SLICE("-");
    lmsg_channel *_Atomic *bucket = &buckets[lmsg_hash(name) % BUCKET_COUNT];
    lmsg_channel *channel = search(bucket, name);
    return channel || lmsg_log_forked ? channel : add(bucket, name);
}

const _Atomic uint8_t *lmsg_channel_threshold(lmsg_slice name) {
    const lmsg_channel *channel = lmsg_channel_find(name);
    return channel ? &channel->threshold : nullptr;
}

static void forget_rules_within(lmsg_slice name) {
    for (rule **link = &rules; *link;) {
        rule *each = *link;
        if (holds(name, (lmsg_slice){each->name, each->length})) {
            *link = each->next;
            lmsg_free(each);
        } else {
            link = &each->next;
        }
    }
}

static uint8_t highest_level(void) {
    uint8_t highest = 0;
    for (const rule *each = rules; each; each = each->next) {
        highest = LMSG_MAX(highest, each->level);
    }
    return highest;
}

bool lmsg_channels_set(lmsg_slice name, uint8_t level) {
    rule *added = lmsg_allocate(sizeof *added + name.length);
    if (!added) {
        return false;
    }
    added->level = level;
    added->length = name.length;
    if (name.length > 0) {
        memcpy(added->name, name.data, name.length);
    }
    lmsg_mutex_lock(&lmsg_channels_lock);
    forget_rules_within(name);
    added->next = rules;
    rules = added;
    for (size_t i = 0; i < channel_count; i++) {
        if (holds(name, channels[i]->name)) {
            atomic_store(&channels[i]->threshold, level);
        }
    }
    LMSG_STORE_(uint8_t, &lmsg_now_.highest_threshold, highest_level(), RELAXED);
    lmsg_mutex_unlock(&lmsg_channels_lock);
    return true;
}

uint8_t lmsg_channels_get(lmsg_slice name) {
    lmsg_mutex_lock(&lmsg_channels_lock);
    const uint8_t level = level_by_rules(name);
    lmsg_mutex_unlock(&lmsg_channels_lock);
    return level;
}

/* Checks every item, and applies those whose channel has `depth` dotted parts. Returns the most
 * parts that any has, or -1. */
static int32_t apply_items(lmsg_slice list, int32_t depth, lmsg_buffer *error) {
    int32_t deepest = 0;
    while (list.length > 0) {
        lmsg_slice item = lmsg_slice_trim(lmsg_slice_split(&list, ','));
        if (item.length == 0) {
            continue;
        }
        const lmsg_slice name = memchr(item.data, '=', item.length)
                                    ? lmsg_slice_trim(lmsg_slice_split(&item, '='))
                                    : LMSG_SLICE("");
        uint8_t level;
        if (!lmsg_level_parse(lmsg_slice_trim(item), &level)) {
            lmsg_buffer_printf(error, "\"%.*s\" is not a level; use " LMSG_LEVEL_CHOICES,
                               LMSG_SLICE_ARGUMENTS(item));
            return -1;
        }
        int32_t parts = 0;
        for (lmsg_slice rest = name; rest.length > 0; lmsg_slice_split(&rest, '.')) {
            parts++;
        }
        if (parts == depth && !lmsg_channels_set(name, level)) {
            lmsg_buffer_append_text(error, "out of memory");
            return -1;
        }
        deepest = LMSG_MAX(deepest, parts);
    }
    return deepest;
}

bool lmsg_channels_configure(lmsg_slice list, lmsg_buffer *error) {
    /* Wider rules go first, so that "physics=trace,info" means what "info,physics=trace" does. */
    int32_t deepest = apply_items(list, -1, error);
    for (int32_t depth = 0; depth <= deepest; depth++) {
        deepest = apply_items(list, depth, error);
    }
    return deepest >= 0;
}

static int by_name(const void *a, const void *b) {
    return lmsg_slice_compare_blind((*(lmsg_channel *const *)a)->name,
                                    (*(lmsg_channel *const *)b)->name);
}

void lmsg_channels_each(void (*visit)(lmsg_slice name, uint8_t level, void *user), void *user) {
    lmsg_mutex_lock(&lmsg_channels_lock);
    if (channel_count > 1) {
        qsort(channels, channel_count, sizeof(lmsg_channel *), by_name);
    }
    for (size_t i = 0; i < channel_count; i++) {
        visit(channels[i]->name, atomic_load(&channels[i]->threshold), user);
    }
    lmsg_mutex_unlock(&lmsg_channels_lock);
}
