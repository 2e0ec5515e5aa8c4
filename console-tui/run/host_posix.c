/* The host's loop. */
#include "run/host.h"

#include "base/bounds.h"
#include "run/linked.h"
#include "run/program.h"
#include "run/signals.h"
#include "run/transcript.h"
#include "system/system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * LMSG_KIB,
    READS_PER_TURN = 64,
    FRAMES_PER_SECOND = 60,
    IDLE_FRAME_MS = 50,
    PREVIEW_MS = 1000,    /* how long a line with no end may wait to be shown */
    QUIT_GRACE_MS = 5000, /* from SIGTERM to SIGKILL, when the console is closed */
    LINGER_MS = 1000,     /* the same for what the program leaves behind */
    LOOK_LIMIT_MS = 1000, /* between looks for a game that the program has started */
};

constexpr uint64_t NEVER = UINT64_MAX;
#define HOST_CHANNEL "run"

static const int CAUGHT[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                             SIGUSR1, SIGUSR2, SIGTSTP, SIGCONT};

typedef struct host {
    const run_options *options;
    program program; /* its pid is 0 when a pipe is read */
    relay relay;
    transcript transcript;
    passage *passage; /* null with a console */
    int output;       /* -1 once it has ended */
    int signals;      /* from signals_catch */
    int viewer;       /* -1 once it has gone */
    pid_t game;       /* the program's own, once the host stands aside; else 0 */
    int64_t started_unix_ns;
    uint64_t look_ms; /* when to look for that game next */
    bool has_ended;
    bool was_quit;   /* the console was closed while the program ran */
    sigset_t sent;   /* to the program: dying of one of these is no crash */
    int pipe_signal; /* the signal that ended the reading of a pipe */
    uint64_t started_ms;
    uint64_t output_ms; /* when output last came */
    uint64_t kill_ms;
} host;

static uint64_t now_ms(void) {
    return lmsg_clock_steady_ns() / 1000000;
}

static bool reads_a_pipe(const host *self) {
    return !self->options->words;
}

static void signal_program(host *self, int number) {
    sigaddset(&self->sent, number);
    program_signal(&self->program, number);
}

/* Returns whether there may be more to read at once. */
static bool read_output(host *self) {
    char bytes[READ_SIZE];
    const ssize_t count = read(self->output, bytes, sizeof bytes);
    if (count > 0) {
        transcript_take(&self->transcript, (lmsg_slice){bytes, (size_t)count});
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        self->output = -1; /* a pty whose other end has closed reads as EIO */
        self->has_ended |= reads_a_pipe(self);
    }
    return count > 0 && !reads_a_pipe(self); /* standard input is shared, so it blocks */
}

static void take_signal(host *self, int number) {
    if (number == SIGTSTP) {
        program_signal(&self->program, SIGSTOP); /* a group with no terminal ignores SIGTSTP */
        raise(SIGSTOP);
    } else if (number == SIGCHLD) {
        if (!reads_a_pipe(self) && !self->has_ended && program_has_ended(&self->program)) {
            self->has_ended = true;
            self->kill_ms = now_ms() + LINGER_MS;
            program_signal(&self->program, SIGTERM);
        }
    } else if (!reads_a_pipe(self)) {
        signal_program(self, number);
    } else if (number != SIGCONT) {
        self->pipe_signal = number;
    }
}

static void take_signals(host *self) {
    char numbers[64];
    const ssize_t count = read(self->signals, numbers, sizeof numbers);
    for (ssize_t i = 0; i < count; i++) {
        if (numbers[i] != 0) {
            take_signal(self, numbers[i]);
        }
    }
}

static void lose_viewer(host *self) {
    self->viewer = -1;
    if (!self->has_ended) {
        self->was_quit = true;
        self->kill_ms = now_ms() + QUIT_GRACE_MS;
        signal_program(self, SIGTERM);
        signal_program(self, SIGCONT);
    }
}

static void tell_viewer(host *self, const char *own_address) {
    run_games games = {};
    snprintf(games.game, sizeof games.game, "%d", (int)(self->game ? self->game : getpid()));
    snprintf(games.output, sizeof games.output, "%s", own_address);
    if (self->viewer >= 0 && send(self->viewer, &games, sizeof games, MSG_NOSIGNAL) < 0) {
        lose_viewer(self);
    }
}

