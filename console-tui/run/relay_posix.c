/* Relaying commands to the program, and gathering their replies. */
#include "run/relay.h"

#include "base/allocate.h"
#include "system/system.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    UNREAD_POLL_MS = 2,   /* nothing tells a writer that its reader has caught up */
    ECHO_AGAIN_MS = 2000, /* a command that reads a line of its own swallows the marker */
};

static const lmsg_slice OWN_PREFIX = {"lmsg ", 5};

static bool contains(lmsg_slice text, lmsg_slice part) {
    return memmem(text.data, text.length, part.data, part.length) != nullptr;
}

/* The line for the program, or why there is none. An argv's words stay words: the program's own
 * escapes are unknown, so a word with a quote is refused rather than let out of its quotes. */
static const char *line_of(lmsg_call *call, lmsg_buffer *line) {
    const char *word = lmsg_call_word(call, 0);
    lmsg_buffer_append_text(line, word ? "" : lmsg_call_line(call));
    for (size_t i = 0; (word = lmsg_call_word(call, i)) != nullptr; i++) {
        if (strchr(word, '"')) {
            return "a word holds a quote; give the command as one word, spelt as the program needs";
        }
        const char *quote = word[0] == '\0' || strpbrk(word, " \t;") ? "\"" : "";
        lmsg_buffer_printf(line, "%s%s%s%s", i > 0 ? " " : "", quote, word, quote);
    }
    if (strpbrk(lmsg_buffer_text(line), "\r\n")) {
        return "the program would take this for several commands, since it holds a line end";
    }
    return line->failed ? "out of memory" : nullptr;
}

static void queue(relay *self, lmsg_call *call, lmsg_buffer *line) {
    relay_command *command = lmsg_allocate(sizeof *command);
    if (!command) {
        lmsg_fail(call, "out of memory");
        return;
    }
    *command = (relay_command){.call = call, .line = *line};
    *line = (lmsg_buffer){};
    relay_command **end = &self->first;
    while (*end) {
        end = &(*end)->next;
    }
    *end = command;
    lmsg_defer(call);
}

static void on_command(lmsg_call *call, void *user) {
    relay *self = user;
    lmsg_buffer line = {};
    const char *fault = line_of(call, &line);
    if (lmsg_slice_starts_with(lmsg_slice_of(lmsg_call_line(call)), OWN_PREFIX)) {
        lmsg_pass(call, lmsg_call_line(call) + OWN_PREFIX.length);
    } else if (self->input < 0) {
        lmsg_fail(call, "a pipe takes no commands; start the program with msgcon run");
    } else if (fault) {
        lmsg_fail(call, "%s", fault);
    } else if (line.length > self->profile->line_limit) {
        lmsg_fail(call, "the line has %zu bytes, and the program takes %zu at most", line.length,
                  self->profile->line_limit);
    } else {
        queue(self, call, &line);
    }
    lmsg_buffer_free(&line);
}

void relay_start(relay *self, const run_profile *profile, int input, int unread) {
    *self = (relay){.profile = profile, .input = input, .unread = unread};
    self->is_greeted = profile->echo.length == 0;
    snprintf(self->marker_stem, sizeof self->marker_stem, "msgcon%08" PRIx32 "_",
             (uint32_t)lmsg_clock_steady_ns());
    lmsg_set_fallback(on_command, true, self);
}

static void finish_first(relay *self, const char *failure) {
    relay_command *command = self->first;
    if (failure) {
        lmsg_fail(command->call, "%s", failure);
    }
    lmsg_finish(command->call);
    self->first = command->next;
    self->phase = RELAY_IDLE;
    lmsg_buffer_free(&command->line);
    lmsg_free(command);
}

static void choose_marker(relay *self) {
    const lmsg_slice echo = lmsg_buffer_slice(&self->profile->echo);
    const lmsg_slice place = LMSG_SLICE(PROFILE_MARKER_PLACE);
    const char *found = memmem(echo.data, echo.length, place.data, place.length);
    const size_t before = (size_t)(found - echo.data);
    snprintf(self->marker, sizeof self->marker, "%s%" PRIu64 "_", self->marker_stem,
             ++self->marker_number);
    lmsg_buffer_clear(&self->echo);
    lmsg_buffer_append(&self->echo, echo.data, before);
    lmsg_buffer_append_text(&self->echo, self->marker);
    lmsg_buffer_append_slice(&self->echo, lmsg_slice_after(echo, before + place.length));
    self->echo_due_ms = 0;
}

static void send_line(relay *self, const lmsg_buffer *line) {
    lmsg_buffer_append_slice(&self->outgoing, lmsg_buffer_slice(line));
    lmsg_buffer_append_char(&self->outgoing, '\n');
}

