/* Working out a word's, a pattern's or a field's needles. Wherever in doubt, it gives none. */
#include "filter/needles.h"

#include "base/bounds.h"
#include "base/compiler.h"
#include "filter/cases.h"
#include "filter/pattern.h"
#include "text/utf8.h"

/* The bytes that logs are full of, the commonest first. Any other is rarer still. */
static const char COMMON[] = "012\t:.-3456789te aionrslcdmgzhpu=fbyw_kvx";

static size_t rarity(char byte) {
    const char *found = memchr(COMMON, lmsg_lower(byte), sizeof COMMON - 1);
    return found ? (size_t)(found - COMMON) : sizeof COMMON;
}

static uint8_t rarest(const needle *item, size_t except, size_t also_except) {
    uint8_t best = 0;
    size_t best_score = 0;
    for (uint8_t at = 0; at < item->length; at++) {
        const size_t score = at == except || at == also_except ? 0 : rarity(item->text[at]) + 1;
        best = score > best_score ? at : best;
        best_score = LMSG_MAX(score, best_score);
    }
    return best;
}

/* Besides its rarest bytes it probes the far end, which is the likeliest to be in another word. */
static void add(needles *self, lmsg_slice text) {
    needle *item = &self->items[self->count++];
    memcpy(item->text, text.data, text.length);
    item->length = (uint8_t)text.length;
    item->probes[0] = rarest(item, SIZE_MAX, SIZE_MAX);
    item->probes[1] = (uint8_t)(2 * item->probes[0] >= item->length ? 0 : item->length - 1);
    item->probes[2] = rarest(item, item->probes[0], item->probes[1]);
}

/* How seldom a line is likely to hold one of them. Those with a tab hardly ever occur. */
static size_t worth(const needles *self) {
    size_t least = self->count ? SIZE_MAX : 0;
    for (size_t i = 0; i < self->count; i++) {
        const needle *item = &self->items[i];
        least = memchr(item->text, '\t', item->length) ? least : LMSG_MIN(least, item->length);
    }
    return least;
}

void needles_and(needles *self, const needles *other) {
    if (worth(other) > worth(self)) {
        *self = *other;
    }
}

void needles_or(needles *self, const needles *other) {
    if (self->count == 0 || other->count == 0 || self->count + other->count > NEEDLE_LIMIT) {
        self->count = 0;
        return;
    }
    memcpy(self->items + self->count, other->items, other->count * sizeof(needle));
    self->count += other->count;
}

needles needles_of_field(lmsg_slice name) {
    char text[NEEDLE_LENGTH_LIMIT];
    const size_t length = LMSG_MIN(name.length, sizeof text - 1);
    memcpy(text, name.data + name.length - length, length);
    text[length] = '=';
    needles found = {};
    add(&found, (lmsg_slice){text, length + 1});
    return found;
}

/* A run of bytes that a match must hold, while it is being gathered. */
typedef struct run {
    char text[NEEDLE_LENGTH_LIMIT];
    size_t length;
    bool folds_unicode; /* so that k also matches the Kelvin sign, and s the long s */
    needles best;
} run;

static void end_run(run *self) {
    const lmsg_slice text = lmsg_slice_trim((lmsg_slice){self->text, self->length});
    self->length = 0;
    if (text.length < 2) {
        return;
    }
    needles found = {};
    add(&found, text);
    /* Its first blank may be the one in `TYPE BODY`. The raw line then has a tab after the type and
     * another before the body, so the longer side is sought too, with its tab. */
    const char *blank = memchr(text.data, ' ', text.length);
    if (blank) {
        const size_t before = (size_t)(blank - text.data);
        self->text[blank - self->text] = '\t';
        add(&found, 2 * before >= text.length ? lmsg_slice_first(text, before + 1)
                                              : lmsg_slice_after(text, before));
    }
    needles_and(&self->best, &found);
}

/* Takes a character off the front of text that is not empty, or one byte if that is invalid. */
static lmsg_slice take_character(lmsg_slice *text, uint32_t *character) {
    *character = LMSG_REPLACEMENT;
    const size_t length = lmsg_utf8_decode(*text, character);
    const lmsg_slice bytes = lmsg_slice_first(*text, LMSG_MAX(length, 1));
    *text = lmsg_slice_after(*text, bytes.length);
    return bytes;
}

static void extend_run(run *self, lmsg_slice bytes, uint32_t character) {
    const bool may_be_escaped = character < ' ' || character == '\\' || character == '"';
    const bool has_other_forms =
        self->folds_unicode &&
        (character < 0x80 ? strchr("ks", lmsg_lower(bytes.data[0])) != nullptr
                          : !cases_are_none(character));
    if (may_be_escaped || has_other_forms || self->length + bytes.length > sizeof self->text) {
        end_run(self);
    } else {
        memcpy(self->text + self->length, bytes.data, bytes.length);
        self->length += bytes.length;
    }
}

