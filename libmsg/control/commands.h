/* Commands, aliases and the fallback, as the registry holds them. Any thread. */
#ifndef LMSG_CONTROL_COMMANDS_H
#define LMSG_CONTROL_COMMANDS_H

#include "control/registry.h"
#include "control/signature.h"

#include <lmsg.h>

typedef enum lmsg_command_kind {
    LMSG_COMMAND_GAME,
    LMSG_COMMAND_BUILTIN, /* its completer needs no game thread */
    LMSG_COMMAND_LISTING, /* nor does its handler */
    LMSG_COMMAND_ALIAS,   /* its help is the line that it stands for */
    LMSG_COMMAND_FALLBACK,
    LMSG_COMMAND_FIRST_FALLBACK,
} lmsg_command_kind;

/* What a command is made from. */
typedef struct lmsg_recipe {
    const char *name;
    const char *arguments;
    const char *help;
    lmsg_handler *handler;
    lmsg_completer *completer;
    lmsg_command_kind kind;
} lmsg_recipe;

typedef struct lmsg_command {
    lmsg_item item;
    lmsg_command_kind kind;
    char *name;
    char *help;
    lmsg_signature signature;
    lmsg_handler *handler;
    lmsg_completer *completer;
    void *user;
} lmsg_command;

/* An alias gives way to anything. Returns 0, or an error with its cause in `error`. */
int lmsg_command_add(const lmsg_recipe *recipe, void *user, lmsg_buffer *error);

/* Null removes it. */
int lmsg_fallback_set(const lmsg_recipe *recipe, void *user);

/* Held, or null. */
lmsg_command *lmsg_fallback_get(void);

/* Appends "spawn PREFAB [X] [Y]". */
void lmsg_command_write_usage(lmsg_buffer *out, const lmsg_command *command);

static inline void lmsg_command_release(lmsg_command *command) {
    lmsg_item_release(command ? &command->item : nullptr);
}

#endif
