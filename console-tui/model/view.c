/* Judging chunks, and walking the shown lines as rows. */
#include "model/view.h"

#include "system/system.h"

typedef enum admission {
    ADMIT_NEVER,
    ADMIT_IF_MATCHING,
    ADMIT_IF_MATCHING_OR_RECENT,
    ADMIT_ALWAYS,
} admission;

void view_open(view *self, store *lines, uint8_t level) {
    *self = (view){.store = lines, .level = level, .folds = true, .generation = 1};
}

void view_close(view *self) {
    sieve_set(&self->sieve, nullptr);
    lmsg_buffer_free(&self->admissions);
}

void view_changed(view *self) {
    self->generation++;
    lmsg_buffer_clear(&self->admissions);
}

void view_set_filter(view *self, filter *chosen) {
    sieve_set(&self->sieve, chosen);
    self->filtered_at = self->store->end_line;
    view_changed(self);
}

static admission admission_of(const view *self, const kind *each) {
    if (each->role == ROLE_NOTICE) {
        return ADMIT_ALWAYS;
    }
    if (each->role == ROLE_REPLY || each->role == ROLE_OWN_COMMAND) {
        return ADMIT_IF_MATCHING_OR_RECENT;
    }
    const bool hidden = each->level < self->level || (each->node && each->node->hidden);
    return hidden ? ADMIT_NEVER : ADMIT_IF_MATCHING;
}

static bool admit_new_kinds(view *self) {
    const kind_table *kinds = &self->store->kinds;
    while (self->admissions.length < kinds->count && !self->admissions.failed) {
        const kind *each = kinds->items[self->admissions.length];
        lmsg_buffer_append_char(&self->admissions, (char)admission_of(self, each));
    }
    return self->admissions.length == kinds->count;
}

static void judge(view *self, chunk *in) {
    chunk_marks *marks = &in->marks;
    const chunk_part part = sieve_part(&self->sieve, in, marks->judged, FORWARD);
    uint64_t passing[CHUNK_WORDS] = {};
    uint64_t pinned[CHUNK_WORDS] = {};
    for (uint32_t i = part.start; i < part.end;) {
        const uint32_t word = i / 64;
        uint64_t admitted = 0;
        for (const uint32_t end = LMSG_MIN(part.end, word * 64 + 64); i < end; i++) {
            const char rule = self->admissions.data[signature_kind(in->signatures[i])];
            admitted |= (uint64_t)(rule != ADMIT_NEVER) << i % 64;
            if (LMSG_UNLIKELY(rule > ADMIT_IF_MATCHING)) {
                bits_add(pinned, i,
                         rule == ADMIT_ALWAYS || in->first_line + i >= self->filtered_at);
                marks->notices += rule == ADMIT_ALWAYS;
            }
        }
        passing[word] = admitted;
    }
    sieve_refine(&self->sieve, self->store, part, passing);
    for (uint32_t word = part.start / 64; word * 64 < part.end; word++) {
        const uint64_t shown = passing[word] | pinned[word];
        for (uint64_t left = shown; left && marks->uniform; left &= left - 1) {
            const line_signature signature =
                in->signatures[word * 64 + (uint32_t)__builtin_ctzll(left)];
            marks->uniform = (marks->shown == 0 && left == shown) || signature == marks->signature;
            marks->signature = signature;
        }
        marks->bits[word] |= shown;
        marks->shown += (uint32_t)__builtin_popcountll(shown);
        marks->matching += (uint32_t)__builtin_popcountll(passing[word]);
    }
    marks->judged = part.end;
}

static bool is_judged(const view *self, const chunk *which) {
    return which->marks.generation == self->generation && which->marks.judged == which->count;
}

const chunk_marks *view_marks(view *self, chunk *of, uint64_t deadline) {
    while (!is_judged(self, of)) {
        if (lmsg_clock_steady_ns() > deadline || !admit_new_kinds(self)) {
            return nullptr;
        }
        if (of->marks.generation != self->generation) {
            of->marks = (chunk_marks){.generation = self->generation, .uniform = true};
        }
        judge(self, of);
    }
    return &of->marks;
}

/* Takes into the row the repeats that lie in one direction from a line of a chunk. */
static void extend(view *self, size_t index, int32_t at, direction way, uint64_t deadline,
                   view_row *row) {
    const line_signature signature = self->store->chunks[index]->signatures[at];
    const int32_t near_side = way == FORWARD ? 0 : CHUNK_LINES - 1;
    uint64_t *edge = way == FORWARD ? &row->last : &row->first;
    for (at += way; index < self->store->chunk_count; index += (size_t)way, at = near_side) {
        chunk *in = self->store->chunks[index];
        const chunk_marks *marks = view_marks(self, in, deadline);
        if (!marks) {
            return;
        }
        if (at == near_side && marks->shown > 0 && marks->uniform &&
            marks->signature == signature) {
            at = CHUNK_LINES - 1 - near_side;
            bits_find(marks->bits, &at, -way);
            *edge = in->first_line + (uint64_t)at;
            row->count += marks->shown;
            continue;
        }
        for (; marks->shown > 0 && bits_find(marks->bits, &at, way); at += way) {
            if (in->signatures[at] != signature) {
                return;
            }
            *edge = in->first_line + (uint64_t)at;
            row->count++;
        }
    }
}

