/* The recorder's file. Space is reserved before it is written, or a full folder would kill the game
 * with SIGBUS. */
#include "log/recorder.h"

#include "platform/platform.h"
#include "recovery/prune.h"

#include <errno.h>
#include <stdio.h>

enum {
    GRAIN = 64 * LMSG_KIB, /* every offset is a multiple of it, as mapping requires */
    HEADER_SIZE = GRAIN,
    SITES_OFFSET = HEADER_SIZE,
    HISTORY_OFFSET = SITES_OFFSET + LMSG_SITES_SIZE,
    RINGS_OFFSET = HISTORY_OFFSET + LMSG_HISTORY_SIZE,
};

static_assert(sizeof(lmsg_recorder_header) <= HEADER_SIZE, "the header must fit its region");

static bool succeeded(lmsg_recorder *recorder, int error) {
    int none = 0;
    atomic_compare_exchange_strong(&recorder->error, &none, error);
    return error == 0;
}

static char *map_region(lmsg_recorder *recorder, uint64_t offset, size_t size) {
    if (recorder->file == LMSG_NO_FILE ||
        !succeeded(recorder, lmsg_file_reserve(recorder->file, offset, size))) {
        return nullptr;
    }
    char *region = lmsg_pages_map(recorder->file, offset, size, true);
    return succeeded(recorder, region ? 0 : ENOMEM) ? region : nullptr;
}

static char *or_private(char *region, size_t size) {
    return region ? region : lmsg_pages_map(LMSG_NO_FILE, 0, size, true);
}

static bool adopt(lmsg_recorder *recorder, int error, lmsg_file *file) {
    *file = succeeded(recorder, error) ? lmsg_descriptor_adopt(*file) : LMSG_NO_FILE;
    return succeeded(recorder, *file == LMSG_NO_FILE ? EMFILE : 0);
}

static void close_file(lmsg_recorder *recorder) {
    lmsg_descriptor_close(recorder->file);
    lmsg_descriptor_close(recorder->lock);
    recorder->file = recorder->lock = LMSG_NO_FILE;
}

static void remove_draft(lmsg_recorder *recorder) {
    if (recorder->is_draft) {
        recorder->is_draft = false;
        lmsg_file_remove(lmsg_stem_path_of(&recorder->stem, LMSG_STEM_DRAFT).text);
    }
}

/* Returns the header's region, or null having closed the file. The draft keeps its name even then,
 * since it holds the stem until the game listens. */
static char *create_file(lmsg_recorder *recorder, const char *folder, const char *name) {
    const int error =
        lmsg_stem_claim(folder, name, lmsg_process_id(), &recorder->stem, &recorder->file);
    recorder->is_draft = error == 0;
    const lmsg_stem_path draft = lmsg_stem_path_of(&recorder->stem, LMSG_STEM_DRAFT);
    char *header = nullptr;
    if (adopt(recorder, error, &recorder->file) &&
        adopt(recorder, lmsg_file_open(draft.text, &recorder->lock), &recorder->lock) &&
        succeeded(recorder, lmsg_file_lock(recorder->lock))) {
        header = map_region(recorder, 0, HEADER_SIZE);
    }
    if (!header) {
        close_file(recorder);
    }
    return header;
}

static void write_header(const lmsg_recorder *recorder, const char *name, const char *run) {
    lmsg_recorder_header *header = recorder->header;
    memcpy(header->magic, LMSG_RECORDER_MAGIC, sizeof header->magic);
    header->version = LMSG_RECORDER_VERSION;
    header->pid = lmsg_process_id();
    snprintf(header->name, sizeof header->name, "%s", name);
    snprintf(header->run, sizeof header->run, "%s", run);
    header->started_unix_ns = lmsg_clock_unix_ns();
    header->sites_offset = SITES_OFFSET;
    if (recorder->whole) {
        header->history_offset = HISTORY_OFFSET;
        header->history_size = LMSG_HISTORY_SIZE;
        header->rings_offset = RINGS_OFFSET;
        header->ring_count = 1;
    }
    header->checkpoints[0].next_seq = 1;
    header->checkpoints[0].history.skip_from = UINT64_MAX;
    header->heartbeat_ns = lmsg_clock_steady_ns();
    header->state = LMSG_RECORDER_RUNNING;
}

static bool open_once(lmsg_recorder *recorder, const char *folder, const char *name,
                      const char *run) {
    *recorder = LMSG_NO_RECORDER;
    char *header = folder ? create_file(recorder, folder, name) : nullptr;
    char *shared_ring = map_region(recorder, RINGS_OFFSET, LMSG_SHARED_RING_SIZE);
    if (shared_ring) {
        recorder->sites = lmsg_pages_map(recorder->file, SITES_OFFSET, LMSG_SITES_SIZE, true);
        recorder->history = lmsg_pages_map(recorder->file, HISTORY_OFFSET, LMSG_HISTORY_SIZE, true);
        recorder->whole = succeeded(recorder, recorder->history ? 0 : ENOMEM);
    }
    recorder->header = (void *)or_private(header, HEADER_SIZE);
    recorder->shared_ring = or_private(shared_ring, LMSG_SHARED_RING_SIZE);
    recorder->private_history = or_private(nullptr, LMSG_HISTORY_SIZE);
    if (!recorder->header || !recorder->shared_ring || !recorder->private_history) {
        return false;
    }
    write_header(recorder, name, run);
    return true;
}

