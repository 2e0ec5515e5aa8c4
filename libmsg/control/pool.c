/* The pool that messages live in. */
#include "control/pool.h"

#include "base/allocate.h"
#include "base/bounds.h"

enum {
    SLOT_LIMIT = 256 * 1024,
    BYTE_LIMIT = 64 * LMSG_MIB,
    SMALLEST_SLOT = 32,
};

static lmsg_slice text_of(const lmsg_schema_field *field, const char *message) {
    return lmsg_value_text(&field->type, message + field->offset);
}

static size_t measure(const lmsg_schema *schema, const void *message) {
    size_t size = schema->size + 1;
    for (uint32_t i = 0; schema->string_count > 0 && i < schema->field_count; i++) {
        if (schema->fields[i].type.kind == LMSG_VALUE_STRING) {
            size += text_of(&schema->fields[i], message).length + 1;
        }
    }
    return size;
}

static void copy(const lmsg_schema *schema, const void *message, char *to) {
    memcpy(to, message, schema->size);
    char *end = to + schema->size;
    *end++ = '\0'; /* stops a listener that reads a full char array as a terminated one */
    for (uint32_t i = 0; schema->string_count > 0 && i < schema->field_count; i++) {
        const lmsg_schema_field *field = &schema->fields[i];
        if (field->type.kind == LMSG_VALUE_STRING) {
            const lmsg_slice text = text_of(field, message);
            memcpy(to + field->offset, &end, sizeof end);
            memcpy(end, text.data, text.length + 1);
            end += text.length + 1;
        }
    }
}

static int add_slot(lmsg_pool *pool) {
    if (pool->count == SLOT_LIMIT) {
        return LMSG_ERROR_FULL;
    }
    if (!lmsg_grow(&pool->slots, &pool->capacity, pool->count + 1, sizeof *pool->slots)) {
        return LMSG_ERROR_MEMORY;
    }
    pool->slots[pool->count++] = (lmsg_slot){0};
    pool->first_free = (uint32_t)pool->count;
    return 0;
}

static void empty_slot(lmsg_pool *pool, lmsg_slot *slot) {
    pool->spare_bytes -= slot->capacity;
    lmsg_free(slot->message);
    slot->message = NULL;
    slot->capacity = 0;
}

static bool enlarge_slot(lmsg_pool *pool, lmsg_slot *slot, size_t size) {
    /* Doubling lets texts of varied length settle soon. */
    const size_t capacity = LMSG_MAX(LMSG_MAX(size, SMALLEST_SLOT), 2 * (size_t)slot->capacity);
    empty_slot(pool, slot);
    slot->message = lmsg_reallocate(NULL, capacity);
    slot->capacity = slot->message ? (uint32_t)capacity : 0;
    pool->spare_bytes += slot->capacity;
    return slot->message != NULL;
}

int lmsg_pool_put(lmsg_pool *pool, lmsg_type *type, const void *message, uint32_t *number) {
    const size_t size = measure(&type->schema, message);
    if (size > BYTE_LIMIT - pool->used_bytes) {
        return LMSG_ERROR_FULL;
    }
    const int status = pool->first_free ? 0 : add_slot(pool);
    if (status != 0) {
        return status;
    }
    lmsg_slot *slot = lmsg_pool_slot(pool, pool->first_free);
    if (size > slot->capacity && !enlarge_slot(pool, slot, size)) {
        return LMSG_ERROR_MEMORY;
    }
    *number = pool->first_free;
    pool->first_free = slot->next;
    pool->used_bytes += size;
    pool->spare_bytes -= size;
    slot->type = type;
    slot->size = (uint32_t)size;
    slot->holds = 1;
    slot->next = 0;
    copy(&type->schema, message, slot->message);
    return 0;
}

void lmsg_pool_release(lmsg_pool *pool, uint32_t number) {
    lmsg_slot *slot = lmsg_pool_slot(pool, number);
    if (--slot->holds > 0) {
        return;
    }
    slot->generation++;
    slot->next = pool->first_free;
    pool->first_free = number;
    pool->used_bytes -= slot->size;
    pool->spare_bytes += slot->size;
    if (pool->spare_bytes > BYTE_LIMIT) {
        empty_slot(pool, slot);
    }
}

lmsg_handle lmsg_pool_handle(const lmsg_pool *pool, uint32_t number) {
    return (lmsg_handle){(uint64_t)lmsg_pool_slot(pool, number)->generation << 32 | number};
}

uint32_t lmsg_pool_find(const lmsg_pool *pool, lmsg_handle handle) {
    const uint32_t number = (uint32_t)handle.id;
    const bool live = number > 0 && number <= pool->count &&
                      lmsg_pool_slot(pool, number)->holds > 0 &&
                      lmsg_pool_handle(pool, number).id == handle.id;
    return live ? number : 0;
}
