/* Reading a `describe` result. */
#include "model/catalog.h"

#include "base/allocate.h"
#include "base/level.h"

void catalog_free(catalog *self) {
    lmsg_free(self->variables);
    lmsg_free(self->channels);
    lmsg_buffer_free(&self->texts);
    *self = (catalog){};
}

static lmsg_slice keep(catalog *self, lmsg_json string) {
    const size_t start = self->texts.length;
    lmsg_json_to_text(string, &self->texts);
    return lmsg_slice_after(lmsg_buffer_slice(&self->texts), start);
}

static variable read_variable(catalog *self, lmsg_json object) {
    variable read = {};
    lmsg_json key;
    lmsg_json value;
    for (size_t at = 0; lmsg_json_next(object, &at, &key, &value);) {
        if (lmsg_json_is(key, "name")) {
            read.name = keep(self, value);
        } else if (lmsg_json_is(key, "value")) {
            read.value = keep(self, value);
        } else if (lmsg_json_is(key, "default")) {
            read.default_value = keep(self, value);
        } else if (lmsg_json_is(key, "summary")) {
            read.summary = keep(self, value);
        } else if (lmsg_json_is(key, "help")) {
            read.help = keep(self, value);
        } else if (lmsg_json_is(key, "kind")) {
            read.is_text = lmsg_json_is(value, "string");
        } else if (lmsg_json_is(key, "changed")) {
            lmsg_json_to_bool(value, &read.changed);
        } else if (lmsg_json_is(key, "read_only")) {
            lmsg_json_to_bool(value, &read.read_only);
        }
    }
    read.changed &= !read.read_only; /* the game's own readings are nobody's changes */
    return read;
}

static void read_variables(catalog *self, lmsg_json list) {
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(list, &at, nullptr, &item) &&
                        lmsg_grow(&self->variables, &self->variable_capacity,
                                  self->variable_count + 1, sizeof *self->variables);) {
        self->variables[self->variable_count++] = read_variable(self, item);
    }
}

static void read_channels(catalog *self, lmsg_json list) {
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(list, &at, nullptr, &item) &&
                        lmsg_grow(&self->channels, &self->channel_capacity, self->channel_count + 1,
                                  sizeof *self->channels);) {
        uint64_t level = 0;
        if (lmsg_json_to_u64(lmsg_json_member(item, "level"), &level) && level > 0 &&
            level < LMSG_LEVEL_COUNT) {
            self->channels[self->channel_count++] =
                (channel_level){keep(self, lmsg_json_member(item, "name")), (uint8_t)level};
        }
    }
}

void catalog_read(catalog *self, lmsg_json describe) {
    self->variable_count = self->channel_count = 0;
    lmsg_buffer_clear(&self->texts);
    /* With all the room that unescaping can ask for, the texts never move. */
    if (!lmsg_buffer_reserve(&self->texts, describe.text.length + 1)) {
        return;
    }
    lmsg_json key;
    lmsg_json list;
    for (size_t at = 0; lmsg_json_next(describe, &at, &key, &list);) {
        if (lmsg_json_is(key, "variables")) {
            read_variables(self, list);
        } else if (lmsg_json_is(key, "channels")) {
            read_channels(self, list);
        }
    }
}

const variable *catalog_variable(const catalog *self, lmsg_slice name) {
    for (size_t i = 0; i < self->variable_count; i++) {
        if (lmsg_slice_equals_blind(self->variables[i].name, name)) {
            return &self->variables[i];
        }
    }
    return nullptr;
}

uint8_t catalog_channel_level(const catalog *self, lmsg_slice name) {
    for (size_t i = 0; i < self->channel_count; i++) {
        if (lmsg_slice_equals_blind(self->channels[i].name, name)) {
            return self->channels[i].level;
        }
    }
    return 0;
}
