/* The line editor. */
#include "model/editor.h"

#include "model/characters.h"
#include "text/escape.h"

void editor_free(editor *self) {
    lmsg_buffer_free(&self->text);
    lmsg_buffer_free(&self->killed);
    for (size_t i = 0; i < EDITOR_UNDO_LIMIT; i++) {
        lmsg_buffer_free(&self->undo[i].text);
    }
    *self = (editor){};
}

static void remember(editor *self) {
    if (self->undo_count == EDITOR_UNDO_LIMIT) {
        const editor_state oldest = self->undo[0];
        memmove(self->undo, self->undo + 1, --self->undo_count * sizeof oldest);
        self->undo[self->undo_count] = oldest;
    }
    editor_state *state = &self->undo[self->undo_count];
    lmsg_buffer_clear(&state->text);
    lmsg_buffer_append_slice(&state->text, editor_text(self));
    state->cursor = self->cursor;
    self->undo_count += !state->text.failed;
}

static void undo(editor *self) {
    if (self->undo_count > 0) {
        editor_state *state = &self->undo[--self->undo_count];
        const lmsg_buffer undone = self->text;
        self->text = state->text;
        self->cursor = state->cursor;
        state->text = undone;
    }
}

/* Replaces a range of a buffer. False if memory ran out. */
static bool splice(lmsg_buffer *in, size_t start, size_t end, lmsg_slice text) {
    if (!lmsg_buffer_reserve(in, text.length)) {
        return false;
    }
    memmove(in->data + start + text.length, in->data + end, in->length - end);
    if (text.length > 0) {
        memcpy(in->data + start, text.data, text.length);
    }
    in->length = in->length - (end - start) + text.length;
    return true;
}

static void change(editor *self, size_t start, size_t end, lmsg_slice text) {
    if (splice(&self->text, start, end, text)) {
        self->cursor = start + text.length;
    }
    self->selected = 0;
}

void editor_replace(editor *self, size_t start, size_t end, lmsg_slice text) {
    if (start < end || text.length > 0) {
        remember(self);
        change(self, start, end, text);
    }
    self->last = EDIT_NONE;
}

void editor_start(editor *self, lmsg_slice text) {
    change(self, 0, self->text.length, text);
    self->undo_count = 0;
    self->last = EDIT_NONE;
}

void editor_insert(editor *self, lmsg_slice text) {
    if (self->last != EDIT_INSERT) {
        remember(self);
    }
    change(self, self->cursor - LMSG_MIN(self->selected, self->cursor), self->cursor, text);
    self->last = EDIT_INSERT;
}

static bool is_boundary(const editor *self, size_t at) {
    if (at == 0 || at >= self->text.length) {
        return true;
    }
    uint32_t character = 0;
    const bool continues = lmsg_utf8_is_continuation(self->text.data[at]);
    lmsg_utf8_decode(lmsg_slice_after(editor_text(self), at), &character);
    return !continues && (character < 0x80 || character_width(character) != 0);
}

static size_t left_of(const editor *self, size_t at) {
    while (at > 0 && !is_boundary(self, --at)) {
    }
    return at;
}

static size_t right_of(const editor *self, size_t at) {
    while (at < self->text.length && !is_boundary(self, ++at)) {
    }
    return at;
}

static bool is_letter(char c) {
    return (uint8_t)c >= 0x80 || (c >= '0' && c <= '9') ||
           (lmsg_lower(c) >= 'a' && lmsg_lower(c) <= 'z');
}

static bool is_not_blank(char c) {
    return c != ' ' && c != '\t' && c != '\n';
}

static size_t word_left(const editor *self, bool (*belongs)(char)) {
    size_t at = self->cursor;
    for (int inside = 0; inside < 2; inside++) {
        while (at > 0 && belongs(self->text.data[at - 1]) == inside) {
            at--;
        }
    }
    return at;
}

static size_t word_right(const editor *self) {
    size_t at = self->cursor;
    for (int inside = 0; inside < 2; inside++) {
        while (at < self->text.length && is_letter(self->text.data[at]) == inside) {
            at++;
        }
    }
    return at;
}

/* Where a motion ends, or how far a deletion reaches. */
static size_t target_of(const editor *self, edit what) {
    switch (what) {
    case EDIT_START:
    case EDIT_KILL_TO_START:
        return 0;
    case EDIT_END:
    case EDIT_KILL_TO_END:
        return self->text.length;
    case EDIT_LEFT:
    case EDIT_DELETE_LEFT:
        return left_of(self, self->cursor);
    case EDIT_RIGHT:
    case EDIT_DELETE_RIGHT:
        return right_of(self, self->cursor);
    case EDIT_WORD_LEFT:
    case EDIT_KILL_WORD_LEFT:
        return word_left(self, is_letter);
    case EDIT_WORD_RIGHT:
    case EDIT_KILL_WORD_RIGHT:
        return word_right(self);
    case EDIT_KILL_TO_BLANK:
        return word_left(self, is_not_blank);
    default:
        return self->cursor;
    }
}

static bool is_kill(edit what) {
    return what >= EDIT_KILL_TO_START && what <= EDIT_KILL_TO_BLANK;
}

static void erase(editor *self, edit what) {
    const size_t target = target_of(self, what);
    const size_t start = LMSG_MIN(target, self->cursor);
    const size_t end = LMSG_MAX(target, self->cursor);
    if (is_kill(what) && start < end) {
        if (!is_kill(self->last)) {
            lmsg_buffer_clear(&self->killed);
        }
        const size_t side = target < self->cursor ? 0 : self->killed.length;
        splice(&self->killed, side, side, (lmsg_slice){self->text.data + start, end - start});
    }
    editor_replace(self, start, end, LMSG_SLICE(""));
}

static void transpose(editor *self) {
    const size_t end = right_of(self, self->cursor);
    const size_t middle = left_of(self, end);
    const size_t start = left_of(self, middle);
    if (start < middle) {
        lmsg_buffer swapped = {};
        lmsg_buffer_append(&swapped, self->text.data + middle, end - middle);
        lmsg_buffer_append(&swapped, self->text.data + start, middle - start);
        if (!swapped.failed) {
            editor_replace(self, start, end, lmsg_buffer_slice(&swapped));
        }
        lmsg_buffer_free(&swapped);
    }
}

void editor_apply(editor *self, edit what) {
    self->selected = 0;
    if (what <= EDIT_WORD_RIGHT) {
        self->cursor = target_of(self, what);
    } else if (what <= EDIT_KILL_TO_BLANK) {
        erase(self, what);
    } else if (what == EDIT_YANK) {
        editor_replace(self, self->cursor, self->cursor, lmsg_buffer_slice(&self->killed));
    } else if (what == EDIT_TRANSPOSE) {
        transpose(self);
    } else if (what == EDIT_UNDO) {
        undo(self);
    }
    self->last = what;
}
