/* Polls a game's variables with `describe`, which leaves no record in its log. */
#include "screen/games/games.h"
#include "screen/state.h"
#include "system/system.h"

enum {
    DESCRIBE_MS = 200,
    BYTES_PER_MS = 2 * LMSG_KIB, /* a large catalog is asked for less often */
};

static void on_catalog(void *user, const client_reply *reply) {
    source *self = user;
    self->describing = false;
    if (reply->outcome == CLIENT_DONE && reply->result) {
        catalog_read(&self->catalog, *reply->result);
        if (self->describe_after_ms > 0) {
            self->describe_after_ms += reply->result->text.length / BYTES_PER_MS;
        }
        prompt_catalog_changed(self->console);
        console_redraw(self->console, true);
    }
}

static void describe_if_due(source *self) {
    const console *owner = self->console;
    const bool shown = owner->focus == CONTEXT_VARIABLES || owner->focus == CONTEXT_CHANNELS;
    const uint64_t now_ms = uv_now(&owner->loop);
    if (source_is_live(self) && !self->describing && self == games_current(owner) &&
        now_ms >= self->describe_after_ms &&
        (shown || (self->describe_after_ms == 0 && owner->prompt.kind == PROMPT_WATCH))) {
        const client_request request = {.method = "describe", .on_reply = on_catalog, .user = self};
        self->describing = client_send(self->client, &request);
        self->describe_after_ms = now_ms + DESCRIBE_MS;
    }
}

void games_refresh_catalogs(console *self) {
    source *current = games_current(self);
    if (current) {
        current->describe_after_ms = 0;
        describe_if_due(current);
    }
}

static void on_samples(void *user, const client_reply *reply) {
    source *self = user;
    self->sampling = false;
    if (reply->outcome != CLIENT_DONE || !reply->result) {
        return;
    }
    catalog values = {};
    catalog_read(&values, *reply->result);
    const watch_list *watches = &self->console->watches;
    for (size_t i = 0; i < watches->count; i++) {
        const variable *found = catalog_variable(&values, watches->items[i]->subject);
        if (found && !found->is_text && watches->items[i]->origin == self->origin) {
            watch_sample(watches->items[i], lmsg_clock_unix_ns() / 1000, found->value);
            console_redraw(self->console, false);
        }
    }
    catalog_free(&values);
}

static void sample_watches(source *self) {
    const watch_list *watches = &self->console->watches;
    text_list names = {};
    const char *argv[WATCH_LIMIT];
    for (size_t i = 0; i < watches->count; i++) {
        if (watches->items[i]->origin == self->origin && !watches->items[i]->has_records) {
            texts_add(&names, watches->items[i]->subject);
        }
    }
    for (size_t i = 0; i < names.count; i++) {
        argv[i] = names.items[i].data;
    }
    const client_request request = {.method = "describe",
                                    .argv = argv,
                                    .argv_count = names.count,
                                    .on_reply = on_samples,
                                    .user = self};
    self->sampling = names.count > 0 && client_send(self->client, &request);
    texts_free(&names);
}

void games_poll_variables(source *from) {
    describe_if_due(from);
    if (source_is_live(from) && !from->sampling) {
        sample_watches(from);
    }
}
