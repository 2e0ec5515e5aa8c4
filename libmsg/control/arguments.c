/* A command's arguments: checking them before its handler runs, and giving them to it. */
#include "control/call.h"

/* Lets `define NAME VALUE` fit "name [kind] value": if the last argument is required and missing,
 * it takes the word of an optional one before it. */
static void skip_optional(const lmsg_signature *signature, lmsg_filling *filling) {
    const size_t count = signature->count;
    if (signature->naming == LMSG_NAMING_NEVER && count >= 2 && !filling->texts[count - 1] &&
        !signature->shapes[count - 1].optional && signature->shapes[count - 2].optional) {
        filling->texts[count - 1] = filling->texts[count - 2];
        filling->texts[count - 2] = nullptr;
    }
}

static bool check_values(lmsg_call *call) {
    const lmsg_signature *signature = &call->command->signature;
    skip_optional(signature, &call->filling);
    for (size_t i = 0; i < signature->count; i++) {
        const lmsg_shape *shape = &signature->shapes[i];
        const char *text = call->filling.texts[i];
        lmsg_small_value value;
        if (!text && !shape->optional) {
            lmsg_buffer_printf(&call->error, "%s is missing", shape->name);
            return false;
        }
        if (text && !lmsg_shape_parse(shape, lmsg_slice_of(text), true, &value, &call->error)) {
            return false;
        }
    }
    return true;
}

/* Joins the words of a "..." ahead of time, so that a handler never sees that fail. */
static bool join_rest(lmsg_call *call) {
    const lmsg_word *first = call->filling.rest;
    const lmsg_word *end = call->words.items + call->words.count;
    if (!first || first + 1 == end) {
        return true;
    }
    lmsg_buffer_clear(&call->rest);
    for (const lmsg_word *word = first; word < end; word++) {
        lmsg_buffer_append_text(&call->rest, word > first ? " " : "");
        lmsg_buffer_append_slice(&call->rest, word->text);
    }
    call->filling.texts[call->command->signature.count - 1] = lmsg_buffer_text(&call->rest);
    if (call->rest.failed) {
        lmsg_call_out_of_memory(call);
    }
    return !call->rest.failed;
}

bool lmsg_call_bind(lmsg_call *call) {
    const lmsg_signature *signature = &call->command->signature;
    memset(call->filling.texts, 0, signature->count * sizeof *call->filling.texts);
    call->filling.rest = nullptr;
    if (lmsg_signature_fill(signature, call->words.items + 1, call->words.count - 1, &call->filling,
                            &call->error) &&
        check_values(call)) {
        return join_rest(call);
    }
    lmsg_buffer_append_text(&call->error, "; usage: ");
    lmsg_command_write_usage(&call->error, call->command);
    lmsg_call_set_failed(call);
    return false;
}

typedef struct argument {
    const lmsg_shape *shape; /* null if the command has no such argument */
    const char *text;        /* null if it was not given and has no default */
    bool given;
} argument;

static argument find(lmsg_call *call, const char *name) {
    const lmsg_signature *signature = &call->command->signature;
    const size_t index = lmsg_signature_find(signature, lmsg_slice_of(name));
    if (index == signature->count) {
        lmsg_fail(call, "the handler asked for \"%s\", which is not among the command's arguments",
                  name);
        return (argument){};
    }
    const lmsg_shape *shape = &signature->shapes[index];
    const char *text = call->filling.texts[index];
    return (argument){shape, text ? text : shape->preset, text != nullptr};
}

/* The shape of a numeric argument, with its value or zero in `value`; or null, with the call
 * failed.
 */
static const lmsg_shape *find_number(lmsg_call *call, const char *name, lmsg_small_value *value) {
    const argument found = find(call, name);
    *value = (lmsg_small_value){};
    if (found.shape && lmsg_value_is_text(&found.shape->type)) {
        lmsg_fail(call, "the handler asked for \"%s\" as a number, but it is a string", name);
        return nullptr;
    }
    if (found.shape && found.text) {
        lmsg_value_parse(&found.shape->type, lmsg_slice_of(found.text), value, nullptr);
    }
    return found.shape;
}

bool lmsg_arg_given(lmsg_call *call, const char *name) {
    return find(call, name).given;
}

double lmsg_arg_element(lmsg_call *call, const char *name, size_t index) {
    lmsg_small_value value;
    const lmsg_shape *shape = find_number(call, name, &value);
    return shape && index < shape->type.count
               ? lmsg_value_element(&shape->type, &value, (uint32_t)index)
               : 0;
}

double lmsg_arg_double(lmsg_call *call, const char *name) {
    return lmsg_arg_element(call, name, 0);
}

float lmsg_arg_float(lmsg_call *call, const char *name) {
    return (float)lmsg_arg_double(call, name);
}

bool lmsg_arg_bool(lmsg_call *call, const char *name) {
    return lmsg_arg_double(call, name) != 0;
}

uint64_t lmsg_arg_uint(lmsg_call *call, const char *name) {
    lmsg_small_value value;
    const lmsg_shape *shape = find_number(call, name, &value);
    if (!shape) {
        return 0;
    }
    if (shape->type.kind != LMSG_VALUE_REAL) {
        return lmsg_shape_integer(shape, &value, 0);
    }
    const double real = lmsg_value_element(&shape->type, &value, 0);
    return real >= -0x1p63 && real < 0x1p63 ? (uint64_t)(int64_t)real : 0;
}

int64_t lmsg_arg_int(lmsg_call *call, const char *name) {
    return (int64_t)lmsg_arg_uint(call, name);
}

const char *lmsg_arg_text(lmsg_call *call, const char *name) {
    const argument found = find(call, name);
    if (found.text && found.shape->type.member_count > 0 && found.shape->type.count == 1) {
        lmsg_small_value value;
        return lmsg_shape_member(find_number(call, name, &value), &value, 0)->name;
    }
    return found.text ? found.text : "";
}

const char *lmsg_call_word(lmsg_call *call, size_t index) {
    return index < call->words.count ? call->words.items[index].text.data : nullptr;
}

const char *lmsg_call_line(lmsg_call *call) {
    if (call->line.length == 0 && call->typed.data) {
        lmsg_buffer_append_slice(&call->line, call->typed);
    } else if (call->line.length == 0) {
        lmsg_words_join(&call->line, call->words.items, call->words.count);
    }
    const char *line = lmsg_buffer_text(&call->line);
    if (call->line.failed) {
        lmsg_call_out_of_memory(call);
        return "";
    }
    return line;
}
