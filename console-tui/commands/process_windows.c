/* What msgcon needs of its own process that libuv does not offer, on Windows. Its manifest makes
 * UTF-8 the encoding of arguments and paths. */
#include "commands/process.h"

#include "system/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

static UINT console_encoding;

static void restore_console(void) {
    SetConsoleOutputCP(console_encoding);
}

void process_prepare(void) {
    FILE *const streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < LMSG_COUNT_OF(streams); i++) {
        _setmode(_fileno(streams[i]), _O_BINARY);
    }
    setvbuf(stderr, nullptr, _IONBF, 0);
    DWORD mode;
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetConsoleMode(output, &mode)) {
        SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    console_encoding = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
    }
}

bool process_output_is_closed(void) {
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD written;
    return GetFileType(output) == FILE_TYPE_PIPE && !WriteFile(output, "", 0, &written, nullptr);
}
