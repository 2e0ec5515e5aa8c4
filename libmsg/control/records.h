/* Writes typed records. Any thread. */
#ifndef LMSG_CONTROL_RECORDS_H
#define LMSG_CONTROL_RECORDS_H

#include "format/schema_capture.h"
#include "log/entry.h"

/* The site of a type's records from one line of source; `file` may be null. Null on failure. */
const lmsg_site *lmsg_record_site(const char *type, uint8_t level, const char *channel,
                                  const lmsg_schema *schema, const char *file, uint32_t line);

/* Writes a record whatever the threshold, with the current frame if `frame` is null. False if it
 * was dropped, as it is for a null site. */
bool lmsg_record_write(const lmsg_site *site, const lmsg_schema *schema, const void *message,
                       const uint64_t *frame);

/* The same, inline, for a message that has been measured. */
static LMSG_ALWAYS_INLINE bool lmsg_record_write_measured(const lmsg_site *site,
                                                          const lmsg_schema_sizes *sizes,
                                                          const void *message,
                                                          const uint64_t *frame) {
    const uint32_t payload_size = lmsg_schema_payload_size(sizes);
    lmsg_entry *entry = lmsg_entry_begin_at(site, payload_size);
    if (LMSG_UNLIKELY(!entry)) {
        return false;
    }
    entry->cut = sizes->cut;
    if (frame) {
        entry->frame = *frame;
    }
    lmsg_schema_copy(message, sizes, entry + 1);
    lmsg_entry_commit(entry, payload_size);
    return true;
}

/* Writes a Command record, after every log call that has returned. False if it was dropped. */
bool lmsg_record_command(const char *line, uint32_t client);

#endif
