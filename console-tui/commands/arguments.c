/* Reading msgcon's command line by the table. */
#include "commands/arguments.h"

#include "base/allocate.h"
#include "base/level.h"
#include "base/suggest.h"
#include "commands/table.h"
#include "format/value.h"

#include <math.h>

enum {
    DEFAULT_TIMEOUT_MS = 10 * 1000,
};
constexpr double LONGEST_TIMEOUT_S = 1e9;

/* "--name", "--name=VALUE", "-n" or "-nVALUE". */
typedef struct spelling {
    lmsg_slice name; /* empty if it is a letter */
    char letter;
    const char *value; /* null if none is attached */
} spelling;

static bool looks_like_option(const char *word) {
    return word[0] == '-' && word[1] != '\0';
}

static spelling spell(const char *word) {
    if (word[1] != '-') {
        return (spelling){.letter = word[1], .value = word[2] ? word + 2 : nullptr};
    }
    const size_t length = strcspn(word + 2, "=");
    return (spelling){{word + 2, length}, 0, word[2 + length] ? word + 3 + length : nullptr};
}

static bool is_spelt(option_id id, spelling typed) {
    const option *row = &table_options[id];
    return typed.letter ? typed.letter == row->letter : lmsg_slice_is(typed.name, row->name);
}

static option_id find_option(const subcommand *chosen, spelling typed) {
    for (const option_id *id = chosen->options; *id; id++) {
        if (is_spelt(*id, typed)) {
            return *id;
        }
    }
    return is_spelt(OPTION_HELP, typed) ? OPTION_HELP : OPTION_NONE;
}

static bool takes_next_word(const char *word) {
    const spelling typed = spell(word);
    for (option_id id = OPTION_NONE + 1; id < OPTION_ID_COUNT; id++) {
        if (is_spelt(id, typed)) {
            return table_options[id].kind != VALUE_NONE && !typed.value;
        }
    }
    return false;
}

/* Options may stand before the subcommand too. */
static size_t find_first_operand(char *const *words, size_t count) {
    size_t at = 0;
    while (at < count && looks_like_option(words[at])) {
        at += takes_next_word(words[at]) ? 2 : 1;
    }
    return at;
}

static bool refuse_subcommand(const char *word, lmsg_buffer *error) {
    lmsg_suggestion suggestion = {.typed = lmsg_slice_of(word)};
    for (const subcommand *row = table_subcommands + 1; row->summary; row++) {
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(row->name));
    }
    lmsg_buffer_printf(error, "no subcommand \"%s\"", word);
    lmsg_suggestion_append(&suggestion, error);
    lmsg_buffer_append_text(error,
                            "\nSend a game a command with `exec`, start a program with `run`, "
                            "read a log with `open`,\nrun a script with `script`, or choose a "
                            "game with -g.");
    return false;
}

static bool refuse_option(const subcommand *chosen, const char *word, lmsg_buffer *error) {
    lmsg_suggestion suggestion = {.typed = {word + 1, strcspn(word + 1, "=")}};
    suggestion.typed = lmsg_slice_after(suggestion.typed, word[1] == '-');
    for (const option_id *id = chosen->options; *id; id++) {
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(table_options[*id].name));
    }
    lmsg_buffer_printf(error, "unknown option %s", word);
    if (suggestion.best.length > 0) {
        lmsg_buffer_printf(error, "; did you mean --%s?", suggestion.best.data);
    }
    return false;
}

static bool parse_seconds(const char *text, uint64_t *milliseconds) {
    double seconds;
    if (!lmsg_value_parse_double(lmsg_slice_of(text), &seconds) ||
        !(seconds >= 0 && seconds <= LONGEST_TIMEOUT_S)) {
        return false;
    }
    *milliseconds = (uint64_t)ceil(seconds * 1000);
    return true;
}

static bool store(arguments *given, option_id id, const char *value, lmsg_buffer *error) {
    const option *row = &table_options[id];
    void *field = (char *)given + row->field;
    if (id == OPTION_GAMES) {
        given->games[given->game_count++] = value;
    } else if (row->kind != VALUE_NONE && (given->seen & OPTION_BIT(id))) {
        lmsg_buffer_printf(error, "--%s is given twice", row->name);
        return false;
    }
    given->seen |= OPTION_BIT(id);
    if (row->kind == VALUE_NONE) {
        *(bool *)field = true;
    } else if (row->kind == VALUE_LEVEL) {
        if (!lmsg_level_parse(lmsg_slice_of(value), field)) {
            lmsg_buffer_printf(error, "\"%s\" is not a level; use " LMSG_LEVEL_CHOICES, value);
            return false;
        }
    } else if (row->kind == VALUE_SECONDS) {
        if (!parse_seconds(value, field)) {
            lmsg_buffer_printf(error, "\"%s\" is not a number of seconds, such as 2.5", value);
            return false;
        }
    } else {
        *(const char **)field = value;
    }
    return true;
}

