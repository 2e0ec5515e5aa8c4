/* Colours by role, and the few characters that draw lines and charts. */
#ifndef MSGCON_SCREEN_TERMINAL_THEME_H
#define MSGCON_SCREEN_TERMINAL_THEME_H

#include "base/slice.h"

enum {
    HUE_COUNT = 6
};

typedef enum ink {
    INK_PLAIN,
    INK_FAINT,
    INK_ACCENT,
    INK_GOOD,
    INK_WARN,
    INK_ERROR,
    INK_NUMBER,
    INK_STRING,
    INK_HUE, /* the first of those that tell channels and games apart */
    INK_COUNT = INK_HUE + HUE_COUNT,
} ink;

typedef enum paper {
    PAPER_NONE, /* the terminal's own background, which may be dark or light */
    PAPER_BAR,
    PAPER_SELECTED,
    PAPER_ACCENT, /* from here on a paper has an ink of its own */
    PAPER_MATCH,
    PAPER_ALARM,
    PAPER_COUNT,
} paper;

typedef struct style {
    uint8_t ink;
    uint8_t paper;
    bool bold;
} style;

/* A style on one kind of terminal. A negative colour is the terminal's own. */
typedef struct look {
    int16_t foreground;
    int16_t background;
    bool bold;
    bool dim;
    bool reverse;
    bool underline;
} look;

/* `colours` is how many the terminal has, or 0 where they are not wanted. */
look theme_look(style of, int32_t colours);

ink theme_level_ink(uint8_t level);

/* Neighbouring numbers get different hues. */
ink theme_hue(size_t number);

typedef enum glyph {
    GLYPH_RULE,
    GLYPH_DIVIDER,
    GLYPH_TICK,
    GLYPH_DOT,
    GLYPH_MORE,
    GLYPH_TIMES,
    GLYPH_DOWN,
    GLYPH_SEPARATOR,
    GLYPH_PEAK,
    GLYPH_BLOCK, /* the first of eight, from an eighth of a cell high to a full one */
    GLYPH_COUNT = GLYPH_BLOCK + 8,
} glyph;

uint32_t theme_glyph(glyph which, bool ascii);

#endif
