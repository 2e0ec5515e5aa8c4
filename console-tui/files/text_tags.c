/* Reading a line's heading. It is a few tags, and ends at the first word of ordinary prose, so
 * "found no error: good" is not an error. */
#include "files/text_tags.h"

#include "base/compiler.h"

enum {
    INFO = 2,
    FIELDS_LIMIT = 512, /* how far into a structured line its level is sought */
    TAG_LIMIT = 8,
    BRACKET_LIMIT = 64,
};

#define ALIAS(name, level) {{name, sizeof(name) - 1}, level}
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
    bool after_number;   /* as in "0 error in 3 files" */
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
            lmsg_lower(name.data[0]) == LEVEL_NAMES[i].name.data[0] &&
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
    uint64_t count;
    self->after_number = lmsg_slice_to_u64(lmsg_slice_first(self->rest, length), &count);
    self->rest = lmsg_slice_after(self->rest, length);
    return true;
}

/* Android's "E/Audio: dead" and "E/Audio( 412): dead", once the letter is taken. */
static bool take_android_tag(heading *self, char letter) {
    static const char LETTERS[] = "VDIWEF";
    const char *found = strchr(LETTERS, letter);
    const lmsg_slice tag = leading_name(lmsg_slice_after(self->rest, 1));
    const lmsg_slice after = lmsg_slice_trim(lmsg_slice_after(self->rest, 1 + tag.length));
    if (found && tag.length > 1 && after.length > 1 &&
        (after.data[0] == ':' ||
         (after.data[0] == '(' && (after.data[1] == ' ' || is_digit(after.data[1]))))) {
        self->level = (uint8_t)(found - LETTERS);
        self->has_level = true;
        self->prefix = tag;
    }
    return false;
}

/* Whether a word is among those of a list that has a blank after each. */
static bool is_among(lmsg_slice word, lmsg_slice list) {
    while (list.length > 0) {
        if (lmsg_slice_equals_blind(word, lmsg_slice_split(&list, ' '))) {
            return true;
        }
    }
    return false;
}

static bool ends_with(lmsg_slice word, lmsg_slice end) {
    return word.length > end.length &&
           lmsg_slice_equals(lmsg_slice_after(word, word.length - end.length), end);
}

/* Whether what follows "Error" tells of one: "loading a.png" does, and "count is 0" and "reporting
 * is on" do not. */
static bool tells_of_failure(lmsg_slice rest) {
    const lmsg_slice word = leading_name(lmsg_slice_after(rest, 1));
    if (!ends_with(word, LMSG_SLICE("ing"))) {
        return is_among(word, LMSG_SLICE("in on at while when during from with failed cannot could "
                                         "unable occurred"));
    }
    const lmsg_slice next = leading_name(lmsg_slice_after(rest, word.length + 2));
    return !is_among(word, LMSG_SLICE("reporting logging handling checking tracking")) ||
           (next.length > 0 &&
            !is_among(next, LMSG_SLICE("is was on off enabled disabled initialized started")));
}

/* A word of prose ends the heading, but a few open the report of a failure. */
static void take_prose(heading *self, lmsg_slice word) {
    if (lmsg_slice_is(word, "Fatal") || lmsg_slice_is(word, "fatal")) {
        if (lmsg_slice_starts_with_blind(self->rest, LMSG_SLICE(" error"))) {
            take_level(self, word);
        }
    } else if (lmsg_slice_is(word, "Error") || lmsg_slice_is(word, "error")) {
        if (!(word.data[0] == 'e' && (self->after_capitals || self->after_number)) &&
            tells_of_failure(self->rest)) {
            take_level(self, word);
        }
    } else if ((lmsg_slice_is(word, "Traceback") &&
                lmsg_slice_starts_with(self->rest, LMSG_SLICE(" (most recent call last)"))) ||
               (lmsg_slice_is(word, "Exception") &&
                lmsg_slice_starts_with(self->rest, LMSG_SLICE(" in thread ")))) {
        take_level(self, LMSG_SLICE("error"));
    }
}

/* The level among a line's `key=value` pairs or JSON members. Quoted text is passed over whole, so
 * a message that mentions a level sets none. */
static void take_fields(heading *self, lmsg_slice line, char sign) {
    bool is_value = false;
    for (line = lmsg_slice_first(line, FIELDS_LIMIT); line.length > 0;) {
        const bool is_quoted = line.data[0] == '"';
        size_t length = is_quoted ? 1 : leading_name(line).length;
        while (is_quoted && length < line.length && line.data[length] != '"') {
            length += line.data[length] == '\\' ? 2 : 1;
        }
        const lmsg_slice word = lmsg_slice_after(lmsg_slice_first(line, length), is_quoted);
        line = lmsg_slice_after(line, length == 0 ? 1 : length + is_quoted);
        if (is_value) {
            take_level(self, word);
            return;
        }
        is_value = line.length > 0 && line.data[0] == sign &&
                   is_among(word, LMSG_SLICE("level lvl severity levelname log.level"));
        line = is_value ? lmsg_slice_trim(lmsg_slice_after(line, 1)) : line;
    }
}

static bool take_word(heading *self) {
    const lmsg_slice name = leading_name(self->rest);
    if (name.length == 0 || self->has_level) {
        return false;
    }
    const lmsg_slice from_name = self->rest;
    self->rest = lmsg_slice_after(self->rest, name.length);
    if (lmsg_slice_starts_with(self->rest, LMSG_SLICE("="))) {
        take_fields(self, from_name, '=');
        return false;
    }
    if (name.length == 1 && lmsg_slice_starts_with(self->rest, LMSG_SLICE("/"))) {
        return take_android_tag(self, name.data[0]);
    }
    if (lmsg_slice_starts_with(self->rest, LMSG_SLICE(":"))) {
        const bool names_a_line = self->rest.length > 1 && is_digit(self->rest.data[1]);
        if (!take_level(self, name) && !names_a_line && self->prefix.length == 0) {
            self->prefix = name;
        }
        return true;
    }
    if (!is_in_capitals(name)) {
        take_prose(self, name);
        return false;
    }
    self->after_capitals = self->after_capitals || !take_level(self, name);
    return true;
}

/* The bytes at the front that only part two tags. A no-break space is a blank. */
static size_t gap_length(lmsg_slice text) {
    if (text.length == 0 || (uint8_t)text.data[0] < 0x80) {
        const char c = (char)(text.length > 0 ? text.data[0] : '\0');
        return c == ' ' || c == '\t' || c == ':' || c == '|' || c == '*' || c == '-';
    }
    if (lmsg_slice_starts_with(text, LMSG_SLICE("\xc2\xa0"))) {
        return 2;
    }
    return lmsg_slice_starts_with(text, LMSG_SLICE("\xe2\x80\xaf")) ? 3 : 0;
}

static bool take_tag(heading *self) {
    for (size_t length; (length = gap_length(self->rest)) > 0;) {
        self->rest = lmsg_slice_after(self->rest, length);
    }
    switch (self->rest.length > 0 ? self->rest.data[0] : '\0') {
    case '\0':
        return false;
    case '{':
        take_fields(self, self->rest, ':');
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
