/* The built-in profiles, and reading one from JSON. */
#include "run/profile.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "base/suggest.h"
#include "files/input.h"
#include "wire/json.h"

enum {
    VERSION = 1,
    FILE_LIMIT = LMSG_MIB,
    SMALLEST_LINE_LIMIT = 64, /* leaves room for an echo command with its marker */
};

static const struct {
    const char *name;
    const char *json;
} BUILT_IN[] = {
    {"plain", "{}"},
    /* It reads 256 bytes at a time and drops the last, so a line must arrive in one piece. */
    {"quake3", "{\"levels\": {\"fatal\": \"^(Sys_Error|Received signal)\","
               "              \"error\": \"^Can't find map\"},"
               " \"colour_codes\": \"\\\\^[0-9A-Za-z]\","
               " \"echo\": \"echo {}\","
               " \"failures\": [\"^(ERROR|[Uu]sage): \", \"^Can't find map\", \"^couldn't exec\","
               "                \"^Server is not running\","
               "                \" is (read only|write protected|cheat protected)\\\\.$\"],"
               " \"unknown\": \"^Unknown command\","
               " \"line_limit\": 254}"},
};

typedef struct loader {
    run_profile *profile;
    lmsg_buffer text;
    lmsg_buffer *cause;
} loader;

static bool refuse(loader *self, const char *cause) {
    lmsg_buffer_append_text(self->cause, cause);
    return false;
}

static bool read_pattern(loader *self, lmsg_json value, profile_patterns *patterns) {
    lmsg_buffer_clear(&self->text);
    if (!lmsg_json_to_text(value, &self->text)) {
        return refuse(self, "must be a pattern or a list of patterns");
    }
    if (!lmsg_grow(&patterns->items, &patterns->capacity, patterns->count + 1, sizeof(pattern *))) {
        return refuse(self, "needs more memory than there is");
    }
    pattern_error error;
    patterns->items[patterns->count] = pattern_compile(lmsg_buffer_slice(&self->text), 0, &error);
    if (!patterns->items[patterns->count]) {
        lmsg_buffer_printf(self->cause, "has a bad pattern, %s: %s", lmsg_buffer_text(&self->text),
                           error.message);
        return false;
    }
    patterns->count++;
    return true;
}

static bool read_patterns(loader *self, lmsg_json value, profile_patterns *patterns) {
    if (lmsg_json_kind_of(value) != LMSG_JSON_ARRAY) {
        return read_pattern(self, value, patterns);
    }
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(value, &at, nullptr, &item);) {
        if (!read_pattern(self, item, patterns)) {
            return false;
        }
    }
    return true;
}

static bool read_version(loader *self, lmsg_json value) {
    uint64_t version = 0;
    return (lmsg_json_to_u64(value, &version) && version == VERSION) ||
           refuse(self, "must be 1 for this msgcon");
}

static bool read_levels(loader *self, lmsg_json value) {
    static const char SHAPE[] = "must be an object whose keys are " LMSG_LEVEL_CHOICES;
    lmsg_json name;
    lmsg_json patterns;
    if (lmsg_json_kind_of(value) != LMSG_JSON_OBJECT) {
        return refuse(self, SHAPE);
    }
    for (size_t at = 0; lmsg_json_next(value, &at, &name, &patterns);) {
        uint8_t level;
        lmsg_buffer_clear(&self->text);
        lmsg_json_to_text(name, &self->text);
        if (!lmsg_level_parse(lmsg_buffer_slice(&self->text), &level)) {
            return refuse(self, SHAPE);
        }
        if (!read_patterns(self, patterns, &self->profile->levels[level])) {
            return false;
        }
    }
    return true;
}

static bool read_colour_codes(loader *self, lmsg_json value) {
    return read_patterns(self, value, &self->profile->colour_codes);
}

static bool read_failures(loader *self, lmsg_json value) {
    return read_patterns(self, value, &self->profile->failures);
}

static bool read_unknown(loader *self, lmsg_json value) {
    return read_patterns(self, value, &self->profile->unknown);
}

static bool read_echo(loader *self, lmsg_json value) {
    lmsg_buffer *echo = &self->profile->echo;
    lmsg_buffer_clear(echo);
    return (lmsg_json_to_text(value, echo) &&
            strstr(lmsg_buffer_text(echo), PROFILE_MARKER_PLACE) &&
            !strpbrk(lmsg_buffer_text(echo), "\r\n")) ||
           refuse(self, "must be one line with {} for the text to print, such as \"echo {}\"");
}

static bool read_line_limit(loader *self, lmsg_json value) {
    uint64_t limit = 0;
    lmsg_json_to_u64(value, &limit);
    self->profile->line_limit = (size_t)limit;
    return (limit >= SMALLEST_LINE_LIMIT && limit <= LMSG_REQUEST_LIMIT) ||
           refuse(self, "must be a whole number of bytes from 64 to 8388608");
}

