/* `msgcon _manual TEMPLATE`: the man page, with its lists filled in from the table. The build runs
 * it. */
#include "commands/commands.h"
#include "commands/help.h"
#include "commands/input.h"
#include "commands/output.h"

/* Appends a line of text in roff. What stands between backquotes is bold. */
static void write_text(lmsg_buffer *out, const char *text) {
    bool is_bold = false;
    lmsg_buffer_append_text(out, "\\&");
    for (; *text; text++) {
        if (*text == '`') {
            is_bold = !is_bold;
            lmsg_buffer_append_text(out, is_bold ? "\\fB" : "\\fR");
        } else if (*text == '-' || *text == '\\' || *text == '\'') {
            lmsg_buffer_append_text(out, *text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq");
        } else {
            lmsg_buffer_append_char(out, *text);
        }
    }
    lmsg_buffer_append_char(out, '\n');
}

/* Writes the text that was gathered, and frees it. */
static void write_gathered(lmsg_buffer *out, lmsg_buffer *text) {
    write_text(out, lmsg_buffer_text(text));
    lmsg_buffer_free(text);
}

static void write_usage(lmsg_buffer *out, const subcommand *row) {
    lmsg_buffer usage = {};
    help_write_usage(&usage, row);
    write_gathered(out, &usage);
}

static void write_synopsis(lmsg_buffer *out) {
    lmsg_buffer_append_text(out, ".nf\n");
    for (const subcommand *row = table_subcommands; row->summary; row++) {
        write_usage(out, row);
    }
    lmsg_buffer_append_text(out, ".fi\n");
}

static void write_subcommand(lmsg_buffer *out, const subcommand *row) {
    lmsg_buffer text = {};
    lmsg_buffer_append_text(out, ".SS\n");
    write_usage(out, row);
    lmsg_buffer_printf(&text, "%s. %s", row->summary, row->details);
    write_gathered(out, &text);
    for (const option_id *id = row->options; *id; id++) {
        lmsg_buffer_append_text(out, ".TP\n.B ");
        help_write_option(&text, &table_options[*id]);
        write_gathered(out, &text);
        lmsg_buffer_printf(&text, "%s.", table_options[*id].help);
        write_gathered(out, &text);
    }
    for (const example *shown = row->examples; shown->line; shown++) {
        lmsg_buffer_append_text(out, ".PP\n");
        lmsg_buffer_printf(&text, "%s:", shown->effect);
        write_gathered(out, &text);
        lmsg_buffer_append_text(out, ".RS 4\n.EX\n");
        write_text(out, shown->line);
        lmsg_buffer_append_text(out, ".EE\n.RE\n");
    }
}

static void write_line(lmsg_buffer *out, lmsg_slice line) {
    if (lmsg_slice_is(line, "@TITLE@")) {
        lmsg_buffer_append_text(out, ".TH MSGCON 1 \"\" \"msgcon " LMSG_VERSION "\"\n");
    } else if (lmsg_slice_is(line, "@SYNOPSIS@")) {
        write_synopsis(out);
    } else if (lmsg_slice_is(line, "@SUBCOMMANDS@")) {
        for (const subcommand *row = table_subcommands; row->summary; row++) {
            write_subcommand(out, row);
        }
    } else if (lmsg_slice_is(line, "@STATUSES@")) {
        for (const status_row *row = table_statuses; row->meaning; row++) {
            lmsg_buffer_printf(out, ".TP\n.B %d\n%s.\n", row->status, row->meaning);
        }
    } else {
        lmsg_buffer_printf(out, "%.*s\n", LMSG_SLICE_ARGUMENTS(line));
    }
}

int command_manual(const arguments *given) {
    lmsg_buffer template = {};
    lmsg_buffer page = {};
    const bool is_read = input_read(given->words[0], &template);
    for (lmsg_slice rest = lmsg_buffer_slice(&template); is_read && rest.length > 0;) {
        write_line(&page, lmsg_slice_trim(lmsg_slice_split(&rest, '\n')));
    }
    output_take(&page);
    lmsg_buffer_free(&template);
    return is_read ? STATUS_DONE : STATUS_USAGE;
}
