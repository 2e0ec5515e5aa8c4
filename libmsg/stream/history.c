/* The history is a list of chunks of whole lines, in order of seq: the head's, then the backlog's,
 * then the circle's. The only hole is after the head's. */
#include "stream/store.h"

#include "base/allocate.h"
#include "system/system.h"

typedef struct chunk {
    char *text;
    uint64_t position; /* in the circle; 0 for the head's */
    uint64_t first_seq;
    uint32_t count;
    uint32_t length;
} chunk;

struct lmsg_history {
    char *region;
    lmsg_history_sizes sizes;
    lmsg_history_bounds bounds;
    bool head_is_open;
    uint64_t next_seq;
    lmsg_reader *readers;

    chunk *chunks;
    size_t capacity;
    size_t count;
    size_t head_count;
    size_t backlog_count;
    size_t backlog_bytes;
};

static uint64_t end_seq(const chunk *lines) {
    return lines->first_seq + lines->count;
}

/* Keeps room for all the chunks that the region can hold, so that appending never allocates. Any
 * two neighbours there have more than LMSG_CHUNK_SIZE bytes between them, but for a few at the
 * seams. */
static bool reserve_chunks(lmsg_history *history, size_t backlog_count) {
    const size_t in_region = 2 * history->sizes.region / LMSG_CHUNK_SIZE + 8;
    return lmsg_grow(&history->chunks, &history->capacity, in_region + backlog_count,
                     sizeof(chunk));
}

