/* The built-in commands echo, wait, alias and level. */
#include "control/builtins.h"

#include "base/level.h"
#include "base/suggest.h"
#include "control/execute.h"
#include "control/frames.h"
#include "control/refuse.h"
#include "log/channels.h"

enum {
    CHECKED_CHANNELS = 32
};

void lmsg_builtin_echo(lmsg_call *call, void *) {
    lmsg_buffer_append_text(&call->output, lmsg_arg_text(call, "text"));
    lmsg_buffer_append_char(&call->output, '\n');
}

void lmsg_builtin_wait(lmsg_call *call, void *) {
    const uint64_t frames = lmsg_arg_uint(call, "frames");
    call->resume_at = frames > 0 ? lmsg_frames_elapsed() + frames : 0;
}

static void print_alias(lmsg_buffer *out, const lmsg_command *command) {
    if (command->kind == LMSG_COMMAND_ALIAS) {
        lmsg_buffer_printf(out, "alias %s ", command->name);
        lmsg_words_quote(out, lmsg_slice_of(command->help));
        lmsg_buffer_append_char(out, '\n');
    }
}

static void list_aliases(lmsg_buffer *out) {
    lmsg_items commands = lmsg_registry_list(LMSG_TABLE_COMMANDS, (lmsg_slice){});
    for (size_t i = 0; i < commands.count; i++) {
        print_alias(out, (const lmsg_command *)commands.items[i]);
    }
    out->failed |= commands.failed;
    lmsg_items_free(&commands);
}

/* One word is a whole line, which may hold several commands; several words are one command. */
static void make_alias(lmsg_call *call, const char *name) {
    lmsg_buffer line = {};
    if (call->words.count == 3) {
        lmsg_buffer_append_slice(&line, call->words.items[2].text);
    } else {
        lmsg_words_join(&line, call->words.items + 2, call->words.count - 2);
    }
    const lmsg_recipe recipe = {name,    "",      lmsg_buffer_text(&line),
                                nullptr, nullptr, LMSG_COMMAND_ALIAS};
    const int status = line.failed ? LMSG_ERROR_MEMORY
                       : lmsg_execute_check(lmsg_buffer_slice(&line), 0, &call->error)
                           ? lmsg_command_add(&recipe, nullptr, &call->error)
                           : LMSG_ERROR_INVALID;
    if (status == LMSG_ERROR_INVALID) {
        lmsg_call_set_failed(call);
    } else if (status != 0) {
        lmsg_fail(call, "%s", lmsg_error_text(status));
    }
    lmsg_buffer_free(&line);
}

void lmsg_builtin_alias(lmsg_call *call, void *) {
    if (!lmsg_arg_given(call, "name")) {
        list_aliases(&call->output);
        return;
    }
    const char *name = lmsg_arg_text(call, "name");
    lmsg_command *command = lmsg_registry_find(LMSG_TABLE_COMMANDS, lmsg_slice_of(name));
    if (command && command->kind != LMSG_COMMAND_ALIAS) {
        lmsg_fail(call, "\"%s\" is a command, not an alias", command->name);
    } else if (*lmsg_arg_text(call, "line")) {
        make_alias(call, name);
    } else if (!command) {
        lmsg_buffer_append_text(&call->error, "no alias ");
        lmsg_cite(&call->error, lmsg_slice_of(name));
        lmsg_call_set_failed(call);
    } else if (lmsg_arg_given(call, "line")) {
        lmsg_registry_remove(LMSG_TABLE_COMMANDS, command->item.name);
    } else {
        print_alias(&call->output, command);
    }
    lmsg_command_release(command);
}

typedef struct channel_search {
    lmsg_suggestion nearest; /* borrows a channel's name, which lasts */
    bool found;
} channel_search;

static void seek_channel(lmsg_slice name, [[maybe_unused]] uint8_t level, void *user) {
    channel_search *search = user;
    search->found |= lmsg_suggestion_consider_dotted(&search->nearest, name);
}

static channel_search find_channel(lmsg_slice name) {
    channel_search search = {{.typed = name}, name.length == 0};
    lmsg_channels_each(seek_channel, &search);
    return search;
}

/* A channel appears with its first log call, so a level may rightly be set ahead of it. */
static void note_if_unknown(lmsg_call *call, lmsg_slice channel) {
    const channel_search search = find_channel(channel);
    if (!search.found) {
        lmsg_buffer_append_text(&call->output, "the level is set, but there is no channel ");
        lmsg_cite(&call->output, channel);
        lmsg_buffer_append_text(&call->output, " yet");
        lmsg_suggestion_append(&search.nearest, &call->output);
        lmsg_buffer_append_char(&call->output, '\n');
    }
}

/* A lone word that is no channel may be a mistyped level, which must not pass for a question. */
static void print_level(lmsg_call *call, lmsg_slice channel) {
    const channel_search search = find_channel(channel);
    if (search.found) {
        const char *name = lmsg_level_name(lmsg_channels_get(channel));
        lmsg_print(call, "%s", name);
        lmsg_return_text(call, name);
    } else {
        lmsg_cite(&call->error, channel);
        lmsg_fail(call, " is neither a channel nor a level; a level is " LMSG_LEVEL_CHOICES);
        lmsg_suggestion_append(&search.nearest, &call->error);
    }
}

static void set_level(lmsg_call *call, lmsg_slice channel, lmsg_slice text) {
    uint8_t level;
    if (!lmsg_level_parse(text, &level)) {
        lmsg_cite(&call->error, text);
        lmsg_fail(call, " is not a level; use " LMSG_LEVEL_CHOICES);
    } else if (!lmsg_channels_set(channel, level)) {
        lmsg_call_out_of_memory(call);
    } else {
        note_if_unknown(call, channel);
    }
}

static void set_levels(lmsg_call *call, lmsg_slice list) {
    if (!lmsg_channels_configure(list, &call->error)) {
        lmsg_call_set_failed(call);
        return;
    }
    /* Each look visits every channel, so a very long list is not checked to its end. */
    for (int looks = 0; list.length > 0 && looks < CHECKED_CHANNELS; looks++) {
        lmsg_slice item = lmsg_slice_split(&list, ',');
        const lmsg_slice channel = lmsg_slice_trim(lmsg_slice_split(&item, '='));
        if (item.length > 0) {
            note_if_unknown(call, channel);
        }
    }
}

void lmsg_builtin_level(lmsg_call *call, void *) {
    const lmsg_slice all = LMSG_SLICE("");
    const lmsg_slice first = lmsg_slice_of(lmsg_arg_text(call, "channel"));
    const lmsg_slice channel = lmsg_slice_is(first, "*") ? all : first;
    uint8_t level;
    if (lmsg_arg_given(call, "level")) {
        set_level(call, channel, lmsg_slice_of(lmsg_arg_text(call, "level")));
    } else if (lmsg_level_parse(first, &level)) {
        set_level(call, all, first);
    } else if (!strpbrk(first.data, "=,")) {
        print_level(call, channel);
    } else {
        set_levels(call, first);
    }
}
