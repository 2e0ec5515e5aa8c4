/* How the public calls report a mistake. */
#include "control/refuse.h"

#include "text/escape.h"

#include <lmsg.h>

enum {
    CITED_LENGTH = 80
};

int lmsg_refuse(int error, const char *action, const char *name, lmsg_buffer *cause) {
    if (error != 0) {
        lmsg_buffer text = {};
        lmsg_buffer_printf(&text, "cannot %s \"%s\": %s", action, name ? name : "",
                           cause->length > 0 ? lmsg_buffer_text(cause) : lmsg_error_text(error));
        if (!text.failed) {
            lmsg_write(LMSG_LEVEL_ERROR, "lmsg", text.data, text.length);
        }
        lmsg_buffer_free(&text);
    }
    lmsg_buffer_free(cause);
    return error;
}

void lmsg_cite(lmsg_buffer *out, lmsg_slice text) {
    lmsg_escape_quoted(out, lmsg_utf8_first(text, CITED_LENGTH));
    if (text.length > CITED_LENGTH) {
        lmsg_buffer_append_text(out, "...");
    }
}

int lmsg_invalid(lmsg_buffer *error, lmsg_slice text, const char *cause) {
    lmsg_cite(error, text);
    lmsg_buffer_printf(error, " %s", cause);
    return LMSG_ERROR_INVALID;
}
