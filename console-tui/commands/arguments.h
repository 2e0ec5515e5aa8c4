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
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_ID_COUNT,
} option_id;

/* A text that was not given is null. */
typedef struct arguments {
    const struct subcommand *subcommand;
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
    bool help;
    bool version;

    char **words; /* what is not an option, and then a null */
    size_t word_count;

    uint32_t seen;        /* a bit for each option_id that was given */
    bool options_ended;   /* a further word would not be read as an option */
    option_id unfinished; /* the last word is this option, which lacks its value */
} arguments;

/* Reads the words that follow the program's name, and borrows them. On failure appends the cause to
 * `error`, and `given` holds what was read before it. Free it either way. */
bool arguments_parse(char *const *words, size_t count, arguments *given, lmsg_buffer *error);
void arguments_free(arguments *given);

/* Whether the words suit the subcommand: its operands, and options that exclude each other. */
bool arguments_check(const arguments *given, lmsg_buffer *error);

/* The first word that spells an option of the subcommand but came too late to be one, or null. */
const char *arguments_find_late_option(const arguments *given);

/* Appends the words with a blank between them: a FILTER may be given as one word or as several. */
void arguments_join(const arguments *given, lmsg_buffer *out);

#endif
