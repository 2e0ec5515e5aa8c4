/* `msgcon _complete -- WORD...`: what the shells' completion asks. The words are those after
 * "msgcon" up to the cursor, so the last may be empty.
 *
 * The first line of the answer is "words", "files" or "programs". After "words", each line is a
 * replacement for the last word, a tab and its help. */
#include "base/level.h"
#include "client/games.h"
#include "commands/commands.h"
#include "commands/output.h"
#include "commands/session.h"
#include "commands/table.h"
#include "print/safe.h"
#include "text/words.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    ANSWER_MS = 1000 /* a hung game must not hang the shell */
};

typedef struct completion {
    session session;
    arguments before; /* the words before the last */
    lmsg_slice kept;  /* the "--name=" of the last word */
    lmsg_slice typed; /* the rest of it */
    value_kind kind;
    size_t typed_offset; /* in the line that the game is asked about */
    const char *style;   /* the first line */
    lmsg_buffer lines;
} completion;

static void offer(completion *self, lmsg_slice word, lmsg_slice help) {
    if (lmsg_slice_starts_with_blind(word, self->typed) && safe_length(word) == word.length) {
        lmsg_buffer_printf(&self->lines, "%.*s%.*s\t", LMSG_SLICE_ARGUMENTS(self->kept),
                           LMSG_SLICE_ARGUMENTS(word));
        safe_append(&self->lines, help);
        lmsg_buffer_append_char(&self->lines, '\n');
    }
}

static void offer_text(completion *self, const char *word, const char *help) {
    offer(self, lmsg_slice_of(word), lmsg_slice_of(help));
}

static void offer_option(completion *self, option_id id) {
    char word[32];
    snprintf(word, sizeof word, "--%s", table_options[id].name);
    offer_text(self, word, table_options[id].help);
}

static void offer_games(completion *self) {
    lmsg_games games = {};
    lmsg_buffer scratch = {};
    lmsg_buffer ignored = {};
    games_list(&games, &scratch, &ignored);
    const bool wants_pid = self->typed.length > 0 && self->typed.data[0] <= '9';
    const bool takes_dead = strcmp(self->before.subcommand->name, "dump") == 0;
    for (size_t i = 0; i < games.count; i++) {
        const lmsg_game *game = &games.items[i];
        if (takes_dead || lmsg_game_state_is_live(game->state)) {
            char pid[16];
            snprintf(pid, sizeof pid, "%" PRIu32, game->pid);
            lmsg_buffer_clear(&scratch);
            lmsg_buffer_printf(&scratch, "%s %s", wants_pid ? game->name : pid,
                               lmsg_game_state_name(game->state));
            offer_text(self, wants_pid ? pid : game->name, lmsg_buffer_text(&scratch));
        }
    }
    lmsg_games_free(&games);
    lmsg_buffer_free(&scratch);
    lmsg_buffer_free(&ignored);
}

/* Offers `prefix` and the `key` of each item of one of the result's lists. */
static void offer_list(completion *self, lmsg_json list, const char *key, const char *prefix) {
    lmsg_buffer text = {};
    lmsg_buffer help = {};
    lmsg_words words = {};
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(list, &at, nullptr, &item);) {
        lmsg_buffer_clear(&text);
        lmsg_buffer_clear(&help);
        lmsg_buffer_append_text(&text, prefix);
        lmsg_json_to_text(lmsg_json_member(item, key), &text);
        lmsg_json_to_text(lmsg_json_member(item, "help"), &help);
        /* The game quotes for its own syntax; the shell will quote for itself. */
        size_t position = 0;
        if (lmsg_words_read(&words, lmsg_buffer_slice(&text), &position) == LMSG_WORDS_OK &&
            words.count == 1) {
            offer(self, words.items[0].text, lmsg_buffer_slice(&help));
        }
    }
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&help);
    lmsg_words_free(&words);
}

static void on_description(void *user, const client_reply *reply) {
    completion *self = user;
    if (reply->result) {
        offer_list(self, lmsg_json_member(*reply->result, "types"), "name", "type:");
        offer_list(self, lmsg_json_member(*reply->result, "channels"), "name", "channel:");
    }
    session_end(&self->session, STATUS_DONE);
}

