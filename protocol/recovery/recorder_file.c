/* Opens a recorder, checks its header, and tells how its game is doing. */
#include "recovery/recorder_file.h"

#include "base/allocate.h"
#include "recovery/stem.h"

#include <inttypes.h>
#include <stdio.h>

/* Far beyond any real file, and low enough that sums of offsets cannot overflow. */
constexpr uint64_t OFFSET_LIMIT = UINT64_C(1) << 40;

bool lmsg_recorder_file_fail(lmsg_recorder_file *file, lmsg_fault fault) {
    const bool is_damage = fault == LMSG_FAULT_DAMAGED || fault == LMSG_FAULT_SHORT;
    if (!file->fault && !(file->salvaging && is_damage)) {
        file->fault = fault;
    }
    return !file->fault;
}

static bool check_call(lmsg_recorder_file *file, int error) {
    if (error != 0 && !file->fault) {
        file->fault = LMSG_FAULT_SYSTEM;
        file->system_error = error;
    }
    return !file->fault;
}

static bool holds(lmsg_recorder_file *file, uint64_t offset, uint64_t size) {
    const bool inside = offset <= file->size && size <= file->size - offset;
    return lmsg_recorder_file_fail(file, inside ? LMSG_FAULT_NONE : LMSG_FAULT_SHORT) && inside;
}

bool lmsg_recorder_file_read(lmsg_recorder_file *file, uint64_t offset, void *bytes, size_t size) {
    const bool inside = holds(file, offset, size);
    if (inside) {
        if (file->pages) {
            memcpy(bytes, (const char *)file->pages + offset, size);
        } else {
            check_call(file, lmsg_file_read(file->file, offset, bytes, size));
        }
    }
    if (file->fault || !inside) {
        memset(bytes, 0, size);
    }
    return !file->fault;
}

bool lmsg_recorder_file_append(lmsg_recorder_file *file, uint64_t offset, uint64_t size,
                               lmsg_buffer *out) {
    size = file->salvaging ? LMSG_MIN(size, file->size - LMSG_MIN(offset, file->size)) : size;
    if (size == 0 || !holds(file, offset, size)) {
        return !file->fault;
    }
    char *room = lmsg_buffer_reserve(out, (size_t)size);
    if (!room) {
        return lmsg_recorder_file_fail(file, LMSG_FAULT_MEMORY);
    }
    out->length += (size_t)size;
    return lmsg_recorder_file_read(file, offset, room, (size_t)size);
}

/* Where a counter lies in a live game's mapping, or null if it must be read instead. */
static void *mapped_counter(lmsg_recorder_file *file, uint64_t offset, size_t size) {
    if (!file->pages || !holds(file, offset, size)) {
        return nullptr;
    }
    /* ThreadSanitizer refuses fences, and has no view of the other process anyway. */
#ifndef __SANITIZE_THREAD__
    atomic_thread_fence(memory_order_acquire);
#endif
    return (char *)file->pages + offset;
}

uint64_t lmsg_recorder_file_u64(lmsg_recorder_file *file, uint64_t offset) {
    uint64_t value;
    _Atomic uint64_t *counter = mapped_counter(file, offset, sizeof value);
    if (counter) {
        return atomic_load_explicit(counter, memory_order_acquire);
    }
    lmsg_recorder_file_read(file, offset, &value, sizeof value);
    return value;
}

uint32_t lmsg_recorder_file_u32(lmsg_recorder_file *file, uint64_t offset) {
    uint32_t value;
    _Atomic uint32_t *counter = mapped_counter(file, offset, sizeof value);
    if (counter) {
        return atomic_load_explicit(counter, memory_order_acquire);
    }
    lmsg_recorder_file_read(file, offset, &value, sizeof value);
    return value;
}

static void unmap(lmsg_recorder_file *file) {
    if (file->pages) {
        lmsg_pages_unmap(file->pages, (size_t)file->size);
        file->pages = nullptr;
    }
}

void lmsg_recorder_file_refresh(lmsg_recorder_file *file) {
    uint64_t size = 0;
    check_call(file, lmsg_file_size(file->file, &size));
    if (size != file->size || !file->locked) {
        unmap(file);
    }
    file->size = size;
    if (file->locked && !file->pages && size > 0 && !file->fault) {
        file->pages = lmsg_pages_map(file->file, 0, (size_t)size, false);
        lmsg_recorder_file_fail(file, file->pages ? LMSG_FAULT_NONE : LMSG_FAULT_MEMORY);
    }
}

/* The lock is tested before the state is read, or a game that exits in between would seem to have
 * crashed. Likewise the clock is read before the heartbeat, in case this process is held up. */
static void update_state(lmsg_recorder_file *file) {
    file->locked = lmsg_file_is_locked(file->file);
    lmsg_recorder_file_refresh(file);
    const uint64_t now = lmsg_clock_steady_ns();
    const uint32_t state = lmsg_recorder_file_u32(file, LMSG_HEADER_FIELD(state));
    const uint64_t heartbeat = lmsg_recorder_file_u64(file, LMSG_HEADER_FIELD(heartbeat_ns));
    const bool silent = now > heartbeat && (now - heartbeat) / 1000000 >= LMSG_STOPPED_AFTER_MS;

    file->game.heartbeat_ns = heartbeat;
    if (state == LMSG_RECORDER_EXITED) {
        file->game.state = LMSG_GAME_EXITED;
    } else if (!file->locked) {
        file->game.state = LMSG_GAME_CRASHED;
    } else {
        file->game.state = silent ? LMSG_GAME_STOPPED : LMSG_GAME_RUNNING;
    }
}

