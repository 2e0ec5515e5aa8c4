/* Bodies that are unbounded, cut, escaped, or short of arguments. */
#include "format/body.h"

#include "base/allocate.h"
#include "format/marker.h"

char *lmsg_body_run_unbounded(char *to, const lmsg_step *step, const char *words,
                              lmsg_argument argument, lmsg_draft *draft, size_t room) {
    lmsg_conversion conversion = step->conversion;
    const size_t star_count = lmsg_conversion_arguments(&conversion) - 1;
    lmsg_conversion_fill_stars(&conversion, words + step->offset - LMSG_WORD_SIZE * star_count);
    if (!draft) {
        const bool is_cut = lmsg_conversion_has_bytes(&conversion) && argument.word > UINT32_MAX;
        return lmsg_conversion_is_modest(&conversion) && !is_cut
                   ? lmsg_render(to, &conversion, argument)
                   : nullptr;
    }
    lmsg_buffer_end_at(draft->out, to);
    lmsg_draft_render(draft, &conversion, argument);
    return lmsg_buffer_reserve(draft->out, room);
}

char *lmsg_body_finish(lmsg_draft *draft, lmsg_buffer *scratch) {
    lmsg_buffer *out = draft->out;
    lmsg_draft_finish(draft);
    const lmsg_slice body = lmsg_slice_after(lmsg_buffer_slice(out), draft->start);
    const lmsg_slice rest = lmsg_slice_after(body, lmsg_plain_length(body));
    lmsg_buffer_clear(scratch);
    lmsg_buffer_append_slice(scratch, rest);
    out->length -= rest.length;
    out->failed |= scratch->failed;
    lmsg_escape(out, lmsg_buffer_slice(scratch));
    lmsg_mark_cut(out, draft->lost);
    return out->failed ? nullptr : lmsg_buffer_reserve(out, 1);
}

static char *write_draft(const lmsg_template *template, lmsg_slice payload, lmsg_buffer *scratch,
                         lmsg_buffer *out) {
    lmsg_draft draft = {.out = out, .start = out->length, .limit = LMSG_MESSAGE_LIMIT};
    char *to = lmsg_buffer_reserve(out, lmsg_body_room(template, payload));
    to = to ? lmsg_body_run(template, payload, to, &draft) : nullptr;
    if (!to) {
        return nullptr;
    }
    lmsg_buffer_end_at(out, to);
    return lmsg_body_finish(&draft, scratch);
}

char *lmsg_body_write_any(const lmsg_template *template, lmsg_slice payload, lmsg_buffer *scratch,
                          lmsg_buffer *out) {
    if (payload.length >= template->words_size) {
        return write_draft(template, payload, scratch, out);
    }
    lmsg_template *partial =
        lmsg_template_create_partial(template->format, payload.length / LMSG_WORD_SIZE);
    char *end = partial ? write_draft(partial, payload, scratch, out) : nullptr;
    out->failed |= !partial;
    lmsg_free(partial);
    return end;
}
