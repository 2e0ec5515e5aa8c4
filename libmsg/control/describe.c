/* The result of `describe`. */
#include "base/bounds.h"
#include "control/catalog.h"
#include "control/commands.h"
#include "control/types.h"
#include "control/variables.h"
#include "log/channels.h"
#include "wire/json.h"

typedef struct description {
    lmsg_buffer *json;
    lmsg_buffer text;  /* scratch, for what becomes a string */
    lmsg_buffer value; /* scratch, for a variable's bytes */
} description;

static void open_object(lmsg_buffer *json) {
    lmsg_json_write_comma(json);
    lmsg_buffer_append_char(json, '{');
}

static void open_array(lmsg_buffer *json, const char *key) {
    lmsg_json_write_key(json, key);
    lmsg_buffer_append_char(json, '[');
}

static void put(lmsg_buffer *json, const char *key, const char *text) {
    lmsg_json_put_string(json, key, lmsg_slice_of(text));
}

static void put_scratch(description *self, const char *key) {
    lmsg_json_put_string(self->json, key, lmsg_buffer_slice(&self->text));
    self->json->failed |= self->text.failed;
    lmsg_buffer_clear(&self->text);
}

static void put_bound(description *self, const char *key, const lmsg_shape *shape,
                      const lmsg_bound *bound) {
    if (bound->set) {
        const lmsg_value_type element = lmsg_shape_element(shape);
        lmsg_value_write(&self->text, &element, bound->value);
        put_scratch(self, key);
    }
}

/* Leaves the object open. */
static void open_shape(description *self, const lmsg_shape *shape) {
    lmsg_buffer *json = self->json;
    const lmsg_value_type element = lmsg_shape_element(shape);
    open_object(json);
    put(json, "name", shape->name);
    put(json, "help", shape->help);
    lmsg_value_write_type(&self->text, &element);
    put_scratch(self, "kind");
    if (shape->type.count > 1) {
        lmsg_json_put_u64(json, "count", shape->type.count);
    }
    put_bound(self, "min", shape, &shape->min);
    put_bound(self, "max", shape, &shape->max);
    if (element.kind == LMSG_VALUE_CHARS) {
        lmsg_json_put_u64(json, "capacity", lmsg_shape_capacity(shape));
    }
    if (element.member_count > 0) {
        open_array(json, "names");
        for (uint32_t i = 0; i < element.member_count; i++) {
            lmsg_json_write_comma(json);
            lmsg_json_write_string(json, lmsg_slice_of(element.members[i].name));
        }
        lmsg_buffer_append_char(json, ']');
    }
    lmsg_shape_write_summary(&self->text, shape);
    put_scratch(self, "summary");
}

static void write_command(description *self, lmsg_item *item) {
    const lmsg_command *command = (const lmsg_command *)item;
    lmsg_buffer *json = self->json;
    if (command->kind == LMSG_COMMAND_ALIAS) {
        return;
    }
    open_object(json);
    put(json, "name", command->name);
    put(json, "help", command->help);
    lmsg_command_write_usage(&self->text, command);
    put_scratch(self, "usage");
    open_array(json, "arguments");
    for (size_t i = 0; i < command->signature.count; i++) {
        const lmsg_shape *shape = &command->signature.shapes[i];
        open_shape(self, shape);
        lmsg_json_put_bool(json, "optional", shape->optional);
        lmsg_json_put_bool(json, "rest", shape->rest);
        if (shape->preset) {
            put(json, "default", shape->preset);
        }
        lmsg_buffer_append_char(json, '}');
    }
    lmsg_buffer_append_text(json, "]}");
}

static void write_alias(description *self, lmsg_item *item) {
    const lmsg_command *command = (const lmsg_command *)item;
    if (command->kind == LMSG_COMMAND_ALIAS) {
        open_object(self->json);
        put(self->json, "name", command->name);
        put(self->json, "line", command->help);
        lmsg_buffer_append_char(self->json, '}');
    }
}

