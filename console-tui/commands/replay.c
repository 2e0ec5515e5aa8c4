/* `msgcon replay`: queues a log file's typed messages in the game, each for its own frame. */
#include "commands/commands.h"
#include "commands/recording.h"
#include "commands/session.h"

#include <inttypes.h>

enum {
    HEAD_START = 4096 /* messages; a game queues several times as many */
};

typedef struct replay {
    session session;
    file_reader *reader;
    filter *chosen; /* null for the input types */
    recording recording;
    bool has_begun;
    size_t delivered_count;
    bool is_queued;        /* the game has read every request */
    uint64_t queued_frame; /* and was in this frame by then */
} replay;

/* A message that was queued before its frame cannot be late any more. */
static void end_if_safe(replay *self) {
    const recording *all = &self->recording;
    const size_t left = all->count - self->delivered_count;
    const bool is_safe =
        left == 0 || (self->is_queued && !self->session.given->follow &&
                      all->messages[self->delivered_count].frame > self->queued_frame);
    if (!is_safe) {
        return;
    }
    status_note("%s %zu message%s for frames %" PRIu64 " to %" PRIu64, left ? "queued" : "sent",
                all->count, all->count == 1 ? "" : "s", all->messages[0].frame,
                all->messages[all->count - 1].frame);
    if (all->missing > 0) {
        session_fail(&self->session, STATUS_LOST_LINES,
                     "%s lacks %" PRIu64 " of its run's lines, so the replay may be incomplete",
                     self->session.given->file, all->missing);
    }
    session_end(&self->session, STATUS_DONE);
}

static void on_stall(uv_timer_t *timer) {
    replay *self = timer->data;
    session_fail(&self->session, STATUS_TIMED_OUT,
                 "timed out with only a part of the messages queued: the game takes no more until "
                 "it moves on; start it afresh, and use --follow to feed it as it goes");
}

static void watch_for_stall(replay *self) {
    if (!self->session.given->follow) {
        session_start_timer(&self->session, on_stall);
    }
}

static void fail_late(replay *self, const recorded_message *message) {
    session_fail(&self->session, STATUS_FAILED,
                 "%s: record %" PRIu64 " is too late: the game is past frame %" PRIu64
                 "; start the game paused",
                 self->session.given->file, message->seq, message->frame);
}

static void on_delivery(void *user, const client_reply *reply) {
    replay *self = user;
    const recorded_message *message = &self->recording.messages[self->delivered_count++];
    if (reply->outcome == CLIENT_NOT_RUN) {
        fail_late(self, message);
    } else if (reply->outcome != CLIENT_DONE) {
        session_fail(&self->session, status_of_outcome(reply->outcome),
                     "%s: record %" PRIu64 ": %s", self->session.given->file, message->seq,
                     reply->message);
    } else {
        watch_for_stall(self);
        end_if_safe(self);
    }
}

static uint64_t frame_of(const client_reply *hello) {
    uint64_t frame = 0;
    if (hello->result) {
        lmsg_json_to_u64(lmsg_json_member(*hello->result, "frame"), &frame);
    }
    return frame;
}

static void on_queued(void *user, const client_reply *hello) {
    replay *self = user;
    self->is_queued = true;
    self->queued_frame = frame_of(hello);
    end_if_safe(self);
}

static void on_head_start(void *, const client_reply *) {
    status_note("the first messages are queued; the game may move on");
}

/* The game answers `hello` as soon as it reads it, so that marks when all before it is queued. */
static bool send_mark(replay *self, void (*on_reply)(void *user, const client_reply *hello)) {
    return client_send(self->session.client,
                       &(client_request){.method = "hello", .on_reply = on_reply, .user = self});
}

static void queue_messages(replay *self) {
    const recording *all = &self->recording;
    bool is_sent = true;
    for (size_t i = 0; is_sent && i < all->count; i++) {
        const recorded_message *message = &all->messages[i];
        const client_request request = {.line = {all->text.data + message->offset, message->length},
                                        .has_frame = true,
                                        .at_frame = message->frame,
                                        .on_reply = on_delivery,
                                        .user = self};
        is_sent = client_send(self->session.client, &request);
        if (self->session.given->follow && i + 1 == LMSG_MIN(all->count, HEAD_START)) {
            is_sent &= send_mark(self, on_head_start);
        }
    }
    if (!is_sent || !send_mark(self, on_queued)) {
        session_fail(&self->session, STATUS_FAILED, "out of memory");
    }
    watch_for_stall(self);
}

static bool check_reply(replay *self, const client_reply *reply) {
    if (reply->outcome != CLIENT_DONE || !reply->result) {
        session_fail(&self->session, status_of_outcome(reply->outcome), "%s; nothing was sent",
                     reply->message);
    }
    return self->session.client;
}

static void on_frame_known(void *user, const client_reply *hello) {
    replay *self = user;
    if (!check_reply(self, hello)) {
        return;
    }
    if (self->recording.messages[0].frame < frame_of(hello)) {
        fail_late(self, &self->recording.messages[0]);
    } else {
        queue_messages(self);
    }
}

static void on_description(void *user, const client_reply *reply) {
    replay *self = user;
    if (!check_reply(self, reply)) {
        return;
    }
    const char *path = self->session.given->file;
    filter_declare(self->chosen, reply->result->text);
    lmsg_buffer error = {};
    if (!recording_read(&self->recording, self->reader, self->chosen, *reply->result, &error)) {
        session_fail(&self->session, STATUS_USAGE, "%s; nothing was sent",
                     lmsg_buffer_text(&error));
    } else if (self->recording.count == 0) {
        session_fail(&self->session, STATUS_FAILED, "%s holds no typed message %s", path,
                     self->chosen ? "that matches the filter"
                                  : "that the game flags as input; choose some with a filter");
    } else {
        session_send(&self->session,
                     (client_request){.method = "hello", .on_reply = on_frame_known, .user = self});
    }
    lmsg_buffer_free(&error);
}

static void on_state(client *link, client_state state, const char *message) {
    replay *self = client_user(link);
    if (client_state_is_over(state)) {
        session_fail(&self->session,
                     state == CLIENT_EXITED ? STATUS_NO_GAME : status_of_state(state), "%s%s",
                     message, self->has_begun ? " before it had all messages" : "");
    } else if (!self->has_begun) {
        self->has_begun = true;
        session_send(
            &self->session,
            (client_request){.method = "describe", .on_reply = on_description, .user = self});
    }
}

int command_replay(const arguments *given) {
    replay self = {};
    if (given->word_count > 0) {
        self.chosen = session_parse_words(given);
        if (!self.chosen) {
            return STATUS_USAGE;
        }
    }
    lmsg_buffer error = {};
    self.reader = file_reader_open(given->file, &error);
    int status;
    if (self.reader) {
        status = session_run(&self.session, given,
                             (client_settings){.on_state = on_state, .user = &self});
        file_reader_close(self.reader);
    } else {
        status = status_fail(STATUS_USAGE, "%s", lmsg_buffer_text(&error));
    }
    recording_free(&self.recording);
    filter_destroy(self.chosen);
    lmsg_buffer_free(&error);
    return status;
}
