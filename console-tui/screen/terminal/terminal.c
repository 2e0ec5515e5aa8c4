/* Shows a canvas through curses. */
#include "screen/terminal/terminal.h"

#include "screen/terminal/keyboard.h"
#include "screen/terminal/tty.h"

#include <stdlib.h>

#define NCURSES_WIDECHAR 1
#include <curses.h>

enum {
    WIDTH_LIMIT = 2048,
    HEIGHT_LIMIT = 512,
};

typedef struct rendition {
    attr_t attributes;
    short pair;
} rendition;

/* Curses has one terminal, so this has too. */
static struct {
    SCREEN *screen;
    bool ascii;
    bool entered;
    rendition renditions[PAPER_COUNT][INK_COUNT][2];
    canvas shown; /* rows that are as they were need not pass through curses */
} terminal;

static void send_control(const char *sequence) {
    fputs(sequence, stdout);
    fflush(stdout);
}

static void prepare_renditions(void) {
    const char *no_colour = getenv("NO_COLOR");
    const bool coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                          use_default_colors() == OK;
    short pairs = 0;
    for (size_t background = 0; background < PAPER_COUNT; background++) {
        for (size_t colour = 0; colour < INK_COUNT; colour++) {
            const style plain = {(uint8_t)colour, (uint8_t)background, false};
            const look wanted = theme_look(plain, coloured ? COLORS : 0);
            rendition made = {(wanted.bold ? A_BOLD : 0) | (wanted.dim ? A_DIM : 0) |
                                  (wanted.reverse ? A_REVERSE : 0) |
                                  (wanted.underline ? A_UNDERLINE : 0),
                              0};
            if (wanted.foreground >= 0 &&
                init_pair(++pairs, wanted.foreground, wanted.background) == OK) {
                made.pair = pairs;
            }
            terminal.renditions[background][colour][false] = made;
            made.attributes |= A_BOLD;
            terminal.renditions[background][colour][true] = made;
        }
    }
}

bool terminal_open(FILE *keys) {
    terminal.ascii = !tty_use_utf8();
    terminal.screen = newterm(nullptr, stdout, keys);
    if (!terminal.screen) {
        return false;
    }
    keyboard_start();
    typeahead(-1);
    prepare_renditions();
    terminal_use_mouse(true);
    terminal_enter();
    return true;
}

void terminal_close(void) {
    terminal_leave();
    delscreen(terminal.screen);
    canvas_free(&terminal.shown);
}

void terminal_leave(void) {
    if (terminal.entered) {
        terminal.entered = false;
        send_control("\033[?2004l"); /* bracketed paste */
        endwin();
    }
}

void terminal_enter(void) {
    terminal.entered = true;
    terminal.shown.width = 0;
    reset_prog_mode();
    clearok(curscr, TRUE);
    refresh();
    send_control("\033[?2004h");
}

void terminal_resize(int32_t width, int32_t height) {
    resize_term(height, width);
    terminal.shown.width = 0;
    erase();
    clearok(curscr, TRUE);
}

void terminal_begin(canvas *screen) {
    canvas_reset(screen, LMSG_MIN(COLS, WIDTH_LIMIT), LMSG_MIN(LINES, HEIGHT_LIMIT));
    screen->ascii = terminal.ascii;
}

static void show_row(const cell *cells, int32_t width, int32_t y) {
    static cchar_t row[WIDTH_LIMIT];
    int count = 0;
    for (const cell *each = cells; each < cells + width; each++) {
        wchar_t text[CELL_CHARACTERS + 1] = {};
        for (size_t i = 0; i < CELL_CHARACTERS; i++) {
            text[i] = (wchar_t)each->characters[i];
        }
        const style of = each->style;
        const rendition chosen = terminal.renditions[of.paper][of.ink][of.bold];
        if (each->width > 0) {
            setcchar(&row[count++], text, chosen.attributes, chosen.pair, nullptr);
        }
    }
    mvadd_wchnstr(y, 0, row, count);
}

void terminal_show(const canvas *screen) {
    if (!terminal.entered) {
        return;
    }
    const bool same_size =
        terminal.shown.width == screen->width && terminal.shown.height == screen->height;
    if (!same_size) {
        canvas_reset(&terminal.shown, screen->width, screen->height);
    }
    const size_t width = (size_t)terminal.shown.width;
    for (int32_t y = 0; y < terminal.shown.height; y++) {
        const cell *row = screen->cells + (size_t)y * width;
        cell *before = terminal.shown.cells + (size_t)y * width;
        if (!same_size || memcmp(row, before, width * sizeof *row) != 0) {
            memcpy(before, row, width * sizeof *row);
            show_row(row, screen->width, y);
        }
    }
    curs_set(screen->cursor_x >= 0);
    leaveok(stdscr, screen->cursor_x < 0);
    if (screen->cursor_x >= 0) {
        move(screen->cursor_y, screen->cursor_x);
    }
    refresh();
}

void terminal_copy(lmsg_slice text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("\033]52;c;", stdout);
    for (; text.length > 0; text = lmsg_slice_after(text, 3)) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (i < text.length ? (uint8_t)text.data[i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            fputc(i <= text.length ? digits[bits >> (18 - 6 * i) & 63] : '=', stdout);
        }
    }
    send_control("\a");
}
