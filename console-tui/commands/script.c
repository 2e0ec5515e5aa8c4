/* `msgcon script`: reads all of a script, so that a mistake in it is found before anything runs. */
#include "commands/commands.h"
#include "commands/input.h"
#include "commands/script_run.h"

int command_script(const arguments *given) {
    const char *path = given->words[0];
    const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
    lmsg_buffer text = {};
    lmsg_buffer error = {};
    script_file file = {};
    int status = STATUS_USAGE;
    if (input_read(path, &text)) {
        if (script_file_parse(&file, name, lmsg_buffer_slice(&text), &error)) {
            status = script_run(&file, name, given);
        } else {
            status_note("%s", lmsg_buffer_text(&error));
        }
    }
    script_file_free(&file);
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&error);
    return status;
}
