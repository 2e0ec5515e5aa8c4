/* Lets each record of a run through once. When memory runs out a line may repeat, but is not lost.
 */
#include "client/ledger.h"

#include "base/allocate.h"
#include "wire/record.h"

enum {
    /* Merging by time moves a line by less than the rings hold. Past that it is not coming. */
    EARLY_PATIENCE = 1024 * 1024
};

typedef struct early_line {
    uint64_t count;    /* copies let through and still to come again */
    uint64_t seen;     /* copies in the snapshot below */
    uint64_t snapshot; /* the last one that held it */
    char columns[];
} early_line;

/* Says whether to let a record through. */
typedef bool judge_function(ledger *self, const lmsg_record *record);

static lmsg_slice lasting_columns(const lmsg_record *record) {
    lmsg_slice rest = record->line;
    lmsg_slice_split(&rest, '\t');
    lmsg_slice_split(&rest, '\t');
    return rest;
}

static void forget_early(ledger *self) {
    early_line *line;
    for (size_t at = 0; (line = lmsg_map_next(&self->early, &at));) {
        lmsg_free(line);
    }
    lmsg_map_free(&self->early);
    self->early_count = 0;
}

static void forget_passed(ledger *self) {
    if (self->ahead_count > 0 && self->ahead[self->ahead_count - 1].end <= self->next_seq) {
        self->ahead_count = 0;
    }
    if (self->early.count > 0 &&
        (self->early_count == 0 || self->next_seq > self->early_seqs.end + EARLY_PATIENCE)) {
        forget_early(self);
    }
}

static bool is_unseen(ledger *self, const lmsg_record *record) {
    if (record->seq < self->next_seq) {
        return false;
    }
    for (size_t i = 0; i < self->ahead_count; i++) {
        if (record->seq >= self->ahead[i].from && record->seq < self->ahead[i].end) {
            return false;
        }
    }
    early_line *line = lmsg_map_get(&self->early, lasting_columns(record));
    if (line && line->count > 0 && self->early_count > 0) {
        line->count--;
        self->early_count--;
        return false;
    }
    return true;
}

static bool judge_in_order(ledger *self, const lmsg_record *record) {
    const bool unseen = is_unseen(self, record);
    self->next_seq = LMSG_MAX(self->next_seq, record->seq + 1);
    return unseen;
}

static bool judge_unformatted(ledger *self, const lmsg_record *record) {
    const lmsg_slice columns = lasting_columns(record);
    early_line *line = lmsg_map_get(&self->early, columns);
    if (!line) {
        line = lmsg_allocate(sizeof *line + columns.length);
        if (!line) {
            return true;
        }
        memcpy(line->columns, columns.data, columns.length);
        if (!lmsg_map_put(&self->early, (lmsg_slice){line->columns, columns.length}, line)) {
            lmsg_free(line);
            return true;
        }
    }
    line->seen = line->snapshot == self->snapshot_count ? line->seen + 1 : 1;
    line->snapshot = self->snapshot_count;
    if (line->seen <= line->count) {
        return false;
    }
    if (self->early_count == 0) {
        self->early_seqs.from = record->seq;
    }
    self->early_seqs.end = record->seq + 1;
    self->early_count++;
    line->count++;
    return true;
}

/* Lets through the lines that `judge` accepts, in runs. The last run is passed on even if it is
 * empty, since next_seq may have moved. */
static void sift(ledger *self, lmsg_slice lines, judge_function *judge) {
    if (lines.length == 0) {
        return;
    }
    lmsg_slice run = {lines.data, 0};
    while (lines.length > 0) {
        lmsg_record record;
        if (lmsg_record_take(&lines, &record) && judge(self, &record)) {
            run.length = (size_t)(lines.data - run.data);
            continue;
        }
        if (run.length > 0) {
            self->on_lines(self->user, run);
        }
        run = (lmsg_slice){lines.data, 0};
    }
    self->on_lines(self->user, run);
    forget_passed(self);
}

static lmsg_slice last_line(lmsg_slice lines) {
    size_t start = lines.length > 0 ? lines.length - 1 : 0;
    while (start > 0 && lines.data[start - 1] != '\n') {
        start--;
    }
    return lmsg_slice_after(lines, start);
}

