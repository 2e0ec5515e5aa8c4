/* The options of all subcommands, and a parsed command line. */
#ifndef MSGCON_COMMANDS_ARGUMENTS_H
#define MSGCON_COMMANDS_ARGUMENTS_H

#include "base/buffer.h"

typedef enum option_id {
    OPTION_NONE,
    OPTION_GAME,
    OPTION_GAMES, /* -g, any number of times */
    OPTION_WAIT,
    OPTION_TIMEOUT,
    OPTION_FILE,
    OPTION_LEVEL,
    OPTION_RAW,
    OPTION_JSON,
    OPTION_COUNT,
    OPTION_LOSSLESS,
    OPTION_UNTIL,
    OPTION_FOLLOW,
    OPTION_NAME,
    OPTION_PROFILE,
} option_id;

/* A text that was not given is null. Options that exclude each other (--raw, --json and --count;
 * -g and --file for dump) have been refused already. */
typedef struct arguments {
    const char *game;
    const char **games; /* every -g, for the console */
    size_t game_count;
    bool wait;
    uint64_t timeout_ms; /* 10 s by default; 0 for no limit */
    const char *file;
    uint8_t level;
    bool raw;
    bool json;
    bool count;
    bool lossless;
    const char *until;
    bool follow;
    const char *name;
    const char *profile;

    char **words; /* what is not an option, and then a null */
    size_t word_count;
} arguments;

/* Appends the words with a blank between them: a FILTER may be given as one word or as several. */
void arguments_join(const arguments *given, lmsg_buffer *out);

#endif
