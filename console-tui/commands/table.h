/* The subcommands and their options, from which parsing, --help, the man page's lists and shell
 * completion all follow. */
#ifndef MSGCON_COMMANDS_TABLE_H
#define MSGCON_COMMANDS_TABLE_H

#include "commands/arguments.h"

typedef enum value_kind {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_GAME,
    VALUE_LEVEL,
    VALUE_SECONDS,
    VALUE_FILE,
    VALUE_FILTER,
    VALUE_COMMAND, /* a game's; options end at its first word */
    VALUE_PROGRAM, /* options end at its first word */
    VALUE_SUBCOMMAND,
} value_kind;

typedef struct option {
    const char *name;
    char letter; /* or 0 */
    value_kind kind;
    const char *value_name;
    size_t field; /* its offset in `arguments`, where it has the type that its kind implies */
    const char *help;
} option;

typedef struct example {
    const char *line;
    const char *effect;
} example;

enum {
    SUBCOMMAND_OPTION_LIMIT = 8,
    SUBCOMMAND_EXAMPLE_LIMIT = 4,
};

typedef struct subcommand {
    const char *name; /* empty for the console */
    int (*run)(const arguments *given);
    const char *summary; /* null for one that serves msgcon's own files, and is not listed */
    const char *details;
    option_id options[SUBCOMMAND_OPTION_LIMIT + 1]; /* until OPTION_NONE; all take --help */
    option_id required;
    uint32_t exclusive[2]; /* of each set of OPTION_BITs, one at most may be given */
    const char *operands;  /* for the usage line */
    value_kind operand_kind;
    size_t fewest_operands;
    size_t most_operands;
    example examples[SUBCOMMAND_EXAMPLE_LIMIT + 1]; /* until a null line */
} subcommand;

#define OPTION_BIT(id) (UINT32_C(1) << (id))

typedef struct status_row {
    int status;
    const char *meaning;
} status_row;

extern const option table_options[OPTION_ID_COUNT];
extern const subcommand table_subcommands[]; /* the console first; until a null name */
extern const status_row table_statuses[];    /* until a null meaning */

/* Null if there is none of that name. */
const subcommand *table_find(const char *name);

#endif