static int stand_aside(host *self, pid_t game) {
    lmsg_buffer address = {};
    const int error = linked_stand_aside(&address);
    self->game = game;
    tell_viewer(self, lmsg_buffer_text(&address));
    lmsg_buffer_free(&address);
    return error;
}

/* A script or another launcher shows nothing of the game in its file. Most start it at once, so the
 * looks grow rarer. */
static void look_for_game(host *self, uint64_t now) {
    lmsg_game game;
    if (self->game || reads_a_pipe(self) || now < self->look_ms) {
        return;
    }
    self->look_ms = now + LMSG_MIN((now - self->started_ms) / 8 + 1, LOOK_LIMIT_MS);
    if (linked_find_game(self->program.pid, self->started_unix_ns, &game)) {
        relay_end(&self->relay, nullptr);
        const int error = stand_aside(self, (pid_t)game.pid);
        relay_start(&self->relay, self->options->profile, self->program.input,
                    self->program.unread);
        if (error != 0) {
            self->options->complain("cannot record the output: %s", lmsg_error_text(error));
        }
    }
}

/* Does what is due, and returns how long to sleep at most. */
static int serve(host *self) {
    const uint64_t now = now_ms();
    look_for_game(self, now);
    if (transcript_can_preview(&self->transcript) && now >= self->output_ms + PREVIEW_MS) {
        transcript_preview(&self->transcript);
    }
    int relay_ms = relay_advance(&self->relay, now);
    if (relay_is_ready(&self->relay) && !self->has_ended) {
        const uint64_t tick = (now - self->started_ms) * FRAMES_PER_SECOND / 1000;
        if (tick != lmsg_current_frame()) {
            lmsg_tick(tick);
        }
        lmsg_frame();
        relay_ms = relay_advance(&self->relay, now);
    }
    return relay_ms < 0 ? IDLE_FRAME_MS : LMSG_MIN(relay_ms, IDLE_FRAME_MS);
}

static void turn(host *self) {
    const int timeout_ms = serve(self);
    const bool must_wait = self->passage && passage_is_full(self->passage);
    struct pollfd watched[] = {
        {.fd = must_wait ? -1 : self->output, .events = POLLIN},
        {.fd = self->signals, .events = POLLIN},
        {.fd = self->viewer, .events = POLLIN},
        {.fd = relay_is_blocked(&self->relay) ? self->relay.input : -1, .events = POLLOUT},
    };
    if (poll(watched, LMSG_COUNT_OF(watched), timeout_ms) <= 0) {
        return;
    }
    if (watched[0].revents) {
        for (int reads = 1; read_output(self) && reads < READS_PER_TURN; reads++) {
        }
        self->output_ms = now_ms();
    }
    if (watched[1].revents) {
        take_signals(self);
    }
    if (watched[2].revents) {
        lose_viewer(self);
    }
}

static bool is_over(const host *self) {
    return (self->has_ended && self->output < 0) || self->pipe_signal != 0 ||
           (reads_a_pipe(self) && self->was_quit) || now_ms() >= self->kill_ms;
}

/* Ends the program, takes its last output, and returns its status as waitpid does. */
static int end_program(host *self) {
    if (!self->has_ended) {
        signal_program(self, SIGKILL);
    }
    for (int reads = 0; self->output >= 0 && reads < READS_PER_TURN && read_output(self); reads++) {
    }
    return program_end(&self->program);
}

typedef struct ending {
    int code;
    bool is_crash;
} ending;

static ending report_ending(host *self) {
    const int status = reads_a_pipe(self) ? 0 : end_program(self);
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : self->pipe_signal;
    ending end = {
        .code = number ? RUN_SIGNALLED + number : WEXITSTATUS(status),
        .is_crash = WIFSIGNALED(status) && sigismember(&self->sent, number) != 1,
    };
    char text[128];
    if (number) {
        snprintf(text, sizeof text, "the program %s signal %d (%s)",
                 end.is_crash ? "crashed with" : "was ended by", number, strsignal(number));
    } else {
        snprintf(text, sizeof text, "the program exited with status %d", end.code);
    }
    transcript_end(&self->transcript);
    end.code = self->was_quit && !end.is_crash && number ? 0 : end.code;
    if (end.code != 0 && !reads_a_pipe(self)) {
        const int level = end.is_crash ? LMSG_LEVEL_FATAL
                          : number     ? LMSG_LEVEL_INFO
                                       : LMSG_LEVEL_ERROR;
        lmsg_write(level, HOST_CHANNEL, text, strlen(text));
    }
    relay_end(&self->relay, end.code != 0 ? text : nullptr);
    if (end.is_crash && !self->options->view) {
        self->options->complain("%s", text);
    }
    return end;
}

