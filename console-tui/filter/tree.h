/* A parsed filter, as the files of this folder share it. */
#ifndef MSGCON_FILTER_TREE_H
#define MSGCON_FILTER_TREE_H

#include "filter/filter.h"
#include "filter/needles.h"
#include "filter/pattern.h"

typedef enum node_kind {
    NODE_AND,
    NODE_OR,
    NODE_NOT,
    NODE_TEXT,
    NODE_FIELD,
    NODE_LEVEL,
    NODE_SEQ,
    NODE_FRAME,
    NODE_CHANNEL,
    NODE_TYPE,
    NODE_THREAD,
    NODE_SOURCE,
    NODE_GAME,
} node_kind;

/* How a value stands to a term's. A comparison is the set of these that it accepts. */
enum {
    ORDER_LESS = 1 << 0,
    ORDER_EQUAL = 1 << 1,
    ORDER_GREATER = 1 << 2,
    ORDER_NONE = 1 << 3, /* different, but neither less nor greater */
    ORDER_DIFFERENT = ORDER_LESS | ORDER_GREATER | ORDER_NONE,
};

#define ORDER_OF(a, b) ((a) < (b) ? ORDER_LESS : (a) > (b) ? ORDER_GREATER : ORDER_EQUAL)

typedef struct field_term field_term;

typedef struct node {
    node_kind kind;
    struct node *child; /* the first operand of AND, OR and NOT */
    struct node *next;  /* the parent's next operand */
    uint32_t needs;     /* a term's FILTER_NEEDS_ bit */

    lmsg_slice name; /* a column's or field's, in the filter's text */
    size_t value_offset;
    lmsg_buffer value; /* without its quotes; escaped as on the wire, except in a TEXT */
    uint32_t accepted; /* ORDER_ bits */
    bool is_loose;     /* written with a colon */
    uint64_t number;

    pattern *pattern;
    uint32_t pattern_flags;
    filter_span next_span; /* while highlights are sought */
    field_term *field;
} node;

struct filter {
    lmsg_buffer text;
    node *root;
    needles needles;
    needles_leap *leap;
    uint32_t needs;
    uint8_t level;
    lmsg_slice game;
    lmsg_buffer scratch;
    uint64_t undecided;
};

/* ---- Parsing ---- */

typedef struct parser {
    lmsg_slice text;
    size_t at;
    size_t depth;
    filter_error *error;
} parser;

/* Fills in the error, and returns false. */
bool filter_fail(filter_error *error, lmsg_slice text, size_t offset, const char *format, ...)
    LMSG_PRINTF_LIKE(4, 5);

static inline bool filter_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Reads the word, pattern or comparison at the parser's place into a zeroed node. */
bool term_parse(parser *from, node *term);

#endif
