/* Watches, and the samples that records hold for them. */
#include "model/watches.h"

#include "base/allocate.h"
#include "format/value.h"

/* How much of the store is read for a new watch, or for names: it must not hold up a key. */
enum {
    LOOK_BACK_LINES = 2 * 1000 * 1000,
    LOOK_BACK_SAMPLES = 50 * 1000,
    LOOK_BACK_CHUNKS = 96,
    NAMING_CHUNKS = 4,
    NAME_LIMIT = 512,
};

void watches_free(watch_list *list) {
    while (list->count > 0) {
        watches_remove(list, list->count - 1);
    }
}

size_t watches_find(const watch_list *list, const origin *from, lmsg_slice name) {
    size_t index = 0;
    while (index < list->count && (list->items[index]->origin != from ||
                                   !lmsg_slice_equals_blind(list->items[index]->name, name))) {
        index++;
    }
    return index;
}

void watches_remove(watch_list *list, size_t index) {
    lmsg_free(list->items[index]);
    list->count--;
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof(void *));
}

static bool read_number(lmsg_slice text, double *number) {
    *number = lmsg_slice_is(text, "true");
    return *number > 0 || lmsg_slice_is(text, "false") || lmsg_value_parse_double(text, number);
}

void watch_sample(watch *self, int64_t unix_us, lmsg_slice value) {
    for (uint64_t i = 0; i < self->element && value.length > 0; i++) {
        lmsg_slice_split(&value, ',');
    }
    double number;
    if (read_number(lmsg_slice_split(&value, ','), &number)) {
        series_add(&self->series, unix_us, number);
    }
}

static bool is_plot(lmsg_slice type) {
    return lmsg_slice_equals(type, LMSG_SLICE("Plot"));
}

static bool may_feed(const watch *self, const kind *of) {
    return of->typed && of->origin == self->origin &&
           (is_plot(of->type) || lmsg_slice_is_within(self->subject, of->type));
}

static void feed(watch *self, const lmsg_record *record) {
    lmsg_record_field field;
    lmsg_slice wanted = lmsg_slice_after(self->subject, record->type.length + 1);
    if (is_plot(record->type)) {
        if (!lmsg_record_find_field(record, LMSG_SLICE("name"), &field) ||
            !lmsg_slice_equals_blind(field.value, self->subject)) {
            return;
        }
        wanted = LMSG_SLICE("value");
    }
    int64_t unix_us;
    if (lmsg_record_find_field(record, wanted, &field) && !field.quoted &&
        lmsg_record_time(record->time, &unix_us)) {
        self->has_records = true;
        watch_sample(self, unix_us, field.value);
    }
}

void watches_feed(watch_list *list, const kind *of, const lmsg_record *record) {
    for (size_t i = 0; i < list->count; i++) {
        if (may_feed(list->items[i], of)) {
            feed(list->items[i], record);
        }
    }
}

/* The first chunk worth reading for a new watch. `feeds` has a truth for each kind. */
static size_t look_back(const store *lines, const char *feeds) {
    size_t first = lines->chunk_count;
    for (size_t samples = 0, chunks = 0;
         first > 0 && samples < LOOK_BACK_SAMPLES && chunks < LOOK_BACK_CHUNKS &&
         lines->end_line - lines->chunks[first - 1]->first_line < LOOK_BACK_LINES;) {
        const chunk *in = lines->chunks[--first];
        const size_t before = samples;
        for (uint32_t i = 0; i < in->count; i++) {
            samples += (size_t)feeds[signature_kind(in->signatures[i])];
        }
        chunks += samples > before;
    }
    return first;
}

