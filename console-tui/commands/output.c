/* Standard output, for text other than records. */
#include "commands/output.h"

#include "commands/status.h"
#include "print/safe.h"

#include <errno.h>
#include <stdio.h>

static int first_error; /* as much the process's own as the stream is */

void output_write(lmsg_slice text) {
    if (text.length == 0) {
        return;
    }
    lmsg_buffer harmless = {};
    if (uv_guess_handle(1) == UV_TTY) {
        safe_append_lines(&harmless, text);
        text = lmsg_buffer_slice(&harmless);
    }
    if ((fwrite(text.data, 1, text.length, stdout) < text.length || fflush(stdout) != 0) &&
        first_error == 0) {
        first_error = errno;
    }
    lmsg_buffer_free(&harmless);
}

void output_take(lmsg_buffer *text) {
    if (text->failed && first_error == 0) {
        first_error = ENOMEM;
    }
    output_write(lmsg_buffer_slice(text));
    lmsg_buffer_free(text);
}

int output_status_of(int error) {
    if (error == 0 || error == EPIPE) {
        return STATUS_DONE;
    }
    return status_fail(STATUS_USAGE, "cannot write to standard output: %s", strerror(error));
}

int output_status(void) {
    return output_status_of(first_error);
}
