/* The built-in command send, which reads a message from its text. */
#include "control/builtins.h"

#include "base/allocate.h"
#include "control/bus.h"
#include "control/frames.h"
#include "control/publish.h"

/* Fills a zeroed message, whose strings then point into the call's words. */
static bool read_message(lmsg_call *call, const lmsg_type *type, char *message) {
    lmsg_filling filling = {};
    if (!lmsg_signature_fill(&type->signature, call->words.items + 2, call->words.count - 2,
                             &filling, &call->error)) {
        return false;
    }
    for (size_t i = 0; i < type->signature.count; i++) {
        /* An enum may have a value with no name, since a published one may. */
        if (filling.texts[i] &&
            !lmsg_shape_parse(&type->signature.shapes[i], lmsg_slice_of(filling.texts[i]), false,
                              message + type->fields[i].offset, &call->error)) {
            return false;
        }
    }
    return true;
}

void lmsg_builtin_send(lmsg_call *call, void *) {
    lmsg_type *type = lmsg_builtin_find(call, LMSG_TABLE_TYPES, "type");
    if (!type) {
        return;
    }
    char *message = lmsg_allocate(type->schema.size);
    int status = message ? 0 : LMSG_ERROR_MEMORY;
    if (message && !read_message(call, type, message)) {
        lmsg_call_set_failed(call);
    } else if (!message || (status = lmsg_publish_sent(type, message)) != 0) {
        lmsg_fail(call, "not sent: %s",
                  status == LMSG_ERROR_FULL ? "the pool of messages is full" : "out of memory");
    }
    lmsg_free(message);
    lmsg_item_release(&type->item);
    /* So that the next command, and the reply's end_seq, come after what the listeners do. */
    if (lmsg_frames_are_being_served()) {
        lmsg_bus_deliver();
    }
}
