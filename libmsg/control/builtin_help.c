/* The built-in listings, which any thread may run: help, types and channels. */
#include "control/builtins.h"

#include "base/level.h"
#include "base/suggest.h"
#include "control/listing.h"
#include "control/refuse.h"
#include "control/types.h"
#include "control/variables.h"
#include "log/channels.h"

static void list_commands(lmsg_buffer *out) {
    lmsg_items commands = lmsg_registry_list(LMSG_TABLE_COMMANDS, (lmsg_slice){});
    lmsg_listing listing = {};
    for (size_t i = 0; i < commands.count; i++) {
        const lmsg_command *command = (const lmsg_command *)commands.items[i];
        lmsg_command_write_usage(&listing.cells, command);
        lmsg_listing_end_cell(&listing);
        lmsg_buffer_append_text(&listing.cells,
                                command->kind == LMSG_COMMAND_ALIAS ? "Alias for: " : "");
        lmsg_listing_end_row(&listing, command->help);
    }
    lmsg_listing_finish(&listing, out);
    out->failed |= commands.failed;
    lmsg_items_free(&commands);
}

static void write_shapes(lmsg_buffer *out, const lmsg_signature *signature) {
    lmsg_listing listing = {};
    for (size_t i = 0; i < signature->count; i++) {
        const lmsg_shape *shape = &signature->shapes[i];
        lmsg_buffer_append_text(&listing.cells, "  ");
        lmsg_listing_add(&listing, shape->name);
        lmsg_shape_write_summary(&listing.cells, shape);
        if (shape->preset) {
            lmsg_buffer_printf(&listing.cells, ", default %s", shape->preset);
        }
        lmsg_listing_end_cell(&listing);
        lmsg_listing_end_row(&listing, shape->help);
    }
    lmsg_listing_finish(&listing, out);
}

static void write_help(lmsg_buffer *out, const char *help) {
    if (*help) {
        lmsg_buffer_printf(out, "%s\n", help);
    }
}

static void explain_command(lmsg_buffer *out, const lmsg_item *item) {
    const lmsg_command *command = (const lmsg_command *)item;
    lmsg_command_write_usage(out, command);
    lmsg_buffer_append_text(out, command->kind == LMSG_COMMAND_ALIAS ? " is an alias for: " : "\n");
    write_help(out, command->help);
    if (command->kind == LMSG_COMMAND_GAME) {
        write_shapes(out, &command->signature);
    }
}

static void explain_variable(lmsg_buffer *out, const lmsg_item *item) {
    const lmsg_variable *variable = (const lmsg_variable *)item;
    lmsg_buffer_printf(out, "%s is a variable: ", variable->shape.name);
    lmsg_shape_write_summary(out, &variable->shape);
    lmsg_buffer_append_text(out, ", default ");
    lmsg_value_write(out, &variable->shape.type, variable->preset);
    lmsg_buffer_append_char(out, '\n');
    write_help(out, variable->shape.help);
}

static void explain_type(lmsg_buffer *out, const lmsg_item *item) {
    const lmsg_type *type = (const lmsg_type *)item;
    lmsg_buffer_printf(out, "%s is %s type, at level %s on the channel %s\n", item->name.data,
                       type->input ? "an input" : "a message", lmsg_level_name(type->level),
                       type->channel);
    write_help(out, type->help);
    write_shapes(out, &type->signature);
}

static void fail_unexplained(lmsg_call *call, lmsg_slice name) {
    lmsg_suggestion suggestion = {.typed = name};
    lmsg_items lists[LMSG_TABLE_COUNT];
    for (size_t table = 0; table < LMSG_TABLE_COUNT; table++) {
        lists[table] = lmsg_registry_list((lmsg_table)table, (lmsg_slice){});
        for (size_t i = 0; i < lists[table].count; i++) {
            lmsg_suggestion_consider(&suggestion, lists[table].items[i]->name);
        }
    }
    lmsg_buffer_append_text(&call->error, "no command, variable or type ");
    lmsg_cite(&call->error, name);
    lmsg_suggestion_append(&suggestion, &call->error);
    lmsg_call_set_failed(call);
    for (size_t table = 0; table < LMSG_TABLE_COUNT; table++) {
        lmsg_items_free(&lists[table]);
    }
}

void lmsg_builtin_help(lmsg_call *call, void *) {
    static void (*const explain[LMSG_TABLE_COUNT])(lmsg_buffer *, const lmsg_item *) = {
        [LMSG_TABLE_COMMANDS] = explain_command,
        [LMSG_TABLE_VARIABLES] = explain_variable,
        [LMSG_TABLE_TYPES] = explain_type,
    };
    if (!lmsg_arg_given(call, "name")) {
        list_commands(&call->output);
        return;
    }
    const lmsg_slice name = lmsg_slice_of(lmsg_arg_text(call, "name"));
    bool found = false;
    for (size_t table = 0; table < LMSG_TABLE_COUNT; table++) {
        lmsg_item *item = lmsg_registry_find((lmsg_table)table, name);
        if (item) {
            explain[table](&call->output, item);
            found = true;
        }
        lmsg_item_release(item);
    }
    if (!found) {
        fail_unexplained(call, name);
    }
}

void lmsg_builtin_types(lmsg_call *call, void *) {
    lmsg_items types =
        lmsg_registry_list(LMSG_TABLE_TYPES, lmsg_slice_of(lmsg_arg_text(call, "prefix")));
    lmsg_listing listing = {};
    for (size_t i = 0; i < types.count; i++) {
        const lmsg_type *type = (const lmsg_type *)types.items[i];
        lmsg_buffer_append_slice(&listing.cells, type->item.name);
        for (size_t field = 0; field < type->signature.count; field++) {
            lmsg_buffer_printf(&listing.cells, " %s", type->signature.shapes[field].name);
        }
        lmsg_listing_end_cell(&listing);
        lmsg_listing_add(&listing, lmsg_level_name(type->level));
        lmsg_listing_add(&listing, type->channel);
        lmsg_buffer_append_text(&listing.cells, type->input ? "(input) " : "");
        lmsg_listing_end_row(&listing, type->help);
    }
    lmsg_listing_finish(&listing, &call->output);
    call->output.failed |= types.failed;
    lmsg_items_free(&types);
}

static void list_channel(lmsg_slice name, uint8_t level, void *user) {
    lmsg_listing *listing = user;
    lmsg_words_quote(&listing->cells, name);
    lmsg_listing_end_cell(listing);
    lmsg_listing_end_row(listing, lmsg_level_name(level));
}

void lmsg_builtin_channels(lmsg_call *call, void *) {
    lmsg_listing listing = {};
    lmsg_channels_each(list_channel, &listing);
    lmsg_listing_finish(&listing, &call->output);
}
