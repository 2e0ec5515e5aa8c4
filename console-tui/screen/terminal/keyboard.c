/* The names of keys, whichever system they come from. */
#include "screen/terminal/keyboard.h"

enum {
    DELETE = 127
};

static const named_code character_names[] = {
    {'\r', "Enter"},       {'\n', "Enter"}, {'\t', "Tab"},  {'\b', "Backspace"},
    {DELETE, "Backspace"}, {'\033', "Esc"}, {' ', "Space"}, {},
};

bool key_name_from(const named_code *names, int code, key *pressed) {
    while (names->name && names->code != code) {
        names++;
    }
    return names->name && snprintf(pressed->name, sizeof pressed->name, "%s", names->name);
}

void key_set_character(uint32_t character, key *pressed) {
    pressed->character = character;
    if (character > DELETE || key_name_from(character_names, (int)character, pressed)) {
        return;
    }
    if (character < ' ') {
        snprintf(pressed->name, sizeof pressed->name, "Ctrl-%c", (char)(character + '@'));
    } else {
        pressed->name[0] = (char)character;
    }
}