static void send_echo(relay *self, uint64_t now_ms) {
    send_line(self, &self->echo);
    self->echo_due_ms = now_ms + ECHO_AGAIN_MS;
}

static void begin_first(relay *self, uint64_t now_ms) {
    const lmsg_buffer *line = &self->first->line;
    self->phase = self->is_greeted ? RELAY_SENDING : RELAY_GREETING;
    if (self->is_greeted) {
        send_line(self, line);
    }
    if (self->profile->echo.length > 0) {
        choose_marker(self);
        /* Sent together, they cost a game one frame rather than two. */
        if (self->outgoing.length + self->echo.length <= self->profile->line_limit) {
            send_echo(self, now_ms);
        }
    }
}

static void write_outgoing(relay *self) {
    while (relay_is_blocked(self)) {
        const ssize_t count = write(self->input, self->outgoing.data + self->written,
                                    self->outgoing.length - self->written);
        if (count < 0) {
            self->is_closed = errno != EAGAIN && errno != EINTR;
            return;
        }
        self->written += (size_t)count;
    }
    self->written = 0;
    lmsg_buffer_clear(&self->outgoing);
}

static bool has_read_all(relay *self) {
    struct pollfd input = {.fd = self->input, .events = POLLOUT};
    int count = 0;
    self->is_closed |= poll(&input, 1, 0) > 0 && (input.revents & POLLERR);
    return !relay_is_blocked(self) && (ioctl(self->unread, FIONREAD, &count) != 0 || count == 0);
}

static bool awaits_marker(const relay *self) {
    return self->phase == RELAY_GREETING || self->phase == RELAY_MARKING;
}

int relay_advance(relay *self, uint64_t now_ms) {
    if (!self->first && self->is_clear) {
        return -1;
    }
    for (;;) {
        write_outgoing(self);
        self->is_clear = has_read_all(self);
        if (self->phase == RELAY_SENDING && self->outgoing.length == 0) {
            self->phase = RELAY_MARKING;
        }
        if (self->first && self->phase == RELAY_MARKING && self->profile->echo.length == 0) {
            finish_first(self, nullptr);
        } else if (self->is_closed && self->phase == RELAY_MARKING) {
            return -1; /* it may be on its way out, as this command asked */
        } else if (self->is_closed && self->first) {
            finish_first(self, "the program has closed its standard input");
        } else if (self->is_closed || !self->is_clear) {
            return self->is_closed || relay_is_blocked(self) ? -1 : UNREAD_POLL_MS;
        } else if (self->phase == RELAY_IDLE && self->first) {
            begin_first(self, now_ms);
        } else if (awaits_marker(self) && now_ms >= self->echo_due_ms) {
            send_echo(self, now_ms);
        } else {
            return awaits_marker(self) ? (int)(self->echo_due_ms - now_ms) : -1;
        }
    }
}

bool relay_is_ready(const relay *self) {
    return !self->first && (self->is_clear || self->is_closed);
}

bool relay_is_blocked(const relay *self) {
    return !self->is_closed && self->written < self->outgoing.length;
}

void relay_take_line(relay *self, lmsg_slice line) {
    if (self->phase < RELAY_SENDING || self->profile->echo.length == 0) {
        return;
    }
    lmsg_call *call = self->first->call;
    if (profile_patterns_match(&self->profile->unknown, line)) {
        lmsg_fail_unknown(call, "%.*s", LMSG_SLICE_ARGUMENTS(line));
    } else if (profile_patterns_match(&self->profile->failures, line)) {
        lmsg_fail(call, "%.*s", LMSG_SLICE_ARGUMENTS(line));
    }
    lmsg_print(call, "%.*s", LMSG_SLICE_ARGUMENTS(line));
}

bool relay_is_own_input(const relay *self, lmsg_slice line) {
    const lmsg_slice echo = lmsg_buffer_slice(&self->echo);
    return echo.length > strlen(self->marker) && contains(line, echo);
}

void relay_take_marker(relay *self, lmsg_slice line) {
    if (self->phase == RELAY_IDLE || !contains(line, lmsg_slice_of(self->marker))) {
        return;
    }
    if (self->phase == RELAY_GREETING) {
        self->is_greeted = true;
        self->phase = RELAY_IDLE;
    } else {
        finish_first(self, nullptr);
    }
}

void relay_end(relay *self, const char *failure) {
    lmsg_set_fallback(nullptr, false, nullptr);
    if (self->first && self->phase == RELAY_MARKING) {
        finish_first(self, failure);
    }
    while (self->first) {
        finish_first(self, "the program ended before it took this command");
    }
    lmsg_buffer_free(&self->outgoing);
    lmsg_buffer_free(&self->echo);
}
