/* Near names, by edit distance: an insertion, a deletion, a change or a swap costs one. */
#include "base/suggest.h"

enum {
    LONGEST_NAME = 64
};

/* The distance, or `most + 1` for any that is greater. Only cells within `most` of the diagonal can
 * be that small, and none is once a whole row is not. */
static size_t edit_distance(lmsg_slice a, lmsg_slice b, size_t most) {
    const size_t far = most + 1;
    if (a.length > b.length + most || b.length > a.length + most) {
        return far;
    }
    size_t shared = 0;
    while (shared < LMSG_MIN(a.length, b.length) &&
           lmsg_lower(a.data[shared]) == lmsg_lower(b.data[shared])) {
        shared++;
    }
    a = lmsg_slice_after(a, shared);
    b = lmsg_slice_after(b, shared);

    size_t rows[3][LONGEST_NAME + 2] = {};
    for (size_t j = 0; j <= far; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        const char letter = lmsg_lower(a.data[i - 1]);
        const size_t first = i > most ? i - most : 1;
        const size_t last = LMSG_MIN(i + most, b.length);
        size_t least = row[first - 1] = i;
        row[last + 1] = far;
        for (size_t j = first; j <= last; j++) {
            const char other = lmsg_lower(b.data[j - 1]);
            const size_t added = LMSG_MIN(above[j], row[j - 1]) + 1;
            row[j] = LMSG_MIN(added, above[j - 1] + (letter != other));
            if (i > 1 && j > 1 && letter == lmsg_lower(b.data[j - 2]) &&
                other == lmsg_lower(a.data[i - 2])) {
                row[j] = LMSG_MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
            least = LMSG_MIN(least, row[j]);
        }
        if (least > most) {
            return far;
        }
    }
    return LMSG_MIN(rows[a.length % 3][b.length], far);
}

/* Whether `typed` is the name's beginning or its last dotted part, as in "gravity". */
static bool is_part_of(lmsg_slice typed, lmsg_slice name) {
    if (typed.length < 3 || typed.length >= name.length) {
        return false;
    }
    const size_t start = name.length - typed.length;
    return lmsg_slice_starts_with_blind(name, typed) ||
           (name.data[start - 1] == '.' &&
            lmsg_slice_equals_blind(lmsg_slice_after(name, start), typed));
}

void lmsg_suggestion_consider(lmsg_suggestion *suggestion, lmsg_slice candidate) {
    const lmsg_slice typed = suggestion->typed;
    if (typed.length > LONGEST_NAME || candidate.length > LONGEST_NAME) {
        return;
    }
    const size_t allowed = LMSG_MIN(1 + typed.length / 5, 3);
    const size_t most =
        suggestion->best.length > 0 ? LMSG_MIN(suggestion->distance, allowed) : allowed;
    const size_t distance = edit_distance(typed, candidate, most);
    if (distance > allowed && !is_part_of(typed, candidate)) {
        return;
    }
    if (suggestion->best.length == 0 || distance < suggestion->distance ||
        (distance == suggestion->distance &&
         lmsg_slice_compare_blind(candidate, suggestion->best) < 0)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool lmsg_suggestion_consider_dotted(lmsg_suggestion *suggestion, lmsg_slice name) {
    for (size_t length = 1; length <= name.length; length++) {
        if (length == name.length || name.data[length] == '.') {
            lmsg_suggestion_consider(suggestion, lmsg_slice_first(name, length));
        }
    }
    return lmsg_slice_is_within(name, suggestion->typed);
}

bool lmsg_suggestion_append(const lmsg_suggestion *suggestion, lmsg_buffer *out) {
    if (suggestion->best.length > 0) {
        lmsg_buffer_printf(out, "; did you mean \"%.*s\"?", LMSG_SLICE_ARGUMENTS(suggestion->best));
    }
    return suggestion->best.length > 0;
}
