/* The built-in commands for variables: get, set, reset, toggle, define and vars. */
#include "control/builtins.h"

#include "control/listing.h"
#include "control/refuse.h"
#include "control/variables.h"

/* Finds the variable named by the call, reads it, and has `act` deal with it and with its bytes. */
static void with_variable(lmsg_call *call, bool to_change,
                          void (*act)(lmsg_call *call, lmsg_variable *variable, void *value)) {
    lmsg_variable *variable = lmsg_builtin_find(call, LMSG_TABLE_VARIABLES, "name");
    if (!variable) {
        return;
    }
    lmsg_buffer value = {};
    if (to_change && variable->shape.read_only) {
        lmsg_fail(call, "%s is read-only", variable->shape.name);
    } else if (lmsg_variable_read(variable, true, &value)) {
        act(call, variable, value.data);
    } else {
        lmsg_call_out_of_memory(call);
    }
    lmsg_buffer_free(&value);
    lmsg_variable_release(variable);
}

static void get(lmsg_call *call, lmsg_variable *variable, void *value) {
    lmsg_shape_write_bare(&call->output, &variable->shape, value);
    lmsg_buffer_append_char(&call->output, '\n');
    lmsg_buffer_clear(&call->value);
    lmsg_shape_write_json(&call->value, &variable->shape, value);
}

static void set(lmsg_call *call, lmsg_variable *variable, void *value) {
    const lmsg_slice text = lmsg_slice_of(lmsg_arg_text(call, "value"));
    if (lmsg_shape_parse(&variable->shape, text, true, value, &call->error)) {
        lmsg_variable_write(variable, value);
    } else {
        lmsg_call_set_failed(call);
    }
}

static void reset(lmsg_call *, lmsg_variable *variable, [[maybe_unused]] void *value) {
    lmsg_variable_write(variable, variable->preset);
}

static void toggle(lmsg_call *call, lmsg_variable *variable, void *value) {
    const lmsg_shape *shape = &variable->shape;
    if (!lmsg_shape_can_toggle(shape)) {
        lmsg_fail(call, "%s is neither a bool nor an enum; use set", shape->name);
        return;
    }
    const char *next = lmsg_shape_integer(shape, value, 0) ? "false" : "true";
    if (shape->type.member_count > 0) {
        const lmsg_value_member *members = shape->type.members;
        const lmsg_value_member *now = lmsg_shape_member(shape, value, 0);
        next = members[now ? (size_t)(now - members + 1) % shape->type.member_count : 0].name;
    }
    if (lmsg_shape_parse(shape, lmsg_slice_of(next), true, value, &call->error)) {
        lmsg_variable_write(variable, value);
        get(call, variable, value);
    } else {
        lmsg_call_set_failed(call);
    }
}

void lmsg_builtin_get(lmsg_call *call, void *) {
    with_variable(call, false, get);
}

void lmsg_builtin_set(lmsg_call *call, void *) {
    with_variable(call, true, set);
}

void lmsg_builtin_reset(lmsg_call *call, void *) {
    with_variable(call, true, reset);
}

void lmsg_builtin_toggle(lmsg_call *call, void *) {
    with_variable(call, true, toggle);
}

static const char *guess_kind(const lmsg_word *word) {
    int64_t integer;
    double real;
    if (word->quoted) {
        return "string";
    }
    if (lmsg_slice_is(word->text, "true") || lmsg_slice_is(word->text, "false")) {
        return "bool";
    }
    if (lmsg_value_parse_signed(word->text, &integer)) {
        return "int64";
    }
    return lmsg_value_parse_double(word->text, &real) ? "double" : "string";
}

void lmsg_builtin_define(lmsg_call *call, void *) {
    const lmsg_word *value = &call->words.items[call->words.count - 1];
    const char *kind =
        lmsg_arg_given(call, "kind") ? lmsg_arg_text(call, "kind") : guess_kind(value);
    const char *name = lmsg_arg_text(call, "name");
    const int status =
        lmsg_variable_define(lmsg_slice_of(name), lmsg_slice_of(kind), value->text, &call->error);
    if (status == LMSG_ERROR_EXISTS) {
        lmsg_fail(call, "the game has a variable %s already; use set", name);
    } else if (status == LMSG_ERROR_MEMORY) {
        lmsg_call_out_of_memory(call);
    } else if (status != 0) {
        lmsg_call_set_failed(call);
    }
}

static void write_command(lmsg_buffer *out, const char *command, const lmsg_variable *variable,
                          const char *rules, const void *value) {
    lmsg_buffer_printf(out, "%s %s ", command, variable->shape.name);
    if (rules) {
        lmsg_words_quote(out, lmsg_slice_of(rules));
        lmsg_buffer_append_char(out, ' ');
    }
    lmsg_value_write(out, &variable->shape.type, value);
    lmsg_buffer_append_char(out, '\n');
}

static void write_restoring(lmsg_buffer *out, const lmsg_variable *variable, const void *value) {
    if (variable->rules) {
        write_command(out, "define", variable, variable->rules, variable->preset);
    }
    if (!variable->shape.read_only && !lmsg_variable_is_default(variable, value)) {
        write_command(out, "set", variable, nullptr, value);
    }
}

static void write_row(lmsg_listing *listing, const lmsg_variable *variable, const void *value) {
    const lmsg_shape *shape = &variable->shape;
    lmsg_listing_add(listing, shape->name);
    lmsg_value_write(&listing->cells, &shape->type, value);
    lmsg_listing_end_cell(listing);
    lmsg_listing_add(listing, shape->read_only                            ? "read-only"
                              : lmsg_variable_is_default(variable, value) ? ""
                                                                          : "changed");
    lmsg_listing_end_row(listing, shape->help);
}

void lmsg_builtin_vars(lmsg_call *call, void *) {
    bool changed = false;
    lmsg_slice prefix = {};
    for (size_t i = 1; i < call->words.count; i++) {
        const lmsg_slice word = call->words.items[i].text;
        if (lmsg_slice_is(word, "--changed")) {
            changed = true;
        } else if (prefix.data || word.data[0] == '-') {
            lmsg_cite(&call->error, word);
            lmsg_fail(call, " is not understood; usage: vars [--changed] [PREFIX]");
            return;
        } else {
            prefix = word;
        }
    }
    lmsg_items variables = lmsg_registry_list(LMSG_TABLE_VARIABLES, prefix);
    lmsg_listing listing = {};
    lmsg_buffer value = {};
    for (size_t i = 0; i < variables.count; i++) {
        lmsg_variable *variable = (lmsg_variable *)variables.items[i];
        if (!lmsg_variable_read(variable, true, &value)) {
            variables.failed = true;
        } else if (changed) {
            write_restoring(&call->output, variable, value.data);
        } else {
            write_row(&listing, variable, value.data);
        }
    }
    lmsg_listing_finish(&listing, &call->output);
    call->output.failed |= variables.failed;
    lmsg_buffer_free(&value);
    lmsg_items_free(&variables);
}
