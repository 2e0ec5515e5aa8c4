/* Commands, aliases and the fallback, as the registry holds them. */
#include "control/commands.h"

#include "base/allocate.h"
#include "control/refuse.h"

/* Changed under the registry's lock. A relaxed look only decides whether to take that. */
static lmsg_command *_Atomic fallback;

static void destroy(lmsg_item *item) {
    lmsg_command *command = (lmsg_command *)item;
    lmsg_signature_free(&command->signature);
    lmsg_free(command->name);
    lmsg_free(command->help);
    lmsg_free(command);
}

/* Null if memory ran out. */
static lmsg_command *create(const lmsg_recipe *recipe, void *user) {
    lmsg_command *command = lmsg_allocate(sizeof *command);
    if (!command) {
        return nullptr;
    }
    command->kind = recipe->kind;
    command->name = lmsg_slice_copy(lmsg_slice_of(recipe->name));
    command->help = lmsg_slice_copy(lmsg_slice_of(recipe->help));
    command->signature.naming =
        recipe->kind == LMSG_COMMAND_GAME ? LMSG_NAMING_KNOWN : LMSG_NAMING_NEVER;
    command->handler = recipe->handler;
    command->completer = recipe->completer;
    command->user = user;
    lmsg_item_init(&command->item, command->name, destroy);
    if (!command->name || !command->help) {
        destroy(&command->item);
        return nullptr;
    }
    return command;
}

static bool is_alias(const lmsg_item *item) {
    return ((const lmsg_command *)item)->kind == LMSG_COMMAND_ALIAS;
}

int lmsg_command_add(const lmsg_recipe *recipe, void *user, lmsg_buffer *error) {
    if (!recipe->name || !lmsg_value_name_is_valid(recipe->name)) {
        lmsg_buffer_append_text(error, "that is no name; " LMSG_NAME_ADVICE);
        return LMSG_ERROR_INVALID;
    }
    lmsg_command *command = create(recipe, user);
    if (!command) {
        return LMSG_ERROR_MEMORY;
    }
    int status = lmsg_signature_read(&command->signature, recipe->arguments, error);
    if (status == 0) {
        status = lmsg_registry_add(LMSG_TABLE_COMMANDS, &command->item, is_alias);
    }
    lmsg_command_release(command);
    return status;
}

int lmsg_fallback_set(const lmsg_recipe *recipe, void *user) {
    lmsg_command *command = recipe ? create(recipe, user) : nullptr;
    if (recipe && !command) {
        return LMSG_ERROR_MEMORY;
    }
    lmsg_registry_lock();
    lmsg_command *older = atomic_exchange_explicit(&fallback, command, memory_order_relaxed);
    lmsg_registry_unlock();
    if (older) {
        lmsg_item_retire(&older->item);
    }
    return 0;
}

lmsg_command *lmsg_fallback_get(void) {
    if (!atomic_load_explicit(&fallback, memory_order_relaxed)) {
        return nullptr;
    }
    lmsg_registry_lock();
    lmsg_command *command = atomic_load_explicit(&fallback, memory_order_relaxed);
    if (command) {
        lmsg_item_hold(&command->item);
    }
    lmsg_registry_unlock();
    return command;
}

void lmsg_command_write_usage(lmsg_buffer *out, const lmsg_command *command) {
    lmsg_buffer_append_text(out, command->name);
    lmsg_signature_write_usage(out, &command->signature);
}
