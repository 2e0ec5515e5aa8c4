/* A signature: reading one from its text, and handing words to its shapes. */
#include "control/signature.h"

#include "base/allocate.h"
#include "base/suggest.h"
#include "control/refuse.h"

#include <lmsg.h>

/* Takes "[", "]" and "=DEFAULT" off an optional argument. False if the brackets do not pair. */
static bool unwrap(lmsg_slice *text, lmsg_slice *preset) {
    size_t depth = 0;
    for (size_t i = 0; i < text->length; i++) {
        depth += text->data[i] == '[';
        if (text->data[i] == ']' && --depth == 0) {
            const lmsg_slice after = lmsg_slice_after(*text, i + 1);
            *preset = lmsg_slice_after(after, 1);
            *text = (lmsg_slice){text->data + 1, i - 1};
            return after.length == 0 || after.data[0] == '=';
        }
    }
    return false;
}

static int read_preset(lmsg_shape *shape, lmsg_slice preset, lmsg_buffer *error) {
    shape->preset = lmsg_slice_copy(preset);
    if (!shape->preset) {
        return LMSG_ERROR_MEMORY;
    }
    lmsg_small_value value;
    return lmsg_shape_parse(shape, lmsg_slice_of(shape->preset), true, &value, error)
               ? 0
               : LMSG_ERROR_INVALID;
}

static int read_argument(lmsg_shape *shape, lmsg_slice whole, bool is_last, lmsg_buffer *error) {
    lmsg_slice text = whole;
    lmsg_slice preset = {};
    shape->optional = lmsg_slice_starts_with(text, LMSG_SLICE("["));
    if (shape->optional && !unwrap(&text, &preset)) {
        return lmsg_invalid(error, whole, "should read [NAME:RULES] or [NAME:RULES]=DEFAULT");
    }
    shape->rest = text.length > 3 && lmsg_slice_is(lmsg_slice_after(text, text.length - 3), "...");
    text.length -= shape->rest ? 3 : 0;
    const lmsg_slice name = lmsg_slice_split(&text, ':');
    const int status = lmsg_shape_init(shape, name, text, "", 0, 0, error);
    if (status != 0) {
        return status;
    }
    if (shape->rest && (!is_last || !lmsg_value_is_text(&shape->type))) {
        return lmsg_invalid(error, whole,
                            "takes the remaining words, so it must be last, and a string");
    }
    return preset.length > 0 ? read_preset(shape, preset, error) : 0;
}

static int read_arguments(lmsg_signature *signature, const lmsg_words *words, lmsg_buffer *error) {
    if (words->count > LMSG_FIELD_LIMIT) {
        lmsg_buffer_printf(error, "a command may have at most %d arguments", LMSG_FIELD_LIMIT);
        return LMSG_ERROR_FULL;
    }
    signature->shapes = lmsg_allocate(words->count * sizeof *signature->shapes);
    int status = signature->shapes ? 0 : LMSG_ERROR_MEMORY;
    for (size_t i = 0; i < words->count && status == 0; i++) {
        lmsg_shape *shape = &signature->shapes[signature->count++];
        status = read_argument(shape, words->items[i].text, i + 1 == words->count, error);
        if (status == 0 && lmsg_signature_find(signature, lmsg_slice_of(shape->name)) < i) {
            status = lmsg_invalid(error, lmsg_slice_of(shape->name), "names two arguments");
        }
    }
    return status;
}

int lmsg_signature_read(lmsg_signature *signature, const char *arguments, lmsg_buffer *error) {
    const lmsg_slice text = lmsg_slice_of(arguments);
    lmsg_words words = {};
    size_t position = 0;
    const lmsg_words_status read = lmsg_words_read(&words, text, &position);
    int status;
    if (read != LMSG_WORDS_OK) {
        lmsg_words_explain(read, position, error);
        status = read == LMSG_WORDS_NO_MEMORY ? LMSG_ERROR_MEMORY : LMSG_ERROR_INVALID;
    } else if (position < text.length) {
        status = lmsg_invalid(error, text, "should have only blanks between its arguments");
    } else {
        status = read_arguments(signature, &words, error);
    }
    lmsg_words_free(&words);
    return status;
}

