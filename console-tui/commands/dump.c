/* `msgcon dump`: prints what a file or a game's recorder holds now. */
#include "client/games.h"
#include "commands/commands.h"
#include "commands/output.h"
#include "commands/session.h"
#include "files/reader.h"

#include <inttypes.h>
#include <sys/stat.h>

static void print_count(uint64_t count) {
    lmsg_buffer text = {};
    lmsg_buffer_printf(&text, "%" PRIu64 "\n", count);
    output_take(&text);
}

static int print_all(file_reader *reader, filter *chosen, printer *out, bool counts) {
    lmsg_slice block;
    file_step step = file_reader_next(reader, &block);
    filter_set_game(chosen, lmsg_slice_of(file_reader_name(reader)));
    if (step == FILE_STEP_FAILED) {
        return status_fail(STATUS_USAGE, "%s", file_reader_message(reader));
    }
    for (; step == FILE_STEP_BLOCK; step = file_reader_next(reader, &block)) {
        printer_block(out, chosen, block);
        if (!printer_flush(out)) {
            return output_status_of(printer_totals(out).error);
        }
    }
    const print_totals totals = printer_totals(out);
    if (totals.damaged > 0) {
        status_note("left out %" PRIu64 " damaged line%s", totals.damaged,
                    totals.damaged == 1 ? "" : "s");
    }
    if (file_reader_message(reader)[0] != '\0') {
        status_note("%s", file_reader_message(reader));
    }
    if (counts) {
        print_count(totals.matched);
    }
    return totals.damaged > 0 || step == FILE_STEP_FAILED ? STATUS_USAGE : output_status();
}

static int dump_file(const arguments *given, const char *path, filter *chosen) {
    lmsg_buffer error = {};
    file_reader *reader = file_reader_open(path, &error);
    printer *out = printer_create(session_style(given));
    const int status =
        reader && out
            ? print_all(reader, chosen, out, given->count)
            : status_fail(STATUS_USAGE, "%s", reader ? "out of memory" : lmsg_buffer_text(&error));
    printer_destroy(out);
    file_reader_close(reader);
    lmsg_buffer_free(&error);
    return status;
}

/* A recorder can be read whatever state its game is in, so a game is asked only for want of one. */
static int dump_game(const arguments *given, filter *chosen) {
    if (given->game && games_is_address(given->game)) {
        return tail_stored(given);
    }
    lmsg_buffer path = {};
    lmsg_buffer error = {};
    int status;
    if (games_find_recorder(given->game, &path, &error)) {
        status = path.length > 0 ? dump_file(given, lmsg_buffer_text(&path), chosen)
                                 : tail_stored(given);
    } else {
        status = given->wait ? tail_stored(given)
                             : status_fail(STATUS_NO_GAME, "%s", lmsg_buffer_text(&error));
    }
    lmsg_buffer_free(&path);
    lmsg_buffer_free(&error);
    return status;
}

/* The first word of the filter that names a file, or null. */
static const char *file_among_words(const arguments *given) {
    for (size_t i = 0; i < given->word_count; i++) {
        struct stat status;
        if (stat(given->words[i], &status) == 0 && S_ISREG(status.st_mode)) {
            return given->words[i];
        }
    }
    return nullptr;
}

int command_dump(const arguments *given) {
    const char *file = file_among_words(given);
    if (file) {
        return status_fail(STATUS_USAGE,
                           "%s is a file, not a filter: read it with --file %s%s, or look for that "
                           "text with '\"%s\"'",
                           file, file, given->file ? " (one file at a time)" : "", file);
    }
    filter *chosen = session_parse_words(given);
    if (!chosen) {
        return STATUS_USAGE;
    }
    filter_set_level(chosen, given->level);
    const int status =
        given->file ? dump_file(given, given->file, chosen) : dump_game(given, chosen);
    filter_destroy(chosen);
    return status;
}