/* The first chunk that ends after `seq`, or null. */
static const chunk *chunk_reaching(const lmsg_history *history, uint64_t seq) {
    size_t low = 0;
    for (size_t high = history->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (end_seq(&history->chunks[middle]) <= seq) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < history->count ? &history->chunks[low] : nullptr;
}

static void remove_chunks(lmsg_history *history, size_t first, size_t count) {
    history->count -= count;
    memmove(history->chunks + first, history->chunks + first + count,
            (history->count - first) * sizeof(chunk));
}

lmsg_history *lmsg_history_create(lmsg_history_sizes sizes) {
    lmsg_history *history = lmsg_allocate(sizeof *history);
    if (!history) {
        return nullptr;
    }
    *history = (lmsg_history){
        .sizes = sizes, .bounds.skip_from = UINT64_MAX, .head_is_open = true, .next_seq = 1};
    if (!reserve_chunks(history, 0)) {
        lmsg_free(history);
        return nullptr;
    }
    return history;
}

void lmsg_history_place(lmsg_history *history, char *region) {
    history->region = region;
}

/* ---- The backlog ---- */

/* Frees the oldest chunks, while they lie before `seq` or the backlog has more than `bytes`. */
static void shorten_backlog(lmsg_history *history, uint64_t seq, size_t bytes) {
    size_t count = 0;
    for (; count < history->backlog_count; count++) {
        const chunk *oldest = &history->chunks[history->head_count + count];
        if (end_seq(oldest) > seq && history->backlog_bytes <= bytes) {
            break;
        }
        history->backlog_bytes -= oldest->length;
        lmsg_pages_unmap(oldest->text, oldest->length);
    }
    if (count > 0) {
        remove_chunks(history, history->head_count, count);
        history->backlog_count -= count;
    }
}

static uint64_t slowest_seq(const lmsg_history *history, bool only_lossless) {
    uint64_t seq = UINT64_MAX;
    for (const lmsg_reader *reader = history->readers; reader; reader = reader->next) {
        if (reader->lossless || !only_lossless) {
            seq = LMSG_MIN(seq, reader->seq);
        }
    }
    return seq;
}

void lmsg_history_trim(lmsg_history *history) {
    if (history->backlog_count > 0) {
        shorten_backlog(history, slowest_seq(history, false), SIZE_MAX);
    }
}

void lmsg_history_destroy(lmsg_history *history) {
    if (history) {
        shorten_backlog(history, UINT64_MAX, 0);
        lmsg_free(history->chunks);
        lmsg_free(history);
    }
}

/* Takes the oldest chunk out of the circle. The backlog gets pages of its own rather than heap,
 * because only those are sure to go back to the system. */
static void evict(lmsg_history *history) {
    const size_t index = history->head_count + history->backlog_count;
    const bool needed = slowest_seq(history, false) < end_seq(&history->chunks[index]) &&
                        reserve_chunks(history, history->backlog_count + 1);
    chunk *oldest = &history->chunks[index];
    char *copy = needed ? lmsg_pages_map(LMSG_NO_FILE, 0, oldest->length, true) : nullptr;
    if (copy) {
        oldest->text = memcpy(copy, oldest->text, oldest->length);
        history->backlog_count++;
        history->backlog_bytes += oldest->length;
    } else {
        remove_chunks(history, index, 1);
    }
    shorten_backlog(history, 0, copy ? history->sizes.backlog : 0);
}

/* ---- Writing ---- */

static uint64_t circle_size(const lmsg_history *history) {
    return history->sizes.region - history->bounds.head_length;
}

/* No chunk wraps, so one that would starts the next lap instead. */
static uint64_t position_for(const lmsg_history *history, size_t length) {
    const uint64_t left = circle_size(history) - history->bounds.end % circle_size(history);
    return history->bounds.end + (length > left ? left : 0);
}

/* When the game stops it waits for no reader, and one that is behind finishes from the
 * recorder. The other half of the circle is for what the rings then still hold. */
static bool lossless_reader_lags(const lmsg_history *history) {
    const chunk *needed = chunk_reaching(history, slowest_seq(history, true));
    return needed && history->bounds.end - needed->position > circle_size(history) / 2;
}

bool lmsg_history_make_room(lmsg_history *history, size_t length) {
    if (lossless_reader_lags(history)) {
        return false;
    }
    lmsg_history_bounds *bounds = &history->bounds;
    history->head_is_open =
        history->head_is_open && bounds->head_length < history->sizes.head &&
        bounds->head_length + length <= history->sizes.head + 2 * (size_t)LMSG_CHUNK_SIZE;
    const uint64_t end = position_for(history, length) + length;
    for (size_t oldest; (oldest = history->head_count + history->backlog_count) < history->count;
         evict(history)) {
        bounds->start = history->chunks[oldest].position;
        if (end - bounds->start <= circle_size(history)) {
            return true;
        }
        if (slowest_seq(history, true) < end_seq(&history->chunks[oldest])) {
            return false;
        }
    }
    bounds->start = bounds->end;
    return true;
}

char *lmsg_history_room(const lmsg_history *history, size_t length) {
    return history->region + history->bounds.head_length +
           position_for(history, length) % circle_size(history);
}

/* Moves the bounds over `length` more bytes, and returns a chunk that says where those lie. */
static chunk claim(lmsg_history *history, size_t length) {
    lmsg_history_bounds *bounds = &history->bounds;
    const chunk claimed = {.text = lmsg_history_room(history, length),
                           .position = position_for(history, length)};
    if (history->head_is_open) {
        bounds->head_length += length;
        return claimed;
    }
    if (bounds->start == bounds->end) {
        bounds->start = claimed.position;
    } else if (claimed.position != bounds->end) {
        bounds->skip_from = bounds->end;
    }
    bounds->end = claimed.position + length;
    return claimed;
}

static bool can_extend(const chunk *lines, const char *text, size_t length) {
    return lines->text + lines->length == text && lines->length + length <= LMSG_CHUNK_SIZE;
}

void lmsg_history_append(lmsg_history *history, lmsg_slice lines, uint32_t count) {
    chunk added = claim(history, lines.length);
    if (added.text != lines.data) {
        memmove(added.text, lines.data, lines.length);
    }
    const size_t fixed = history->head_is_open ? 0 : history->head_count + history->backlog_count;
    if (history->count <= fixed ||
        !can_extend(&history->chunks[history->count - 1], added.text, lines.length)) {
        added.first_seq = history->next_seq;
        history->chunks[history->count++] = added;
        history->head_count += history->head_is_open;
    }
    chunk *last = &history->chunks[history->count - 1];
    last->length += (uint32_t)lines.length;
    last->count += count;
    history->next_seq += count;
}

const lmsg_history_bounds *lmsg_history_get_bounds(const lmsg_history *history) {
    return &history->bounds;
}

/* ---- Reading ---- */

uint64_t lmsg_history_next_seq(const lmsg_history *history) {
    return history->next_seq;
}

void lmsg_history_attach(lmsg_history *history, lmsg_reader *reader, uint64_t from, bool lossless) {
    *reader = (lmsg_reader){
        .lossless = lossless,
        .seq = LMSG_MAX(from, 1),
        .aged_end = history->count > history->head_count
                        ? history->chunks[history->head_count].first_seq
                        : history->next_seq,
        .offset = SIZE_MAX,
        .next = history->readers,
    };
    history->readers = reader;
}

void lmsg_history_detach(lmsg_history *history, lmsg_reader *reader) {
    for (lmsg_reader **link = &history->readers; *link; link = &(*link)->next) {
        if (*link == reader) {
            *link = reader->next;
            return;
        }
    }
}

lmsg_reading lmsg_history_read(lmsg_history *history, lmsg_reader *reader) {
    if (reader->seq >= history->next_seq) {
        return (lmsg_reading){};
    }
    const chunk *found = chunk_reaching(history, reader->seq);
    const uint64_t kept = found ? found->first_seq : history->next_seq;
    if (!found || reader->seq < kept) {
        lmsg_reading gap = {.gap_from = reader->seq, .aged_out = reader->seq < reader->aged_end};
        reader->seq = gap.aged_out ? LMSG_MIN(kept, reader->aged_end) : kept;
        gap.gap_count = reader->seq - gap.gap_from;
        return gap;
    }
    lmsg_slice lines = {found->text, found->length};
    if (reader->seq > kept && reader->offset != SIZE_MAX) {
        lines = lmsg_slice_after(lines, reader->offset);
    } else {
        for (uint64_t seq = kept; seq < reader->seq; seq++) {
            lmsg_slice_split(&lines, '\n');
        }
    }
    reader->seq = end_seq(found);
    reader->offset = found->length;
    return (lmsg_reading){.lines = lines};
}
