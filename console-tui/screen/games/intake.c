/* The way from a source to the store. With one source it is direct; with several, lines pass
 * through the merge. A change of state travels as a line too, so that it keeps its place. */
#include "base/allocate.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "system/system.h"
#include "text/escape.h"
#include "wire/rpc.h"

enum {
    STATE_MARK = '!', /* then the state as a letter, then its sentence, escaped */
    DEADLINE_STRIDE = 256,
};

static int64_t time_of_note(const source *about, note_type type) {
    int64_t unix_us = lmsg_clock_unix_ns() / 1000;
    if (type == NOTE_NOTICE) {
        lmsg_record_time((lmsg_slice){about->time, sizeof about->time}, &unix_us);
    }
    return unix_us;
}

void games_note(source *about, note_type type, uint8_t level, lmsg_slice text) {
    if (!about->origin) {
        return;
    }
    const int64_t unix_us = time_of_note(about, type);
    lmsg_buffer line = {};
    for (; text.length > 0; lmsg_buffer_clear(&line)) {
        lmsg_record record;
        note_append(&line, type, level, lmsg_slice_split(&text, '\n'), unix_us, about->frame);
        if (lmsg_record_parse(lmsg_buffer_slice(&line), &record)) {
            store_add(&about->console->store, about->origin, &record, false);
        }
    }
    lmsg_buffer_free(&line);
    console_redraw(about->console, true);
}

static void store_state(source *self, client_state state, lmsg_slice escaped) {
    lmsg_buffer sentence = {};
    lmsg_unescape(&sentence, escaped);
    const bool begins = self->state == CLIENT_WAITING || client_state_is_over(self->state);
    if (begins && !client_state_is_over(state)) {
        self->run_is_new = true;
        self->seq = 0;
        self->pace = (pace){};
    }
    self->state = state;
    commands_flush(self);
    const uint8_t level = state == CLIENT_RUNNING || state == CLIENT_EXITED ? LEVEL_INFO
                          : state == CLIENT_STOPPED                         ? LEVEL_WARN
                                                                            : LEVEL_ERROR;
    games_note(self, NOTE_NOTICE, level, lmsg_buffer_slice(&sentence));
    lmsg_buffer_free(&sentence);
}

static void store_gap(source *self, lmsg_rpc_gap gap) {
    lmsg_buffer sentence = {};
    lmsg_buffer_printf(&sentence, "%s %s %s", count_in_full(gap.count).text,
                       gap.count == 1 ? "line" : "lines",
                       gap.aged_out ? "aged out before the console attached" : "lost");
    games_note(self, NOTE_NOTICE, gap.aged_out ? LEVEL_INFO : LEVEL_ERROR,
               lmsg_buffer_slice(&sentence));
    lmsg_buffer_free(&sentence);
    self->seq = gap.from + gap.count - 1;
}

static void store_other(source *self, lmsg_slice line) {
    if (line.length >= 2 && self->client && line.data[0] == STATE_MARK) {
        store_state(self, (client_state)(line.data[1] - 'a'), lmsg_slice_after(line, 2));
        return;
    }
    const lmsg_rpc_message message = lmsg_rpc_read_line(line);
    lmsg_rpc_gap gap;
    if (lmsg_json_is(message.method, "gap") && lmsg_rpc_read_gap(message.params, &gap)) {
        store_gap(self, gap);
    } else if (lmsg_json_is(message.method, "hello")) {
        if (self->lines > 0) {
            games_note(self, NOTE_NOTICE, LEVEL_INFO, LMSG_SLICE("another run or file begins"));
        }
        self->run_is_new = true;
    } else if (message.kind == LMSG_RPC_INVALID && lmsg_slice_trim(line).length > 0) {
        self->damaged++;
    }
}

static void mark_run(source *self, const lmsg_record *first) {
    console *owner = self->console;
    run_start start = {.line = owner->store.end_line};
    const bool joins_others = self->lines == 0 && owner->source_count > 1;
    if ((owner->run_count == 0 || (self == owner->sources[0] && !joins_others)) &&
        lmsg_record_time(first->time, &start.unix_us) &&
        lmsg_grow(&owner->runs, &owner->run_capacity, owner->run_count + 1, sizeof start)) {
        owner->runs[owner->run_count++] = start;
    }
    self->run_is_new = false;
}

/* True if the record may be on the screen. */
static bool store_record(source *self, const lmsg_record *record) {
    console *owner = self->console;
    if (LMSG_UNLIKELY(self->run_is_new)) {
        mark_run(self, record);
    }
    const bool own = self->commands && commands_claim(self, record);
    const kind *of = store_add(&owner->store, self->origin, record, own);
    self->lines++;
    self->seq = record->seq;
    self->frame = record->frame;
    memcpy(self->time, record->time.data, sizeof self->time);
    if (of && of->typed && owner->watches.count > 0) {
        watches_feed(&owner->watches, of, record);
    }
    if (self->commands) {
        commands_flush(self);
    }
    return own || record->level >= owner->view.level;
}

static void store_lines(source *self, lmsg_slice lines) {
    bool may_show = false;
    while (lines.length > 0 && self->origin) {
        lmsg_record record;
        if (LMSG_LIKELY(lmsg_record_take(&lines, &record))) {
            may_show |= store_record(self, &record);
        } else {
            store_other(self, record.line);
        }
    }
    console_redraw(self->console, may_show && self->console->log.viewport.following);
}

bool games_merge(console *self) {
    merge_lane *lanes[SOURCE_LIMIT];
    for (size_t i = 0; i < self->source_count; i++) {
        lanes[i] = &self->sources[i]->lane;
    }
    const uint64_t deadline = console_deadline();
    lmsg_slice lines;
    size_t turns = 0;
    for (const merge_lane *lane;
         (lane = merge_take(lanes, self->source_count, uv_now(&self->loop), &lines));) {
        store_lines(lane->user, lines);
        turns += 1 + lines.length / LMSG_KIB;
        if (turns >= DEADLINE_STRIDE) {
            turns = 0;
            if (lmsg_clock_steady_ns() > deadline) {
                console_wake(self);
                return true;
            }
        }
    }
    bool waiting = false;
    for (size_t i = 0; i < self->source_count; i++) {
        waiting |= merge_waiting(lanes[i]) > 0;
    }
    return waiting;
}

void source_flush(source *self) {
    merge_lane *const alone = &self->lane;
    for (lmsg_slice lines; merge_take(&alone, 1, 0, &lines);) {
        store_lines(self, lines);
    }
}

void source_take(source *self, lmsg_slice lines) {
    console *owner = self->console;
    if (owner->source_count == 1 || !merge_add(&self->lane, lines, uv_now(&owner->loop))) {
        source_flush(self);
        store_lines(self, lines);
    } else if (games_merge(owner)) {
        console_redraw(owner, true);
    }
}

void source_take_state(source *self, client_state state, const char *message) {
    lmsg_buffer line = {};
    lmsg_buffer_printf(&line, "%c%c", STATE_MARK, 'a' + state);
    lmsg_escape(&line, lmsg_slice_of(message));
    lmsg_buffer_append_char(&line, '\n');
    if (!line.failed) {
        source_take(self, lmsg_buffer_slice(&line));
    }
    lmsg_buffer_free(&line);
}
