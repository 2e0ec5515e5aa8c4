/* The sieve: kinds first, then one line at a time or the whole text at once. */
#include "model/sieve.h"

/* Parsing one line costs about as much as leaping over this many. */
enum {
    LINES_PER_PARSE = 8
};

void sieve_set(sieve *self, filter *chosen) {
    filter_destroy(self->filter);
    lmsg_buffer_free(&self->verdicts);
    self->filter = chosen;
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

static void match_in_bulk(sieve *self, store *lines, const chunk *in, uint32_t index,
                          const uint64_t *doubtful, uint64_t *bits) {
    const lmsg_slice text = store_chunk_text(lines, in);
    lmsg_slice rest = lmsg_slice_after(text, in->offsets[index]);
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

void sieve_refine(sieve *self, store *lines, const chunk *in, uint32_t start, uint64_t *bits) {
    if (!self->filter || !judge_new_kinds(self, &lines->kinds)) {
        return;
    }
    uint64_t doubtful[CHUNK_WORDS] = {0};
    uint32_t doubts = 0;
    for (uint32_t word = start / 64; word * 64 < in->count; word++) {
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
        return;
    }
    if (doubts * LINES_PER_PARSE < in->count - start ||
        filter_needs(self->filter) & FILTER_NEEDS_GAME) {
        match_singly(self, lines, in, doubtful, bits);
    } else {
        match_in_bulk(self, lines, in, start, doubtful, bits);
    }
}
