/* The command tokeniser, and its inverse. */
#include "text/words.h"

#include "base/allocate.h"
#include "text/escape.h"

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool is_bare(char c) {
    return (uint8_t)c > ';' || (!is_blank(c) && c != ';' && c != '"' && c != '\0');
}

static size_t skip_blanks_and_comments(lmsg_slice line, size_t at) {
    bool in_comment = false;
    for (; at < line.length; at++) {
        const char c = line.data[at];
        in_comment = c == '#' || (in_comment && c != '\n');
        if (!in_comment && !is_blank(c)) {
            break;
        }
    }
    return at;
}

/* A name is what can stand bare before an '=', whether it comes in a line or in an argv. */
static size_t name_length_of(lmsg_slice text) {
    const char *equals = text.length > 0 ? memchr(text.data, '=', text.length) : nullptr;
    const char *end = text.data;
    while (equals && end < equals && is_bare(*end)) {
        end++;
    }
    return equals && end == equals && text.data[0] != '#' ? (size_t)(end - text.data) : 0;
}

static lmsg_slice read_bare(lmsg_slice line, size_t *at) {
    const size_t start = *at;
    size_t end = start;
    while (end < line.length && is_bare(line.data[end])) {
        end++;
    }
    *at = end;
    return (lmsg_slice){line.data + start, end - start};
}

/* Reads from an opening quote to just past the closing one. */
static lmsg_words_status read_quoted(lmsg_buffer *storage, lmsg_slice line, size_t *at) {
    for (size_t i = *at + 1;;) {
        const size_t plain = lmsg_unquoted_length(lmsg_slice_after(line, i));
        lmsg_buffer_append(storage, line.data + i, plain);
        i += plain;
        if (i == line.length || (i + 1 == line.length && line.data[i] == '\\')) {
            return LMSG_WORDS_UNCLOSED_QUOTE;
        }
        char byte = line.data[i];
        if (byte == '"') {
            *at = i + 1;
            return LMSG_WORDS_OK;
        }
        const size_t length =
            byte == '\\' ? lmsg_unescape_one(lmsg_slice_after(line, i), &byte) : 1;
        if (length == 0 || byte == '\0') {
            *at = i;
            return length == 0 ? LMSG_WORDS_BAD_ESCAPE : LMSG_WORDS_ZERO_BYTE;
        }
        lmsg_buffer_append_char(storage, byte);
        i += length;
    }
}

/* Leaves word->text.data for `finish` to set, since the storage may still move. */
static lmsg_words_status read_word(lmsg_word *word, lmsg_buffer *storage, lmsg_slice line,
                                   size_t *at) {
    const size_t stored = storage->length;
    const size_t start = *at;
    const lmsg_slice first = read_bare(line, at);
    *word = (lmsg_word){.start = start, .name_length = name_length_of(first)};
    lmsg_buffer_append_slice(storage, first);

    lmsg_words_status status = LMSG_WORDS_OK;
    while (status == LMSG_WORDS_OK && *at < line.length && line.data[*at] == '"') {
        word->quoted = true;
        status = read_quoted(storage, line, at);
        if (status == LMSG_WORDS_OK) {
            lmsg_buffer_append_slice(storage, read_bare(line, at));
        }
    }
    if (status == LMSG_WORDS_OK && *at < line.length && line.data[*at] == '\0') {
        status = LMSG_WORDS_ZERO_BYTE;
    }
    word->end = status == LMSG_WORDS_UNCLOSED_QUOTE ? line.length : *at;
    word->text.length = storage->length - stored;
    lmsg_buffer_append_char(storage, '\0');
    return status;
}

static lmsg_words_status make_room(lmsg_words *words) {
    if (words->count == LMSG_WORD_LIMIT) {
        return LMSG_WORDS_TOO_MANY;
    }
    return lmsg_grow(&words->items, &words->capacity, words->count + 1, sizeof *words->items)
               ? LMSG_WORDS_OK
               : LMSG_WORDS_NO_MEMORY;
}

