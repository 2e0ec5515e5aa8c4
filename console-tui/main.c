/* The msgcon program: reads the command line and runs the subcommand that it names. */
#include "commands/help.h"
#include "commands/output.h"
#include "commands/process.h"
#include "commands/status.h"

static int run(const arguments *given) {
    if (given->help) {
        help_print(given->subcommand);
    } else if (given->version) {
        output_write(LMSG_SLICE("msgcon " LMSG_VERSION "\n"));
    } else {
        return given->subcommand->run(given);
    }
    return STATUS_DONE;
}

int main(int argc, char **argv) {
    process_prepare();
    arguments given;
    lmsg_buffer error = {};
    int status;
    if (arguments_parse(argv + 1, argc > 0 ? (size_t)argc - 1 : 0, &given, &error) &&
        (given.help || arguments_check(&given, &error))) {
        status = run(&given);
    } else {
        const char *name = given.subcommand->name;
        status = status_fail(STATUS_USAGE, "%s\nSee `msgcon %s%s--help`.", lmsg_buffer_text(&error),
                             name, name[0] ? " " : "");
    }
    arguments_free(&given);
    lmsg_buffer_free(&error);
    return status == STATUS_DONE ? output_status() : status;
}
