/* The registry: a hash map for each table, and counted holds on what is in them. */
#include "control/registry.h"

#include "base/allocate.h"
#include "base/map.h"
#include "base/suggest.h"
#include "control/refuse.h"
#include "platform/platform.h"

#include <lmsg.h>
#include <stdlib.h>

static struct {
    lmsg_mutex lock;
    lmsg_condition callback_ended;
    lmsg_map tables[LMSG_TABLE_COUNT];
} registry = {LMSG_MUTEX_INITIALIZER,
              LMSG_CONDITION_INITIALIZER,
              {{.blind = true}, {.blind = true}, {.blind = true}}};

static LMSG_THREAD_LOCAL uint32_t callbacks_here;

void lmsg_registry_lock(void) {
    lmsg_mutex_lock(&registry.lock);
}

void lmsg_registry_unlock(void) {
    lmsg_mutex_unlock(&registry.lock);
}

void lmsg_item_init(lmsg_item *item, const char *name, void (*destroy)(lmsg_item *item)) {
    item->name = lmsg_slice_of(name);
    item->destroy = destroy;
    atomic_init(&item->holds, 1);
}

void lmsg_item_hold(lmsg_item *item) {
    /* Relaxed: the caller has a hold already, or the lock. */
    atomic_fetch_add_explicit(&item->holds, 1, memory_order_relaxed);
}

void lmsg_item_release(lmsg_item *item) {
    /* Each release pairs with the last one, so that all use comes before the destruction. */
    if (item && atomic_fetch_sub_explicit(&item->holds, 1, memory_order_acq_rel) == 1) {
        item->destroy(item);
    }
}

bool lmsg_item_enter(lmsg_item *item) {
    lmsg_registry_lock();
    const bool present = !item->removed;
    item->callbacks += present;
    lmsg_registry_unlock();
    callbacks_here += present;
    return present;
}

void lmsg_item_leave(lmsg_item *item) {
    callbacks_here--;
    lmsg_registry_lock();
    if (--item->callbacks == 0 && item->removed) {
        lmsg_condition_wake_all(&registry.callback_ended);
    }
    lmsg_registry_unlock();
}

void lmsg_item_retire(lmsg_item *item) {
    lmsg_registry_lock();
    item->removed = true;
    /* The game's callbacks all run on one thread, so inside one there is no other to wait for. */
    while (item->callbacks > 0 && callbacks_here == 0) {
        lmsg_condition_wait(&registry.callback_ended, &registry.lock);
    }
    lmsg_registry_unlock();
    lmsg_item_release(item);
}

int lmsg_registry_add(lmsg_table table, lmsg_item *item, bool (*yields)(const lmsg_item *older)) {
    lmsg_map *map = &registry.tables[table];
    int status = 0;
    lmsg_registry_lock();
    lmsg_item *older = lmsg_map_get(map, item->name);
    if (older && !(yields && yields(older))) {
        status = LMSG_ERROR_EXISTS;
    } else if (!lmsg_map_put(map, item->name, item)) {
        status = LMSG_ERROR_MEMORY;
    } else {
        lmsg_item_hold(item);
    }
    lmsg_registry_unlock();
    if (status == 0) {
        lmsg_item_release(older);
    }
    return status;
}

int lmsg_registry_remove(lmsg_table table, lmsg_slice name) {
    lmsg_registry_lock();
    lmsg_item *item = lmsg_map_remove(&registry.tables[table], name);
    lmsg_registry_unlock();
    if (!item) {
        return LMSG_ERROR_NOT_FOUND;
    }
    lmsg_item_retire(item);
    return 0;
}

void *lmsg_registry_find(lmsg_table table, lmsg_slice name) {
    lmsg_registry_lock();
    lmsg_item *item = lmsg_map_get(&registry.tables[table], name);
    if (item) {
        lmsg_item_hold(item);
    }
    lmsg_registry_unlock();
    return item;
}

void lmsg_registry_explain_missing(lmsg_table table, lmsg_slice name, lmsg_buffer *out) {
    static const struct {
        const char *opening, *listing;
    } wording[LMSG_TABLE_COUNT] = {
        [LMSG_TABLE_COMMANDS] = {"unknown command ", "help"},
        [LMSG_TABLE_VARIABLES] = {"no variable ", "vars"},
        [LMSG_TABLE_TYPES] = {"no type ", "types"},
    };
    lmsg_buffer_append_text(out, wording[table].opening);
    lmsg_cite(out, name);

    lmsg_suggestion suggestion = {.typed = name};
    lmsg_registry_lock();
    const lmsg_item *item;
    for (size_t at = 0; (item = lmsg_map_next(&registry.tables[table], &at));) {
        lmsg_suggestion_consider(&suggestion, item->name);
    }
    if (!lmsg_suggestion_append(&suggestion, out)) {
        lmsg_buffer_printf(out, "; \"%s\" lists them", wording[table].listing);
    }
    lmsg_registry_unlock();
}

void lmsg_registry_each(lmsg_table table, void (*visit)(lmsg_item *item, void *user), void *user) {
    lmsg_registry_lock();
    lmsg_item *item;
    for (size_t at = 0; (item = lmsg_map_next(&registry.tables[table], &at));) {
        visit(item, user);
    }
    lmsg_registry_unlock();
}

static int compare_names(const void *a, const void *b) {
    return lmsg_slice_compare_blind((*(lmsg_item *const *)a)->name, (*(lmsg_item *const *)b)->name);
}

lmsg_items lmsg_registry_list(lmsg_table table, lmsg_slice prefix) {
    const lmsg_map *map = &registry.tables[table];
    lmsg_registry_lock();
    lmsg_items list = {.items = lmsg_allocate(map->count * sizeof(lmsg_item *))};
    lmsg_item *item;
    for (size_t at = 0; list.items && (item = lmsg_map_next(map, &at));) {
        if (lmsg_slice_starts_with_blind(item->name, prefix)) {
            lmsg_item_hold(item);
            list.items[list.count++] = item;
        }
    }
    lmsg_registry_unlock();
    list.failed = !list.items;
    if (list.items) {
        qsort(list.items, list.count, sizeof(lmsg_item *), compare_names);
    }
    return list;
}

void lmsg_items_free(lmsg_items *list) {
    for (size_t i = 0; i < list->count; i++) {
        lmsg_item_release(list->items[i]);
    }
    lmsg_free(list->items);
    *list = (lmsg_items){};
}