view_result view_find(view *self, uint64_t from, direction way, uint64_t deadline, view_row *row) {
    const store *lines = self->store;
    if (lines->first_line == lines->end_line ||
        (way == FORWARD ? from >= lines->end_line : from < lines->first_line)) {
        return VIEW_NONE;
    }
    from = LMSG_MAX(lines->first_line, LMSG_MIN(from, lines->end_line - 1));
    size_t index = store_chunk_index(lines, from);
    int32_t at = (int32_t)(from - lines->chunks[index]->first_line);
    for (; index < lines->chunk_count; index += (size_t)way) {
        const chunk_marks *marks = view_marks(self, lines->chunks[index], deadline);
        if (!marks) {
            return VIEW_PENDING;
        }
        if (marks->shown > 0 && bits_find(marks->bits, &at, way)) {
            const uint64_t line = lines->chunks[index]->first_line + (uint64_t)at;
            *row = (view_row){line, line, 1};
            if (self->folds) {
                extend(self, index, at, BACKWARD, deadline, row);
                extend(self, index, at, FORWARD, deadline, row);
            }
            return VIEW_FOUND;
        }
        at = way == FORWARD ? 0 : CHUNK_LINES - 1;
    }
    return VIEW_NONE;
}

view_result view_step(view *self, view_row from, direction way, uint64_t deadline, view_row *row) {
    if (way == BACKWARD && from.first == 0) {
        return VIEW_NONE;
    }
    return view_find(self, way == FORWARD ? from.last + 1 : from.first - 1, way, deadline, row);
}

uint32_t view_sweep(view *self, uint64_t deadline) {
    const size_t count = self->store->chunk_count;
    for (size_t done = 0; done < count; done++) {
        if (!view_marks(self, self->store->chunks[count - 1 - done], deadline)) {
            return (uint32_t)(done * 100 / count);
        }
    }
    return 100;
}

static void search_hidden_lines(view *self, chunk *in) {
    const chunk_part part = sieve_part(&self->sieve, in, in->marks.searched, FORWARD);
    uint64_t bits[CHUNK_WORDS] = {};
    for (uint32_t i = part.start; i < part.end; i++) {
        bits_add(bits, i, self->admissions.data[signature_kind(in->signatures[i])] == ADMIT_NEVER);
    }
    sieve_refine(&self->sieve, self->store, part, bits);
    withheld_lines *found = &in->marks.withheld;
    for (int32_t at = (int32_t)part.start; bits_find(bits, &at, FORWARD); at++) {
        const kind *of = store_kind(self->store, in, (uint32_t)at);
        if (of->node && of->node->hidden) {
            found->by_channel++;
        } else {
            found->by_level++;
            found->levels |= 1U << of->level;
        }
    }
    in->marks.searched = part.end;
}

bool view_find_withheld(view *self, uint64_t deadline) {
    for (size_t i = self->store->chunk_count; self->sieve.filter && i-- > 0;) {
        chunk *in = self->store->chunks[i];
        if (!view_marks(self, in, deadline)) {
            return false;
        }
        while (in->marks.shown < in->count && in->marks.searched < in->count) {
            if (lmsg_clock_steady_ns() > deadline) {
                return false;
            }
            search_hidden_lines(self, in);
        }
    }
    return true;
}

view_totals view_total(const view *self) {
    view_totals sum = {};
    for (size_t i = 0; i < self->store->chunk_count; i++) {
        const chunk_marks *marks = &self->store->chunks[i]->marks;
        if (marks->generation == self->generation) {
            sum.shown += marks->shown - marks->notices;
            sum.matching += marks->matching;
            sum.withheld.by_channel += marks->withheld.by_channel;
            sum.withheld.by_level += marks->withheld.by_level;
            sum.withheld.levels |= marks->withheld.levels;
        }
    }
    return sum;
}

uint64_t view_count(const view *self, uint64_t from) {
    uint64_t count = 0;
    for (size_t i = store_chunk_index(self->store, from); i < self->store->chunk_count; i++) {
        const chunk *in = self->store->chunks[i];
        if (in->marks.generation != self->generation) {
            continue;
        }
        count += in->marks.shown;
        for (uint32_t at = 0; at < in->marks.judged && in->first_line + at < from; at++) {
            count -= bits_get(in->marks.bits, at);
        }
    }
    return count;
}
