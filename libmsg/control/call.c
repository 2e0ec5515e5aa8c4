/* A call's life, and what a handler does to its reply. */
#include "control/call.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "format/printf.h"
#include "log/log.h"
#include "wire/json.h"

enum {
    /* Aliases that each use the next one twice would run for ever within the depth limit. */
    EXPANSION_LIMIT = 100000
};

lmsg_call *lmsg_call_create(lmsg_slice text, bool packed, const lmsg_caller *caller, void *owner) {
    lmsg_call *call = lmsg_allocate(sizeof *call);
    if (!call || !lmsg_grow(&call->scripts, &call->script_capacity, 1, sizeof *call->scripts)) {
        lmsg_free(call);
        return nullptr;
    }
    call->caller = caller;
    call->owner = owner;
    call->scripts[call->depth++] = (lmsg_script){.text = text, .packed = packed};
    return call;
}

void lmsg_call_destroy(lmsg_call *call) {
    for (size_t i = 0; i < call->depth; i++) {
        lmsg_free(call->scripts[i].owned);
    }
    lmsg_free(call->scripts);
    lmsg_command_release(call->command);
    lmsg_words_free(&call->words);
    lmsg_buffer_free(&call->line);
    lmsg_buffer_free(&call->rest);
    lmsg_buffer_free(&call->output);
    lmsg_buffer_free(&call->error);
    lmsg_buffer_free(&call->value);
    lmsg_free(call);
}

void lmsg_call_push(lmsg_call *call, lmsg_buffer *line, bool no_fallback) {
    if (call->depth > LMSG_DEPTH_LIMIT) {
        lmsg_fail(call, "aliases nest more than %d deep; does one use itself?", LMSG_DEPTH_LIMIT);
    } else if (++call->expansions > EXPANSION_LIMIT) {
        lmsg_fail(call, "one line may use aliases at most %d times", EXPANSION_LIMIT);
    } else if (line->length > LMSG_REQUEST_LIMIT) {
        lmsg_fail(call, "an alias and its arguments may be at most 8 MiB");
    } else if (line->failed || !lmsg_grow(&call->scripts, &call->script_capacity, call->depth + 1,
                                          sizeof *call->scripts)) {
        lmsg_call_out_of_memory(call);
    } else {
        call->scripts[call->depth++] = (lmsg_script){
            .text = lmsg_buffer_slice(line), .owned = line->data, .no_fallback = no_fallback};
        *line = (lmsg_buffer){};
    }
    lmsg_buffer_free(line);
}

void lmsg_call_set_failed(lmsg_call *call) {
    if (call->outcome == LMSG_OUTCOME_OK) {
        call->outcome = LMSG_OUTCOME_FAILED;
    }
}

void lmsg_call_out_of_memory(lmsg_call *call) {
    lmsg_fail(call, "out of memory");
}

const char *lmsg_call_reason(lmsg_call *call) {
    const char *reason = lmsg_buffer_text(&call->error);
    return call->error.failed ? "out of memory" : *reason ? reason : "failed";
}

static void check_size(lmsg_call *call) {
    if (call->output.failed || call->value.failed) {
        lmsg_call_out_of_memory(call);
    } else if (call->output.length + call->value.length + call->error.length > LMSG_REPLY_LIMIT) {
        lmsg_buffer_free(&call->error);
        lmsg_buffer_append_text(&call->error,
                                "the command ran, but its reply is larger than 64 MiB");
        lmsg_call_set_failed(call);
    } else {
        return;
    }
    lmsg_buffer_free(&call->output);
    lmsg_buffer_free(&call->value);
}

bool lmsg_call_is_over(lmsg_call *call) {
    check_size(call);
    while (call->depth > 0) {
        const lmsg_script *script = &call->scripts[call->depth - 1];
        if (script->position < script->text.length) {
            break;
        }
        lmsg_free(script->owned);
        call->depth--;
    }
    return call->depth == 0 || call->outcome != LMSG_OUTCOME_OK;
}

static void write_line(lmsg_buffer *out, const char *format, va_list arguments) {
    const size_t start = out->length;
    lmsg_printf_list(out, format, arguments);
    if (out->length == start || out->data[out->length - 1] != '\n') {
        lmsg_buffer_append_char(out, '\n');
    }
}

void lmsg_print(lmsg_call *call, const char *format, ...) {
    if (call->output.length <= LMSG_REPLY_LIMIT) {
        va_list arguments;
        va_start(arguments, format);
        write_line(&call->output, format, arguments);
        va_end(arguments);
    }
}

void lmsg_progress(lmsg_call *call, const char *format, ...) {
    if (lmsg_log_forked) {
        return;
    }
    lmsg_buffer line = {};
    va_list arguments;
    va_start(arguments, format);
    write_line(&line, format, arguments);
    va_end(arguments);
    if (line.failed) {
        lmsg_call_out_of_memory(call);
    } else {
        call->caller->progressed(call, lmsg_buffer_slice(&line));
    }
    lmsg_buffer_free(&line);
}

void lmsg_return_json(lmsg_call *call, const char *format, ...) {
    lmsg_buffer text = {};
    va_list arguments;
    va_start(arguments, format);
    lmsg_printf_list(&text, format, arguments);
    va_end(arguments);

    lmsg_json value;
    lmsg_json_error error;
    lmsg_buffer_clear(&call->value);
    if (text.failed) {
        lmsg_call_out_of_memory(call);
    } else if (lmsg_json_parse(lmsg_buffer_slice(&text), &value, &error)) {
        lmsg_json_write_value(&call->value, value);
    } else {
        lmsg_fail(call, "the command ran, but its value is not JSON: %s at byte %zu", error.cause,
                  error.offset);
    }
    lmsg_buffer_free(&text);
}

void lmsg_return_text(lmsg_call *call, const char *text) {
    lmsg_buffer_clear(&call->value);
    lmsg_json_write_string(&call->value, lmsg_slice_of(text));
}

static void fail(lmsg_call *call, lmsg_outcome outcome, const char *format, va_list arguments) {
    if (call->outcome == LMSG_OUTCOME_OK) {
        call->outcome = outcome;
        lmsg_printf_list(&call->error, format, arguments);
    }
}

void lmsg_fail(lmsg_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(call, LMSG_OUTCOME_FAILED, format, arguments);
    va_end(arguments);
}

void lmsg_fail_unknown(lmsg_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(call, LMSG_OUTCOME_UNKNOWN, format, arguments);
    va_end(arguments);
}

void lmsg_pass(lmsg_call *call, const char *line) {
    lmsg_buffer copy = {};
    lmsg_buffer_append_slice(&copy, lmsg_slice_of(line));
    lmsg_call_push(call, &copy, true);
}

void lmsg_defer(lmsg_call *call) {
    if (!call->deferred) {
        call->deferred = true;
        atomic_fetch_add_explicit(&call->parties, 1, memory_order_relaxed);
    }
}

void lmsg_finish(lmsg_call *call) {
    if (lmsg_log_forked || !call || !call->deferred) {
        return;
    }
    call->deferred = false;
    if (atomic_fetch_sub_explicit(&call->parties, 1, memory_order_acq_rel) == 1) {
        call->caller->finished(call);
    }
}