/* The default name: the program's, without its folder and extension. */
static const char *name_of(const run_options *options, char stem[LMSG_NAME_LIMIT + 1]) {
    const char *path = options->words ? options->words[0] : "stdin";
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    snprintf(stem, LMSG_NAME_LIMIT + 1, "%.*s", (int)strcspn(file, "."), file);
    return stem;
}

static int start_program(host *self) {
    const run_options *options = self->options;
    self->program = (program){.output = STDIN_FILENO, .input = -1, .unread = -1};
    self->started_unix_ns = lmsg_clock_unix_ns();
    if (options->name) {
        setenv("LMSG_NAME", options->name,
               1); /* for the program, if it is a game, or else for us */
    }
    const int error = options->words ? program_start(&self->program, options->words,
                                                     options->profile->input_is_pty)
                                     : 0;
    if (error != 0) {
        const char *word = options->words[0];
        if (error == ENOENT && !strchr(word, '/') && access(word, F_OK) == 0) {
            options->complain("cannot run %s: it is not in PATH; did you mean ./%s?", word, word);
        } else {
            options->complain("cannot run %s: %s", word, strerror(error));
        }
        return error == ENOENT ? RUN_NOT_FOUND : RUN_CANNOT_EXECUTE;
    }
    self->output = self->program.output;
    return 0;
}

static int start_hosting(host *self) {
    const run_options *options = self->options;
    relay_start(&self->relay, options->profile, self->program.input, self->program.unread);
    lmsg_set_wake(signals_wake, nullptr);
    char stem[LMSG_NAME_LIMIT + 1];
    const bool is_game = !reads_a_pipe(self) && linked_is_program(options->words[0]);
    int error = is_game ? stand_aside(self, self->program.pid)
                        : lmsg_start(&(lmsg_config){.name = name_of(options, stem)});
    if (error == 0 && !options->view && !(self->passage = passage_open())) {
        error = LMSG_ERROR_SYSTEM;
    }
    if (error != 0) {
        options->complain("cannot start libmsg: %s; check the LMSG_ variables",
                          lmsg_error_text(error));
        if (!reads_a_pipe(self)) {
            program_end(&self->program);
        }
        return RUN_CANNOT_HOST;
    }
    transcript_start(&self->transcript, options->profile, &self->relay, self->passage);
    if (!is_game) {
        tell_viewer(self, "");
    }
    return 0;
}

static int leave(const host *self, ending end) {
    if (self->game && self->viewer >= 0) {
        /* Aside it is reached only by its address, so it stays for a console that is late. */
        poll(&(struct pollfd){.fd = self->viewer, .events = POLLIN}, 1, -1);
    }
    signals_release(CAUGHT, LMSG_COUNT_OF(CAUGHT));
    if (end.is_crash) {
        lmsg_stop_crashed();
    } else {
        lmsg_stop();
    }
    const int error = self->passage ? passage_close(self->passage) : 0;
    if (error != 0 && error != EPIPE) {
        self->options->complain("cannot pass the output through: %s", strerror(error));
        end.code = end.code ? end.code : RUN_CANNOT_HOST;
    }
    return end.code;
}

int host_run(const run_options *options, int viewer) {
    host self = {.options = options, .viewer = viewer, .started_ms = now_ms(), .kill_ms = NEVER};
    sigemptyset(&self.sent);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, exit statuses are thrown away */
    self.signals = signals_catch(CAUGHT, LMSG_COUNT_OF(CAUGHT));
    if (self.signals < 0) {
        options->complain("cannot make a pipe: %s", strerror(errno));
        return RUN_CANNOT_HOST;
    }
    int failure = start_program(&self);
    failure = failure ? failure : start_hosting(&self);
    if (failure != 0) {
        return failure;
    }
    while (!is_over(&self)) {
        turn(&self);
    }
    look_for_game(&self, self.look_ms); /* one that was over between two looks */
    return leave(&self, report_ending(&self));
}
