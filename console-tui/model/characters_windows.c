/* Character widths from Windows, whose console has one 16-bit character to a cell. */
#include "model/characters.h"

#include "system/win32.h"

int32_t character_width(uint32_t character) {
    const wchar_t unit = (wchar_t)character;
    WORD kinds = 0;
    if (unit != character || !GetStringTypeW(CT_CTYPE3, &unit, 1, &kinds)) {
        return -1;
    }
    if (kinds & C3_NONSPACING && !(kinds & C3_ALPHA)) {
        return 0;
    }
    const bool is_hangul = character >= 0xAC00 && character <= 0xD7A3;
    const WORD wide = C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA;
    return is_hangul || (kinds & wide && !(kinds & C3_HALFWIDTH)) ? 2 : 1;
}
