/* A recorder's contents as the wire's lines. */
#include "files/recorded.h"

#include "recovery/snapshot.h"
#include "wire/rpc.h"

static void append_lines(const lmsg_game *game, const lmsg_snapshot *snapshot, lmsg_buffer *out) {
    const lmsg_slice lines = lmsg_buffer_slice(&snapshot->lines);
    const lmsg_rpc_hello hello = {
        .protocol = LMSG_PROTOCOL_VERSION,
        .name = lmsg_slice_of(game->name),
        .pid = game->pid,
        .run = lmsg_slice_of(game->run),
    };
    lmsg_rpc_write_hello(out, &hello);
    lmsg_buffer_append_slice(out, lmsg_slice_first(lines, snapshot->gap_offset));
    if (snapshot->gap_count > 0) {
        lmsg_rpc_write_gap(out, (lmsg_rpc_gap){snapshot->gap_from, snapshot->gap_count, true});
    }
    lmsg_buffer_append_slice(out, lmsg_slice_after(lines, snapshot->gap_offset));
}

bool recorded_lines(const char *path, lmsg_buffer *lines, lmsg_buffer *message) {
    lmsg_recorder_file *file = lmsg_recorder_file_open(path, message);
    lmsg_snapshot snapshot = {};
    const bool taken = file && lmsg_snapshot_take(file, 0, &snapshot, message);
    const bool salvaged = file && !taken && lmsg_snapshot_salvage(file, &snapshot);
    if (taken || salvaged) {
        const lmsg_game *game = lmsg_recorder_file_game(file);
        append_lines(game, &snapshot, lines);
        lmsg_buffer_append_text(message, salvaged ? ", so lines may be missing" : "");
        if (snapshot.state == LMSG_GAME_CRASHED || snapshot.state == LMSG_GAME_STOPPED) {
            lmsg_buffer_printf(message, "%s%s %u %s", salvaged ? "; " : "", game->name,
                               (unsigned)game->pid,
                               snapshot.state == LMSG_GAME_CRASHED ? "crashed" : "is stopped");
        }
    }
    lmsg_snapshot_free(&snapshot);
    lmsg_recorder_file_close(file);
    return taken;
}
