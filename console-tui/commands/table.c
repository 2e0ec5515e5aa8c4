/* The subcommands, their options and the exit codes. */
#include "commands/table.h"

#include "commands/commands.h"

#define FIELD(name) offsetof(arguments, name)
constexpr size_t ANY_NUMBER = SIZE_MAX;

const option table_options[OPTION_ID_COUNT] = {
    [OPTION_GAME] = {"game", 'g', VALUE_GAME, "GAME", FIELD(game),
                     "A name, a pid or an address; needless when one game runs"},
    [OPTION_GAMES] = {"game", 'g', VALUE_GAME, "GAME", FIELD(game),
                      "A name, a pid or an address; several merge into one timeline"},
    [OPTION_WAIT] = {"wait", 'w', VALUE_NONE, nullptr, FIELD(wait), "Wait for the game to appear"},
    [OPTION_TIMEOUT] = {"timeout", 't', VALUE_SECONDS, "SECONDS", FIELD(timeout_ms),
                        "The limit for each wait: 10 by default, 0 for none"},
    [OPTION_FILE] = {"file", 'f', VALUE_FILE, "FILE", FIELD(file),
                     "A log file or a recorder; - is standard input"},
    [OPTION_LEVEL] = {"level", 'l', VALUE_LEVEL, "LEVEL", FIELD(level),
                      "The lowest level to print: trace (the default), debug, info, warn, error, "
                      "fatal, or 0 to 5"},
    [OPTION_RAW] = {"raw", 0, VALUE_NONE, nullptr, FIELD(raw),
                    "Print records as the wire's lines, which make a log file"},
    [OPTION_JSON] = {"json", 0, VALUE_NONE, nullptr, FIELD(json), "Print a JSON object a line"},
    [OPTION_COUNT] = {"count", 'c', VALUE_NONE, nullptr, FIELD(count),
                      "Print only how many records match"},
    [OPTION_LOSSLESS] = {"lossless", 0, VALUE_NONE, nullptr, FIELD(lossless),
                         "Slow the game down rather than lose lines"},
    [OPTION_UNTIL] = {"until", 'u', VALUE_FILTER, "FILTER", FIELD(until),
                      "Then wait for the first matching record since the command began, and print "
                      "it"},
    [OPTION_FOLLOW] = {"follow", 0, VALUE_NONE, nullptr, FIELD(follow),
                       "Stay until the game has taken the last message"},
    [OPTION_NAME] = {"name", 0, VALUE_TEXT, "NAME", FIELD(name),
                     "What consoles call the program; its own name by default"},
    [OPTION_PROFILE] = {"profile", 0, VALUE_FILE, "PROFILE", FIELD(profile),
                        "How to read and command it: plain (the default), quake3 or a JSON file"},
    [OPTION_HELP] = {"help", 'h', VALUE_NONE, nullptr, FIELD(help), "Print this help"},
    [OPTION_VERSION] = {"version", 'V', VALUE_NONE, nullptr, FIELD(version), "Print the version"},
};

