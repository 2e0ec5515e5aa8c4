/* The site table. Equal definitions share a site, so reloading game code does not make it grow. */
#include "log/sites.h"

#include "base/allocate.h"
#include "base/map.h"
#include "log/channels.h"

#include <inttypes.h>

typedef struct stored_site {
    lmsg_site site;
    size_t length;
    char key[]; /* `length` bytes of encoded definition, then the argument count */
} stored_site;

lmsg_mutex lmsg_sites_lock = LMSG_MUTEX_INITIALIZER;

static struct {
    lmsg_map by_key;
    stored_site **by_id;
    size_t capacity;
    _Atomic uint32_t count; /* so that the formatter need not lock to learn that nothing is new */
    lmsg_recorder *mirror;
} sites;

static lmsg_slice encoded(const stored_site *stored) {
    return (lmsg_slice){stored->key, stored->length};
}

static stored_site *add(const lmsg_site *site, lmsg_slice key) {
    const uint32_t id = atomic_load(&sites.count);
    stored_site *stored = lmsg_allocate(sizeof *stored + key.length);
    if (!stored || !lmsg_grow(&sites.by_id, &sites.capacity, id + 1, sizeof(stored_site *)) ||
        !lmsg_map_put(&sites.by_key,
                      (lmsg_slice){memcpy(stored->key, key.data, key.length), key.length},
                      stored)) {
        lmsg_free(stored);
        return nullptr;
    }
    stored->site = *site;
    stored->site.id = id;
    stored->length = key.length - 1;
    sites.by_id[id] = stored;
    if (sites.mirror) {
        lmsg_recorder_add_site(sites.mirror, encoded(stored));
    }
    atomic_store(&sites.count, id + 1);
    return stored;
}

const lmsg_site *lmsg_site_register_call(const lmsg_definition *definition,
                                         uint32_t argument_count) {
    static const _Atomic uint8_t no_threshold = 0;
    if (lmsg_log_forked) {
        return nullptr;
    }
    lmsg_site site = {.level = definition->level, .threshold = &no_threshold};
    if (definition->kind != LMSG_SITE_THREAD) {
        site.threshold = lmsg_channel_threshold(definition->channel);
    }
    if (definition->kind == LMSG_SITE_PRINTF) {
        lmsg_capture_plan(&site.capture, definition->detail, argument_count);
    }
    lmsg_buffer key = {};
    lmsg_definition_encode(definition, &key);
    lmsg_buffer_append_char(&key, (char)argument_count);
    const stored_site *stored = nullptr;
    if (site.threshold && !key.failed) {
        lmsg_mutex_lock(&lmsg_sites_lock);
        stored = lmsg_map_get(&sites.by_key, lmsg_buffer_slice(&key));
        stored = stored ? stored : add(&site, lmsg_buffer_slice(&key));
        lmsg_mutex_unlock(&lmsg_sites_lock);
    }
    lmsg_buffer_free(&key);
    return stored ? &stored->site : nullptr;
}

const lmsg_site *lmsg_site_register(const lmsg_definition *definition) {
    return lmsg_site_register_call(definition, 0);
}

void lmsg_site_append_source(lmsg_buffer *out, const char *file, uint32_t line) {
    const char *name = file;
    for (const char *at = file; *at; at++) {
        if (*at == '/' || *at == '\\') {
            name = at + 1;
        }
    }
    lmsg_buffer_printf(out, "%s:%" PRIu32, name, line);
}

bool lmsg_sites_get(uint32_t id, lmsg_definition *definition) {
    if (id >= atomic_load(&sites.count)) {
        return false;
    }
    lmsg_mutex_lock(&lmsg_sites_lock);
    lmsg_slice bytes = encoded(sites.by_id[id]);
    lmsg_mutex_unlock(&lmsg_sites_lock);
    return lmsg_definition_decode(&bytes, definition);
}

void lmsg_sites_mirror(lmsg_recorder *recorder) {
    lmsg_mutex_lock(&lmsg_sites_lock);
    sites.mirror = recorder;
    for (uint32_t id = 0; recorder && id < atomic_load(&sites.count); id++) {
        lmsg_recorder_add_site(recorder, encoded(sites.by_id[id]));
    }
    lmsg_mutex_unlock(&lmsg_sites_lock);
}
