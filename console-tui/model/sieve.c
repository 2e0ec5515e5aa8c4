/* The sieve: kinds first, then one line at a time or the whole text at once. */
#include "model/sieve.h"

#include "system/system.h"

enum {
    LINES_PER_PARSE = 8, /* parsing one line costs about as much as leaping over this many */
    FIRST_STRIDE = 8,
    EASY_STRIDE = 64, /* where no text has to be read */
    MOMENT_NS = 1000 * 1000,
};

void sieve_set(sieve *self, filter *chosen) {
    filter_destroy(self->filter);
    lmsg_buffer_free(&self->verdicts);
    *self = (sieve){.filter = chosen, .stride = FIRST_STRIDE};
}

chunk_part sieve_part(const sieve *self, const chunk *in, uint32_t from, direction way) {
    const uint32_t stride = self->filter ? self->stride : CHUNK_LINES;
    return way == FORWARD ? (chunk_part){in, from, LMSG_MIN(from + stride, in->count)}
                          : (chunk_part){in, from + 1 - LMSG_MIN(from + 1, stride), from + 1};
}

static bool judge_new_kinds(sieve *self, const kind_table *kinds) {
    while (self->verdicts.length < kinds->count && !self->verdicts.failed) {
        const kind *each = kinds->items[self->verdicts.length];
        const lmsg_record shared = {
            .level = each->level, .channel = each->channel, .type = each->type};
        const uint32_t known = FILTER_NEEDS_LEVEL | FILTER_NEEDS_GAME |
                               (each->lumped ? 0U : FILTER_NEEDS_CHANNEL | FILTER_NEEDS_TYPE);
        filter_set_game(self->filter, lmsg_slice_of(each->origin->name));
        lmsg_buffer_append_char(&self->verdicts, (char)filter_judge(self->filter, &shared, known));
    }
    return self->verdicts.length == kinds->count;
}

static void match_singly(sieve *self, store *lines, const chunk *in, const uint64_t *doubtful,
                         uint64_t *bits) {
    const lmsg_slice text = store_chunk_text(lines, in);
    for (int32_t at = 0; bits_find(doubtful, &at, FORWARD); at++) {
        const uint32_t index = (uint32_t)at;
        lmsg_record record;
        filter_set_game(self->filter, lmsg_slice_of(store_kind(lines, in, index)->origin->name));
        bits_add(bits, index,
                 lmsg_record_parse(chunk_line(in, text, index), &record) &&
                     filter_matches(self->filter, &record));
    }
}

static void match_in_bulk(sieve *self, store *lines, chunk_part part, const uint64_t *doubtful,
                          uint64_t *bits) {
    const chunk *in = part.in;
    const lmsg_slice text =
        lmsg_slice_first(store_chunk_text(lines, in), chunk_offset(in, part.end));
    lmsg_slice rest = lmsg_slice_after(text, in->offsets[part.start]);
    uint32_t index = part.start;
    lmsg_record record;
    for (filter_found found; (found = filter_next(self->filter, &rest, &record)) != FILTER_END;) {
        if (found == FILTER_MATCH) {
            while (text.data + in->offsets[index] < record.line.data) {
                index++;
            }
            bits_add(bits, index, bits_get(doubtful, index));
        }
    }
}

void sieve_refine(sieve *self, store *lines, chunk_part part, uint64_t *bits) {
    const chunk *in = part.in;
    if (!self->filter || !judge_new_kinds(self, &lines->kinds)) {
        return;
    }
    uint64_t doubtful[CHUNK_WORDS] = {};
    uint32_t doubts = 0;
    for (uint32_t word = part.start / 64; word * 64 < part.end; word++) {
        uint64_t certain = 0;
        for (uint64_t left = bits[word]; left; left &= left - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(left);
            const char verdict =
                self->verdicts.data[signature_kind(in->signatures[word * 64 + bit])];
            certain |= (uint64_t)(verdict == FILTER_YES) << bit;
            doubtful[word] |= (uint64_t)(verdict == FILTER_MAYBE) << bit;
            doubts += verdict == FILTER_MAYBE;
        }
        bits[word] = certain;
    }
    if (doubts == 0) {
        self->stride = LMSG_MAX(self->stride, (uint32_t)EASY_STRIDE);
        return;
    }
    const uint64_t began = lmsg_clock_steady_ns();
    if (doubts * LINES_PER_PARSE < part.end - part.start ||
        filter_needs(self->filter) & FILTER_NEEDS_GAME) {
        match_singly(self, lines, in, doubtful, bits);
    } else {
        match_in_bulk(self, lines, part, doubtful, bits);
    }
    const uint64_t affordable =
        (uint64_t)(part.end - part.start) * MOMENT_NS / (lmsg_clock_steady_ns() - began + 1);
    const uint32_t limit = LMSG_MIN(2 * self->stride, (uint32_t)CHUNK_LINES);
    self->stride = (uint32_t)LMSG_MAX(1, LMSG_MIN(affordable, limit));
}
