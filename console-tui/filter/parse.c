/* Making a filter from its text: `or`, juxtaposition, `!` and parentheses around its terms. */
#include "filter/field.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "text/escape.h"

#include <stdio.h>

enum {
    TEXT_LIMIT = 64 * LMSG_KIB
};

bool filter_fail(filter_error *error, lmsg_slice text, size_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->offset = LMSG_MIN(offset, text.length);
    error->column = 1;
    for (size_t i = 0; i < error->offset; i++) {
        error->column += !lmsg_utf8_is_continuation(text.data[i]);
    }
    return false;
}

void filter_error_append(const filter_error *error, lmsg_slice text, lmsg_buffer *out) {
    lmsg_buffer_printf(out, "bad filter at column %zu: %s\n  ", error->column, error->message);
    for (size_t i = 0; i < text.length; i++) {
        lmsg_buffer_append_char(out, (char)(filter_is_blank(text.data[i]) ? ' ' : text.data[i]));
    }
    lmsg_buffer_printf(out, "\n  %*s", (int)error->column, "^");
}

static void destroy_nodes(node *first) {
    for (node *next; first; first = next) {
        next = first->next;
        destroy_nodes(first->child);
        pattern_destroy(first->pattern);
        field_term_destroy(first->field);
        lmsg_buffer_free(&first->value);
        lmsg_free(first);
    }
}

/* A node joins the tree as soon as it exists, so a failure has only the tree to free. */
static node *add_node(parser *from, node **place, node_kind kind) {
    *place = lmsg_allocate(sizeof **place);
    if (!*place) {
        filter_fail(from->error, from->text, from->at, "out of memory");
        return nullptr;
    }
    (*place)->kind = kind;
    return *place;
}

/* Skips blanks, and gives the next byte, or -1 at the end. */
static int peek(parser *from) {
    while (from->at < from->text.length && filter_is_blank(from->text.data[from->at])) {
        from->at++;
    }
    return from->at < from->text.length ? (uint8_t)from->text.data[from->at] : -1;
}

static bool is_at_keyword(parser *from, const char *keyword) {
    peek(from);
    const lmsg_slice rest = lmsg_slice_after(from->text, from->at);
    const size_t length = strlen(keyword);
    return lmsg_slice_starts_with_blind(rest, lmsg_slice_of(keyword)) &&
           (rest.length == length || filter_is_blank(rest.data[length]) ||
            rest.data[length] == '(' || rest.data[length] == ')');
}

static bool is_at_operand(parser *from) {
    return peek(from) >= 0 && peek(from) != ')' && !is_at_keyword(from, "or");
}

static bool parse_alternatives(parser *from, node **place);

static bool parse_group(parser *from, node **place) {
    const size_t opening = from->at++;
    if (!parse_alternatives(from, place)) {
        return false;
    }
    if (peek(from) != ')') {
        return filter_fail(from->error, from->text, opening, "this parenthesis is never closed");
    }
    from->at++;
    return true;
}

static bool parse_operand(parser *from, node **place) {
    if (!is_at_operand(from)) {
        return filter_fail(from->error, from->text, from->at, "a term is missing here%s",
                           is_at_keyword(from, "or") ? "; to look for the word, write \"or\"" : "");
    }
    if (peek(from) != '!' && peek(from) != '(') {
        return add_node(from, place, NODE_TEXT) && term_parse(from, *place);
    }
    if (++from->depth > LMSG_DEPTH_LIMIT) {
        return filter_fail(from->error, from->text, from->at, "nested more than %d deep",
                           LMSG_DEPTH_LIMIT);
    }
    bool parsed;
    if (peek(from) == '(') {
        parsed = parse_group(from, place);
    } else {
        from->at++;
        parsed = add_node(from, place, NODE_NOT) && parse_operand(from, &(*place)->child);
    }
    from->depth--;
    return parsed;
}

/* Between two terms `and` says what the blank says already. Anywhere else it is a word. */
static void skip_and(parser *from) {
    if (is_at_keyword(from, "and")) {
        const size_t before = from->at;
        from->at += strlen("and");
        from->at = is_at_operand(from) ? from->at : before;
    }
}

/* Replaces an AND or an OR of one operand with that operand. */
static void simplify(node **place) {
    node *parent = *place;
    if (parent->child && !parent->child->next) {
        *place = parent->child;
        lmsg_free(parent);
    }
}

static bool parse_conjunction(parser *from, node **place) {
    if (!add_node(from, place, NODE_AND)) {
        return false;
    }
    node **operand = &(*place)->child;
    do {
        if (!parse_operand(from, operand)) {
            return false;
        }
        operand = &(*operand)->next;
        skip_and(from);
    } while (is_at_operand(from));
    simplify(place);
    return true;
}

static bool parse_alternatives(parser *from, node **place) {
    if (!add_node(from, place, NODE_OR)) {
        return false;
    }
    for (node **operand = &(*place)->child;; operand = &(*operand)->next) {
        if (!parse_conjunction(from, operand)) {
            return false;
        }
        if (!is_at_keyword(from, "or")) {
            simplify(place);
            return true;
        }
        from->at += strlen("or");
    }
}

static bool parse_all(parser *from, node **root) {
    if (from->text.length > TEXT_LIMIT) {
        return filter_fail(from->error, from->text, TEXT_LIMIT, "a filter may have %d KiB at most",
                           TEXT_LIMIT / LMSG_KIB);
    }
    if (peek(from) < 0) {
        return add_node(from, root, NODE_AND);
    }
    return parse_alternatives(from, root) &&
           (peek(from) < 0 ||
            filter_fail(from->error, from->text, from->at, "this parenthesis closes nothing"));
}

static uint32_t needs_of(const node *parent) {
    uint32_t needs = parent->needs;
    for (const node *child = parent->child; child; child = child->next) {
        needs |= needs_of(child);
    }
    return needs;
}

/* Columns give no needles: parsing a line costs no more than searching it. */
static needles needles_of(const node *parent) {
    if (parent->kind == NODE_TEXT) {
        return needles_of_text(lmsg_buffer_slice(&parent->value), parent->pattern_flags);
    }
    if (parent->kind == NODE_FIELD) {
        return needles_of_field(parent->name);
    }
    if (parent->kind == NODE_NOT || !parent->child) {
        return (needles){};
    }
    needles found = needles_of(parent->child);
    for (const node *child = parent->child->next; child; child = child->next) {
        const needles other = needles_of(child);
        (parent->kind == NODE_AND ? needles_and : needles_or)(&found, &other);
    }
    return found;
}

filter *filter_parse(lmsg_slice text, filter_error *error) {
    filter *self = lmsg_allocate(sizeof *self);
    if (self) {
        lmsg_buffer_append_slice(&self->text, text);
    }
    if (!self || self->text.failed) {
        filter_fail(error, text, 0, "out of memory");
    } else if (parse_all(&(parser){.text = lmsg_buffer_slice(&self->text), .error = error},
                         &self->root)) {
        self->needs = needs_of(self->root);
        self->needles = needles_of(self->root);
        self->leap = needles_fastest_leap();
        return self;
    }
    filter_destroy(self);
    return nullptr;
}

void filter_destroy(filter *self) {
    if (self) {
        destroy_nodes(self->root);
        lmsg_buffer_free(&self->text);
        lmsg_buffer_free(&self->scratch);
        lmsg_free(self);
    }
}