static void write_variable(description *self, lmsg_item *item) {
    lmsg_variable *variable = (lmsg_variable *)item;
    if (!lmsg_variable_read(variable, false, &self->value)) {
        self->json->failed = true;
        return;
    }
    open_shape(self, &variable->shape);
    lmsg_shape_write_bare(&self->text, &variable->shape, self->value.data);
    put_scratch(self, "value");
    lmsg_shape_write_bare(&self->text, &variable->shape, variable->preset);
    put_scratch(self, "default");
    lmsg_json_put_bool(self->json, "changed",
                       !lmsg_variable_is_default(variable, self->value.data));
    lmsg_json_put_bool(self->json, "read_only", variable->shape.read_only);
    lmsg_buffer_append_char(self->json, '}');
}

static void write_type(description *self, lmsg_item *item) {
    const lmsg_type *type = (const lmsg_type *)item;
    lmsg_buffer *json = self->json;
    open_object(json);
    put(json, "name", item->name.data);
    put(json, "help", type->help);
    lmsg_json_put_u64(json, "level", type->level);
    put(json, "channel", type->channel);
    lmsg_json_put_bool(json, "input", type->input);
    open_array(json, "fields");
    for (size_t i = 0; i < type->signature.count; i++) {
        open_shape(self, &type->signature.shapes[i]);
        lmsg_buffer_append_char(json, '}');
    }
    lmsg_buffer_append_text(json, "]}");
}

static void write_channel(lmsg_slice name, uint8_t level, void *user) {
    open_object(user);
    lmsg_json_put_string(user, "name", name);
    lmsg_json_put_u64(user, "level", level);
    lmsg_buffer_append_char(user, '}');
}

static void write_everything(description *self) {
    static const struct {
        const char *key;
        lmsg_table table;
        void (*write)(description *self, lmsg_item *item);
    } sections[] = {
        {"commands", LMSG_TABLE_COMMANDS, write_command},
        {"aliases", LMSG_TABLE_COMMANDS, write_alias},
        {"variables", LMSG_TABLE_VARIABLES, write_variable},
        {"types", LMSG_TABLE_TYPES, write_type},
    };
    for (size_t section = 0; section < LMSG_COUNT_OF(sections); section++) {
        lmsg_items list = lmsg_registry_list(sections[section].table, (lmsg_slice){});
        open_array(self->json, sections[section].key);
        for (size_t i = 0; i < list.count; i++) {
            sections[section].write(self, list.items[i]);
        }
        lmsg_buffer_append_char(self->json, ']');
        self->json->failed |= list.failed;
        lmsg_items_free(&list);
    }
    open_array(self->json, "channels");
    lmsg_channels_each(write_channel, self->json);
    lmsg_buffer_append_char(self->json, ']');

    lmsg_command *fallback = lmsg_fallback_get();
    lmsg_json_put_bool(self->json, "open_ended", fallback != nullptr);
    lmsg_command_release(fallback);
}

static void write_named(description *self, lmsg_slice names) {
    open_array(self->json, "variables");
    while (names.length > 0 && self->json->length <= LMSG_REPLY_LIMIT) {
        lmsg_item *item = lmsg_registry_find(LMSG_TABLE_VARIABLES, lmsg_slice_split(&names, '\0'));
        if (item) {
            write_variable(self, item);
        }
        lmsg_item_release(item);
    }
    lmsg_buffer_append_char(self->json, ']');
}

void lmsg_catalog_describe(lmsg_slice names, bool live, lmsg_buffer *json) {
    description self = {.json = json};
    lmsg_buffer_append_char(json, '{');
    if (names.length > 0) {
        write_named(&self, names);
    } else {
        write_everything(&self);
    }
    lmsg_json_put_bool(json, "live", live);
    lmsg_buffer_append_char(json, '}');
    lmsg_buffer_free(&self.text);
    lmsg_buffer_free(&self.value);
}
