/* Writes typed records. Any thread. */
#ifndef LMSG_CONTROL_RECORDS_H
#define LMSG_CONTROL_RECORDS_H

#include "format/schema.h"
#include "log/log.h"

/* The site of a type's records from one line of source; `file` may be null. Null on failure. */
const lmsg_site *lmsg_record_site(const char *type, uint8_t level, const char *channel,
                                  const lmsg_schema *schema, const char *file, uint32_t line);

/* Begins an entry and fills it, for a schema with strings. Null if it was dropped. */
lmsg_entry *lmsg_record_begin_with_strings(const lmsg_site *site, const lmsg_schema *schema,
                                           const void *message);

/* Writes a record whatever the threshold, with the current frame if `frame` is null. False if it
 * was dropped, as it is for a null site. */
static inline bool lmsg_record_write(const lmsg_site *site, const lmsg_schema *schema,
                                     const void *message, const uint64_t *frame) {
    lmsg_entry *entry;
    if (schema->string_count > 0) {
        entry = lmsg_record_begin_with_strings(site, schema, message);
    } else if ((entry = lmsg_log_begin(site, schema->size))) {
        memcpy(entry + 1, message, schema->size);
    }
    if (!entry) {
        return false;
    }
    if (frame) {
        entry->frame = *frame;
    }
    lmsg_log_commit(entry);
    return true;
}

/* Writes a Command record, after every log call that has returned. False if it was dropped. */
bool lmsg_record_command(const char *line, uint32_t client);

#endif
