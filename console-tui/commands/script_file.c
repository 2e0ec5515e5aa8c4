/* Reading a script's text into steps. */
#include "commands/script_file.h"

#include "base/allocate.h"
#include "base/suggest.h"
#include "text/escape.h"
#include "text/words.h"

enum {
    COMMENT_TRIES = 64 /* each parses the filter again */
};

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

/* A line ends in LF, CRLF or CR. */
static lmsg_slice take_line(lmsg_slice *text) {
    size_t length = 0;
    while (length < text->length && text->data[length] != '\n' && text->data[length] != '\r') {
        length++;
    }
    const lmsg_slice line = lmsg_slice_first(*text, length);
    *text = lmsg_slice_after(*text, length);
    *text = lmsg_slice_after(*text, lmsg_slice_starts_with(*text, LMSG_SLICE("\r\n")) ? 2 : 1);
    return line;
}

/* Files that were joined have a mark at the start of each part. */
static lmsg_slice without_mark(lmsg_slice line) {
    const lmsg_slice mark = LMSG_SLICE("\xEF\xBB\xBF");
    return lmsg_slice_after(line, lmsg_slice_starts_with(line, mark) ? mark.length : 0);
}

static bool check_encoding(lmsg_slice line, lmsg_buffer *error) {
    if (memchr(line.data, '\0', line.length) ||
        lmsg_slice_starts_with(line, LMSG_SLICE("\xFF\xFE")) ||
        lmsg_slice_starts_with(line, LMSG_SLICE("\xFE\xFF"))) {
        lmsg_buffer_append_text(error,
                                "this is UTF-16 or not text at all; save the script as UTF-8");
        return false;
    }
    const size_t valid = lmsg_utf8_length(line);
    if (valid < line.length) {
        lmsg_buffer_printf(error, "byte %zu is not valid UTF-8; save the script as UTF-8",
                           valid + 1);
        return false;
    }
    return true;
}

static const char *const keywords[] = {[STEP_EXPECT] = "expect",
                                       [STEP_FORBID] = "forbid",
                                       [STEP_ASSERT] = "assert",
                                       [STEP_REFUSE] = "refuse"};

static lmsg_slice first_word(lmsg_slice line) {
    size_t length = 0;
    while (length < line.length && !is_blank(line.data[length])) {
        length++;
    }
    return lmsg_slice_first(line, length);
}

const char *script_step_near_keyword(const script_step *step) {
    lmsg_suggestion suggestion = {.typed = first_word(step->text)};
    for (step_kind kind = STEP_EXPECT; kind <= STEP_REFUSE && step->kind == STEP_COMMAND; kind++) {
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(keywords[kind]));
    }
    return suggestion.best.data;
}

static step_kind take_keyword(lmsg_slice *line) {
    const lmsg_slice word = first_word(*line);
    for (step_kind kind = STEP_EXPECT; kind <= STEP_REFUSE; kind++) {
        if (lmsg_slice_equals_blind(word, lmsg_slice_of(keywords[kind]))) {
            *line = lmsg_slice_trim(lmsg_slice_after(*line, word.length));
            return kind;
        }
    }
    return STEP_COMMAND;
}

/* A '#' that starts a word starts a comment, unless it lies in a quote, a pattern or a group: that
 * is, unless what stands before it is no filter. */
static filter *parse_to_comment(lmsg_slice *text, filter_error *fault) {
    for (size_t at = 0, tries = 0; at < text->length && tries < COMMENT_TRIES; at++) {
        if (text->data[at] == '#' && (at == 0 || is_blank(text->data[at - 1]))) {
            const lmsg_slice before = lmsg_slice_trim(lmsg_slice_first(*text, at));
            filter *parsed = filter_parse(before, fault);
            if (parsed) {
                *text = before;
                return parsed;
            }
            tries++;
        }
    }
    return filter_parse(*text, fault);
}

static bool parse_filter(script_step *step, lmsg_buffer *error) {
    filter_error fault;
    step->filter = parse_to_comment(&step->text, &fault);
    if (!step->filter) {
        filter_error_append(&fault, step->text, error);
    } else if (step->text.length == 0) {
        lmsg_buffer_printf(error, "%s needs a filter",
                           step->kind == STEP_EXPECT ? "expect" : "forbid");
    }
    return step->filter && step->text.length > 0;
}

static bool check_command(lmsg_slice line, lmsg_buffer *error) {
    lmsg_words words = {};
    lmsg_words_status status = LMSG_WORDS_OK;
    size_t position = 0;
    while (status == LMSG_WORDS_OK && position < line.length) {
        status = lmsg_words_read(&words, line, &position);
    }
    lmsg_words_free(&words);
    if (status != LMSG_WORDS_OK) {
        lmsg_words_explain(status, position, error);
    }
    return status == LMSG_WORDS_OK;
}

static bool parse_refusal(script_step *step, lmsg_buffer *error) {
    if (!check_command(step->text, error)) {
        return false;
    }
    lmsg_words words = {};
    size_t position = 0;
    if (lmsg_words_read(&words, step->text, &position) == LMSG_WORDS_OK && words.count >= 2 &&
        words.items[0].quoted) {
        step->refusal = lmsg_slice_copy(words.items[0].text);
        step->text = lmsg_slice_after(step->text, words.items[1].start);
    }
    lmsg_words_free(&words);
    if (!step->refusal) {
        lmsg_buffer_append_text(error, "write `refuse \"TEXT\" COMMAND`, with a part of the "
                                       "command's error in the quotes");
    }
    return step->refusal;
}

static bool parse_line(script_file *self, size_t number, lmsg_slice line, lmsg_buffer *error) {
    if (!check_encoding(line, error)) {
        return false;
    }
    line = lmsg_slice_trim(without_mark(line));
    if (line.length == 0 || line.data[0] == '#') {
        return true;
    }
    if (!lmsg_grow(&self->steps, &self->capacity, self->count + 1, sizeof *self->steps)) {
        lmsg_buffer_append_text(error, "out of memory");
        return false;
    }
    script_step *step = &self->steps[self->count++];
    const step_kind kind = take_keyword(&line);
    *step = (script_step){.kind = kind, .line_number = number, .text = line};
    switch (kind) {
    case STEP_COMMAND:
        return check_command(line, error);
    case STEP_REFUSE:
        return parse_refusal(step, error);
    case STEP_ASSERT:
        return assertion_parse(&step->assertion, line, error);
    default:
        return parse_filter(step, error);
    }
}

bool script_file_parse(script_file *self, const char *name, lmsg_slice text, lmsg_buffer *error) {
    lmsg_buffer cause = {};
    bool is_sound = true;
    size_t number = 0;
    while (is_sound && text.length > 0) {
        is_sound = parse_line(self, ++number, take_line(&text), &cause);
    }
    if (!is_sound) {
        lmsg_buffer_printf(error, "%s:%zu: %s", name, number, lmsg_buffer_text(&cause));
    }
    lmsg_buffer_free(&cause);
    return is_sound;
}

void script_file_free(script_file *self) {
    for (size_t i = 0; i < self->count; i++) {
        filter_destroy(self->steps[i].filter);
        lmsg_free(self->steps[i].refusal);
        assertion_free(&self->steps[i].assertion);
    }
    lmsg_free(self->steps);
    *self = (script_file){};
}
