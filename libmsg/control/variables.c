/* Variables. The game's memory is touched only under the registry's lock, so that unbinding is safe
 * from any thread. */
#include "control/variables.h"

#include "base/allocate.h"
#include "control/refuse.h"
#include "log/log.h"

#include <lmsg.h>

enum {
    DEFINED_TEXT_SIZE = 1024
};

static void destroy(lmsg_item *item) {
    lmsg_variable *variable = (lmsg_variable *)item;
    lmsg_shape_free(&variable->shape);
    lmsg_free(variable->rules);
    lmsg_free(variable->preset);
    lmsg_free(variable);
}

static size_t size_of(const lmsg_variable *variable) {
    return lmsg_value_size(&variable->shape.type);
}

static bool is_defined(const lmsg_item *item) {
    return !((const lmsg_variable *)item)->address;
}

/* Makes room for the values of a variable that has its shape. */
static int make_room(lmsg_variable *variable) {
    variable->preset = lmsg_allocate(2 * size_of(variable));
    if (!variable->preset) {
        return LMSG_ERROR_MEMORY;
    }
    variable->seen = variable->preset + size_of(variable);
    return 0;
}

/* Registers a variable that has its default, unless `status` is an error, and lets go of it. */
static int add(lmsg_variable *variable, int status) {
    lmsg_item_init(&variable->item, variable->shape.name, destroy);
    if (status == 0) {
        memcpy(variable->seen, variable->preset, size_of(variable));
        status = lmsg_registry_add(LMSG_TABLE_VARIABLES, &variable->item, is_defined);
    }
    lmsg_variable_release(variable);
    return status;
}

int lmsg_bind_(const char *name, void *address, size_t size, size_t kind, const char *rules,
               const char *help, void (*changed)(const char *name, void *user), void *user) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_buffer error = {};
    lmsg_variable *variable = address ? lmsg_allocate(sizeof *variable) : nullptr;
    if (!variable) {
        return lmsg_refuse(address ? LMSG_ERROR_MEMORY : LMSG_ERROR_INVALID, "bind", name, &error);
    }
    variable->address = address;
    variable->changed = changed;
    variable->user = user;
    int status = lmsg_shape_init(&variable->shape, lmsg_slice_of(name), lmsg_slice_of(rules), help,
                                 kind, size, &error);
    if (status == 0 && variable->shape.type.kind == LMSG_VALUE_STRING) {
        lmsg_buffer_append_text(&error, "a pointer has no room for a new text; bind a char array");
        status = LMSG_ERROR_INVALID;
    }
    if (status == 0 && (status = make_room(variable)) == 0) {
        memcpy(variable->preset, address, size);
        variable->shape.may_fill =
            variable->shape.type.kind == LMSG_VALUE_CHARS && !memchr(address, '\0', size);
    }
    return lmsg_refuse(add(variable, status), "bind", name, &error);
}

int lmsg_unbind(const char *name) {
    return lmsg_log_forked ? LMSG_ERROR_STATE
                           : lmsg_registry_remove(LMSG_TABLE_VARIABLES, lmsg_slice_of(name));
}

int lmsg_variable_define(lmsg_slice name, lmsg_slice rules, lmsg_slice value, lmsg_buffer *error) {
    lmsg_variable *variable = lmsg_allocate(sizeof *variable);
    if (!variable) {
        return LMSG_ERROR_MEMORY;
    }
    lmsg_shape *shape = &variable->shape;
    variable->rules = lmsg_slice_copy(rules);
    int status = variable->rules
                     ? lmsg_shape_init(shape, name, rules, "defined from a console", 0, 0, error)
                     : LMSG_ERROR_MEMORY;
    if (status == 0 && shape->type.kind == LMSG_VALUE_STRING) {
        shape->type.kind = LMSG_VALUE_CHARS;
        shape->type.size = (uint32_t)LMSG_MAX(DEFINED_TEXT_SIZE, value.length + 1);
    }
    if (status == 0 && (status = make_room(variable)) == 0 &&
        !lmsg_shape_parse(shape, value, true, variable->preset, error)) {
        status = LMSG_ERROR_INVALID;
    }
    return add(variable, status);
}

static void look(lmsg_item *item, void *) {
    lmsg_variable *variable = (lmsg_variable *)item;
    if (variable->address && !item->removed) {
        memcpy(variable->seen, variable->address, size_of(variable));
    }
}

bool lmsg_variable_read(lmsg_variable *variable, bool live, lmsg_buffer *value) {
    lmsg_buffer_clear(value);
    lmsg_registry_lock();
    if (live) {
        look(&variable->item, nullptr);
    }
    lmsg_buffer_append(value, variable->seen, size_of(variable));
    lmsg_registry_unlock();
    return !value->failed;
}

void lmsg_variables_refresh(lmsg_slice names) {
    if (names.length == 0) {
        lmsg_registry_each(LMSG_TABLE_VARIABLES, look, nullptr);
    }
    while (names.length > 0) {
        lmsg_item *item = lmsg_registry_find(LMSG_TABLE_VARIABLES, lmsg_slice_split(&names, '\0'));
        if (item) {
            lmsg_registry_lock();
            look(item, nullptr);
            lmsg_registry_unlock();
        }
        lmsg_item_release(item);
    }
}

static bool are_equal(const lmsg_value_type *type, const void *a, const void *b) {
    return lmsg_value_is_text(type)
               ? lmsg_slice_equals(lmsg_value_text(type, a), lmsg_value_text(type, b))
               : memcmp(a, b, lmsg_value_size(type)) == 0;
}

bool lmsg_variable_is_default(const lmsg_variable *variable, const void *value) {
    return are_equal(&variable->shape.type, variable->preset, value);
}

void lmsg_variable_write(lmsg_variable *variable, const void *value) {
    lmsg_registry_lock();
    look(&variable->item, nullptr);
    const bool changes =
        !variable->item.removed && !are_equal(&variable->shape.type, variable->seen, value);
    if (changes) {
        memcpy(variable->seen, value, size_of(variable));
        if (variable->address) {
            memcpy(variable->address, value, size_of(variable));
        }
    }
    lmsg_registry_unlock();
    if (changes && variable->changed && lmsg_item_enter(&variable->item)) {
        variable->changed(variable->shape.name, variable->user);
        lmsg_item_leave(&variable->item);
    }
}