static bool read_input(loader *self, lmsg_json value) {
    self->profile->input_is_pty = lmsg_json_is(value, "pty");
    return self->profile->input_is_pty || lmsg_json_is(value, "pipe") ||
           refuse(self, "must be \"pipe\" or \"pty\"");
}

static const struct {
    const char *name;
    bool (*read)(loader *self, lmsg_json value);
} KEYS[] = {
    {"version", read_version},       {"levels", read_levels},   {"colour_codes", read_colour_codes},
    {"failures", read_failures},     {"unknown", read_unknown}, {"echo", read_echo},
    {"line_limit", read_line_limit}, {"input", read_input},
};

static bool read_member(loader *self, lmsg_json name, lmsg_json value) {
    lmsg_suggestion suggestion = {.typed = {name.text.data + 1, name.text.length - 2}};
    const size_t before = self->cause->length;
    lmsg_buffer_printf(self->cause, "%.*s ", LMSG_SLICE_ARGUMENTS(name.text));
    for (size_t i = 0; i < LMSG_COUNT_OF(KEYS); i++) {
        if (lmsg_json_is(name, KEYS[i].name)) {
            const bool read = KEYS[i].read(self, value);
            self->cause->length = read ? before : self->cause->length;
            return read;
        }
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(KEYS[i].name));
    }
    refuse(self, "is no key of a profile");
    lmsg_suggestion_append(&suggestion, self->cause);
    return false;
}

static bool read_json(loader *self, lmsg_slice text) {
    const lmsg_slice mark = LMSG_SLICE("\xef\xbb\xbf");
    text = lmsg_slice_after(text, lmsg_slice_starts_with(text, mark) ? mark.length : 0);
    if (memchr(text.data, '\0', text.length)) {
        return refuse(self, "it is binary or in UTF-16; save it as UTF-8");
    }
    lmsg_json root;
    lmsg_json_error error;
    if (!lmsg_json_parse(text, &root, &error)) {
        size_t line = 1;
        for (size_t i = 0; i < error.offset; i++) {
            line += text.data[i] == '\n';
        }
        lmsg_buffer_printf(self->cause, "line %zu: %s", line, error.cause);
        return false;
    }
    if (lmsg_json_kind_of(root) != LMSG_JSON_OBJECT) {
        return refuse(self, "it must be a JSON object");
    }
    lmsg_json name;
    lmsg_json value;
    for (size_t at = 0; lmsg_json_next(root, &at, &name, &value);) {
        if (!read_member(self, name, value)) {
            return false;
        }
    }
    return true;
}

static bool read_file(loader *self, const char *path, lmsg_buffer *json) {
    file_input input;
    int error = file_input_open(&input, path);
    if (error != 0) {
        lmsg_buffer_printf(self->cause, "%s; use plain, quake3 or a JSON file", strerror(error));
        return false;
    }
    char *room = lmsg_buffer_reserve(json, FILE_LIMIT + 1);
    for (size_t count = 1; room && error == 0 && count > 0 && json->length <= FILE_LIMIT;) {
        error = file_input_read(&input, room + json->length, FILE_LIMIT + 1 - json->length, true,
                                &count);
        json->length += error == 0 ? count : 0;
    }
    file_input_close(&input);
    if (error != 0) {
        return refuse(self, strerror(error));
    }
    return json->length <= FILE_LIMIT || refuse(self, "it has more than 1 MiB");
}

bool profile_load(run_profile *self, const char *name, lmsg_buffer *error) {
    *self = (run_profile){.line_limit = LMSG_REQUEST_LIMIT};
    name = name ? name : BUILT_IN[0].name;
    lmsg_buffer json = {};
    lmsg_buffer cause = {};
    loader loading = {.profile = self, .cause = &cause};
    for (size_t i = 0; i < LMSG_COUNT_OF(BUILT_IN); i++) {
        lmsg_buffer_append_text(&json, strcmp(name, BUILT_IN[i].name) == 0 ? BUILT_IN[i].json : "");
    }
    const bool loaded = (json.length > 0 || read_file(&loading, name, &json)) &&
                        read_json(&loading, lmsg_buffer_slice(&json));
    if (!loaded) {
        lmsg_buffer_printf(error, "cannot use the profile %s: %s", name, lmsg_buffer_text(&cause));
    }
    lmsg_buffer_free(&loading.text);
    lmsg_buffer_free(&cause);
    lmsg_buffer_free(&json);
    return loaded;
}

static void free_patterns(profile_patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++) {
        pattern_destroy(patterns->items[i]);
    }
    lmsg_free(patterns->items);
}

void profile_free(run_profile *self) {
    for (size_t level = 0; level < LMSG_LEVEL_COUNT; level++) {
        free_patterns(&self->levels[level]);
    }
    free_patterns(&self->colour_codes);
    free_patterns(&self->failures);
    free_patterns(&self->unknown);
    lmsg_buffer_free(&self->echo);
}

bool profile_patterns_match(const profile_patterns *patterns, lmsg_slice line) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (pattern_find(patterns->items[i], line, 0) == PATTERN_FOUND) {
            return true;
        }
    }
    return false;
}
