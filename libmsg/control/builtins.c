/* The table of built-in commands, and how the game adds to them. */
#include "control/builtins.h"

#include "control/publish.h"
#include "control/refuse.h"
#include "platform/platform.h"

static const lmsg_recipe builtins[] = {
    {"help", "[name]", "List the commands, or explain a command, variable or type",
     lmsg_builtin_help, lmsg_complete_help, LMSG_COMMAND_LISTING},
    {"echo", "[text...]", "Print the words", lmsg_builtin_echo, nullptr, LMSG_COMMAND_BUILTIN},
    {"get", "name", "Print a variable's value", lmsg_builtin_get, lmsg_complete_variable,
     LMSG_COMMAND_BUILTIN},
    {"set", "name value", "Change a variable", lmsg_builtin_set, lmsg_complete_variable,
     LMSG_COMMAND_BUILTIN},
    {"reset", "name", "Give a variable its default again", lmsg_builtin_reset,
     lmsg_complete_variable, LMSG_COMMAND_BUILTIN},
    {"toggle", "name", "Flip a bool, or step an enum to its next name", lmsg_builtin_toggle,
     lmsg_complete_toggle, LMSG_COMMAND_BUILTIN},
    {"define", "name [kind] value", "Make a variable; with no kind, the value tells it",
     lmsg_builtin_define, nullptr, LMSG_COMMAND_BUILTIN},
    {"vars", "[--changed] [prefix]", "List the variables, or the lines that restore changed ones",
     lmsg_builtin_vars, lmsg_complete_vars, LMSG_COMMAND_BUILTIN},
    {"send", "type [fields...]", "Publish a message; fields go in order or as NAME=VALUE",
     lmsg_builtin_send, lmsg_complete_type, LMSG_COMMAND_BUILTIN},
    {"types", "[prefix]", "List the message types", lmsg_builtin_types, lmsg_complete_type,
     LMSG_COMMAND_LISTING},
    {"level", "[channel] [level]", "Show or set the lowest level recorded, of a channel or of all",
     lmsg_builtin_level, lmsg_complete_level, LMSG_COMMAND_BUILTIN},
    {"channels", "", "List the channels and their levels", lmsg_builtin_channels, nullptr,
     LMSG_COMMAND_LISTING},
    {"wait", "[frames:uint32]=1", "Hold this client's later commands for some frames",
     lmsg_builtin_wait, nullptr, LMSG_COMMAND_BUILTIN},
    {"alias", "[name] [line...]", "List, show or make aliases; an empty line removes one",
     lmsg_builtin_alias, lmsg_complete_alias, LMSG_COMMAND_BUILTIN},
};

/* Rows that are in. Stored with release under the lock, and loaded with acquire. */
static _Atomic size_t installed;

void lmsg_builtins_install(void) {
    static lmsg_mutex lock = LMSG_MUTEX_INITIALIZER;
    lmsg_plot_declare();
    if (atomic_load_explicit(&installed, memory_order_acquire) == LMSG_COUNT_OF(builtins)) {
        return;
    }
    lmsg_buffer error = {};
    lmsg_mutex_lock(&lock);
    size_t count = atomic_load_explicit(&installed, memory_order_relaxed);
    while (count < LMSG_COUNT_OF(builtins) &&
           lmsg_command_add(&builtins[count], nullptr, &error) != LMSG_ERROR_MEMORY) {
        count++;
    }
    atomic_store_explicit(&installed, count, memory_order_release);
    lmsg_mutex_unlock(&lock);
    lmsg_buffer_free(&error);
}

void *lmsg_builtin_find(lmsg_call *call, lmsg_table table, const char *argument) {
    const lmsg_slice name = lmsg_slice_of(lmsg_arg_text(call, argument));
    void *item = lmsg_registry_find(table, name);
    if (!item) {
        lmsg_registry_explain_missing(table, name, &call->error);
        lmsg_call_set_failed(call);
    }
    return item;
}

int lmsg_add_command(const char *name, const char *arguments, const char *help,
                     lmsg_handler *handler, lmsg_completer *completer, void *user) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_builtins_install();
    const lmsg_recipe recipe = {name, arguments, help, handler, completer, LMSG_COMMAND_GAME};
    lmsg_buffer error = {};
    const int status = handler ? lmsg_command_add(&recipe, user, &error) : LMSG_ERROR_INVALID;
    return lmsg_refuse(status, "add the command", name, &error);
}

int lmsg_remove_command(const char *name) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_builtins_install();
    return lmsg_registry_remove(LMSG_TABLE_COMMANDS, lmsg_slice_of(name));
}

int lmsg_set_fallback(lmsg_handler *handler, bool first, void *user) {
    const lmsg_recipe recipe = {
        .handler = handler, .kind = first ? LMSG_COMMAND_FIRST_FALLBACK : LMSG_COMMAND_FALLBACK};
    return lmsg_log_forked ? LMSG_ERROR_STATE
                           : lmsg_fallback_set(handler ? &recipe : nullptr, user);
}
