/* The pool that messages live in. */
#include "control/pool.h"

#include "base/allocate.h"

enum {
    SLOT_LIMIT = 256 * 1024,
    SMALLEST_SLOT = 32,
};

static lmsg_slice text_of(const lmsg_schema_field *field, const char *message) {
    return lmsg_value_text(&field->type, message + field->offset);
}

size_t lmsg_pool_measure_texts(const lmsg_schema *schema, const void *message) {
    size_t size = 0;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        if (schema->fields[i].type.kind == LMSG_VALUE_STRING) {
            size += text_of(&schema->fields[i], message).length + 1;
        }
    }
    return size;
}

void lmsg_pool_copy_texts(const lmsg_schema *schema, char *copy) {
    char *end = copy + schema->size + 1;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const lmsg_schema_field *field = &schema->fields[i];
        if (field->type.kind == LMSG_VALUE_STRING) {
            const lmsg_slice text = text_of(field, copy);
            memcpy(copy + field->offset, &end, sizeof end);
            end = lmsg_copy_few(end, text.data, text.length + 1);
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
    pool->slots[pool->count++] = (lmsg_slot){};
    pool->first_free = (uint32_t)pool->count;
    return 0;
}

static void empty_slot(lmsg_pool *pool, lmsg_slot *slot) {
    pool->spare_bytes -= slot->capacity;
    lmsg_free(slot->message);
    slot->message = nullptr;
    slot->capacity = 0;
}

static bool enlarge_slot(lmsg_pool *pool, lmsg_slot *slot, size_t size) {
    /* Doubling lets texts of varied length settle soon. */
    const size_t capacity = LMSG_MAX(LMSG_MAX(size, SMALLEST_SLOT), 2 * (size_t)slot->capacity);
    empty_slot(pool, slot);
    slot->message = lmsg_reallocate(nullptr, capacity);
    slot->capacity = slot->message ? (uint32_t)capacity : 0;
    pool->spare_bytes += slot->capacity;
    return slot->message != nullptr;
}

int lmsg_pool_make_room(lmsg_pool *pool, size_t size) {
    if (size > LMSG_POOL_BYTE_LIMIT - pool->used_bytes) {
        return LMSG_ERROR_FULL;
    }
    const int status = pool->first_free ? 0 : add_slot(pool);
    if (status != 0) {
        return status;
    }
    lmsg_slot *slot = lmsg_pool_slot(pool, pool->first_free);
    return size <= slot->capacity || enlarge_slot(pool, slot, size) ? 0 : LMSG_ERROR_MEMORY;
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
    if (pool->spare_bytes > LMSG_POOL_BYTE_LIMIT) {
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
