/* Reading and rewriting a settings file, a line at a time. */
#include "model/settings.h"

#include "base/bounds.h"
#include "model/texts.h"

#include <uv.h>

enum {
    SETTINGS_VERSION = 1,
    FILE_LIMIT = 16 * LMSG_MIB,
};

const char settings_any_word[] = "*";

static const settings_key version_key = {{"version"}};

/* A line ends at LF, or at a CR that no LF follows. It keeps the CR of a CRLF, for rewriting. */
static bool next_line(const settings *self, size_t *position, lmsg_slice *line) {
    lmsg_slice rest = lmsg_slice_after(lmsg_buffer_slice(&self->text), *position);
    if (rest.length == 0) {
        return false;
    }
    size_t length = 0;
    while (length < rest.length && rest.data[length] != '\n' && rest.data[length] != '\r') {
        length++;
    }
    length += lmsg_slice_starts_with(lmsg_slice_after(rest, length), LMSG_SLICE("\r\n"));
    *line = lmsg_slice_first(rest, length);
    *position += LMSG_MIN(length + 1, rest.length);
    return true;
}

static bool word_fits(lmsg_slice word, const char *wanted) {
    return wanted == settings_any_word || lmsg_slice_equals_blind(word, lmsg_slice_of(wanted));
}

/* A value of several words, as a person may type one, is the rest of the line as it stands. A
 * comment is left off, unless the value is several commands. */
static bool read_entry(settings *self, lmsg_slice line, settings_key key, lmsg_slice *value) {
    size_t end = 0;
    if (lmsg_words_read(&self->words, line, &end) != LMSG_WORDS_OK) {
        return false;
    }
    size_t count = 0;
    for (; count < LMSG_COUNT_OF(key.words) && key.words[count]; count++) {
        if (count + 1 >= self->words.count ||
            !word_fits(self->words.items[count].text, key.words[count])) {
            return false;
        }
    }
    const lmsg_word *first = &self->words.items[count];
    const bool alone = count + 1 == self->words.count && end == line.length;
    if (end == line.length) {
        line.length = self->words.items[self->words.count - 1].end;
    }
    *value = alone ? first->text : lmsg_slice_trim(lmsg_slice_after(line, first->start));
    return true;
}

bool settings_next(settings *self, settings_key key, size_t *position, lmsg_slice *value) {
    for (lmsg_slice line; next_line(self, position, &line);) {
        if (read_entry(self, line, key, value)) {
            return true;
        }
    }
    return false;
}

lmsg_slice settings_get(settings *self, settings_key key) {
    lmsg_slice last = LMSG_SLICE("");
    lmsg_slice value = last;
    lmsg_slice line;
    for (size_t position = 0; next_line(self, &position, &line);) {
        last = read_entry(self, line, key, &value) ? line : last;
    }
    return read_entry(self, last, key, &value) ? value : LMSG_SLICE("");
}

static void complain(settings *self, const char *what, const char *cause) {
    lmsg_buffer_clear(&self->problem);
    lmsg_buffer_printf(&self->problem, "%s %s: %s", what, lmsg_buffer_text(&self->path), cause);
}

/* Null if the text may be used. */
static const char *fault_of(settings *self) {
    if (self->text.length > 0 && memchr(self->text.data, 0, self->text.length)) {
        return "it is not UTF-8 (UTF-16, perhaps)";
    }
    const lmsg_slice version = settings_get(self, version_key);
    uint64_t number = 0;
    if (version.length > 0 && !lmsg_slice_to_u64(version, &number)) {
        return "its version is not a whole number";
    }
    return number > SETTINGS_VERSION ? "a later msgcon wrote it" : nullptr;
}

static void load(settings *self) {
    lmsg_buffer_clear(&self->text);
    const int error = user_file_read(lmsg_buffer_text(&self->path), FILE_LIMIT, &self->text);
    if (lmsg_slice_starts_with(lmsg_buffer_slice(&self->text), LMSG_SLICE("\xEF\xBB\xBF"))) {
        lmsg_buffer_consume(&self->text, 3);
    }
    const char *fault = error && error != UV_ENOENT ? uv_strerror(error) : fault_of(self);
    if (fault && !self->untouchable) {
        complain(self, "not using", fault);
    }
    self->untouchable = fault;
    self->text.length = fault ? 0 : self->text.length;
}

