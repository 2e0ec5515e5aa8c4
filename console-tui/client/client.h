/* A connection to one game: finds it, sends requests, and delivers its records, each once, from the
 * wire or, when a local game stops or dies, from its recorder.
 *
 * Any number of clients may share a loop. Callbacks run only from the loop, never from inside the
 * call that set them, and may call anything here, client_close too. What they are given is borrowed
 * until they return. Every text may hold bytes that the game chose, so escape it for a terminal.
 * The process must ignore SIGPIPE, as msgcon's main does. */
#ifndef MSGCON_CLIENT_CLIENT_H
#define MSGCON_CLIENT_CLIENT_H

#include "base/bounds.h"
#include "wire/json.h"

#include <uv.h>

typedef struct client client;

typedef enum client_state {
    CLIENT_WAITING, /* for the game to appear or to answer; the first state, never announced */
    CLIENT_RUNNING,
    CLIENT_STOPPED, /* held by a debugger or SIGSTOP; its last lines have been delivered */

    /* The run is over, and all of its lines that can be had have been delivered. */
    CLIENT_EXITED,
    CLIENT_CRASHED,
    CLIENT_LOST, /* the connection ended, and no recorder says why */

    /* It never attached, and has given up. */
    CLIENT_NOT_FOUND,
    CLIENT_AMBIGUOUS, /* several games fit; the message lists them */
    CLIENT_REFUSED,
    CLIENT_TIMED_OUT, /* the game is there but does not answer */
    CLIENT_BAD_GAME,  /* `game` is no name, pid or address */
} client_state;

/* Whether nothing more will come, unless the client reconnects. */
static inline bool client_state_is_over(client_state state) {
    return state >= CLIENT_EXITED;
}

/* "waiting", "running", "stopped", "exited", "crashed", "lost" and so on. */
const char *client_state_name(client_state state);

/* Which run a client is, or last was, attached to. Empty and zero until known. */
typedef struct client_game {
    char name[LMSG_NAME_LIMIT + 1];
    char run[24];
    uint32_t pid;
    uint64_t greeted_seq; /* the first record that was still to be logged when it greeted */
} client_game;

/* Records `from` to `from + count - 1` will never come. */
typedef struct client_gap {
    uint64_t from;
    uint64_t count;
    bool aged_out; /* they were gone before the client attached: a notice, not a loss */
} client_gap;

typedef enum client_records {
    CLIENT_NO_RECORDS,
    CLIENT_ALL_RECORDS, /* the history, then live ones */
    CLIENT_NEW_RECORDS, /* those logged since client_open */
} client_records;

/* A zero field means "no" or "none". */
typedef struct client_settings {
    const char *game; /* a name, pid or address, which is copied; null for the only game */
    bool wait;        /* for the game to appear. A client that wants records then also takes a run
                       * that is already over, if it is named by pid or began during the wait */
    bool reconnect;   /* when the run is over, wait for the next of that name or address */
    uint64_t timeout_ms; /* for the wait, and again for the game's first answer */
    client_records records;
    bool lossless;

    /* Each change of state, with a sentence such as "engine-stub 4121 crashed". A new run is
     * announced before its first lines, as running or stopped, even if it is already over. */
    void (*on_state)(client *self, client_state state, const char *message);

    /* Whole record lines, each ending in LF, and no other kind; none at all if only client_next_seq
     * has moved. They are in order, except that the last lines of a stopped game may come ahead of
     * a backlog that it has yet to send. */
    void (*on_lines)(client *self, lmsg_slice lines);
    void (*on_gap)(client *self, client_gap gap);
    void *user;
} client_settings;

/* Null if memory ran out. */
client *client_open(uv_loop_t *loop, const client_settings *settings);

/* No callback runs after this, not even a request's. The loop frees the client. Takes null. */
void client_close(client *self);

void *client_user(const client *self);
client_state client_current_state(const client *self);
const client_game *client_current_game(const client *self);

/* Every record below this number has been delivered or counted in a gap, or was not asked for. */
uint64_t client_next_seq(const client *self);

/* ---- Requests -------------------------------------------------------------------------------- */

typedef enum client_outcome {
    CLIENT_DONE,
    CLIENT_FAILED, /* the command failed, or the game refused the request */
    CLIENT_UNKNOWN_COMMAND,
    CLIENT_NOT_RUN,      /* timed out or past its frame; it has not run and never will */
    CLIENT_MAY_HAVE_RUN, /* timed out with no word; it will not start from now on */
    CLIENT_GAME_GONE,    /* the run is over, or never began */
} client_outcome;

typedef struct client_reply {
    client_outcome outcome;
    const char *message;            /* why it is not done; else empty */
    lmsg_slice output;              /* what a command printed, less what on_output has had */
    const struct lmsg_json *result; /* the reply's result, or an error's data; may be null */
    uint64_t frame;                 /* these three are 0 unless a command ran */
    uint64_t seq;
    uint64_t end_seq;
} client_reply;

typedef struct client_request {
    const char *method;      /* "exec" if null; also "complete", "describe" or "hello" */
    lmsg_slice line;         /* for exec and complete */
    const char *const *argv; /* for exec, instead of `line`; for describe, `names` */
    size_t argv_count;
    bool has_frame; /* run it at frame `at_frame` */
    uint64_t at_frame;
    uint64_t timeout_ms; /* for the reply, and a command's deadline; 0 for none */
    bool renew_timeout;  /* each piece of progress gives the reply a new timeout_ms */

    /* Progress of a long command. */
    void (*on_output)(void *user, lmsg_slice text);

    /* Called exactly once, unless the client is closed first. With CLIENT_GAME_GONE it comes after
     * the run's last lines and its on_state. */
    void (*on_reply)(void *user, const client_reply *reply);
    void *user;
} client_request;

/* Copies the request, and sends it once the game has greeted. Commands run in the order sent. False
 * if memory ran out or the client has given up. */
bool client_send(client *self, const client_request *request);

#endif
