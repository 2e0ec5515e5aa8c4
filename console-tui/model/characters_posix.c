/* Character widths from the C library, which ncurses uses too. */
#include "model/characters.h"

#include <wchar.h>

int32_t character_width(uint32_t character) {
    return wcwidth((wchar_t)character);
}