const lmsg_game *lmsg_recorder_file_game(lmsg_recorder_file *file) {
    file->fault = LMSG_FAULT_NONE;
    update_state(file);
    return &file->game;
}

bool lmsg_is_recorder(lmsg_slice start) {
    return lmsg_slice_starts_with(start, LMSG_SLICE(LMSG_RECORDER_MAGIC));
}

/* Copies a text of the header, if it ends within the room that it gets. */
static bool take_text(char *text, size_t size, const char *field) {
    const char *end = memchr(field, '\0', size);
    if (end) {
        memcpy(text, field, (size_t)(end - field) + 1);
    }
    return end != nullptr;
}

static bool take_identity(const lmsg_recorder_header *header, lmsg_game *game) {
    game->pid = header->pid;
    game->started_unix_ns = header->started_unix_ns;
    return take_text(game->name, sizeof game->name, header->name) &&
           take_text(game->run, sizeof game->run, header->run) &&
           take_text(game->address, sizeof game->address, header->address) &&
           lmsg_stem_is_plain(lmsg_slice_of(game->name)) &&
           lmsg_stem_is_plain(lmsg_slice_of(game->run));
}

static bool regions_are_sane(const lmsg_recorder_header *header) {
    return header->sites_offset < OFFSET_LIMIT && header->history_offset < OFFSET_LIMIT &&
           header->history_size < OFFSET_LIMIT && header->rings_offset < OFFSET_LIMIT &&
           header->rings_offset % sizeof(uint64_t) == 0;
}

static bool read_header(lmsg_recorder_file *file) {
    lmsg_recorder_header *header = &file->header;
    const size_t size = (size_t)LMSG_MIN(file->size, LMSG_HEADER_FIELD(checkpoints));
    if (!lmsg_recorder_file_read(file, 0, header, size)) {
        return false;
    }
    if (!lmsg_is_recorder((lmsg_slice){header->magic, sizeof header->magic})) {
        return lmsg_recorder_file_fail(file, LMSG_FAULT_FOREIGN);
    }
    if (size >= LMSG_HEADER_FIELD(pid) && header->version != LMSG_RECORDER_VERSION) {
        return lmsg_recorder_file_fail(file, LMSG_FAULT_VERSION);
    }
    if (!holds(file, 0, sizeof *header)) {
        return false;
    }
    const bool sane = take_identity(header, &file->game) && regions_are_sane(header);
    return lmsg_recorder_file_fail(file, sane ? LMSG_FAULT_NONE : LMSG_FAULT_DAMAGED);
}

bool lmsg_recorder_file_load(lmsg_recorder_file *file, const char *path) {
    memset(file, 0, sizeof *file);
    snprintf(file->game.recorder, sizeof file->game.recorder, "%s", path);
    if (!check_call(file, lmsg_file_open(path, &file->file))) {
        file->file = LMSG_NO_FILE;
        return false;
    }
    lmsg_recorder_file_refresh(file);
    if (read_header(file)) {
        update_state(file);
    } else {
        file->locked = lmsg_file_is_locked(file->file);
    }
    return !file->fault;
}

void lmsg_recorder_file_release(lmsg_recorder_file *file) {
    unmap(file);
    lmsg_file_close(file->file);
    file->file = LMSG_NO_FILE;
}

void lmsg_recorder_file_explain(const lmsg_recorder_file *file, lmsg_buffer *error) {
    static const char *const MEANINGS[] = {
        [LMSG_FAULT_FOREIGN] = "not a recorder",
        [LMSG_FAULT_SHORT] = "the recorder is cut short",
        [LMSG_FAULT_DAMAGED] = "the recorder is damaged",
        [LMSG_FAULT_MEMORY] = "not enough memory to read the recorder",
        [LMSG_FAULT_HOLLOW] = "the recorder holds no lines, because its folder was full",
    };
    lmsg_buffer_printf(error, "%s: ", file->game.recorder);
    if (file->fault == LMSG_FAULT_VERSION) {
        lmsg_buffer_printf(error,
                           "the recorder has format version %" PRIu32 ", and this msgcon reads "
                           "version %d; use a msgcon as new as the game's libmsg",
                           file->header.version, LMSG_RECORDER_VERSION);
    } else {
        lmsg_buffer_append_text(error, file->fault == LMSG_FAULT_SYSTEM
                                           ? strerror(file->system_error)
                                           : MEANINGS[file->fault]);
    }
}

lmsg_recorder_file *lmsg_recorder_file_open(const char *path, lmsg_buffer *error) {
    lmsg_recorder_file *file = lmsg_allocate(sizeof *file);
    if (!file) {
        lmsg_buffer_printf(error, "%s: not enough memory to open the recorder", path);
    } else if (!lmsg_recorder_file_load(file, path)) {
        lmsg_recorder_file_explain(file, error);
        lmsg_recorder_file_close(file);
        return nullptr;
    }
    return file;
}

void lmsg_recorder_file_close(lmsg_recorder_file *file) {
    if (file) {
        lmsg_recorder_file_release(file);
        lmsg_free(file);
    }
}