/* For a word of letters that all have other forms: each spelling of two that stand side by side. */
static needles needles_of_spellings(lmsg_slice word) {
    needles found = {};
    cases first = {};
    for (word = lmsg_utf8_first(word, NEEDLE_LENGTH_LIMIT); word.length > 0 && found.count == 0;) {
        uint32_t character;
        take_character(&word, &character);
        const cases second = cases_of(character);
        const size_t count = first.count * second.count;
        for (size_t i = 0; count <= NEEDLE_LIMIT && i < count; i++) {
            char text[2 * LMSG_UTF8_LIMIT];
            char *end = lmsg_utf8_encode(text, first.forms[i / second.count]);
            end = lmsg_utf8_encode(end, second.forms[i % second.count]);
            add(&found, (lmsg_slice){text, (size_t)(end - text)});
        }
        first = second;
    }
    return found;
}

/* ---- Patterns ---- */

typedef struct scanner {
    lmsg_slice rest;
    bool blind;
    bool baffled; /* it met something that may change what the rest means */
    size_t depth;
} scanner;

static char peek(const scanner *self) {
    return (char)(self->rest.length > 0 ? self->rest.data[0] : '\0');
}

static char take(scanner *self) {
    const char byte = peek(self);
    self->baffled |= byte == '\0';
    self->rest = lmsg_slice_after(self->rest, 1);
    return byte;
}

static bool accept(scanner *self, const char *text) {
    const bool there = lmsg_slice_starts_with(self->rest, lmsg_slice_of(text));
    self->rest = lmsg_slice_after(self->rest, there ? strlen(text) : 0);
    return there;
}

/* After a backslash: the character that it makes literal, or 0. */
static uint32_t take_escape(scanner *self, lmsg_slice *bytes) {
    const char byte = peek(self);
    const char lower = lmsg_lower(byte);
    if (byte == '\0' || (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9')) {
        take(self);
        self->baffled |= !strchr("dDwWsSbBhHvVAzZRtnr", byte);
        return '\0';
    }
    uint32_t character;
    *bytes = take_character(&self->rest, &character);
    return character;
}

static void skip_class(scanner *self) {
    accept(self, "^");
    accept(self, "]");
    for (char byte; !self->baffled && (byte = take(self)) != ']';) {
        self->baffled |= byte == '[';
        if (byte == '\\') {
            take_escape(self, &(lmsg_slice){});
        }
    }
}

/* Takes the quantifiers that follow, and says whether there were any. */
static bool take_quantifiers(scanner *self) {
    const size_t before = self->rest.length;
    while (!self->baffled && peek(self) != '\0' && strchr("?*+{", peek(self))) {
        if (take(self) == '{') {
            while ((peek(self) >= '0' && peek(self) <= '9') || peek(self) == ',') {
                take(self);
            }
            self->baffled |= take(self) != '}';
        }
    }
    return self->rest.length != before;
}

static needles scan_alternatives(scanner *self);

static needles scan_group(scanner *self) {
    const bool looks_around =
        accept(self, "?=") || accept(self, "?!") || accept(self, "?<=") || accept(self, "?<!");
    if (!looks_around && !accept(self, "?:")) {
        self->baffled |= peek(self) == '?' || peek(self) == '*';
    }
    self->baffled |= ++self->depth > LMSG_DEPTH_LIMIT;
    const needles inside = scan_alternatives(self);
    self->depth--;
    self->baffled |= take(self) != ')';
    return take_quantifiers(self) || looks_around ? (needles){} : inside;
}

static needles scan_sequence(scanner *self) {
    run gathered = {.folds_unicode = self->blind};
    while (!self->baffled && self->rest.length > 0 && peek(self) != '|' && peek(self) != ')') {
        uint32_t literal;
        lmsg_slice bytes = take_character(&self->rest, &literal);
        self->baffled |= literal == '\0';
        if (literal == '(') {
            const needles group = scan_group(self);
            needles_and(&gathered.best, &group);
            literal = '\0';
        } else if (literal == '[') {
            skip_class(self);
            literal = '\0';
        } else if (literal == '\\') {
            literal = take_escape(self, &bytes);
        } else if (literal == '.' || literal == '^' || literal == '$') {
            literal = '\0';
        }
        extend_run(&gathered, bytes, take_quantifiers(self) ? '\0' : literal);
    }
    end_run(&gathered);
    return gathered.best;
}

static needles scan_alternatives(scanner *self) {
    needles found = scan_sequence(self);
    while (!self->baffled && accept(self, "|")) {
        const needles other = scan_sequence(self);
        needles_or(&found, &other);
    }
    return found;
}

needles needles_of_text(lmsg_slice source, uint32_t flags) {
    const bool blind = flags & PATTERN_BLIND;
    if (!(flags & PATTERN_LITERAL)) {
        scanner reading = {.rest = source, .blind = blind};
        const needles found = scan_alternatives(&reading);
        return reading.baffled ? (needles){} : found;
    }
    run gathered = {};
    for (size_t i = 0; i < source.length; i++) {
        gathered.folds_unicode |= blind && (uint8_t)source.data[i] >= 0x80;
    }
    for (lmsg_slice rest = source; rest.length > 0;) {
        uint32_t character;
        const lmsg_slice bytes = take_character(&rest, &character);
        extend_run(&gathered, bytes, character);
    }
    end_run(&gathered);
    return gathered.best.count == 0 && gathered.folds_unicode ? needles_of_spellings(source)
                                                              : gathered.best;
}
