/* A completion in the making: picks the best candidates as they are offered. */
#include "control/completion.h"

#include "base/allocate.h"
#include "text/escape.h"

static void shorten_common(lmsg_completion *completion, lmsg_slice text) {
    lmsg_buffer *common = &completion->common;
    if (completion->total == 0) {
        lmsg_buffer_append_slice(common, text);
    }
    size_t length = 0;
    while (length < common->length && length < text.length &&
           lmsg_lower(common->data[length]) == lmsg_lower(text.data[length])) {
        length++;
    }
    if (length < common->length) {
        common->length = lmsg_utf8_first(lmsg_buffer_slice(common), length).length;
    }
}

static bool comes_before(lmsg_slice text, const lmsg_candidate *candidate) {
    return lmsg_slice_compare_blind(text, lmsg_slice_of(candidate->text)) < 0;
}

bool lmsg_completion_count(lmsg_completion *completion, lmsg_slice text) {
    if (!lmsg_slice_starts_with_blind(text, completion->typed)) {
        return false;
    }
    shorten_common(completion, text);
    completion->total++;
    return completion->count < LMSG_CANDIDATE_LIMIT ||
           comes_before(text, &completion->candidates[completion->count - 1]);
}

void lmsg_completion_keep(lmsg_completion *completion, lmsg_slice text, lmsg_slice help,
                          bool names_field) {
    help = lmsg_slice_split(&help, '\n');
    char *copy = lmsg_allocate(text.length + help.length + 2);
    if (!copy) {
        completion->failed = true;
        return;
    }
    memcpy(copy, text.data, text.length);
    memcpy(copy + text.length + 1, help.data, help.length);

    lmsg_candidate *candidates = completion->candidates;
    if (completion->count == LMSG_CANDIDATE_LIMIT) {
        lmsg_free(candidates[--completion->count].text);
    }
    size_t low = 0;
    for (size_t high = completion->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (comes_before(text, &candidates[middle])) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    memmove(candidates + low + 1, candidates + low,
            (completion->count++ - low) * sizeof *candidates);
    candidates[low] = (lmsg_candidate){copy, names_field};
}

void lmsg_offer(lmsg_completion *completion, const char *text, const char *help) {
    if (lmsg_completion_count(completion, lmsg_slice_of(text))) {
        lmsg_completion_keep(completion, lmsg_slice_of(text), lmsg_slice_of(help), false);
    }
}

const char *lmsg_completion_text(lmsg_completion *completion, const char *argument) {
    const size_t index = lmsg_signature_find(completion->signature, lmsg_slice_of(argument));
    const char *text =
        index < completion->signature->count ? completion->filling.texts[index] : nullptr;
    return text ? text : "";
}

void lmsg_completion_offer_values(lmsg_completion *completion, const lmsg_shape *shape) {
    if (shape->type.kind == LMSG_VALUE_BOOL) {
        lmsg_offer(completion, "false", nullptr);
        lmsg_offer(completion, "true", nullptr);
    }
    for (uint32_t i = 0; i < shape->type.member_count; i++) {
        lmsg_offer(completion, shape->type.members[i].name, nullptr);
    }
}

static void write_about(lmsg_buffer *out, const lmsg_shape *shape) {
    lmsg_shape_write_summary(out, shape);
    if (shape->preset) {
        lmsg_buffer_printf(out, ", default %s", shape->preset);
    }
    if (*shape->help) {
        lmsg_buffer_printf(out, ": %s", shape->help);
    }
}

static void offer_field_names(lmsg_completion *completion) {
    lmsg_buffer *scratch = &completion->scratch;
    for (size_t i = 0; i < completion->signature->count; i++) {
        const lmsg_shape *shape = &completion->signature->shapes[i];
        lmsg_buffer_clear(scratch);
        lmsg_buffer_printf(scratch, "%s=", shape->name);
        const size_t length = scratch->length;
        write_about(scratch, shape);
        completion->failed |= scratch->failed;
        const lmsg_slice text = lmsg_slice_first(lmsg_buffer_slice(scratch), length);
        if (!completion->filling.texts[i] && !shape->rest &&
            lmsg_completion_count(completion, text)) {
            lmsg_completion_keep(completion, text,
                                 lmsg_slice_after(lmsg_buffer_slice(scratch), length), true);
        }
    }
}

const lmsg_shape *lmsg_completion_offer_signature(lmsg_completion *completion,
                                                  const lmsg_signature *signature, size_t first) {
    const lmsg_words *words = &completion->words;
    completion->signature = signature;
    completion->filling = (lmsg_filling){};
    lmsg_buffer_clear(&completion->hint);
    if (!lmsg_signature_fill(signature, words->items + first, completion->index - first,
                             &completion->filling, &completion->hint)) {
        return nullptr;
    }
    const lmsg_word empty = {};
    const lmsg_word *word =
        completion->index < words->count ? &words->items[completion->index] : &empty;
    bool named;
    const size_t index = lmsg_signature_place(signature, &completion->filling, word, &named);
    if (index == signature->count) {
        return nullptr;
    }
    const lmsg_shape *shape = &signature->shapes[index];
    if (named) {
        completion->typed = lmsg_word_value(word);
        completion->start += word->name_length + 1;
    }
    lmsg_buffer_printf(&completion->hint, "%s: ", shape->name);
    write_about(&completion->hint, shape);
    lmsg_completion_offer_values(completion, shape);
    /* An argument's name is offered only once it is begun, so that it does not crowd out values. */
    const bool wants_names =
        signature->naming == LMSG_NAMING_ALWAYS ||
        (signature->naming == LMSG_NAMING_KNOWN && shape->optional && completion->typed.length > 0);
    if (wants_names && !named && !completion->filling.rest) {
        offer_field_names(completion);
    }
    return shape;
}
