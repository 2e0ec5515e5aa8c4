/* The token. */
#include "server/token.h"

#include "base/allocate.h"
#include "log/log.h"
#include "server/files.h"

#include <errno.h>

enum {
    RANDOM_BYTES = 16
};

static int choose(lmsg_buffer *token, const char *given) {
    uint8_t bytes[RANDOM_BYTES];
    if (given) {
        lmsg_buffer_append_slice(token, lmsg_slice_trim(lmsg_slice_of(given)));
    } else if (uv_random(nullptr, nullptr, bytes, sizeof bytes, 0, nullptr) == 0) {
        for (size_t i = 0; i < sizeof bytes; i++) {
            lmsg_buffer_printf(token, "%02x", bytes[i]);
        }
    } else {
        return EIO;
    }
    return token->failed ? ENOMEM : 0;
}

static int write_file(lmsg_server *server, const char *stem) {
    char *path = lmsg_path_absolute(lmsg_slice_of(stem), ".token");
    lmsg_file file;
    int error = path ? lmsg_file_create(path, &file) : ENOMEM;
    if (error != 0) {
        lmsg_free(path);
        return error;
    }
    for (lmsg_slice rest = lmsg_buffer_slice(&server->token); rest.length > 0 && error == 0;) {
        error = lmsg_file_write_some(file, &rest);
    }
    lmsg_file_close(file);
    server->token_path = path;
    if (error != 0) {
        lmsg_token_remove(server);
    }
    return error;
}

bool lmsg_token_prepare(lmsg_server *server, const lmsg_server_settings *settings,
                        lmsg_buffer *error) {
    if (server->token.length > 0) {
        return true;
    }
    int code = choose(&server->token, settings->token);
    if (code != 0) {
        lmsg_buffer_printf(error, "cannot make a token: %s", strerror(code));
    } else if (server->token.length == 0 || server->token.length > LMSG_TOKEN_LIMIT) {
        lmsg_buffer_printf(error, "the token must have 1 to %d bytes", LMSG_TOKEN_LIMIT);
    } else {
        code = settings->stem ? write_file(server, settings->stem) : ENOENT;
        if (code == 0 || settings->token) {
            return true;
        }
        lmsg_buffer_printf(error, "cannot write the token's file: %s; set LMSG_TOKEN instead",
                           strerror(code));
    }
    lmsg_buffer_free(&server->token);
    return false;
}

bool lmsg_token_matches(const lmsg_server *server, lmsg_slice offered) {
    const lmsg_slice token = lmsg_buffer_slice(&server->token);
    volatile uint8_t difference = offered.length != token.length;
    for (size_t i = 0; i < token.length; i++) {
        difference |= (uint8_t)(token.data[i] ^ (i < offered.length ? offered.data[i] : 0));
    }
    return difference == 0 && token.length > 0;
}

void lmsg_token_remove(lmsg_server *server) {
    if (server->token_path) {
        lmsg_file_remove(server->token_path);
        lmsg_free(server->token_path);
        server->token_path = nullptr;
    }
}
