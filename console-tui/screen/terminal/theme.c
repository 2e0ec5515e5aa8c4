/* The palette. An ink on the terminal's own background is a middle tone, readable on black and on
 * white alike, so nothing has to know which it is. Papers are dark, and take a lighter tone. */
#include "screen/terminal/theme.h"

#include "base/level.h"

enum {
    OWN = -1,
    RED = 1,
    GREEN,
    YELLOW,
    BLUE,
    MAGENTA,
    CYAN,
};

static const struct {
    int16_t middle;
    int16_t light;
    int16_t basic;
} inks[INK_COUNT] = {
    [INK_PLAIN] = {OWN, 254, OWN},       [INK_FAINT] = {244, 248, OWN},
    [INK_ACCENT] = {33, 117, CYAN},      [INK_GOOD] = {29, 114, GREEN},
    [INK_WARN] = {172, 221, YELLOW},     [INK_ERROR] = {167, 210, RED},
    [INK_NUMBER] = {32, 117, CYAN},      [INK_STRING] = {64, 150, GREEN},
    [INK_HUE] = {68, 111, CYAN},         [INK_HUE + 1] = {134, 183, MAGENTA},
    [INK_HUE + 2] = {30, 80, CYAN},      [INK_HUE + 3] = {137, 180, GREEN},
    [INK_HUE + 4] = {168, 218, MAGENTA}, [INK_HUE + 5] = {65, 151, GREEN},
};

static const struct {
    int16_t background;
    int16_t foreground;
} papers[PAPER_COUNT] = {
    [PAPER_NONE] = {OWN, OWN},  [PAPER_BAR] = {236, OWN},  [PAPER_SELECTED] = {238, OWN},
    [PAPER_ACCENT] = {25, 231}, [PAPER_MATCH] = {221, 16}, [PAPER_ALARM] = {124, 231},
};

look theme_look(style of, int32_t colours) {
    look result = {OWN, OWN, .bold = of.bold};
    if (colours >= 256) {
        result.background = papers[of.paper].background;
        result.foreground = (int16_t)(of.paper >= PAPER_ACCENT ? papers[of.paper].foreground
                                      : of.paper == PAPER_NONE ? inks[of.ink].middle
                                                               : inks[of.ink].light);
    } else if (of.paper == PAPER_NONE) {
        result.foreground = (int16_t)(colours >= 8 ? inks[of.ink].basic : OWN);
        result.dim = of.ink == INK_FAINT;
        result.bold |= of.ink == INK_ERROR;
    } else {
        result.reverse = true;
        result.underline = of.paper == PAPER_MATCH;
        result.bold |= of.paper >= PAPER_ACCENT;
    }
    return result;
}

ink theme_level_ink(uint8_t level) {
    static const ink by_level[LMSG_LEVEL_COUNT] = {INK_FAINT, INK_HUE,   INK_GOOD,
                                                   INK_WARN,  INK_ERROR, INK_ERROR};
    return by_level[level];
}

ink theme_hue(size_t number) {
    return (ink)(INK_HUE + number % HUE_COUNT);
}

uint32_t theme_glyph(glyph which, bool ascii) {
    static const uint16_t glyphs[GLYPH_COUNT][2] = {
        [GLYPH_RULE] = {0x2500, '-'},      [GLYPH_DIVIDER] = {0x2502, '|'},
        [GLYPH_TICK] = {0x2524, '+'},      [GLYPH_DOT] = {0x25CF, '*'},
        [GLYPH_MORE] = {0x2026, '~'},      [GLYPH_TIMES] = {0xD7, 'x'},
        [GLYPH_DOWN] = {0x2193, 'v'},      [GLYPH_SEPARATOR] = {0xB7, '-'},
        [GLYPH_PEAK] = {0x2502, '|'},      [GLYPH_BLOCK] = {0x2581, '_'},
        [GLYPH_BLOCK + 1] = {0x2582, '_'}, [GLYPH_BLOCK + 2] = {0x2583, '.'},
        [GLYPH_BLOCK + 3] = {0x2584, '-'}, [GLYPH_BLOCK + 4] = {0x2585, '-'},
        [GLYPH_BLOCK + 5] = {0x2586, '='}, [GLYPH_BLOCK + 6] = {0x2587, '^'},
        [GLYPH_BLOCK + 7] = {0x2588, '#'},
    };
    return glyphs[which][ascii];
}
