/* Message types: copying a declaration, and finding the site for a line that publishes one. */
#include "control/types.h"

#include "base/allocate.h"
#include "base/level.h"
#include "base/map.h"
#include "control/records.h"
#include "control/refuse.h"
#include "log/channels.h"

/* Every type there has been, by key. Under the registry's lock. */
static lmsg_map known_types;

/* The sources of a declaration that was refused, so that it is reported once. */
static lmsg_source refused;

static void destroy(lmsg_item *item) {
    lmsg_type *type = (lmsg_type *)item;
    lmsg_signature_free(&type->signature);
    lmsg_buffer_free(&type->key);
    lmsg_free(type->fields);
    lmsg_free(type->channel);
    lmsg_free(type->help);
    lmsg_free(type);
}

static int copy_fields(lmsg_type *type, const lmsg_type_ *declared, lmsg_buffer *error) {
    type->signature.naming = LMSG_NAMING_ALWAYS;
    type->signature.shapes = lmsg_allocate(declared->field_count * sizeof(lmsg_shape));
    type->fields = lmsg_allocate(declared->field_count * sizeof *type->fields);
    if (!type->signature.shapes || !type->fields) {
        return LMSG_ERROR_MEMORY;
    }
    for (size_t i = 0; i < declared->field_count; i++) {
        const lmsg_field_ *field = &declared->fields[i];
        lmsg_shape *shape = &type->signature.shapes[type->signature.count++];
        const int status =
            lmsg_shape_init(shape, lmsg_slice_of(field->name), lmsg_slice_of(field->rules),
                            field->help, field->kind, field->size, error);
        if (status != 0) {
            return status;
        }
        shape->optional = true;
        shape->may_fill = shape->type.kind == LMSG_VALUE_CHARS;
        type->fields[i] = (lmsg_schema_field){shape->name, (uint32_t)field->offset, shape->type};
    }
    type->schema = (lmsg_schema){type->fields, (uint32_t)declared->field_count,
                                 (uint32_t)LMSG_MIN(declared->size, UINT32_MAX), 0};
    return lmsg_schema_prepare(&type->schema, error) ? 0 : LMSG_ERROR_INVALID;
}

static int copy_declaration(lmsg_type *type, const lmsg_type_ *declared, lmsg_buffer *error) {
    if (declared->level >= LMSG_LEVEL_COUNT) {
        lmsg_buffer_append_text(error, "its level must be LMSG_LEVEL_TRACE to LMSG_LEVEL_FATAL");
        return LMSG_ERROR_INVALID;
    }
    const int status = copy_fields(type, declared, error);
    if (status != 0) {
        return status;
    }
    type->level = declared->level;
    type->input = declared->input;
    type->channel = lmsg_slice_copy(lmsg_slice_of(declared->channel));
    type->help = lmsg_slice_copy(lmsg_slice_of(declared->help));
    lmsg_buffer_append(&type->key, declared->name, strlen(declared->name) + 1);
    lmsg_schema_encode(&type->schema, &type->key);
    if (!type->channel || !type->help || type->key.failed) {
        return LMSG_ERROR_MEMORY;
    }
    lmsg_item_init(&type->item, type->key.data, destroy);
    return 0;
}

/* The known type that equals a fresh one, which may be that one itself. Null if memory ran out. */
static lmsg_type *intern(lmsg_type *fresh) {
    const lmsg_slice key = lmsg_buffer_slice(&fresh->key);
    lmsg_registry_lock();
    lmsg_type *type = lmsg_map_get(&known_types, key);
    if (!type && lmsg_map_put(&known_types, key, fresh)) {
        type = fresh;
    }
    lmsg_registry_unlock();
    return type;
}

static bool always(const lmsg_item *) {
    return true;
}

int lmsg_type_list(lmsg_type *type) {
    lmsg_item *listed = lmsg_registry_find(LMSG_TABLE_TYPES, type->item.name);
    if (listed && listed != &type->item) {
        LMSG_WARN("lmsg",
                  "the type %s is declared anew with another layout, so its older publishers and "
                  "listeners are cut off from the newer ones and from `send`",
                  type->item.name.data);
    }
    lmsg_item_release(listed);
    /* So that consoles know the channel before the first message. */
    lmsg_channel_threshold(lmsg_slice_of(type->channel));
    return lmsg_registry_add(LMSG_TABLE_TYPES, &type->item, always);
}

static int declare(lmsg_type_ *declared, lmsg_buffer *error) {
    lmsg_type *fresh = lmsg_allocate(sizeof *fresh);
    if (!fresh) {
        return LMSG_ERROR_MEMORY;
    }
    int status = copy_declaration(fresh, declared, error);
    lmsg_type *type = status == 0 ? intern(fresh) : nullptr;
    if (type != fresh) {
        destroy(&fresh->item);
    }
    if (status == 0 && (status = type ? lmsg_type_list(type) : LMSG_ERROR_MEMORY) == 0) {
        atomic_store_explicit(lmsg_type_registered(declared), type, memory_order_release);
    }
    return status;
}

int lmsg_type_declare_own(lmsg_type_ *declared) {
    if (atomic_load_explicit(lmsg_type_registered(declared), memory_order_acquire)) {
        return 0;
    }
    lmsg_buffer error = {};
    const int status = declare(declared, &error);
    lmsg_buffer_free(&error);
    return status;
}

static bool is_reserved(const char *name) {
    static const char *const reserved[] = {"Log", "Command", "Dropped", "Plot"};
    for (size_t i = 0; i < LMSG_COUNT_OF(reserved); i++) {
        if (lmsg_slice_equals_blind(lmsg_slice_of(name), lmsg_slice_of(reserved[i]))) {
            return true;
        }
    }
    return false;
}

int lmsg_declare_(lmsg_type_ *declared) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_buffer error = {};
    int status = LMSG_ERROR_INVALID;
    if (is_reserved(declared->name)) {
        lmsg_buffer_append_text(&error, "Log, Command, Dropped and Plot are libmsg's own");
    } else {
        status = declare(declared, &error);
    }
    if (status == LMSG_ERROR_INVALID) {
        atomic_store_explicit(lmsg_type_sources(&declared->sources), &refused,
                              memory_order_relaxed);
    }
    return lmsg_refuse(status, "declare the type", declared->name, &error);
}

int lmsg_type_declare_late(lmsg_type_ *declared) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    return atomic_load_explicit(lmsg_type_sources(&declared->sources), memory_order_relaxed) ==
                   &refused
               ? LMSG_ERROR_INVALID
               : lmsg_declare_(declared);
}

const lmsg_site *lmsg_type_add_source(lmsg_type *type, const void **sources, const char *file,
                                      uint32_t line) {
    const lmsg_site *site = lmsg_record_site(type->item.name.data, type->level, type->channel,
                                             &type->schema, file, line);
    lmsg_source *_Atomic *link = lmsg_type_sources(sources);
    lmsg_registry_lock();
    lmsg_source *source =
        site && !lmsg_source_find(&link, file, line) ? lmsg_allocate(sizeof *source) : nullptr;
    if (source) {
        *source = (lmsg_source){
            .file = (uintptr_t)file, .line = line, .site = site, .next_of_type = type->all_sources};
        type->all_sources = source;
        atomic_store_explicit(link, source, memory_order_release);
    }
    lmsg_registry_unlock();
    return site;
}