void ledger_take_lines(ledger *self, lmsg_slice lines) {
    lmsg_record first;
    lmsg_record last;
    if (self->ahead_count == 0 && self->early_count == 0 && lmsg_record_parse(lines, &first) &&
        first.seq >= self->next_seq && lmsg_record_parse(last_line(lines), &last)) {
        self->next_seq = last.seq + 1;
        self->on_lines(self->user, lines);
    } else {
        sift(self, lines, judge_in_order);
    }
}

static void miss_until(ledger *self, uint64_t end, bool aged_out) {
    if (self->next_seq < end) {
        const lmsg_rpc_gap gap = {self->next_seq, end - self->next_seq, aged_out};
        self->next_seq = end;
        self->on_gap(self->user, gap);
    }
}

/* Misses the records up to `end`, less the unformatted ones that were let through. */
static void miss_all_but_early(ledger *self, uint64_t end, bool aged_out) {
    if (self->early_count > 0 && self->early_seqs.from < end && self->next_seq < end) {
        miss_until(self, self->early_seqs.from, aged_out);
        const uint64_t shown = LMSG_MIN(self->early_count, end - self->next_seq);
        self->next_seq += shown;
        self->early_count -= shown;
    }
    miss_until(self, end, aged_out);
}

void ledger_take_gap(ledger *self, lmsg_rpc_gap gap) {
    const uint64_t end = gap.from + gap.count;
    self->next_seq = LMSG_MAX(self->next_seq, gap.from);
    for (size_t i = 0; i < self->ahead_count && self->ahead[i].from < end; i++) {
        miss_all_but_early(self, self->ahead[i].from, gap.aged_out);
        self->next_seq = LMSG_MAX(self->next_seq, LMSG_MIN(self->ahead[i].end, end));
    }
    miss_all_but_early(self, end, gap.aged_out);
    forget_passed(self);
}

static void note_ahead(ledger *self, ledger_range range) {
    ledger_range *last = self->ahead_count > 0 ? &self->ahead[self->ahead_count - 1] : nullptr;
    if (last && range.from <= last->end) {
        last->end = LMSG_MAX(last->end, range.end);
    } else if (lmsg_grow(&self->ahead, &self->ahead_capacity, self->ahead_count + 1,
                         sizeof *self->ahead)) {
        self->ahead[self->ahead_count++] = range;
    }
}

void ledger_take_snapshot(ledger *self, const lmsg_snapshot *snapshot, ledger_hole hole) {
    const lmsg_slice all = lmsg_buffer_slice(&snapshot->lines);
    const lmsg_slice formatted = lmsg_slice_first(all, snapshot->provisional_offset);
    const lmsg_slice unformatted = lmsg_slice_after(all, snapshot->provisional_offset);
    const size_t split = snapshot->gap_count > 0 ? snapshot->gap_offset : formatted.length;
    const lmsg_slice latest = lmsg_slice_after(formatted, split);
    const lmsg_rpc_gap gap = {snapshot->gap_from, snapshot->gap_count, hole == LEDGER_AGED_OUT};

    ledger_take_lines(self, lmsg_slice_first(formatted, split));
    if (gap.count > 0 && hole == LEDGER_TO_COME) {
        sift(self, latest, is_unseen);
        note_ahead(self, (ledger_range){gap.from + gap.count, snapshot->provisional_seq});
    } else if (gap.count > 0) {
        ledger_take_gap(self, gap);
        ledger_take_lines(self, latest);
    }
    if (lmsg_game_state_is_live(snapshot->state)) {
        self->snapshot_count++;
        sift(self, unformatted, judge_unformatted);
    } else {
        ledger_take_lines(self, unformatted);
    }
}

void ledger_reset(ledger *self, uint64_t next_seq) {
    forget_early(self);
    lmsg_free(self->ahead);
    *self = (ledger){.on_lines = self->on_lines,
                     .on_gap = self->on_gap,
                     .user = self->user,
                     .next_seq = next_seq};
}
