/* libmsg: what a game embeds to stream its messages to msgcon and take commands back.
 *
 *     lmsg_start(&(lmsg_config){.name = "mygame"});
 *     while (running) {
 *         LMSG_INFO("ai.path", "agent %d stuck at %.1f, %.1f", id, x, y);
 *         lmsg_frame();
 *     }
 *     lmsg_stop();
 *
 * C11, C++17 or later. Every call copies the text it is given, and is harmless before lmsg_start,
 * after lmsg_stop and in a forked child. Names that end in an underscore serve the macros only. */
#ifndef LMSG_H
#define LMSG_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(LMSG_BUILD_SHARED)
#define LMSG_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LMSG_API __attribute__((visibility("default")))
#else
#define LMSG_API
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define LMSG_PRINTF_(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define LMSG_PRINTF_(text, first) __attribute__((format(printf, text, first)))
#else
#define LMSG_PRINTF_(text, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Starting and stopping ------------------------------------------------------------------- */

/* Calls that return int give 0 or one of these. */
enum {
    LMSG_ERROR_INVALID = -1, /* a bad argument or setting */
    LMSG_ERROR_MEMORY = -2,
    LMSG_ERROR_SYSTEM = -3, /* the operating system refused */
    LMSG_ERROR_STATE = -4,  /* not at this time: started twice, or in a forked child */
    LMSG_ERROR_EXISTS = -5,
    LMSG_ERROR_NOT_FOUND = -6,
    LMSG_ERROR_FULL = -7,   /* a stated limit was reached */
    LMSG_ERROR_FAILED = -8, /* a command that the game ran failed */
    LMSG_PENDING = 1,       /* no error: such a command goes on in later frames */
};

/* A short, constant description of an error. */
LMSG_API const char *lmsg_error_text(int error);

/* A zero field means its default. The environment variable named beside a field wins over it. */
typedef struct lmsg_config {
    const char *name; /* LMSG_NAME: what consoles call the game; the program's name by default */
    const char
        *level; /* LMSG_LEVEL: what is recorded, as in "info,physics=trace"; all by default */
    const char *listen;         /* LMSG_LISTEN adds to it: more addresses, comma separated */
    const char *token;          /* LMSG_TOKEN: what TCP clients must present; random by default */
    const char *folder;         /* LMSG_DIR: the runtime folder */
    const char *file;           /* LMSG_FILE: a log file; none by default */
    uint64_t file_rotate_bytes; /* start a new log file at this size; never by default */
    uint32_t file_rotate_keep;  /* older files that rotation keeps; all by default */
    uint32_t frame_budget_us;   /* time for commands in one lmsg_frame; 2,000 by default */
} lmsg_config;

/* Starts libmsg's thread and listens for consoles. `config` may be null. If a part cannot be had
 * (the runtime folder, an address, the log file) the rest runs, and a warning says what is lacking.
 */
LMSG_API int lmsg_start(const lmsg_config *config);

/* Any thread. Delivers what was logged, then disconnects. exit() does the same by itself. */
LMSG_API void lmsg_stop(void);

/* As lmsg_stop, but consoles and the recorder show the run as crashed: for a fatal error. Not for a
 * signal handler, where nothing needs calling. */
LMSG_API void lmsg_stop_crashed(void);

/* Makes libmsg take its heap memory from `resize`, which acts as realloc does and frees when
 * new_size is 0. It is called on any thread, must align to 16 bytes and must not log. Null restores
 * the C library's. A block always goes back to the allocator that it came from. */
LMSG_API void lmsg_set_allocator(void *(*resize)(void *block, size_t old_size, size_t new_size,
                                                 void *user),
                                 void *user);

/* ---- Logging, from any thread ---------------------------------------------------------------- */

#define LMSG_LEVEL_TRACE 0
#define LMSG_LEVEL_DEBUG 1
#define LMSG_LEVEL_INFO 2
#define LMSG_LEVEL_WARN 3
#define LMSG_LEVEL_ERROR 4
#define LMSG_LEVEL_FATAL 5

/* Define LMSG_MIN_LEVEL to compile out the log calls below it, or LMSG_DISABLE for all of them.
 * Plots count as trace. */
#ifdef LMSG_DISABLE
#undef LMSG_MIN_LEVEL
#define LMSG_MIN_LEVEL (LMSG_LEVEL_FATAL + 1)
#elif !defined(LMSG_MIN_LEVEL)
#define LMSG_MIN_LEVEL LMSG_LEVEL_TRACE
#endif

/* Each takes a channel literal, a printf format literal and up to 16 arguments, which are not
 * evaluated when the level is off. */
#define LMSG_TRACE(channel, ...) LMSG_AT_TRACE_(LMSG_LEVEL_TRACE, channel, __VA_ARGS__)
#define LMSG_DEBUG(channel, ...) LMSG_AT_DEBUG_(LMSG_LEVEL_DEBUG, channel, __VA_ARGS__)
#define LMSG_INFO(channel, ...) LMSG_AT_INFO_(LMSG_LEVEL_INFO, channel, __VA_ARGS__)
#define LMSG_WARN(channel, ...) LMSG_AT_WARN_(LMSG_LEVEL_WARN, channel, __VA_ARGS__)
#define LMSG_ERROR(channel, ...) LMSG_AT_ERROR_(LMSG_LEVEL_ERROR, channel, __VA_ARGS__)
#define LMSG_FATAL(channel, ...) LMSG_AT_FATAL_(LMSG_LEVEL_FATAL, channel, __VA_ARGS__)

/* Logs run-time text: for an engine's own log function, and for other languages. */
LMSG_API void lmsg_write(int level, const char *channel, const char *text, size_t length);

/* As lmsg_write, with a run-time format and any number of arguments. Like the macros it copies
 * them, and leaves the formatting to libmsg's thread once it has seen the format before. */
LMSG_API void lmsg_vwrite(int level, const char *channel, const char *format, va_list arguments)
    LMSG_PRINTF_(3, 0);

/* Returns once everything logged so far is formatted. */
LMSG_API void lmsg_flush(void);

/* Names the calling thread in its later records. The default is "main" or the thread's id. */
LMSG_API void lmsg_thread_name(const char *name);

/* For a thread that must never wait, such as audio: when its ring is full its calls are dropped and
 * counted. This also reserves the ring, so call it before the time-critical work. */
LMSG_API void lmsg_thread_realtime(bool realtime);

/* ---- Frames ----------------------------------------------------------------------------------
 *
 * "The game's thread" is the one that calls these. Every handler, listener and callback runs there,
 * and must return: no exception or longjmp may leave one.
 */

/* Ends a frame: delivers its messages and runs commands, within the budget, then counts the frame.
 * Does nothing when called from a handler or a listener that a frame is running. */
LMSG_API void lmsg_frame(void);

/* For a game with a simulation tick of its own: call it as each tick begins. Records then carry the
 * tick as their frame, and lmsg_frame serves without counting, so it may be called after several
 * ticks or, while paused, after none. The outgoing tick first gets what is due in it: its messages,
 * and commands that were waiting for it. */
LMSG_API void lmsg_tick(uint64_t tick);

/* Any thread. The frame that records carry now. */
LMSG_API uint64_t lmsg_current_frame(void);

/* For a program that sleeps until it has work: `wake` says that lmsg_frame has a command to run. It
 * is called on any thread and must not call libmsg. Null removes it. */
LMSG_API void lmsg_set_wake(void (*wake)(void *user), void *user);

/* ---- Rules -----------------------------------------------------------------------------------
 *
 * Fields, variables and arguments take rules: a text of parts joined by colons, or "" for none.
 *
 *     -50..50  0..  ..1     a range, which holds for each element of a vector
 *     low|medium|high       an enum's names, from 0 or as in "north=1|east|south=4"
 *     float  int32[2]       a kind, where the compiler cannot tell it, as for a struct of floats:
 *                           bool, int8 to int64, uint8 to uint64, int, uint, float, double, string
 *     read-only             for a variable
 *
 * Adding and removing work on any thread, before main too. A mistake is returned, and logged with
 * its cause on the channel "lmsg". Once a removal returns, libmsg is done with the pointers it was
 * given: if the callback is running on another thread, the removal waits for it. */

/* ---- Message types and the bus --------------------------------------------------------------- */

/* Declares the type of a plain struct, beside it, in a header or a source file:
 *
 *     typedef struct Damage { uint32_t target; float amount; char cause[32]; } Damage;
 *     LMSG_TYPE(Damage, LMSG_LEVEL_DEBUG, "combat", "An entity gets hurt",
 *               LMSG_FIELD(target, "who"), LMSG_FIELD_AS(amount, "0..1000", "hit points"),
 *               LMSG_FIELD(cause, "what did it"));
 *
 * It is known to consoles before main. `msgcon replay` sends input types back in by default. */
#define LMSG_TYPE(Type, level, channel, help, ...) \
    LMSG_DECLARE_(Type, false, level, channel, help, __VA_ARGS__)
#define LMSG_INPUT_TYPE(Type, level, channel, help, ...) \
    LMSG_DECLARE_(Type, true, level, channel, help, __VA_ARGS__)

/* A bool, an integer, an enum, a float, a double, an array of up to 16 of those, a char array or a
 * const char *, whose text is copied. Rules bind `send`, not the game. */
#define LMSG_FIELD(member, help) LMSG_FIELD_(member, LMSG_KNOWN_KIND_, "", help)
#define LMSG_FIELD_AS(member, rules, help) LMSG_FIELD_(member, LMSG_KIND_, rules, help)

/* Any thread. Records a message, given as a variable or a literal, and queues a copy for the type's
 * listeners, which takes a short lock. LMSG_ERROR_FULL if 262,144 messages or 64 MiB are already
 * queued or kept. */
#define LMSG_PUBLISH(Type, ...) \
    Type##_lmsg_publish_(__FILE__, __LINE__, LMSG_REFER_(Type, __VA_ARGS__))

/* A listener is a void function(const Type *message, void *user). Messages arrive in the order of
 * publishing, as the frame that their record carries ends; the pointer is good for the call. */
#define LMSG_LISTEN(Type, listener, user) Type##_lmsg_listen_(listener, user, true)
#define LMSG_UNLISTEN(Type, listener, user) Type##_lmsg_listen_(listener, user, false)

/* Takes a type off the consoles' lists and removes its listeners, until it is declared or listened
 * to again. */
LMSG_API int lmsg_remove_type(const char *name);

/* In a listener: whether its message came from the `send` command. */
LMSG_API bool lmsg_was_sent(const void *message);

/* A counted hold on a message. Zero is no message. */
typedef struct lmsg_handle {
    uint64_t id;
} lmsg_handle;

/* In a listener: keeps its message until the handle is released. */
LMSG_API lmsg_handle lmsg_keep(const void *message);

/* Any thread. After its last release a handle is stale, and gives null or LMSG_ERROR_NOT_FOUND. */
LMSG_API const void *lmsg_kept(lmsg_handle handle);
LMSG_API int lmsg_retain(lmsg_handle handle);
LMSG_API int lmsg_release(lmsg_handle handle);

/* Any thread. Records a named number, at level trace on the channel "plot". */
#define LMSG_PLOT(name, value) LMSG_AT_PLOT_(name, value)

/* ---- Variables ------------------------------------------------------------------------------- */

/* Binds a name to the game's own memory, which may be anything that a field may be but a pointer.
 * Its present value is the default. libmsg reads and writes it on the game's thread only.
 *
 *     LMSG_BIND("physics.gravity", world.gravity, "-50..50", "downward acceleration");
 *
 * `changed` is a void function(const char *name, void *user), called when a command changes it. */
#define LMSG_BIND(name, variable, rules, help) \
    LMSG_BIND_WATCHED(name, variable, rules, help, LMSG_NULL_, LMSG_NULL_)
#define LMSG_BIND_WATCHED(name, variable, rules, help, changed, user)                           \
    lmsg_bind_(name, &(variable), sizeof(variable), LMSG_KIND_(variable), rules, help, changed, \
               user)

LMSG_API int lmsg_unbind(const char *name);

/* ---- Commands -------------------------------------------------------------------------------- */

/* A running command. It is good until its handler returns or, if deferred, until lmsg_finish. One
 * thread at a time may use it. */
typedef struct lmsg_call lmsg_call;
typedef void lmsg_handler(lmsg_call *call, void *user);

/* Offers live values for the named argument. It must change nothing. */
typedef struct lmsg_completion lmsg_completion;
typedef void lmsg_completer(lmsg_completion *completion, const char *argument, void *user);

/* `arguments` lists them as NAME:RULES, and the handler runs only if they are all in order:
 *
 *     "prefab [x:float] [y:float] [count:int:1..100]=1"      "id:uint32 text..."
 *
 * With no rules an argument is a string. Brackets make it optional, with zero or the default after
 * them. A last string with "..." takes the remaining words. Users give them in order or as
 * NAME=VALUE. `completer` may be null. */
LMSG_API int lmsg_add_command(const char *name, const char *arguments, const char *help,
                              lmsg_handler *handler, lmsg_completer *completer, void *user);

/* Also removes a built-in command, which frees its name. */
LMSG_API int lmsg_remove_command(const char *name);

/* An argument's value, converted as a cast would: an enum's is its number, and its text its name.
 * The text of "..." is its words joined by blanks. A name that the command lacks fails the call. */
LMSG_API bool lmsg_arg_given(lmsg_call *call, const char *name);
LMSG_API bool lmsg_arg_bool(lmsg_call *call, const char *name);
LMSG_API int64_t lmsg_arg_int(lmsg_call *call, const char *name);
LMSG_API uint64_t lmsg_arg_uint(lmsg_call *call, const char *name);
LMSG_API double lmsg_arg_double(lmsg_call *call, const char *name);
LMSG_API float lmsg_arg_float(lmsg_call *call, const char *name);
LMSG_API double lmsg_arg_element(lmsg_call *call, const char *name, size_t index);
LMSG_API const char *lmsg_arg_text(lmsg_call *call, const char *name);

/* The command as it was typed, and its words: its name is word 0, and past the last comes null. */
LMSG_API const char *lmsg_call_line(lmsg_call *call);
LMSG_API const char *lmsg_call_word(lmsg_call *call, size_t index);

/* Adds a line to the reply. Formats give what they give in a log call. */
LMSG_API void lmsg_print(lmsg_call *call, const char *format, ...) LMSG_PRINTF_(2, 3);

/* Sets the reply's value: to the JSON that the format gives, or to a string. */
LMSG_API void lmsg_return_json(lmsg_call *call, const char *format, ...) LMSG_PRINTF_(2, 3);
LMSG_API void lmsg_return_text(lmsg_call *call, const char *text);

/* Makes the command fail, or count as unknown. The first reason given stands. */
LMSG_API void lmsg_fail(lmsg_call *call, const char *format, ...) LMSG_PRINTF_(2, 3);
LMSG_API void lmsg_fail_unknown(lmsg_call *call, const char *format, ...) LMSG_PRINTF_(2, 3);

/* In a handler: the command goes on until lmsg_finish, which must follow, from any thread. Only its
 * own client's later commands wait for it. */
LMSG_API void lmsg_defer(lmsg_call *call);
LMSG_API void lmsg_finish(lmsg_call *call);

/* Sends a line to the client now, rather than with the reply. */
LMSG_API void lmsg_progress(lmsg_call *call, const char *format, ...) LMSG_PRINTF_(2, 3);

/* In a completer. libmsg picks the offers that match what is typed. `help` may be null. */
LMSG_API void lmsg_offer(lmsg_completion *completion, const char *text, const char *help);

/* In a completer: what is typed so far for an argument, or "". */
LMSG_API const char *lmsg_completion_text(lmsg_completion *completion, const char *argument);

/* For a game with a command language of its own. `handler` gets each line that does not start with
 * a known name or, if `first`, every line. The line is not tokenised, so the call has words only if
 * the client sent an argv. A null handler removes it. */
LMSG_API int lmsg_set_fallback(lmsg_handler *handler, bool first, void *user);

/* In a handler: has libmsg run `line` when the handler is done, as part of the same reply. That
 * line never reaches the fallback. */
LMSG_API void lmsg_pass(lmsg_call *call, const char *line);

/* ---- Running commands from the game ---------------------------------------------------------- */

/* `error` is null on success. The texts are good for the call. */
typedef void lmsg_replied(const char *output, const char *error, void *user);

/* The game's thread. Runs a command line, or each line of a config file, at once. Calls `replied`
 * once at the end, or logs the output and errors if that is null. A line of a file that fails is
 * reported as FILE:LINE, and the rest still run.
 *
 * Returns 0, LMSG_ERROR_FAILED, or LMSG_PENDING if a command waits and later frames go on. */
LMSG_API int lmsg_run(const char *line, lmsg_replied *replied, void *user);
LMSG_API int lmsg_run_file(const char *path, lmsg_replied *replied, void *user);

/* The game's thread. Pending runs with this callback and user go on, but log their replies. */
LMSG_API void lmsg_run_forget(lmsg_replied *replied, void *user);

#ifdef __cplusplus
}
#endif

#include "lmsg_log_macros.h"
#include "lmsg_type_macros.h"

#endif
