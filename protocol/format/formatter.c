/* Puts a record's line together from its stamp, its site's constant columns and its body. */
#include "format/formatter.h"

#include "base/allocate.h"
#include "format/blocks.h"
#include "format/body.h"
#include "format/marker.h"
#include "format/schema.h"
#include "format/stamp.h"
#include "text/escape.h"

#include <inttypes.h>

enum {
    LABEL_ROOM = LMSG_ESCAPE_GROWTH * LMSG_LABEL_LIMIT,
    ORIGIN_ROOM = LABEL_ROOM + 2 * LMSG_DIGITS_ROOM + LMSG_BLOCK,
};

typedef struct site {
    lmsg_site_kind kind;
    uint32_t columns_length;
    char *columns;           /* from the level to the tab before the body; or a thread's name */
    lmsg_template *template; /* of a PRINTF site */
    lmsg_schema *schema;     /* of a FIELDS site, unless it is damaged */
} site;

struct lmsg_formatter {
    lmsg_stamp stamp;
    site *sites;
    size_t site_count;
    size_t site_capacity;
    lmsg_buffer scratch;

    /* The last frame and thread, and their columns with the tabs around them. */
    uint64_t frame;
    uint32_t thread;
    size_t origin_length;
    char origin[ORIGIN_ROOM];
};

static void set_origin(lmsg_formatter *formatter, uint64_t frame, uint32_t thread) {
    const uint32_t id = thread & ~LMSG_THREAD_NAMED;
    char *to = formatter->origin;
    *to++ = '\t';
    to = lmsg_digits(to, frame);
    *to++ = '\t';
    if (thread == id) {
        to = lmsg_digits(to, id);
    } else if (id < formatter->site_count && formatter->sites[id].kind == LMSG_SITE_THREAD) {
        const site *name = &formatter->sites[id];
        to = lmsg_copy_blocks(to, name->columns, name->columns_length);
    } else {
        *to++ = '-';
    }
    *to++ = '\t';
    formatter->frame = frame;
    formatter->thread = thread;
    formatter->origin_length = (size_t)(to - formatter->origin);
}

lmsg_formatter *lmsg_formatter_create(void) {
    lmsg_formatter *formatter = lmsg_allocate(sizeof *formatter);
    if (formatter) {
        lmsg_stamp_init(&formatter->stamp);
        set_origin(formatter, 0, 0);
    }
    return formatter;
}

static void free_site(site *known) {
    lmsg_free(known->columns);
    lmsg_free(known->template);
    lmsg_free(known->schema);
}

void lmsg_formatter_destroy(lmsg_formatter *formatter) {
    if (!formatter) {
        return;
    }
    for (size_t i = 0; i < formatter->site_count; i++) {
        free_site(&formatter->sites[i]);
    }
    lmsg_free(formatter->sites);
    lmsg_buffer_free(&formatter->scratch);
    lmsg_free(formatter);
}

static void append_label(lmsg_buffer *out, lmsg_slice label) {
    lmsg_escape(out, label.length > 0 ? lmsg_utf8_first(label, LMSG_LABEL_LIMIT) : LMSG_SLICE("-"));
}

static bool learn_columns(site *learnt, const lmsg_definition *definition, lmsg_buffer *text) {
    lmsg_buffer_clear(text);
    if (definition->kind == LMSG_SITE_THREAD) {
        append_label(text, definition->detail);
    } else {
        const lmsg_slice labels[] = {definition->channel, definition->type, definition->source};
        lmsg_buffer_printf(text, "%u\t", definition->level);
        for (size_t i = 0; i < LMSG_COUNT_OF(labels); i++) {
            append_label(text, labels[i]);
            lmsg_buffer_append_char(text, '\t');
        }
    }
    learnt->columns = text->failed ? nullptr : lmsg_allocate(text->length + LMSG_BLOCK);
    if (learnt->columns) {
        memcpy(learnt->columns, text->data, text->length);
        learnt->columns_length = (uint32_t)text->length;
    }
    return learnt->columns != nullptr;
}

bool lmsg_formatter_learn(lmsg_formatter *formatter, const lmsg_definition *definition) {
    site learnt = {.kind = definition->kind};
    bool no_memory = false;
    if (definition->kind == LMSG_SITE_PRINTF) {
        learnt.template = lmsg_template_create(definition->detail);
        no_memory = !learnt.template;
    } else if (definition->kind == LMSG_SITE_FIELDS) {
        learnt.schema = lmsg_schema_decode(definition->detail, &no_memory);
    }
    if (no_memory || !learn_columns(&learnt, definition, &formatter->scratch) ||
        !lmsg_grow(&formatter->sites, &formatter->site_capacity, formatter->site_count + 1,
                   sizeof learnt)) {
        free_site(&learnt);
        return false;
    }
    formatter->sites[formatter->site_count++] = learnt;
    set_origin(formatter, formatter->frame, formatter->thread); /* this may be its name */
    return true;
}

void lmsg_formatter_set_timebase(lmsg_formatter *formatter, const lmsg_timebase *timebase) {
    formatter->stamp.timebase = *timebase;
}