static void on_candidates(void *user, const client_reply *reply) {
    completion *self = user;
    if (reply->result) {
        /* After FIELD= the game offers just the value. */
        lmsg_buffer field = {};
        uint64_t start = 0;
        lmsg_json_to_u64(lmsg_json_member(*reply->result, "start"), &start);
        if (start > self->typed_offset) {
            lmsg_buffer_append_slice(&field,
                                     lmsg_slice_first(self->typed, start - self->typed_offset));
        }
        offer_list(self, lmsg_json_member(*reply->result, "candidates"), "text",
                   lmsg_buffer_text(&field));
        lmsg_buffer_free(&field);
    }
    session_end(&self->session, STATUS_DONE);
}

static void ask_for_candidates(completion *self) {
    lmsg_buffer line = {};
    for (size_t i = 0; i < self->before.word_count; i++) {
        const lmsg_slice word = lmsg_slice_of(self->before.words[i]);
        lmsg_slice value = word;
        const size_t name_length = lmsg_slice_split(&value, '=').length;
        const bool has_name = name_length < word.length;
        lmsg_buffer_append_slice(&line, lmsg_slice_first(word, has_name ? name_length + 1 : 0));
        lmsg_words_quote(&line, has_name ? value : word);
        lmsg_buffer_append_char(&line, ' ');
    }
    self->typed_offset = line.length;
    lmsg_buffer_append_slice(&line, self->typed);
    session_send(&self->session, (client_request){.method = "complete",
                                                  .line = lmsg_buffer_slice(&line),
                                                  .on_reply = on_candidates,
                                                  .user = self});
    lmsg_buffer_free(&line);
}

static void on_state(client *link, client_state state, [[maybe_unused]] const char *message) {
    completion *self = client_user(link);
    if (state != CLIENT_RUNNING) {
        session_end(&self->session, STATUS_DONE);
    } else if (self->kind == VALUE_COMMAND) {
        ask_for_candidates(self);
    } else {
        session_send(
            &self->session,
            (client_request){.method = "describe", .on_reply = on_description, .user = self});
    }
}

static void offer_values(completion *self, value_kind kind) {
    self->kind = kind;
    if (kind == VALUE_GAME) {
        offer_games(self);
    } else if (kind == VALUE_LEVEL) {
        for (int level = 0; level < LMSG_LEVEL_COUNT; level++) {
            offer_text(self, lmsg_level_name((uint8_t)level), "");
        }
    } else if (kind == VALUE_SUBCOMMAND) {
        for (const subcommand *row = table_subcommands + 1; row->summary; row++) {
            offer_text(self, row->name, row->summary);
        }
    } else if (kind == VALUE_COMMAND || kind == VALUE_FILTER) {
        const arguments quick = {.game = self->before.game, .timeout_ms = ANSWER_MS};
        session_run(&self->session, &quick, (client_settings){.on_state = on_state, .user = self});
    } else if (kind == VALUE_FILE || kind == VALUE_PROGRAM) {
        self->style = kind == VALUE_PROGRAM && self->before.word_count == 0 ? "programs" : "files";
    }
}

static void offer_options(completion *self) {
    lmsg_slice value = self->typed;
    const lmsg_slice name = lmsg_slice_split(&value, '=');
    for (const option_id *id = self->before.subcommand->options; *id; id++) {
        if (name.length < self->typed.length &&
            lmsg_slice_is(lmsg_slice_after(name, 2), table_options[*id].name)) {
            self->kept = lmsg_slice_first(self->typed, name.length + 1);
            self->typed = value;
            offer_values(self, table_options[*id].kind);
            return;
        }
        offer_option(self, *id);
    }
    offer_option(self, OPTION_HELP);
}

int command_complete(const arguments *given) {
    completion self = {.typed = lmsg_slice_of(given->words[given->word_count - 1]),
                       .style = "words"};
    lmsg_buffer answer = {};
    const bool is_sound =
        arguments_parse(given->words, given->word_count - 1, &self.before, &answer);
    const subcommand *chosen = self.before.subcommand;
    if (self.before.unfinished) {
        offer_values(&self, table_options[self.before.unfinished].kind);
    } else if (is_sound && !self.before.options_ended && self.typed.data[0] == '-') {
        offer_options(&self);
    } else if (is_sound && chosen == table_subcommands) {
        offer_values(&self, VALUE_SUBCOMMAND);
    } else if (is_sound && self.before.word_count < chosen->most_operands) {
        offer_values(&self, chosen->operand_kind);
    }
    lmsg_buffer_clear(&answer);
    lmsg_buffer_printf(&answer, "%s\n%s", self.style, lmsg_buffer_text(&self.lines));
    output_take(&answer);
    lmsg_buffer_free(&self.lines);
    arguments_free(&self.before);
    return STATUS_DONE;
}
