/* Turns what curses reads into named keys. */
#include "screen/terminal/keyboard.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

enum {
    ESCAPE = 27,
    ESCAPE_DELAY_MS = 20,
    FUNCTION_KEYS = 12,

    CODE_PASTE_START = KEY_MAX + 1000,
    CODE_PASTE_END,
    CODE_CONTROL_LEFT,
    CODE_CONTROL_RIGHT,
};

/* Terminals send these whatever their terminfo entry says. */
static const struct {
    const char *bytes;
    int code;
} sequences[] = {
    {"\033[200~", CODE_PASTE_START},
    {"\033[201~", CODE_PASTE_END},
    {"\033[1;5D", CODE_CONTROL_LEFT},
    {"\033[1;5C", CODE_CONTROL_RIGHT},
    {"\033[1;3D", CODE_CONTROL_LEFT},
    {"\033[1;3C", CODE_CONTROL_RIGHT},
    {"\033[1~", KEY_HOME},
    {"\033[4~", KEY_END},
    {"\033[H", KEY_HOME},
    {"\033[F", KEY_END},
};

static const named_code special_names[] = {
    {KEY_UP, "Up"},
    {KEY_DOWN, "Down"},
    {KEY_LEFT, "Left"},
    {KEY_RIGHT, "Right"},
    {KEY_PPAGE, "PgUp"},
    {KEY_NPAGE, "PgDn"},
    {KEY_HOME, "Home"},
    {KEY_END, "End"},
    {KEY_DC, "Delete"},
    {KEY_BACKSPACE, "Backspace"},
    {KEY_ENTER, "Enter"},
    {KEY_BTAB, "Shift-Tab"},
    {KEY_SUSPEND, "Ctrl-Z"},
    {CODE_CONTROL_LEFT, "Ctrl-Left"},
    {CODE_CONTROL_RIGHT, "Ctrl-Right"},
    {},
};

void keyboard_start(void) {
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    for (size_t i = 0; i < LMSG_COUNT_OF(sequences); i++) {
        define_key(sequences[i].bytes, 0);
        define_key(sequences[i].bytes, sequences[i].code);
    }
}

void terminal_use_mouse(bool wanted) {
    mousemask(wanted ? BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0,
              nullptr);
}

static void read_mouse(key *pressed) {
    for (MEVENT event; pressed->type == KEY_TYPE_KEY && getmouse(&event) == OK;) {
        pressed->x = event.x;
        pressed->y = event.y;
        pressed->type = event.bstate & BUTTON1_PRESSED   ? KEY_TYPE_CLICK
                        : event.bstate & BUTTON4_PRESSED ? KEY_TYPE_WHEEL_UP
                        : event.bstate & BUTTON5_PRESSED ? KEY_TYPE_WHEEL_DOWN
                                                         : KEY_TYPE_KEY;
    }
}

static void read_special(int code, key *pressed) {
    if (code == KEY_MOUSE) {
        read_mouse(pressed);
    } else if (code == CODE_PASTE_START || code == CODE_PASTE_END) {
        pressed->type = code == CODE_PASTE_START ? KEY_TYPE_PASTE_START : KEY_TYPE_PASTE_END;
    } else if (code > KEY_F0 && code <= KEY_F(FUNCTION_KEYS)) {
        snprintf(pressed->name, sizeof pressed->name, "F%d", code - KEY_F0);
    } else {
        key_name_from(special_names, code, pressed);
    }
}

bool terminal_read(key *pressed) {
    *pressed = (key){};
    wint_t code = 0;
    int status = get_wch(&code);
    if (status == OK && code == ESCAPE) {
        wint_t next = 0;
        const int next_status = get_wch(&next);
        pressed->alt = next_status == OK ? next != ESCAPE
                                         : next_status == KEY_CODE_YES && next == KEY_BACKSPACE;
        if (pressed->alt) {
            status = next_status;
            code = next;
        } else if (next_status != ERR) {
            ungetch((int)next);
        }
    }
    if (status == KEY_CODE_YES) {
        read_special((int)code, pressed);
    } else if (status == OK) {
        key_set_character((uint32_t)code, pressed);
    }
    return status != ERR;
}