/* Writes all that stands before the body, and returns where `body_room` bytes follow it, or null.
 * `columns` must be fit for lmsg_copy_blocks. */
static LMSG_ALWAYS_INLINE char *write_head(lmsg_formatter *formatter, const lmsg_entry *entry,
                                           uint64_t seq, lmsg_slice columns, size_t body_room,
                                           lmsg_buffer *out) {
    if (LMSG_UNLIKELY(entry->frame != formatter->frame || entry->thread != formatter->thread)) {
        set_origin(formatter, entry->frame, entry->thread);
    }
    char *to = lmsg_buffer_reserve(out, LMSG_STAMP_ROOM + ORIGIN_ROOM + LMSG_BLOCK +
                                            columns.length + body_room);
    if (LMSG_UNLIKELY(!to)) {
        return nullptr;
    }
    to = lmsg_stamp_write(&formatter->stamp, to, entry->ticks, seq);
    to = lmsg_copy_blocks(to, formatter->origin, formatter->origin_length);
    return lmsg_copy_blocks(to, columns.data, columns.length);
}

static LMSG_NOINLINE void append_own_head(lmsg_formatter *formatter, const lmsg_entry *entry,
                                          uint64_t seq, const char *type, lmsg_buffer *out) {
    static const char NO_COLUMNS[LMSG_BLOCK];
    const char *end = write_head(formatter, entry, seq, (lmsg_slice){NO_COLUMNS, 0}, 0, out);
    if (end) {
        lmsg_buffer_end_at(out, end);
    }
    lmsg_buffer_printf(out, "3\tlmsg\t%s\t-\t", type);
}

static void write_text(lmsg_slice text, uint32_t cut, lmsg_buffer *out) {
    if (LMSG_UNLIKELY(text.length > LMSG_MESSAGE_LIMIT || cut > 0)) {
        const lmsg_slice kept = lmsg_utf8_first(text, LMSG_MESSAGE_LIMIT);
        lmsg_escape(out, kept);
        lmsg_mark_cut(out, (uint64_t)cut + (text.length - kept.length));
    } else {
        lmsg_escape(out, text);
    }
}

/* False if the entry does not fit its site. */
static LMSG_ALWAYS_INLINE bool write_known(lmsg_formatter *formatter, const lmsg_entry *entry,
                                           uint64_t seq, lmsg_buffer *out) {
    const site *known = &formatter->sites[entry->site];
    const lmsg_template *template = known->template;
    const lmsg_slice columns = {known->columns, known->columns_length};
    const lmsg_slice payload = {(const char *)(entry + 1), entry->size - sizeof *entry};
    char *to = write_head(formatter, entry, seq, columns,
                          template ? lmsg_body_room(template, payload) : 0, out);
    if (LMSG_UNLIKELY(!to)) {
        return false;
    }
    if (LMSG_LIKELY(template)) {
        to = lmsg_body_write(template, payload, to, &formatter->scratch, out);
        if (LMSG_LIKELY(to)) {
            *to = '\n';
            lmsg_buffer_end_at(out, to + 1);
        }
        return to != nullptr;
    }
    lmsg_buffer_end_at(out, to);
    if (known->kind == LMSG_SITE_TEXT) {
        write_text(payload, entry->cut, out);
    } else if (!known->schema || !lmsg_schema_write(known->schema, payload, out)) {
        return false;
    }
    lmsg_buffer_append_char(out, '\n');
    return true;
}

static LMSG_NOINLINE void write_misfit(lmsg_formatter *formatter, const lmsg_entry *entry,
                                       uint64_t seq, lmsg_buffer *out) {
    const bool is_known = entry->site < formatter->site_count;
    append_own_head(formatter, entry, seq, "Log", out);
    lmsg_buffer_printf(out, "[%s site %" PRIu32 "]\n",
                       is_known ? "damaged message from" : "message from unknown", entry->site);
}

size_t lmsg_formatter_write(lmsg_formatter *formatter, lmsg_entry_run run, uint64_t *seq,
                            size_t enough, lmsg_buffer *out) {
    const lmsg_entry *entry = run.first;
    uint64_t next_seq = *seq;
    size_t taken = 0;
    do {
        const size_t start = out->length;
        if (LMSG_UNLIKELY(entry->site >= formatter->site_count ||
                          !write_known(formatter, entry, next_seq, out))) {
            out->length = start;
            write_misfit(formatter, entry, next_seq, out);
        }
        taken += lmsg_entry_stride(entry->size);
        if (LMSG_UNLIKELY(out->failed)) {
            out->length = start;
            break;
        }
        next_seq++;
    } while (out->length < enough && (entry = lmsg_entry_run_at(run, taken)) != nullptr);
    *seq = next_seq;
    return taken;
}

void lmsg_formatter_write_dropped(lmsg_formatter *formatter, uint64_t ticks, uint64_t frame,
                                  uint64_t count, uint64_t seq, lmsg_buffer *out) {
    const lmsg_entry entry = {.ticks = ticks, .frame = frame, .thread = UINT32_MAX};
    append_own_head(formatter, &entry, seq, "Dropped", out);
    lmsg_buffer_printf(out, "count=%" PRIu64 "\n", count);
}
