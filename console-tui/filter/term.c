/* Reading one term of a filter: a word, a pattern, or a column's or a field's comparison. */
#include "filter/field.h"

#include "base/level.h"
#include "base/suggest.h"
#include "text/escape.h"

static const struct column {
    const char *name;
    node_kind kind;
    uint32_t needs;
} COLUMNS[] = {
    {"level", NODE_LEVEL, FILTER_NEEDS_LEVEL},    {"seq", NODE_SEQ, FILTER_NEEDS_SEQ},
    {"frame", NODE_FRAME, FILTER_NEEDS_FRAME},    {"channel", NODE_CHANNEL, FILTER_NEEDS_CHANNEL},
    {"type", NODE_TYPE, FILTER_NEEDS_TYPE},       {"thread", NODE_THREAD, FILTER_NEEDS_THREAD},
    {"source", NODE_SOURCE, FILTER_NEEDS_SOURCE}, {"game", NODE_GAME, FILTER_NEEDS_GAME},
};

/* The longer of two that start alike comes first. */
static const struct sign {
    const char *text;
    uint32_t accepted;
} SIGNS[] = {
    {"<=", ORDER_LESS | ORDER_EQUAL},
    {">=", ORDER_GREATER | ORDER_EQUAL},
    {"!=", ORDER_DIFFERENT},
    {"==", ORDER_EQUAL},
    {"<", ORDER_LESS},
    {">", ORDER_GREATER},
    {"=", ORDER_EQUAL},
    {":", ORDER_EQUAL},
};

static lmsg_slice rest_of(const parser *from) {
    return lmsg_slice_after(from->text, from->at);
}

static bool read_quoted(parser *from, lmsg_buffer *out) {
    const size_t opening = from->at++;
    for (lmsg_slice rest; (rest = rest_of(from)).length > 0;) {
        char byte = rest.data[0];
        if (byte == '"') {
            from->at++;
            return true;
        }
        const size_t length = byte == '\\' ? lmsg_unescape_one(rest, &byte) : 1;
        if (length == 0) {
            return filter_fail(from->error, from->text, from->at,
                               "unknown escape; write \\\\ for a backslash");
        }
        lmsg_buffer_append_char(out, byte);
        from->at += length;
    }
    return filter_fail(from->error, from->text, opening, "this quote is never closed");
}

/* Reads up to a blank or a closing parenthesis. One that the word itself opened is part of it. A
 * bare `|` is nearly always meant as "or", and as text it would silently match nothing. */
static bool read_word(parser *from, lmsg_buffer *out) {
    size_t open = 0;
    while (from->at < from->text.length) {
        const char byte = from->text.data[from->at];
        if (filter_is_blank(byte) || (byte == ')' && open == 0)) {
            break;
        }
        if (byte == '|') {
            return filter_fail(from->error, from->text, from->at,
                               "for either, write a or b, or the pattern /a|b/; to look for a |, "
                               "put it in quotes");
        }
        if (byte != '"') {
            open = open + (byte == '(') - (byte == ')');
            lmsg_buffer_append_char(out, byte);
            from->at++;
        } else if (!read_quoted(from, out)) {
            return false;
        }
    }
    return !out->failed || filter_fail(from->error, from->text, from->at, "out of memory");
}

static bool compile(parser *from, node *term) {
    pattern_error error;
    term->kind = NODE_TEXT;
    term->needs = FILTER_NEEDS_BODY;
    term->pattern = pattern_compile(lmsg_buffer_slice(&term->value), term->pattern_flags, &error);
    const size_t offset = term->pattern_flags & PATTERN_LITERAL ? 0 : error.offset;
    return term->pattern ||
           filter_fail(from->error, from->text, term->value_offset + offset, "%s", error.message);
}

static bool parse_word(parser *from, node *term) {
    term->value_offset = from->at;
    if (!read_word(from, &term->value)) {
        return false;
    }
    const bool has_capital = pattern_has_capital(lmsg_buffer_slice(&term->value));
    term->pattern_flags = PATTERN_LITERAL | (has_capital ? 0 : PATTERN_BLIND);
    return compile(from, term);
}

static bool parse_pattern(parser *from, node *term) {
    const size_t opening = from->at++;
    const lmsg_slice rest = rest_of(from);
    size_t length = 0;
    while (length < rest.length && rest.data[length] != '/') {
        length += rest.data[length] == '\\' ? 2 : 1;
    }
    if (length >= rest.length) {
        return filter_fail(from->error, from->text, opening,
                           "this pattern has no closing /; put a path in quotes");
    }
    term->value_offset = from->at;
    lmsg_buffer_append(&term->value, rest.data, length);
    from->at += length + 1;
    if (lmsg_slice_starts_with(rest_of(from), LMSG_SLICE("i"))) {
        term->pattern_flags = PATTERN_BLIND;
        from->at++;
    }
    const lmsg_slice after = rest_of(from);
    if (after.length > 0 && !filter_is_blank(after.data[0]) && after.data[0] != ')') {
        return filter_fail(
            from->error, from->text, from->at,
            "only i may follow a pattern; write \\/ inside one, or put a path in quotes");
    }
    return compile(from, term);
}