bool lmsg_recorder_open(lmsg_recorder *recorder, const char *folder, const char *name,
                        const char *run) {
    const bool opened = open_once(recorder, folder, name, run);
    if (atomic_load(&recorder->error) != ENOSPC) {
        return opened;
    }
    lmsg_recorder_close(recorder);
    lmsg_prune_for_room(folder);
    return open_once(recorder, folder, name, run);
}

bool lmsg_recorder_reserve_history(lmsg_recorder *recorder) {
    if (!recorder->whole) {
        return false;
    }
    int error = lmsg_file_reserve(recorder->file, HISTORY_OFFSET, LMSG_HISTORY_SIZE);
    if (error == ENOSPC) {
        lmsg_prune_for_room(recorder->stem.folder);
        error = lmsg_file_reserve(recorder->file, HISTORY_OFFSET, LMSG_HISTORY_SIZE);
    }
    if (error == 0) {
        lmsg_pages_prepare(recorder->history, LMSG_HISTORY_SIZE);
    }
    return succeeded(recorder, error);
}

char *lmsg_recorder_give_up_body(lmsg_recorder *recorder) {
    recorder->whole = false;
    recorder->header->history_offset = recorder->header->history_size = 0;
    atomic_store(&recorder->header->ring_count, 0);
    return recorder->private_history;
}

void lmsg_recorder_publish(lmsg_recorder *recorder, const char *address) {
    snprintf(recorder->header->address, sizeof recorder->header->address, "%s", address);
    const lmsg_stem_path draft = lmsg_stem_path_of(&recorder->stem, LMSG_STEM_DRAFT);
    const lmsg_stem_path path = lmsg_stem_path_of(&recorder->stem, LMSG_STEM_RECORDER);
    if (recorder->file != LMSG_NO_FILE &&
        succeeded(recorder, lmsg_file_rename(draft.text, path.text, false))) {
        recorder->is_draft = false;
    }
    remove_draft(recorder);
}

void lmsg_recorder_close(lmsg_recorder *recorder) {
    lmsg_pages_unmap(recorder->header, HEADER_SIZE);
    lmsg_pages_unmap(recorder->sites, LMSG_SITES_SIZE);
    lmsg_pages_unmap(recorder->history, LMSG_HISTORY_SIZE);
    lmsg_pages_unmap(recorder->private_history, LMSG_HISTORY_SIZE);
    lmsg_pages_unmap(recorder->shared_ring, LMSG_SHARED_RING_SIZE);
    close_file(recorder);
    remove_draft(recorder);
}

char *lmsg_recorder_add_ring(lmsg_recorder *recorder, uint32_t index) {
    char *region = nullptr;
    /* The file's rings have no holes, so after one that did not fit none goes in. */
    if (recorder->whole && atomic_load(&recorder->header->ring_count) == index) {
        const uint64_t before = (uint64_t)(index - 1) * LMSG_THREAD_RING_SIZE;
        region = map_region(recorder, RINGS_OFFSET + LMSG_SHARED_RING_SIZE + before,
                            LMSG_THREAD_RING_SIZE);
    }
    if (region) {
        atomic_store(&recorder->header->ring_count, index + 1);
    }
    return or_private(region, LMSG_THREAD_RING_SIZE);
}

static int make_room_for_sites(lmsg_recorder *recorder, uint64_t length) {
    if (length > LMSG_SITES_SIZE) {
        return EFBIG;
    }
    while (recorder->sites_reserved < length) {
        const int error =
            lmsg_file_reserve(recorder->file, SITES_OFFSET + recorder->sites_reserved, GRAIN);
        if (error != 0) {
            return error;
        }
        recorder->sites_reserved += GRAIN;
    }
    return 0;
}

void lmsg_recorder_add_site(lmsg_recorder *recorder, lmsg_slice definition) {
    if (!recorder->sites) {
        return;
    }
    const uint64_t length = atomic_load(&recorder->header->sites_length);
    if (succeeded(recorder, make_room_for_sites(recorder, length + definition.length))) {
        memcpy(recorder->sites + length, definition.data, definition.length);
        atomic_store(&recorder->header->sites_length, length + definition.length);
    } else {
        /* Ids are places in the table, so after one that did not fit none goes in. */
        lmsg_pages_unmap(recorder->sites, LMSG_SITES_SIZE);
        recorder->sites = nullptr;
    }
}
