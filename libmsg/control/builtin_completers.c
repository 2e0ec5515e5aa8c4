/* What the built-in commands offer as completions. Any thread. */
#include "control/builtins.h"

#include "base/level.h"
#include "control/completion.h"
#include "control/types.h"
#include "control/variables.h"
#include "log/channels.h"

static void offer_item(lmsg_completion *completion, const lmsg_item *item, const char *help) {
    if (lmsg_completion_count(completion, item->name)) {
        lmsg_completion_keep(completion, item->name, lmsg_slice_of(help), false);
    }
}

static void offer_command(lmsg_item *item, void *user) {
    offer_item(user, item, ((const lmsg_command *)item)->help);
}

static void offer_alias(lmsg_item *item, void *user) {
    if (((const lmsg_command *)item)->kind == LMSG_COMMAND_ALIAS) {
        offer_command(item, user);
    }
}

static void offer_type(lmsg_item *item, void *user) {
    offer_item(user, item, ((const lmsg_type *)item)->help);
}

/* With the registry's lock. */
static void write_about(lmsg_buffer *out, const lmsg_variable *variable) {
    lmsg_shape_write_summary(out, &variable->shape);
    lmsg_buffer_append_text(out, ", now ");
    lmsg_value_write(out, &variable->shape.type, variable->seen);
    lmsg_buffer_append_text(out, *variable->shape.help ? ": " : "");
    lmsg_buffer_append_text(out, variable->shape.help);
}

static void offer_variable(lmsg_item *item, void *user) {
    lmsg_completion *completion = user;
    if (lmsg_completion_count(completion, item->name)) {
        lmsg_buffer_clear(&completion->scratch);
        write_about(&completion->scratch, (const lmsg_variable *)item);
        completion->failed |= completion->scratch.failed;
        completion->lacking = LMSG_LACKING_VALUES;
        lmsg_completion_keep(completion, item->name, lmsg_buffer_slice(&completion->scratch),
                             false);
    }
}

static void offer_switch(lmsg_item *item, void *user) {
    const lmsg_shape *shape = &((const lmsg_variable *)item)->shape;
    if (lmsg_shape_can_toggle(shape) && !shape->read_only) {
        offer_variable(item, user);
    }
}

static void offer_channel(lmsg_slice name, uint8_t level, void *user) {
    if (lmsg_completion_count(user, name)) {
        lmsg_completion_keep(user, name, lmsg_slice_of(lmsg_level_name(level)), false);
    }
}

void lmsg_complete_command(lmsg_completion *completion, [[maybe_unused]] const char *argument,
                           void *) {
    lmsg_registry_each(LMSG_TABLE_COMMANDS, offer_command, completion);
}

void lmsg_complete_help(lmsg_completion *completion, const char *argument, void *user) {
    lmsg_complete_command(completion, argument, user);
    lmsg_registry_each(LMSG_TABLE_VARIABLES, offer_variable, completion);
    lmsg_registry_each(LMSG_TABLE_TYPES, offer_type, completion);
}

void lmsg_complete_alias(lmsg_completion *completion, const char *argument, void *user) {
    if (completion->index == 1) {
        lmsg_registry_each(LMSG_TABLE_COMMANDS, offer_alias, completion);
    } else if (completion->index == 2) {
        lmsg_complete_command(completion, argument, user);
    }
}

void lmsg_complete_level(lmsg_completion *completion, const char *argument, void *) {
    if (strcmp(argument, "channel") == 0) {
        lmsg_channels_each(offer_channel, completion);
    }
    for (int level = 0; level < LMSG_LEVEL_COUNT; level++) {
        lmsg_offer(completion, lmsg_level_name((uint8_t)level), nullptr);
    }
}

void lmsg_complete_variable(lmsg_completion *completion, const char *argument, void *) {
    if (strcmp(argument, "name") == 0) {
        lmsg_registry_each(LMSG_TABLE_VARIABLES, offer_variable, completion);
        return;
    }
    lmsg_variable *variable = lmsg_registry_find(
        LMSG_TABLE_VARIABLES, lmsg_slice_of(lmsg_completion_text(completion, "name")));
    if (variable) {
        lmsg_registry_lock();
        write_about(&completion->hint, variable);
        lmsg_registry_unlock();
        completion->lacking = LMSG_LACKING_VALUES;
        lmsg_completion_offer_values(completion, &variable->shape);
    }
    lmsg_variable_release(variable);
}

void lmsg_complete_toggle(lmsg_completion *completion, [[maybe_unused]] const char *argument,
                          void *) {
    lmsg_registry_each(LMSG_TABLE_VARIABLES, offer_switch, completion);
}

void lmsg_complete_vars(lmsg_completion *completion, [[maybe_unused]] const char *argument,
                        void *) {
    lmsg_offer(completion, "--changed", "Print the lines that restore the changed variables");
    lmsg_registry_each(LMSG_TABLE_VARIABLES, offer_variable, completion);
}

void lmsg_complete_type(lmsg_completion *completion, [[maybe_unused]] const char *argument,
                        void *) {
    if (completion->index == 1) {
        lmsg_registry_each(LMSG_TABLE_TYPES, offer_type, completion);
        return;
    }
    lmsg_type *type = lmsg_registry_find(LMSG_TABLE_TYPES, completion->words.items[1].text);
    if (type) {
        lmsg_buffer_clear(&completion->usage);
        lmsg_buffer_printf(&completion->usage, "send %s", type->item.name.data);
        lmsg_signature_write_usage(&completion->usage, &type->signature);
        lmsg_completion_offer_signature(completion, &type->signature, 2);
        lmsg_item_release(&type->item);
    }
}
