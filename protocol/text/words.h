/* The command tokeniser, and its inverse.
 *
 * Words are split on blanks, tabs and line ends. Double quotes group, may open mid-word, and take
 * the escapes \\ \" \t \n \r and \xHH. Outside quotes a backslash is an ordinary character, a '#'
 * that starts a word starts a comment, and ';' ends a command. */
#ifndef LMSG_TEXT_WORDS_H
#define LMSG_TEXT_WORDS_H

#include "base/buffer.h"

enum {
    LMSG_WORD_LIMIT = 65536 /* words of one command */
};

typedef struct lmsg_word {
    lmsg_slice text;    /* without quotes or escapes; a terminator follows it */
    size_t start, end;  /* where it stands in the line, as typed */
    size_t name_length; /* of the NAME in an unquoted NAME=VALUE; otherwise 0 */
    bool quoted;        /* some part of it was */
} lmsg_word;

/* One command. A zeroed one is ready, and reusing one allocates nothing. */
typedef struct lmsg_words {
    lmsg_word *items;
    size_t count;
    size_t capacity;
    lmsg_buffer storage;
} lmsg_words;

typedef enum lmsg_words_status {
    LMSG_WORDS_OK,
    LMSG_WORDS_UNCLOSED_QUOTE,
    LMSG_WORDS_BAD_ESCAPE,
    LMSG_WORDS_ZERO_BYTE,
    LMSG_WORDS_TOO_MANY,
    LMSG_WORDS_NO_MEMORY,
} lmsg_words_status;

/* Replaces `words` with the command that starts at *position, which may have none, and moves
 * *position past it and its ';'. The line is done when *position == line.length.
 *
 * On failure *position is where the fault is. After an unclosed quote `words` still holds the whole
 * command, with the open word last, so that a line can be completed while it is typed. */
lmsg_words_status lmsg_words_read(lmsg_words *words, lmsg_slice line, size_t *position);

/* Appends the cause of a failure, as in `unclosed quote at column 6`. */
void lmsg_words_explain(lmsg_words_status status, size_t position, lmsg_buffer *out);

/* Replaces `words` with arguments that are already split. Each is followed by a zero byte in
 * `packed`, and is taken as it is; one of the form NAME=VALUE has a name. */
lmsg_words_status lmsg_words_unpack(lmsg_words *words, lmsg_slice packed);

void lmsg_words_free(lmsg_words *words);

/* The two halves of NAME=VALUE. A word with no name is all value. */
static inline lmsg_slice lmsg_word_name(const lmsg_word *word) {
    return lmsg_slice_first(word->text, word->name_length);
}

static inline lmsg_slice lmsg_word_value(const lmsg_word *word) {
    return lmsg_slice_after(word->text, word->name_length ? word->name_length + 1 : 0);
}

/* Appends text so that it reads back as one word with no name, in quotes only if it needs them. */
void lmsg_words_quote(lmsg_buffer *out, lmsg_slice text);

/* Appends a line that reads back as these words, names included. */
void lmsg_words_join(lmsg_buffer *out, const lmsg_word *words, size_t count);

#endif
