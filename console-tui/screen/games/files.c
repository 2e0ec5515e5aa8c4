/* A source that is a file, read a block at a time between keys. */
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "system/system.h"

void file_open(console *owner, const char *path) {
    lmsg_buffer error = {};
    source *added = source_add(owner, path);
    if (added) {
        added->reader = file_reader_open(path, &error);
        added->lane.state = LANE_READING;
        added->run_is_new = true;
    }
    if (!added || !added->reader) {
        console_end(owner, EXIT_USAGE, lmsg_buffer_text(&error));
    } else if (owner->source_count == 1) {
        owner->store.loan.file = file_reader_reopen(added->reader);
    } else {
        loan_close(&owner->store.loan); /* the lines of several files are shuffled together */
    }
    lmsg_buffer_free(&error);
}

static void finish(source *self, bool failed) {
    const char *message = file_reader_message(self->reader);
    if (failed && self->lines == 0) {
        console_end(self->console, EXIT_USAGE, message);
    }
    if (self->damaged > 0) {
        lmsg_buffer notice = {};
        lmsg_buffer_printf(&notice, "skipped %s damaged %s in %s",
                           count_in_full(self->damaged).text, self->damaged == 1 ? "line" : "lines",
                           self->wanted);
        games_note(self, NOTE_NOTICE, LEVEL_WARN, lmsg_buffer_slice(&notice));
        lmsg_buffer_free(&notice);
    }
    games_note(self, NOTE_NOTICE, failed ? LEVEL_ERROR : LEVEL_WARN, lmsg_slice_of(message));
    file_reader_close(self->reader);
    self->reader = nullptr;
    if (store_is_settled(&self->console->store)) {
        loan_close(&self->console->store.loan); /* nothing was borrowed */
    }
    self->lane.state = LANE_ENDED;
}

/* False if it had nothing to give. */
static bool read_block(source *self) {
    lmsg_slice block;
    const file_step step = file_reader_poll(self->reader, &block);
    self->lane.state = step == FILE_STEP_WAIT ? LANE_LIVE : LANE_READING;
    if (step == FILE_STEP_WAIT) {
        return false;
    }
    source_name(self, file_reader_name(self->reader));
    if (step == FILE_STEP_BLOCK) {
        loan *lent = &self->console->store.loan;
        if (file_reader_locate(self->reader, block, &lent->block_offset)) {
            lent->block = block;
        }
        source_take(self, block);
        lent->block = (lmsg_slice){};
    } else {
        finish(self, step == FILE_STEP_FAILED);
    }
    return true;
}

bool games_read_files(console *self) {
    const uint64_t deadline = console_deadline();
    for (bool progressed = true; progressed && !self->ending;) {
        progressed = false;
        for (size_t i = 0; i < self->source_count; i++) {
            source *each = self->sources[i];
            if (lmsg_clock_steady_ns() > deadline) {
                return true;
            }
            progressed |= each->reader && merge_waiting(&each->lane) == 0 && read_block(each);
        }
        const uint64_t stored = self->store.end_line;
        games_merge(self);
        progressed |= self->store.end_line > stored;
    }
    return false;
}