static void fill_from_store(watch *self, store *lines) {
    char *feeds = lmsg_allocate(lines->kinds.count + 1);
    if (!feeds) {
        return;
    }
    for (size_t i = 0; i < lines->kinds.count; i++) {
        feeds[i] = (char)may_feed(self, lines->kinds.items[i]);
    }
    for (size_t index = look_back(lines, feeds); index < lines->chunk_count; index++) {
        const chunk *in = lines->chunks[index];
        for (uint32_t i = 0; i < in->count; i++) {
            lmsg_record record;
            if (feeds[signature_kind(in->signatures[i])] &&
                lmsg_record_parse(chunk_line(in, store_chunk_text(lines, in), i), &record)) {
                feed(self, &record);
            }
        }
    }
    lmsg_free(feeds);
}

bool watches_add(watch_list *list, store *lines, const origin *from, lmsg_slice name) {
    watch *added = list->count < WATCH_LIMIT ? lmsg_allocate(sizeof *added + name.length) : nullptr;
    if (!added) {
        return false;
    }
    added->origin = from;
    added->name = (lmsg_slice){memcpy(added + 1, name.data, name.length), name.length};
    lmsg_slice rest = added->name;
    added->subject = lmsg_slice_split(&rest, '[');
    if (!lmsg_slice_to_u64(lmsg_slice_split(&rest, ']'), &added->element) || rest.length > 0) {
        added->subject = added->name;
        added->element = 0;
    }
    fill_from_store(added, lines);
    list->items[list->count++] = added;
    return true;
}

void watches_name_value(text_list *names, lmsg_slice subject, lmsg_slice value) {
    const bool is_vector = value.length > 0 && memchr(value.data, ',', value.length);
    lmsg_buffer name = {};
    double number;
    for (uint32_t i = 0; i < LMSG_VECTOR_LIMIT && names->count < NAME_LIMIT &&
                         read_number(lmsg_slice_split(&value, ','), &number);
         i++) {
        lmsg_buffer_clear(&name);
        lmsg_buffer_append_slice(&name, subject);
        if (is_vector) {
            lmsg_buffer_printf(&name, "[%u]", i);
        }
        if (texts_find(names, lmsg_buffer_slice(&name)) == names->count) {
            texts_add(names, lmsg_buffer_slice(&name));
        }
    }
    lmsg_buffer_free(&name);
}

void watches_name_record(text_list *names, const lmsg_record *record) {
    lmsg_record_field field;
    if (is_plot(record->type)) {
        if (lmsg_record_find_field(record, LMSG_SLICE("name"), &field)) {
            watches_name_value(names, field.value, LMSG_SLICE("0"));
        }
        return;
    }
    lmsg_buffer subject = {};
    for (lmsg_slice body = record->body; lmsg_record_take_field(&body, &field);) {
        if (!field.quoted) {
            lmsg_buffer_clear(&subject);
            lmsg_buffer_append_slice(&subject, record->type);
            lmsg_buffer_append_char(&subject, '.');
            lmsg_buffer_append_slice(&subject, field.name);
            watches_name_value(names, lmsg_buffer_slice(&subject), field.value);
        }
    }
    lmsg_buffer_free(&subject);
}

static void name_stored(text_list *names, store *lines, bool plots) {
    bool *named = lmsg_allocate(lines->kinds.count + 1);
    for (size_t age = 0; named && age < LMSG_MIN(lines->chunk_count, (size_t)LOOK_BACK_CHUNKS);
         age++) {
        const chunk *in = lines->chunks[lines->chunk_count - 1 - age];
        for (uint32_t i = 0; i < in->count; i++) {
            const kind *of = store_kind(lines, in, i);
            lmsg_record record;
            if (of->typed && is_plot(of->type) == plots &&
                (!named[of->id] || (plots && age < NAMING_CHUNKS)) &&
                lmsg_record_parse(chunk_line(in, store_chunk_text(lines, in), i), &record)) {
                named[of->id] = true;
                watches_name_record(names, &record);
            }
        }
    }
    lmsg_free(named);
}

void watches_name_stored(text_list *names, store *lines) {
    name_stored(names, lines, true);
    name_stored(names, lines, false);
}
