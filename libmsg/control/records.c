/* Writes typed records. */
#include "control/records.h"

#include <lmsg.h>

const lmsg_site *lmsg_record_site(const char *type, uint8_t level, const char *channel,
                                  const lmsg_schema *schema, const char *file, uint32_t line) {
    lmsg_buffer source = {};
    lmsg_buffer detail = {};
    if (file) {
        lmsg_site_append_source(&source, file, line);
    } else {
        lmsg_buffer_append_char(&source, '-');
    }
    lmsg_schema_encode(schema, &detail);
    const lmsg_definition definition = {
        .kind = LMSG_SITE_FIELDS,
        .level = level,
        .channel = lmsg_slice_of(channel),
        .type = lmsg_slice_of(type),
        .source = lmsg_buffer_slice(&source),
        .detail = lmsg_buffer_slice(&detail),
    };
    const lmsg_site *site =
        source.failed || detail.failed ? nullptr : lmsg_site_register(&definition);
    lmsg_buffer_free(&source);
    lmsg_buffer_free(&detail);
    return site;
}

LMSG_NOINLINE bool lmsg_record_write(const lmsg_site *site, const lmsg_schema *schema,
                                     const void *message, const uint64_t *frame) {
    lmsg_schema_sizes sizes;
    lmsg_schema_measure(schema, message, &sizes);
    return lmsg_record_write_measured(site, &sizes, message, frame);
}

typedef struct command_record {
    const char *line;
    uint64_t client;
} command_record;

bool lmsg_record_command(const char *line, uint32_t client) {
    static const lmsg_schema_field fields[] = {
        {"line",
         offsetof(command_record, line),
         {LMSG_VALUE_STRING, sizeof(char *), 1, 0, nullptr}},
        {"client", offsetof(command_record, client), {LMSG_VALUE_UNSIGNED, 8, 1, 0, nullptr}},
    };
    static const lmsg_schema schema = {fields, LMSG_COUNT_OF(fields), sizeof(command_record), 1};
    /* The release pairs with the acquire, so that another thread sees the site whole. */
    static const lmsg_site *_Atomic known_site;
    const lmsg_site *site = atomic_load_explicit(&known_site, memory_order_acquire);
    if (!site) {
        site = lmsg_record_site("Command", LMSG_LEVEL_INFO, "command", &schema, nullptr, 0);
        atomic_store_explicit(&known_site, site, memory_order_release);
    }
    lmsg_log_fence();
    return lmsg_record_write(site, &schema, &(command_record){line, client}, nullptr);
}
