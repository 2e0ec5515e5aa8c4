/* Finding where a filter's words and patterns stand in a text, for highlights. */
#include "filter/tree.h"

/* The first match at or after `from` that is not empty. */
static bool find_span(pattern *sought, lmsg_slice text, size_t from, filter_span *span) {
    while (from < text.length && pattern_find(sought, text, from) == PATTERN_FOUND) {
        pattern_place(sought, &span->start, &span->end);
        if (span->start >= from && span->end > span->start) {
            return true;
        }
        from = LMSG_MAX(from, span->end) + 1;
    }
    return false;
}

/* Each term remembers its next match, so none searches the same stretch twice. */
static void find_first(node *subject, bool negated, lmsg_slice text, size_t from,
                       filter_span *first) {
    for (node *child = subject->child; child; child = child->next) {
        find_first(child, negated != (subject->kind == NODE_NOT), text, from, first);
    }
    if (subject->kind != NODE_TEXT || negated) {
        return;
    }
    filter_span *own = &subject->next_span;
    if ((from == 0 || own->start < from) && !find_span(subject->pattern, text, from, own)) {
        *own = (filter_span){SIZE_MAX, 0};
    }
    if (own->start < first->start || (own->start == first->start && own->end > first->end)) {
        *first = *own;
    }
}

size_t filter_spans(filter *self, lmsg_slice text, filter_span *spans, size_t capacity) {
    size_t count = 0;
    for (size_t from = 0; self && count < capacity; from = spans[count++].end) {
        filter_span first = {SIZE_MAX, 0};
        find_first(self->root, false, text, from, &first);
        if (first.end == 0) {
            break;
        }
        spans[count] = first;
    }
    return count;
}
