/* Reading a line's heading. It is a few tags, and ends at the first word of ordinary prose, so
 * "found no error: good" is not an error. */
#include "files/text_tags.h"

#include "base/compiler.h"

enum {
    INFO = 2,
    TAG_LIMIT = 8,
    BRACKET_LIMIT = 64,
};

#define ALIAS(name, level) \
    { {name, sizeof(name) - 1}, level }
static const struct {
    lmsg_slice name;
    uint8_t level;
} LEVEL_NAMES[] = {
    ALIAS("trace", 0),  ALIAS("trc", 0),     ALIAS("veryverbose", 0), ALIAS("debug", 1),
    ALIAS("dbg", 1),    ALIAS("verbose", 1), ALIAS("info", 2),        ALIAS("inf", 2),
    ALIAS("notice", 2), ALIAS("display", 2), ALIAS("warn", 3),        ALIAS("warning", 3),
    ALIAS("wrn", 3),    ALIAS("error", 4),   ALIAS("err", 4),         ALIAS("severe", 4),
    ALIAS("fatal", 5),  ALIAS("ftl", 5),     ALIAS("critical", 5),    ALIAS("crit", 5),
    ALIAS("panic", 5),
};

typedef struct heading {
    lmsg_slice rest;
    bool has_level;
    bool after_capitals; /* as in "SCRIPT ERROR:", where only the colon makes it a tag */
    uint8_t level;
    lmsg_slice bracketed; /* the first name in brackets */
    lmsg_slice prefix;    /* the first name with a colon: a channel only if a level follows */
} heading;

static bool is_letter(char c) {
    return lmsg_lower(c) >= 'a' && lmsg_lower(c) <= 'z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static lmsg_slice leading_name(lmsg_slice text) {
    size_t length = 0;
    text =
        lmsg_slice_first(text, text.length > 0 && is_letter(text.data[0]) ? TEXT_CHANNEL_LIMIT : 0);
    while (length < text.length &&
           (is_letter(text.data[length]) || is_digit(text.data[length]) ||
            text.data[length] == '_' || text.data[length] == '.' || text.data[length] == '-')) {
        length++;
    }
    return lmsg_slice_first(text, length);
}

static bool is_in_capitals(lmsg_slice name) {
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] >= 'a') {
            return false;
        }
    }
    return true;
}

/* Whether it names a level. The first that does counts. */
static bool take_level(heading *self, lmsg_slice name) {
    for (size_t i = 0; i < LMSG_COUNT_OF(LEVEL_NAMES); i++) {
        if (name.length == LEVEL_NAMES[i].name.length &&
            lmsg_slice_equals_blind(name, LEVEL_NAMES[i].name)) {
            self->level = self->has_level ? self->level : LEVEL_NAMES[i].level;
            self->has_level = true;
            return true;
        }
    }
    return false;
}

/* Inside there may be a name, a level, or a level beside something else: "[main/WARN]". */
static bool take_bracket(heading *self, char closer) {
    const lmsg_slice near = lmsg_slice_first(self->rest, BRACKET_LIMIT);
    const char *end = memchr(near.data, closer, near.length);
    if (!end) {
        return false;
    }
    const lmsg_slice inside =
        lmsg_slice_trim((lmsg_slice){near.data + 1, (size_t)(end - near.data) - 1});
    self->rest = lmsg_slice_after(self->rest, (size_t)(end - near.data) + 1);
    if (inside.length > 0 && leading_name(inside).length == inside.length) {
        if (!take_level(self, inside) && closer == ']' && self->bracketed.length == 0) {
            self->bracketed = inside;
        }
        return true;
    }
    for (lmsg_slice rest = inside; rest.length > 0;) {
        const lmsg_slice name = leading_name(rest);
        if (name.length > 0 && is_in_capitals(name)) {
            take_level(self, name);
        }
        rest = lmsg_slice_after(rest, name.length + 1);
    }
    return true;
}

/* A date, a time or a line number. */
static bool take_number(heading *self) {
    size_t length = 0;
    while (length < self->rest.length &&
           ((self->rest.data[length] >= '+' && self->rest.data[length] <= ':') ||
            self->rest.data[length] == 'T' || self->rest.data[length] == 'Z')) {
        length++;
    }
    self->rest = lmsg_slice_after(self->rest, length);
    return true;
}

static bool take_word(heading *self) {
    const lmsg_slice name = leading_name(self->rest);
    if (name.length == 0 || self->has_level) {
        return false;
    }
    self->rest = lmsg_slice_after(self->rest, name.length);
    if (lmsg_slice_starts_with(self->rest, LMSG_SLICE(":"))) {
        const bool names_a_line = self->rest.length > 1 && is_digit(self->rest.data[1]);
        if (!take_level(self, name) && !names_a_line && self->prefix.length == 0) {
            self->prefix = name;
        }
        return true;
    }
    if (lmsg_slice_is(name, "Fatal") || lmsg_slice_is(name, "fatal")) {
        return lmsg_slice_starts_with_blind(self->rest, LMSG_SLICE(" error")) &&
               take_level(self, name);
    }
    if (!is_in_capitals(name)) {
        return false;
    }
    self->after_capitals = self->after_capitals || !take_level(self, name);
    return true;
}

static bool take_tag(heading *self) {
    while (self->rest.length > 0 && self->rest.data[0] != '\0' &&
           strchr(" \t:|*-", self->rest.data[0])) {
        self->rest = lmsg_slice_after(self->rest, 1);
    }
    switch (self->rest.length > 0 ? self->rest.data[0] : '\0') {
    case '\0':
        return false;
    case '[':
        return take_bracket(self, ']');
    case '<':
        return take_bracket(self, '>');
    case '(':
        return take_bracket(self, ')');
    default:
        return is_digit(self->rest.data[0]) ? take_number(self) : take_word(self);
    }
}

text_tags text_tags_read(lmsg_slice line) {
    heading read = {.rest = line, .level = INFO};
    for (size_t count = 0; count < TAG_LIMIT && take_tag(&read); count++) {
    }
    if (read.bracketed.length > 0) {
        return (text_tags){read.level, read.bracketed};
    }
    const bool has_prefix = read.has_level && read.prefix.length > 0;
    return (text_tags){read.level, has_prefix ? read.prefix : LMSG_SLICE(TEXT_DEFAULT_CHANNEL)};
}