void lmsg_signature_free(lmsg_signature *signature) {
    for (size_t i = 0; i < signature->count; i++) {
        lmsg_shape_free(&signature->shapes[i]);
    }
    lmsg_free(signature->shapes);
}

size_t lmsg_signature_find(const lmsg_signature *signature, lmsg_slice name) {
    size_t found = signature->count;
    for (size_t i = 0; i < signature->count; i++) {
        const lmsg_slice own = lmsg_slice_of(signature->shapes[i].name);
        if (lmsg_slice_equals(own, name)) {
            return i;
        }
        if (found == signature->count && lmsg_slice_equals_blind(own, name)) {
            found = i;
        }
    }
    return found;
}

void lmsg_signature_write_usage(lmsg_buffer *out, const lmsg_signature *signature) {
    for (size_t i = 0; i < signature->count; i++) {
        const lmsg_shape *shape = &signature->shapes[i];
        lmsg_buffer_append_text(out, shape->optional ? " [" : " ");
        for (const char *c = shape->name; *c; c++) {
            const bool raise = *c >= 'a' && *c <= 'z' && shape->name[0] != '-';
            lmsg_buffer_append_char(out, (char)(raise ? *c - ('a' - 'A') : *c));
        }
        lmsg_buffer_append_text(out, shape->rest ? "..." : "");
        lmsg_buffer_append_text(out, shape->optional ? "]" : "");
    }
}

size_t lmsg_signature_place(const lmsg_signature *signature, const lmsg_filling *filling,
                            const lmsg_word *word, bool *named) {
    *named = false;
    if (filling->rest) {
        return signature->count - 1;
    }
    if (word->name_length > 0 && signature->naming != LMSG_NAMING_NEVER) {
        const size_t index = lmsg_signature_find(signature, lmsg_word_name(word));
        *named = index < signature->count || signature->naming == LMSG_NAMING_ALWAYS;
        if (*named) {
            return index;
        }
    }
    size_t index = 0;
    while (index < signature->count && filling->texts[index]) {
        index++;
    }
    return index;
}

static void explain_unknown_field(const lmsg_signature *signature, lmsg_slice name,
                                  lmsg_buffer *error) {
    lmsg_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < signature->count; i++) {
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(signature->shapes[i].name));
    }
    lmsg_buffer_append_text(error, "no field ");
    lmsg_cite(error, name);
    if (!lmsg_suggestion_append(&suggestion, error)) {
        for (size_t i = 0; i < signature->count; i++) {
            lmsg_buffer_printf(error, "%s%s", i > 0 ? ", " : "; use ", signature->shapes[i].name);
        }
    }
}

bool lmsg_signature_fill(const lmsg_signature *signature, const lmsg_word *words, size_t count,
                         lmsg_filling *filling, lmsg_buffer *error) {
    for (const lmsg_word *word = words; word < words + count && !filling->rest; word++) {
        bool named;
        const size_t index = lmsg_signature_place(signature, filling, word, &named);
        if (index == signature->count && named) {
            explain_unknown_field(signature, lmsg_word_name(word), error);
            return false;
        }
        if (index == signature->count) {
            lmsg_cite(error, word->text);
            lmsg_buffer_append_text(error, " is one word too many");
            return false;
        }
        if (filling->texts[index]) {
            lmsg_buffer_printf(error, "%s is given twice", signature->shapes[index].name);
            return false;
        }
        filling->texts[index] = named ? lmsg_word_value(word).data : word->text.data;
        filling->rest = signature->shapes[index].rest && !named ? word : nullptr;
    }
    return true;
}
