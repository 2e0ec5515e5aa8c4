/* Saving a view. */
#include "model/export.h"

#include "model/user_files.h"
#include "system/system.h"
#include "wire/rpc.h"

#include <uv.h>

bool export_start(export_job *self, const view *of, lmsg_slice path, const char *game) {
    export_free(self);
    user_path_expand(path, &self->path);
    self->file = user_file_create(lmsg_buffer_text(&self->path));
    if (self->file < 0) {
        self->error = self->file;
        return false;
    }
    const lmsg_rpc_hello hello = {.protocol = LMSG_PROTOCOL_VERSION, .name = lmsg_slice_of(game)};
    lmsg_rpc_write_hello(&self->text, &hello);
    self->active = true;
    self->line = of->store->first_line;
    self->end_line = of->store->end_line;
    self->generation = of->generation;
    return true;
}

static void gather(export_job *self, store *lines, const chunk *in) {
    const lmsg_slice text = in->marks.shown ? store_chunk_text(lines, in) : LMSG_SLICE("");
    const uint64_t end = LMSG_MIN(self->end_line, in->first_line + in->count);
    if (in->marks.shown && text.length == 0) {
        self->error = UV_EIO;
    }
    for (; self->line < end; self->line++) {
        const uint32_t index = (uint32_t)(self->line - in->first_line);
        if (bits_get(in->marks.bits, index)) {
            lmsg_buffer_append_slice(&self->text, chunk_line(in, text, index));
            self->written++;
        }
    }
}

static void flush(export_job *self) {
    if (!self->error) {
        self->error = self->text.failed
                          ? UV_ENOMEM
                          : user_file_write(self->file, lmsg_buffer_slice(&self->text));
    }
    lmsg_buffer_clear(&self->text);
}

bool export_continue(export_job *self, view *of, uint64_t deadline) {
    store *lines = of->store;
    if (of->generation != self->generation || self->line < lines->first_line) {
        self->error = UV_ECANCELED;
    }
    for (flush(self); !self->error && self->line < self->end_line; flush(self)) {
        chunk *in = lines->chunks[store_chunk_index(lines, self->line)];
        if (lmsg_clock_steady_ns() > deadline || !view_marks(of, in, deadline)) {
            return true;
        }
        gather(self, lines, in);
    }
    const int closed = user_file_close(self->file);
    self->error = self->error ? self->error : closed;
    self->active = false;
    return false;
}

void export_free(export_job *self) {
    if (self->active) {
        user_file_close(self->file);
    }
    lmsg_buffer_free(&self->path);
    lmsg_buffer_free(&self->text);
    *self = (export_job){};
}
