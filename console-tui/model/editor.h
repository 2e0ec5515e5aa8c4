/* A line editor with readline's operations. Its text is UTF-8, and holds a line feed only where one
 * was pasted. The cursor moves over a character together with its combining marks. */
#ifndef MSGCON_MODEL_EDITOR_H
#define MSGCON_MODEL_EDITOR_H

#include "base/buffer.h"

typedef enum edit {
    EDIT_NONE,
    EDIT_START,
    EDIT_END,
    EDIT_LEFT,
    EDIT_RIGHT,
    EDIT_WORD_LEFT,
    EDIT_WORD_RIGHT,
    EDIT_DELETE_LEFT,
    EDIT_DELETE_RIGHT,
    EDIT_KILL_TO_START,
    EDIT_KILL_TO_END,
    EDIT_KILL_WORD_LEFT,
    EDIT_KILL_WORD_RIGHT,
    EDIT_KILL_TO_BLANK,
    EDIT_YANK,
    EDIT_TRANSPOSE,
    EDIT_UNDO,
    EDIT_INSERT, /* only as `last` */
} edit;

enum {
    EDITOR_UNDO_LIMIT = 32
};

typedef struct editor_state {
    lmsg_buffer text;
    size_t cursor;
} editor_state;

/* A zeroed editor is empty and ready. */
typedef struct editor {
    lmsg_buffer text;
    size_t cursor;   /* in bytes */
    size_t selected; /* bytes before the cursor: typing replaces them, and any edit keeps them */
    lmsg_buffer killed;
    edit last;
    editor_state undo[EDITOR_UNDO_LIMIT];
    size_t undo_count;
} editor;

void editor_free(editor *self);

static inline lmsg_slice editor_text(const editor *self) {
    return lmsg_buffer_slice(&self->text);
}

/* None of these takes text that lies in the editor. */
void editor_start(editor *self, lmsg_slice text); /* with nothing to undo */
void editor_insert(editor *self, lmsg_slice text);
void editor_replace(editor *self, size_t start, size_t end, lmsg_slice text);

void editor_apply(editor *self, edit what);

#endif
