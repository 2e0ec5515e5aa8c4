/* `msgcon --help`, `msgcon SUBCOMMAND --help` and `msgcon help`. */
#include "commands/help.h"

#include "commands/commands.h"
#include "commands/output.h"

enum {
    PAGE_WIDTH = 80,
    OPTION_COLUMN = 25,
    SUBCOMMAND_COLUMN = 10,
    STATUS_COLUMN = 7,
};

static size_t column_of(const lmsg_buffer *out) {
    size_t start = out->length;
    while (start > 0 && out->data[start - 1] != '\n') {
        start--;
    }
    return out->length - start;
}

/* Goes on from where the line stands, and ends the last line. */
static void write_wrapped(lmsg_buffer *out, size_t margin, const char *text) {
    for (lmsg_slice rest = lmsg_slice_of(text); rest.length > 0;) {
        const lmsg_slice word = lmsg_slice_split(&rest, ' ');
        if (column_of(out) + 1 + word.length > PAGE_WIDTH) {
            lmsg_buffer_append_char(out, '\n');
        }
        const size_t column = column_of(out);
        const size_t blanks = column < margin ? margin - column : column > 0;
        lmsg_buffer_printf(out, "%*s%.*s", (int)blanks, "", LMSG_SLICE_ARGUMENTS(word));
    }
    lmsg_buffer_append_char(out, '\n');
}

void help_write_usage(lmsg_buffer *out, const subcommand *row) {
    if (row->name[0] == '\0') {
        lmsg_buffer_append_text(out, "msgcon [-g GAME]...");
        return;
    }
    lmsg_buffer_printf(out, "msgcon %s%s", row->name, row->options[0] ? " [OPTION...]" : "");
    if (row->required) {
        const option *required = &table_options[row->required];
        lmsg_buffer_printf(out, " --%s %s", required->name, required->value_name);
    }
    if (row->operands) {
        lmsg_buffer_printf(out, " %s", row->operands);
    }
}

void help_write_option(lmsg_buffer *out, const option *row) {
    if (row->letter) {
        lmsg_buffer_printf(out, "-%c, ", row->letter);
    }
    lmsg_buffer_printf(out, "--%s", row->name);
    if (row->value_name) {
        lmsg_buffer_printf(out, " %s", row->value_name);
    }
}

static void write_option_line(lmsg_buffer *out, option_id id) {
    const option *row = &table_options[id];
    lmsg_buffer_append_text(out, row->letter ? "  " : "      ");
    help_write_option(out, row);
    write_wrapped(out, OPTION_COLUMN, row->help);
}

static void write_subcommands(lmsg_buffer *out) {
    lmsg_buffer_append_text(out, "\nSubcommands:\n  (none)");
    for (const subcommand *row = table_subcommands; row->summary; row++) {
        lmsg_buffer_printf(out, "%s%s", row->name[0] ? "  " : "", row->name);
        write_wrapped(out, SUBCOMMAND_COLUMN, row->summary);
    }
}

static void write_statuses(lmsg_buffer *out) {
    lmsg_buffer_append_text(out, "\nExit codes:\n");
    for (const status_row *row = table_statuses; row->meaning; row++) {
        lmsg_buffer_printf(out, "  %d", row->status);
        write_wrapped(out, STATUS_COLUMN, row->meaning);
    }
    lmsg_buffer_append_text(out, "\nSee `msgcon help SUBCOMMAND` and `man msgcon` for more.\n");
}

void help_print(const subcommand *row) {
    const bool is_top = row == table_subcommands;
    lmsg_buffer out = {};
    lmsg_buffer_append_text(&out, "usage: ");
    help_write_usage(&out, row);
    if (is_top) {
        lmsg_buffer_append_text(&out, "\n       msgcon SUBCOMMAND ...\n\n");
    } else {
        lmsg_buffer_printf(&out, "\n\n%s.", row->summary ? row->summary : "For msgcon's own use");
    }
    write_wrapped(&out, 0, row->details);
    if (is_top) {
        write_subcommands(&out);
    }
    lmsg_buffer_append_text(&out, "\nOptions:\n");
    for (const option_id *id = row->options; *id; id++) {
        write_option_line(&out, *id);
    }
    write_option_line(&out, OPTION_HELP);
    for (const example *shown = row->examples; shown->line; shown++) {
        lmsg_buffer_printf(&out, "%s  %s:\n      %s\n",
                           shown == row->examples ? "\nExamples:\n" : "", shown->effect,
                           shown->line);
    }
    if (is_top) {
        write_statuses(&out);
    }
    output_take(&out);
}

int command_help(const arguments *given) {
    const subcommand *row = given->word_count > 0 ? table_find(given->words[0]) : table_subcommands;
    if (!row) {
        return status_fail(STATUS_USAGE,
                           "no subcommand \"%s\"; for a game's command, use `msgcon exec help %s`",
                           given->words[0], given->words[0]);
    }
    help_print(row);
    return STATUS_DONE;
}