static lmsg_words_status finish(lmsg_words *words, lmsg_words_status status) {
    if (words->storage.failed) {
        words->count = 0;
        return LMSG_WORDS_NO_MEMORY;
    }
    const char *text = words->storage.data;
    for (size_t i = 0; i < words->count; i++) {
        words->items[i].text.data = text;
        text += words->items[i].text.length + 1;
    }
    return status;
}

lmsg_words_status lmsg_words_read(lmsg_words *words, lmsg_slice line, size_t *position) {
    words->count = 0;
    lmsg_buffer_clear(&words->storage);
    lmsg_words_status status = LMSG_WORDS_OK;
    while (status == LMSG_WORDS_OK) {
        *position = skip_blanks_and_comments(line, *position);
        if (*position == line.length) {
            break;
        }
        if (line.data[*position] == ';') {
            ++*position;
            break;
        }
        status = make_room(words);
        if (status == LMSG_WORDS_OK) {
            status = read_word(&words->items[words->count++], &words->storage, line, position);
        }
    }
    return finish(words, status);
}

lmsg_words_status lmsg_words_unpack(lmsg_words *words, lmsg_slice packed) {
    words->count = 0;
    lmsg_buffer_clear(&words->storage);
    lmsg_buffer_append_slice(&words->storage, packed);
    lmsg_buffer_append_char(&words->storage, '\0');
    for (lmsg_slice rest = packed; rest.length > 0;) {
        const lmsg_words_status status = make_room(words);
        if (status != LMSG_WORDS_OK) {
            return finish(words, status);
        }
        const size_t start = packed.length - rest.length;
        const lmsg_slice text = lmsg_slice_split(&rest, '\0');
        words->items[words->count++] =
            (lmsg_word){text, start, start + text.length, name_length_of(text), false};
    }
    return finish(words, LMSG_WORDS_OK);
}

void lmsg_words_explain(lmsg_words_status status, size_t position, lmsg_buffer *out) {
    const size_t column = position + 1;
    switch (status) {
    case LMSG_WORDS_OK:
        break;
    case LMSG_WORDS_UNCLOSED_QUOTE:
        lmsg_buffer_printf(out, "unclosed quote at column %zu", column);
        break;
    case LMSG_WORDS_BAD_ESCAPE:
        lmsg_buffer_printf(
            out, "unknown escape at column %zu; in quotes use \\\\ \\\" \\t \\n \\r or \\xHH",
            column);
        break;
    case LMSG_WORDS_ZERO_BYTE:
        lmsg_buffer_printf(out, "a zero byte at column %zu; no word may hold one", column);
        break;
    case LMSG_WORDS_TOO_MANY:
        lmsg_buffer_printf(out, "a command may have at most %d words", LMSG_WORD_LIMIT);
        break;
    case LMSG_WORDS_NO_MEMORY:
        lmsg_buffer_append_text(out, "out of memory");
        break;
    }
}

void lmsg_words_free(lmsg_words *words) {
    lmsg_free(words->items);
    lmsg_buffer_free(&words->storage);
    *words = (lmsg_words){};
}

static bool needs_quotes(lmsg_slice text) {
    if (text.length == 0 || text.data[0] == '#') {
        return true;
    }
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (c == ' ' || c == ';' || c == '=' || (uint8_t)c >= 0x80) {
            return true;
        }
    }
    return lmsg_unquoted_length(text) < text.length;
}

void lmsg_words_quote(lmsg_buffer *out, lmsg_slice text) {
    if (needs_quotes(text)) {
        lmsg_escape_quoted(out, text);
    } else {
        lmsg_buffer_append_slice(out, text);
    }
}

void lmsg_words_join(lmsg_buffer *out, const lmsg_word *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const lmsg_word *word = &words[i];
        lmsg_slice text = word->text;
        if (i > 0) {
            lmsg_buffer_append_char(out, ' ');
        }
        if (word->name_length > 0) {
            lmsg_buffer_append(out, text.data, word->name_length + 1);
            text = lmsg_word_value(word);
        }
        lmsg_words_quote(out, text);
    }
}
