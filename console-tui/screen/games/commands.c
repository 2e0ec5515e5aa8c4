/* Commands on their way. A reply can overtake the records that the command wrote, so it waits until
 * they are in the log. */
#include "base/allocate.h"
#include "screen/games/games.h"
#include "screen/state.h"
#include "text/escape.h"
#include "wire/json.h"

static void free_command(command *gone) {
    lmsg_free(gone->line);
    lmsg_buffer_free(&gone->output);
    lmsg_buffer_free(&gone->failure);
    lmsg_buffer_free(&gone->progress);
    lmsg_free(gone);
}

static void drop_first(source *self) {
    command *gone = self->commands;
    self->commands = gone->next;
    free_command(gone);
}

void commands_free(source *self) {
    while (self->commands) {
        drop_first(self);
    }
}

bool commands_claim(source *self, const lmsg_record *record) {
    lmsg_record_field line;
    if (!lmsg_record_is_command(record) ||
        !lmsg_record_find_field(record, LMSG_SLICE("line"), &line)) {
        return false;
    }
    lmsg_buffer text = {};
    lmsg_unescape(&text, line.value);
    command *next = self->commands;
    while (next && next->echoed) {
        next = next->next;
    }
    const bool ours = next && lmsg_slice_is(lmsg_buffer_slice(&text), next->line);
    lmsg_buffer_free(&text);
    if (ours) {
        next->echoed = true;
    }
    return ours;
}

void commands_flush(source *self) {
    for (command *first; (first = self->commands); drop_first(self)) {
        const bool due =
            first->answered && (self->seq >= first->end_seq || client_state_is_over(self->state));
        if (first->output.length > 0 && (first->answered ? due : first->echoed)) {
            games_note(self, NOTE_REPLY, LEVEL_INFO, lmsg_buffer_slice(&first->output));
            lmsg_buffer_clear(&first->output);
        }
        if (!due) {
            return;
        }
        games_note(self, NOTE_REPLY, LEVEL_ERROR, lmsg_buffer_slice(&first->failure));
    }
}

static void on_output(void *user, lmsg_slice text) {
    command *self = user;
    lmsg_buffer_append_slice(&self->output, text);
    while (text.length > 0) {
        lmsg_buffer_clear(&self->progress);
        lmsg_buffer_append_slice(&self->progress, lmsg_slice_split(&text, '\n'));
    }
    commands_flush(self->source);
}

static void on_reply(void *user, const client_reply *reply) {
    command *self = user;
    source *from = self->source;
    self->answered = true;
    /* The last lines of a game that has gone may still wait in the merge. */
    const bool trails = reply->outcome == CLIENT_GAME_GONE && merge_waiting(&from->lane) > 0;
    self->echoed |= reply->seq == 0 && !trails;
    self->end_seq = trails ? UINT64_MAX : reply->end_seq;
    lmsg_buffer_append_slice(&self->output, reply->output);
    if (reply->outcome != CLIENT_DONE) {
        if (reply->seq == 0) {
            lmsg_buffer_printf(&self->failure, "%.80s: ", self->line);
        }
        lmsg_buffer_append_text(&self->failure, *reply->message ? reply->message : "failed");
    } else if (self->output.length == 0 && self->progress.length == 0 && reply->result) {
        lmsg_buffer_append_slice(&self->output, lmsg_json_member(*reply->result, "value").text);
    }
    commands_flush(from);
    games_refresh_catalogs(from->console);
    prompt_forget_game(from->console);
    console_redraw(from->console, true);
}

bool games_send_to(console *self, source *to, lmsg_slice line) {
    if (!source_is_live(to)) {
        console_say(self, LEVEL_WARN, "not sent: %s",
                    to && !to->client ? "a file takes no commands" : "the game is not running");
        return false;
    }
    command *sent = lmsg_allocate(sizeof *sent);
    if (!sent) {
        return false;
    }
    *sent = (command){.source = to, .line = lmsg_slice_copy(line), .sent_ms = uv_now(&self->loop)};
    const client_request request = {
        .line = line, .on_output = on_output, .on_reply = on_reply, .user = sent};
    if (!sent->line || !client_send(to->client, &request)) {
        console_say(self, LEVEL_ERROR, "not sent: out of memory");
        free_command(sent);
        return false;
    }
    command **last = &to->commands;
    while (*last) {
        last = &(*last)->next;
    }
    *last = sent;
    return true;
}

bool games_send(console *self, lmsg_slice text) {
    bool sent = false;
    for (size_t i = 0; i < self->source_count; i++) {
        for (lmsg_slice rest = text; games_is_target(self, self->sources[i]) && rest.length > 0;) {
            const lmsg_slice line = lmsg_slice_trim(lmsg_slice_split(&rest, '\n'));
            sent |= line.length > 0 && games_send_to(self, self->sources[i], line);
        }
    }
    return sent;
}