static bool finish_column(parser *from, node *term) {
    const lmsg_slice value = lmsg_buffer_slice(&term->value);
    uint8_t level;
    switch (term->kind) {
    case NODE_LEVEL:
        if (!lmsg_level_parse(value, &level)) {
            return filter_fail(from->error, from->text, term->value_offset,
                               "\"%.*s\" is not a level; use " LMSG_LEVEL_CHOICES,
                               LMSG_SLICE_ARGUMENTS(lmsg_utf8_first(value, 64)));
        }
        term->number = level;
        return true;
    case NODE_SEQ:
    case NODE_FRAME:
        return lmsg_slice_to_u64(value, &term->number) ||
               filter_fail(from->error, from->text, term->value_offset, "%.*s needs a whole number",
                           LMSG_SLICE_ARGUMENTS(term->name));
    default:
        return term->accepted == ORDER_EQUAL || term->accepted == ORDER_DIFFERENT ||
               filter_fail(from->error, from->text,
                           (size_t)(term->name.data - from->text.data) + term->name.length,
                           "%.*s is a name, so use a colon; a field of that name is .%.*s",
                           LMSG_SLICE_ARGUMENTS(term->name), LMSG_SLICE_ARGUMENTS(term->name));
    }
}

static bool finish_field(parser *from, node *term) {
    term->field = field_term_create(lmsg_buffer_slice(&term->value));
    if (!term->field) {
        return filter_fail(from->error, from->text, from->at, "out of memory");
    }
    return term->accepted == ORDER_EQUAL || term->accepted == ORDER_DIFFERENT ||
           field_term_is_numeric(term->field) ||
           filter_fail(from->error, from->text, term->value_offset,
                       "only a number can be less or greater; to look for text, put it in quotes");
}

static bool parse_value(parser *from, node *term) {
    lmsg_buffer word = {};
    term->value_offset = from->at;
    const bool read = read_word(from, &word);
    const lmsg_slice value = lmsg_buffer_slice(&word);
    char *to = lmsg_buffer_reserve(&term->value, LMSG_ESCAPE_GROWTH * value.length);
    if (to) {
        term->value.length = (size_t)(lmsg_escape_to(to, value, term->kind == NODE_FIELD) - to);
    }
    lmsg_buffer_free(&word);
    if (!read) {
        return false;
    }
    if (from->at == term->value_offset) {
        return filter_fail(from->error, from->text, from->at,
                           "a value must follow, with no blank before it");
    }
    return term->kind == NODE_FIELD ? finish_field(from, term) : finish_column(from, term);
}

/* The length of the column's or field's name at the front, or 0. */
static size_t name_length(lmsg_slice text) {
    size_t length = 0;
    for (; length < text.length; length++) {
        const char c = lmsg_lower(text.data[length]);
        const bool starts = (c >= 'a' && c <= 'z') || c == '_' || (uint8_t)c >= 0x80;
        const bool follows = (c >= '0' && c <= '9') || (c != '\0' && strchr(".[]-", c));
        if (!starts && !(follows && length > 0)) {
            break;
        }
    }
    return length > 0 && text.data[length - 1] == '-' ? 0 : length; /* `entity->id` is a word */
}

static const struct sign *sign_at(lmsg_slice text) {
    for (size_t i = 0; i < LMSG_COUNT_OF(SIGNS); i++) {
        if (lmsg_slice_starts_with(text, lmsg_slice_of(SIGNS[i].text))) {
            return &SIGNS[i];
        }
    }
    return nullptr;
}

/* Parses a word that starts with NAME: as text, unless it reads as a mistyped column's term. */
static bool parse_labelled_word(parser *from, node *term, lmsg_slice after_colon) {
    lmsg_suggestion column = {.typed = term->name};
    for (size_t i = 0; i < LMSG_COUNT_OF(COLUMNS); i++) {
        lmsg_suggestion_consider(&column, lmsg_slice_of(COLUMNS[i].name));
    }
    if (column.best.length == 0 || after_colon.length == 0 ||
        filter_is_blank(after_colon.data[0]) || strchr(":)", after_colon.data[0])) {
        return parse_word(from, term);
    }
    return filter_fail(
        from->error, from->text, from->at,
        "no column \"%.*s\"; did you mean \"%.*s\"? To look for text, put it in quotes",
        LMSG_SLICE_ARGUMENTS(term->name), LMSG_SLICE_ARGUMENTS(column.best));
}

bool term_parse(parser *from, node *term) {
    lmsg_slice rest = rest_of(from);
    if (rest.data[0] == '/') {
        return parse_pattern(from, term);
    }
    if (rest.data[0] != ':' && sign_at(rest) &&
        (rest.length == strlen(sign_at(rest)->text) ||
         filter_is_blank(rest.data[strlen(sign_at(rest)->text)]))) {
        return filter_fail(from->error, from->text, from->at,
                           "write a comparison with no blanks, as in amount>50");
    }
    const bool is_field = rest.data[0] == '.';
    rest = lmsg_slice_after(rest, is_field);
    term->name = lmsg_slice_first(rest, name_length(rest));
    term->kind = NODE_FIELD;
    term->needs = FILTER_NEEDS_BODY;
    for (size_t i = 0; i < LMSG_COUNT_OF(COLUMNS) && !is_field; i++) {
        if (lmsg_slice_equals_blind(term->name, lmsg_slice_of(COLUMNS[i].name))) {
            term->kind = COLUMNS[i].kind;
            term->needs = COLUMNS[i].needs;
        }
    }
    rest = lmsg_slice_after(rest, term->name.length);
    const struct sign *sign = term->name.length > 0 ? sign_at(rest) : nullptr;
    term->is_loose = sign && sign->text[0] == ':';
    if (!sign || lmsg_slice_starts_with(rest, LMSG_SLICE("::")) || (term->is_loose && is_field)) {
        return parse_word(from, term);
    }
    if (term->is_loose && term->kind == NODE_FIELD) {
        return parse_labelled_word(from, term, lmsg_slice_after(rest, 1));
    }
    term->accepted = sign->accepted;
    from->at += is_field + term->name.length + strlen(sign->text);
    return parse_value(from, term);
}