static void report_first_bad_line(settings *self) {
    lmsg_slice line;
    for (size_t position = 0, number = 1; next_line(self, &position, &line); number++) {
        size_t at = 0;
        const lmsg_words_status status = lmsg_words_read(&self->words, line, &at);
        if (status != LMSG_WORDS_OK) {
            lmsg_buffer_printf(&self->problem, "skipping %s:%zu: ", lmsg_buffer_text(&self->path),
                               number);
            lmsg_words_explain(status, at, &self->problem);
            return;
        }
    }
}

void settings_open(settings *self, user_folder folder, const char *name) {
    *self = (settings){};
    user_folder_path(folder, &self->path);
    lmsg_buffer_printf(&self->path, "/%s", name);
    load(self);
    report_first_bad_line(self);
}

void settings_check_keys(settings *self, const settings_key *known, size_t count) {
    lmsg_slice line;
    for (size_t position = 0, number = 1;
         self->problem.length == 0 && next_line(self, &position, &line); number++) {
        lmsg_slice value;
        bool fits = read_entry(self, line, version_key, &value) || self->words.count == 0;
        for (size_t i = 0; i < count && !fits; i++) {
            fits = read_entry(self, line, known[i], &value);
        }
        if (!fits) {
            const lmsg_slice text = lmsg_slice_trim(line);
            const bool has_odd_blank = text_contains_blind(text, LMSG_SLICE("\xC2\xA0"));
            lmsg_buffer_printf(&self->problem, "skipping %s:%zu: %s: %.*s",
                               lmsg_buffer_text(&self->path), number,
                               has_odd_blank ? "a no-break space" : "not a setting and its value",
                               LMSG_SLICE_ARGUMENTS(text));
        }
    }
}

void settings_close(settings *self) {
    lmsg_buffer_free(&self->path);
    lmsg_buffer_free(&self->text);
    lmsg_buffer_free(&self->problem);
    lmsg_words_free(&self->words);
}

static void append_entries(lmsg_buffer *out, settings_key key, const lmsg_slice *values,
                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < LMSG_COUNT_OF(key.words) && key.words[word]; word++) {
            lmsg_words_quote(out, lmsg_slice_of(key.words[word]));
            lmsg_buffer_append_char(out, ' ');
        }
        lmsg_words_quote(out, values[i]);
        lmsg_buffer_append_char(out, '\n');
    }
}

static void append_line(lmsg_buffer *out, lmsg_slice line) {
    lmsg_buffer_append_slice(out, line);
    lmsg_buffer_append_char(out, '\n');
}

static lmsg_buffer begin_rewrite(settings *self) {
    lmsg_buffer next = {};
    load(self);
    if (settings_get(self, version_key).length == 0) {
        lmsg_buffer_printf(&next, "version %d\n", SETTINGS_VERSION);
    }
    return next;
}

/* The new text holds for this run even if it cannot be written. */
static void end_rewrite(settings *self, lmsg_buffer next) {
    const lmsg_slice text = lmsg_buffer_slice(&next);
    if (!self->untouchable && !lmsg_slice_equals(text, lmsg_buffer_slice(&self->text))) {
        const int error =
            next.failed ? UV_ENOMEM : user_file_replace(lmsg_buffer_text(&self->path), text);
        if (error) {
            complain(self, "cannot write", uv_strerror(error));
        }
    }
    lmsg_buffer_free(&self->text);
    self->text = next;
}

void settings_set(settings *self, settings_key key, const lmsg_slice *values, size_t count) {
    lmsg_buffer next = begin_rewrite(self);
    lmsg_slice line;
    lmsg_slice old;
    for (size_t position = 0; next_line(self, &position, &line);) {
        if (read_entry(self, line, key, &old)) {
            append_entries(&next, key, values, count);
            count = 0;
        } else {
            append_line(&next, line);
        }
    }
    append_entries(&next, key, values, count);
    end_rewrite(self, next);
}

void settings_add(settings *self, settings_key key, lmsg_slice value, size_t limit) {
    lmsg_buffer next = begin_rewrite(self);
    lmsg_slice line;
    lmsg_slice old;
    size_t count = 1;
    for (size_t position = 0; settings_next(self, key, &position, &old);) {
        count += !lmsg_slice_equals(old, value);
    }
    for (size_t position = 0; next_line(self, &position, &line);) {
        const bool ours = read_entry(self, line, key, &old);
        if (!ours || (!lmsg_slice_equals(old, value) && count-- <= limit)) {
            append_line(&next, line);
        }
    }
    append_entries(&next, key, &value, 1);
    end_rewrite(self, next);
}