/* Reads the option at *at, and leaves *at on its last word. */
static bool take_option(char *const *words, size_t count, size_t *at, arguments *given,
                        lmsg_buffer *error) {
    spelling typed = spell(words[*at]);
    const option_id id = find_option(given->subcommand, typed);
    if (id == OPTION_NONE) {
        return refuse_option(given->subcommand, words[*at], error);
    }
    const option *row = &table_options[id];
    if (row->kind == VALUE_NONE && typed.value) {
        lmsg_buffer_printf(error, "%s: --%s takes no value", words[*at], row->name);
        return false;
    }
    if (row->kind != VALUE_NONE && !typed.value) {
        if (*at + 1 == count) {
            lmsg_buffer_printf(error, "%s needs a value: %s", words[*at], row->value_name);
            given->unfinished = id;
            return false;
        }
        typed.value = words[++*at];
    }
    return store(given, id, typed.value, error);
}

bool arguments_parse(char *const *words, size_t count, arguments *given, lmsg_buffer *error) {
    *given = (arguments){.subcommand = table_subcommands,
                         .timeout_ms = DEFAULT_TIMEOUT_MS,
                         .games = lmsg_allocate((count + 1) * sizeof(char *)),
                         .words = lmsg_allocate((count + 1) * sizeof(char *))};
    if (!given->games || !given->words) {
        lmsg_buffer_append_text(error, "out of memory");
        return false;
    }
    const size_t name_at = find_first_operand(words, count);
    if (name_at < count) {
        const subcommand *named = table_find(words[name_at]);
        if (!named) {
            return refuse_subcommand(words[name_at], error);
        }
        given->subcommand = named;
    }
    const value_kind kind = given->subcommand->operand_kind;
    for (size_t at = 0; at < count; at++) {
        if (at == name_at) {
            continue;
        }
        if (given->options_ended || !looks_like_option(words[at])) {
            given->words[given->word_count++] = words[at];
            given->options_ended |= kind == VALUE_COMMAND || kind == VALUE_PROGRAM;
        } else if (strcmp(words[at], "--") == 0) {
            given->options_ended = true;
        } else if (!take_option(words, count, &at, given, error)) {
            return false;
        }
    }
    return true;
}

void arguments_free(arguments *given) {
    lmsg_free(given->games);
    lmsg_free(given->words);
}

static bool check_exclusive(uint32_t together, lmsg_buffer *error) {
    const char *first = nullptr;
    for (option_id id = OPTION_NONE + 1; id < OPTION_ID_COUNT; id++) {
        if (!(together & OPTION_BIT(id))) {
            continue;
        }
        if (first) {
            lmsg_buffer_printf(error, "use --%s or --%s, not both", first, table_options[id].name);
            return false;
        }
        first = table_options[id].name;
    }
    return true;
}

bool arguments_check(const arguments *given, lmsg_buffer *error) {
    const subcommand *chosen = given->subcommand;
    for (size_t i = 0; i < LMSG_COUNT_OF(chosen->exclusive); i++) {
        if (!check_exclusive(given->seen & chosen->exclusive[i], error)) {
            return false;
        }
    }
    if (chosen->required && !(given->seen & OPTION_BIT(chosen->required))) {
        const option *row = &table_options[chosen->required];
        lmsg_buffer_printf(error, "%s needs --%s %s", chosen->name, row->name, row->value_name);
        return false;
    }
    if (given->word_count < chosen->fewest_operands) {
        lmsg_buffer_printf(error, "%s needs %s", chosen->name, chosen->operands);
        return false;
    }
    if (given->word_count > chosen->most_operands) {
        lmsg_buffer_printf(error, "\"%s\" is one word too many",
                           given->words[chosen->most_operands]);
        return false;
    }
    return true;
}

const char *arguments_find_late_option(const arguments *given) {
    for (size_t i = 1; i < given->word_count; i++) {
        const char *word = given->words[i];
        if (looks_like_option(word) && find_option(given->subcommand, spell(word))) {
            return word;
        }
    }
    return nullptr;
}

void arguments_join(const arguments *given, lmsg_buffer *out) {
    for (size_t i = 0; i < given->word_count; i++) {
        lmsg_buffer_printf(out, "%s%s", i > 0 ? " " : "", given->words[i]);
    }
}
