/* Lists of texts. */
#include "model/texts.h"

#include "base/allocate.h"

void texts_add(text_list *list, lmsg_slice text) {
    if (lmsg_grow(&list->items, &list->capacity, list->count + 1, sizeof *list->items)) {
        const char *copy = lmsg_slice_copy(text);
        list->items[list->count] = (lmsg_slice){copy, text.length};
        list->count += copy != nullptr;
    }
}

void texts_remove(text_list *list, size_t index) {
    lmsg_free((void *)(uintptr_t)list->items[index].data);
    list->count--;
    memmove(&list->items[index], &list->items[index + 1],
            (list->count - index) * sizeof *list->items);
}

size_t texts_find(const text_list *list, lmsg_slice text) {
    size_t index = 0;
    while (index < list->count && !lmsg_slice_equals(list->items[index], text)) {
        index++;
    }
    return index;
}

void texts_free(text_list *list) {
    while (list->count > 0) {
        texts_remove(list, list->count - 1);
    }
    lmsg_free(list->items);
    *list = (text_list){};
}

bool text_contains_blind(lmsg_slice text, lmsg_slice part) {
    for (size_t at = 0; at + part.length <= text.length; at++) {
        if (lmsg_slice_starts_with_blind(lmsg_slice_after(text, at), part)) {
            return true;
        }
    }
    return false;
}
