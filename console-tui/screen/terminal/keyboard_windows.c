/* Turns the console's input events into named keys. Curses would read only ASCII, and no wheel. */
#include "screen/terminal/keyboard.h"

#include "system/win32.h"

#undef MOUSE_MOVED
#include <curses.h>

enum {
    LOOK_AHEAD = 8
};

static const named_code special_names[] = {
    {VK_UP, "Up"},
    {VK_DOWN, "Down"},
    {VK_LEFT, "Left"},
    {VK_RIGHT, "Right"},
    {VK_PRIOR, "PgUp"},
    {VK_NEXT, "PgDn"},
    {VK_HOME, "Home"},
    {VK_END, "End"},
    {VK_DELETE, "Delete"},
    {VK_ESCAPE, "Esc"},
    {},
};
static const named_code control_names[] = {{VK_LEFT, "Ctrl-Left"}, {VK_RIGHT, "Ctrl-Right"}, {}};

static struct {
    bool pasting;
    wchar_t high_surrogate;
} keyboard;

static HANDLE input(void) {
    return GetStdHandle(STD_INPUT_HANDLE);
}

void keyboard_start(void) {
    raw();
    noecho();
}

void terminal_use_mouse(bool wanted) {
    SetConsoleMode(input(),
                   ENABLE_EXTENDED_FLAGS | (wanted ? ENABLE_MOUSE_INPUT : ENABLE_QUICK_EDIT_MODE));
    def_prog_mode();
}

static bool read_mouse(const MOUSE_EVENT_RECORD *event, key *pressed) {
    pressed->x = event->dwMousePosition.X;
    pressed->y = event->dwMousePosition.Y;
    if (event->dwEventFlags == MOUSE_WHEELED) {
        pressed->type = (int32_t)event->dwButtonState > 0 ? KEY_TYPE_WHEEL_UP : KEY_TYPE_WHEEL_DOWN;
    } else if ((event->dwEventFlags == 0 || event->dwEventFlags == DOUBLE_CLICK) &&
               event->dwButtonState & FROM_LEFT_1ST_BUTTON_PRESSED) {
        pressed->type = KEY_TYPE_CLICK;
    }
    return pressed->type != KEY_TYPE_KEY;
}

static bool read_key(const KEY_EVENT_RECORD *event, key *pressed) {
    const wchar_t unit = event->uChar.UnicodeChar;
    const int code = event->wVirtualKeyCode;
    const bool control = event->dwControlKeyState & (LEFT_CTRL_PRESSED | RIGHT_CTRL_PRESSED);
    /* With Ctrl too it is AltGr, which types a character. */
    pressed->alt = event->dwControlKeyState & (LEFT_ALT_PRESSED | RIGHT_ALT_PRESSED) && !control;
    if (IS_HIGH_SURROGATE(unit)) {
        keyboard.high_surrogate = unit;
    } else if (IS_LOW_SURROGATE(unit)) {
        key_set_character(0x10000U + ((keyboard.high_surrogate & 0x3FFU) << 10 | (unit & 0x3FFU)),
                          pressed);
    } else if (code == VK_TAB && event->dwControlKeyState & SHIFT_PRESSED) {
        snprintf(pressed->name, sizeof pressed->name, "Shift-Tab");
    } else if (unit != 0) {
        key_set_character(unit, pressed);
    } else if (code >= VK_F1 && code <= VK_F12) {
        snprintf(pressed->name, sizeof pressed->name, "F%d", code - VK_F1 + 1);
    } else {
        key_name_from(control ? control_names : special_names, code, pressed);
    }
    return pressed->name[0] != '\0' || pressed->character != 0;
}

static wchar_t typed_by(const INPUT_RECORD *event) {
    const bool down = event->EventType == KEY_EVENT && event->Event.KeyEvent.bKeyDown;
    return down ? event->Event.KeyEvent.uChar.UnicodeChar : L'\0';
}

/* Windows does not mark a paste. A line end with more text already behind it gives one away. */
static bool starts_paste(const INPUT_RECORD *events, DWORD count) {
    for (DWORD i = 1; typed_by(&events[0]) == L'\r' && i < count; i++) {
        if (typed_by(&events[i]) >= L' ' || typed_by(&events[i]) == L'\r') {
            return true;
        }
    }
    return false;
}

bool terminal_read(key *pressed) {
    for (;;) {
        *pressed = (key){};
        INPUT_RECORD events[LOOK_AHEAD];
        DWORD count = 0;
        PeekConsoleInputW(input(), events, LOOK_AHEAD, &count);
        if (keyboard.pasting ? count == 0 : count > 0 && starts_paste(events, count)) {
            keyboard.pasting = !keyboard.pasting;
            pressed->type = keyboard.pasting ? KEY_TYPE_PASTE_START : KEY_TYPE_PASTE_END;
            return true;
        }
        if (count == 0 || !ReadConsoleInputW(input(), events, 1, &count)) {
            return false;
        }
        if (events->EventType == MOUSE_EVENT
                ? read_mouse(&events->Event.MouseEvent, pressed)
                : events->EventType == KEY_EVENT && events->Event.KeyEvent.bKeyDown &&
                      read_key(&events->Event.KeyEvent, pressed)) {
            return true;
        }
    }
}