const subcommand table_subcommands[] = {
    {
        .name = "",
        .run = command_console,
        .summary = "Open the console; it waits for a game if none runs",
        .details = "A developer console for games: read a game's log, filter it, and send commands "
                   "back. In the console, ? lists the keys.",
        .options = {OPTION_GAMES, OPTION_VERSION},
        .examples = {{"msgcon", "Attach to the game that runs"},
                     {"msgcon -g server -g client", "Merge two games into one timeline"}},
    },
    {
        .name = "open",
        .run = command_open,
        .summary = "Open the console on log files or recorders",
        .details = "Several files merge into one timeline. An ordinary text log will do too.",
        .operands = "FILE...",
        .operand_kind = VALUE_FILE,
        .fewest_operands = 1,
        .most_operands = ANY_NUMBER,
        .examples = {{"msgcon open server.log client.log", "Read both sides of a match"}},
    },
    {
        .name = "list",
        .run = command_list,
        .summary = "List games: running, stopped, exited or crashed",
        .details = "A stopped game is held by a debugger or SIGSTOP. A dead game is listed while "
                   "its recorder is kept, and `msgcon dump -g PID` prints its last lines.",
        .options = {OPTION_JSON},
        .examples = {{"msgcon list", "See what runs and what crashed"},
                     {"msgcon list --json", "The same, with addresses and recorders"}},
    },
    {
        .name = "tail",
        .run = command_tail,
        .summary = "Print the history, then live lines until the game ends",
        .details = "When a game on this machine dies or stops at a breakpoint, its last lines come "
                   "from its recorder. With --wait, a run that is already over is taken too, if it "
                   "is named by pid or began during the wait.",
        .options = {OPTION_GAME, OPTION_WAIT, OPTION_TIMEOUT, OPTION_LEVEL, OPTION_RAW, OPTION_JSON,
                    OPTION_LOSSLESS},
        .exclusive = {OPTION_BIT(OPTION_RAW) | OPTION_BIT(OPTION_JSON)},
        .operands = "[FILTER]",
        .operand_kind = VALUE_FILTER,
        .most_operands = ANY_NUMBER,
        .examples = {{"msgcon tail -l warn", "Follow warnings and worse"},
                     {"msgcon tail 'type:Damage amount>50'", "Follow the heavy hits"},
                     {"msgcon tail --wait --raw --lossless > run.log", "Record a whole run"}},
    },
    {
        .name = "dump",
        .run = command_dump,
        .summary = "Print what is stored now, whether the game is alive or dead",
        .details = "With no live game it reads the newest dead one.",
        .options = {OPTION_GAME, OPTION_FILE, OPTION_WAIT, OPTION_TIMEOUT, OPTION_LEVEL, OPTION_RAW,
                    OPTION_JSON, OPTION_COUNT},
        .exclusive = {OPTION_BIT(OPTION_RAW) | OPTION_BIT(OPTION_JSON) | OPTION_BIT(OPTION_COUNT),
                      OPTION_BIT(OPTION_GAME) | OPTION_BIT(OPTION_FILE)},
        .operands = "[FILTER]",
        .operand_kind = VALUE_FILTER,
        .most_operands = ANY_NUMBER,
        .examples = {{"msgcon dump | tail", "See the last lines before a crash"},
                     {"msgcon dump --file run.log --count -l error", "Count a run's errors"}},
    },
    {
        .name = "exec",
        .run = command_exec,
        .summary = "Run a command in the game and print its output",
        .details = "One word is a command line, which the game splits; several words are one "
                   "command's arguments, taken as they are. Options end at the command's name. A "
                   "command that has not started when its time is up never starts.",
        .options = {OPTION_GAME, OPTION_WAIT, OPTION_TIMEOUT, OPTION_UNTIL, OPTION_RAW,
                    OPTION_JSON},
        .exclusive = {OPTION_BIT(OPTION_RAW) | OPTION_BIT(OPTION_JSON)},
        .operands = "COMMAND [ARG...]",
        .operand_kind = VALUE_COMMAND,
        .fewest_operands = 1,
        .most_operands = ANY_NUMBER,
        .examples = {{"msgcon exec help", "List the game's commands"},
                     {"msgcon exec set physics.gravity -5", "Change a variable"},
                     {"msgcon exec 'pause; step 10'", "Run two commands"},
                     {"msgcon exec --until type:EntitySpawned spawn crate",
                      "Wait for what a command causes"}},
    },
    {
        .name = "script",
        .run = command_script,
        .summary = "Run a file of commands and expectations",
        .details = "Each line is a command, or one of these. `expect FILTER` waits for a matching "
                   "record. `forbid FILTER` fails the script if one appears from there on. `assert "
                   "VARIABLE OP VALUE` compares with ==, !=, <, <=, > or >=. `refuse \"TEXT\" "
                   "COMMAND` demands an error that holds TEXT. The script stops at its first "
                   "failure.",
        .options = {OPTION_GAME, OPTION_WAIT, OPTION_TIMEOUT, OPTION_LOSSLESS},
        .operands = "FILE|-",
        .operand_kind = VALUE_FILE,
        .fewest_operands = 1,
        .most_operands = 1,
        .examples = {{"msgcon script --wait smoke.msgcon", "Test a game that is starting"},
                     {"printf 'spawn crate\\nexpect type:EntitySpawned\\n' | msgcon script -",
                      "Read the script from a pipe"}},
    },
    {
        .name = "replay",
        .run = command_replay,
        .summary = "Send a log file's typed messages back in, each on its frame",
        .details = "It sends the types that the game flags as input, or those records that match "
                   "FILTER, and returns once the game has them queued. Start the game paused: a "
                   "message whose frame has passed is an error.",
        .options = {OPTION_GAME, OPTION_WAIT, OPTION_TIMEOUT, OPTION_FILE, OPTION_FOLLOW},
        .required = OPTION_FILE,
        .operands = "[FILTER]",
        .operand_kind = VALUE_FILTER,
        .most_operands = ANY_NUMBER,
        .examples = {{"msgcon replay --file run.log && msgcon exec resume",
                      "Play a run's input into a paused game"}},
    },
    {
        .name = "run",
        .run = command_run,
        .summary = "Run a program that does not link libmsg as if it did",
        .details = "Its output becomes records, and commands go to its standard input. The exit "
                   "code is the program's.",
        .options = {OPTION_NAME, OPTION_PROFILE},
        .operands = "-- PROGRAM [ARG...]",
        .operand_kind = VALUE_PROGRAM,
        .fewest_operands = 1,
        .most_operands = ANY_NUMBER,
        .examples = {{"msgcon run -- ./game --windowed", "Open the console on a program's output"},
                     {"msgcon run --profile quake3 -- ioq3ded", "Command a Quake III server"}},
    },
    {
        .name = "help",
        .run = command_help,
        .summary = "Print a subcommand's options and examples",
        .details = "The same as `msgcon SUBCOMMAND --help`. For a game's own commands, use `msgcon "
                   "exec help`.",
        .operands = "[SUBCOMMAND]",
        .operand_kind = VALUE_SUBCOMMAND,
        .most_operands = 1,
        .examples = {{"msgcon help tail", "See how to follow a log"}},
    },
    {
        .name = "_complete",
        .run = command_complete,
        .operands = "-- WORD...",
        .operand_kind = VALUE_PROGRAM,
        .fewest_operands = 1,
        .most_operands = ANY_NUMBER,
    },
    {
        .name = "_manual",
        .run = command_manual,
        .operands = "TEMPLATE",
        .operand_kind = VALUE_FILE,
        .fewest_operands = 1,
        .most_operands = 1,
    },
    {},
};

const status_row table_statuses[] = {
    {STATUS_DONE, "Done"},
    {STATUS_FAILED, "The command or an expectation failed"},
    {STATUS_USAGE, "Bad usage, filter or file"},
    {STATUS_NO_GAME, "No such game, refused, or the game crashed or went away unasked"},
    {STATUS_TIMED_OUT, "Timeout"},
    {STATUS_LOST_LINES, "Lines were lost after attaching"},
    {STATUS_UNKNOWN_COMMAND, "The game has no such command"},
    {},
};

const subcommand *table_find(const char *name) {
    for (const subcommand *row = table_subcommands + 1; row->name; row++) {
        if (strcmp(row->name, name) == 0) {
            return row;
        }
    }
    return nullptr;
}
