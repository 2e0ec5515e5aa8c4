/* The bus: the queue of messages, their listeners, and the handles that keep them. */
#include "control/bus.h"

#include "base/allocate.h"
#include "control/pool.h"
#include "platform/latch.h"

enum {
    /* Listeners that keep answering each other go on in the next frame. */
    ROUND_LIMIT = 16
};

typedef struct lmsg_listener {
    struct lmsg_listener *_Atomic next; /* atomic only to match the list's head */
    lmsg_relay_ *relay;
    lmsg_function_ *function; /* null if it was removed while being called */
    void *user;
    uint64_t serial;
} lmsg_listener;

static struct {
    lmsg_latch lock;
    lmsg_pool pool;
    _Atomic uint32_t first; /* a relaxed look only decides whether to take the lock */
    uint32_t last;
    uint64_t frame; /* in which what is posted now will be delivered */
    uint64_t next_serial;
    uint32_t delivering; /* the slot whose listeners are being called */
    const lmsg_listener *calling;
} bus;

static LMSG_THREAD_LOCAL bool delivering_here;

void lmsg_bus_lock(void) {
    lmsg_latch_take(&bus.lock);
}

void lmsg_bus_unlock(void) {
    lmsg_latch_release(&bus.lock);
}

int lmsg_bus_post(lmsg_type *type, const void *message, bool sent, uint64_t *frame) {
    uint32_t number;
    lmsg_bus_lock();
    const int status = lmsg_pool_put(&bus.pool, type, message, &number);
    if (status == 0) {
        lmsg_pool_slot(&bus.pool, number)->sent = sent;
        if (bus.last) {
            lmsg_pool_slot(&bus.pool, bus.last)->next = number;
        } else {
            atomic_store_explicit(&bus.first, number, memory_order_relaxed);
        }
        bus.last = number;
        *frame = bus.frame;
    }
    lmsg_bus_unlock();
    return status;
}

/* ---- Delivery, with the lock, which is let go around each call ---- */

static void drop_listener(lmsg_listener *_Atomic *link) {
    lmsg_listener *listener = *link;
    *link = listener->next;
    lmsg_free(listener);
}

static lmsg_listener *_Atomic *link_to(lmsg_type *type, const lmsg_listener *listener) {
    lmsg_listener *_Atomic *link = &type->listeners;
    while (*link != listener) {
        link = &(*link)->next;
    }
    return link;
}

static void call_listeners(lmsg_type *type, const void *message) {
    const uint64_t serial_limit = bus.next_serial;
    lmsg_listener *listener = type->listeners;
    while (listener && listener->serial < serial_limit && !lmsg_log_forked) {
        lmsg_function_ *function = listener->function;
        bus.calling = listener;
        lmsg_bus_unlock();
        listener->relay(function, message, listener->user);
        lmsg_bus_lock();
        bus.calling = nullptr;

        lmsg_listener *next = listener->next;
        if (!listener->function) {
            drop_listener(link_to(type, listener));
        }
        listener = next;
    }
}

static void deliver_round(void) {
    uint32_t number = atomic_load_explicit(&bus.first, memory_order_relaxed);
    atomic_store_explicit(&bus.first, 0, memory_order_relaxed);
    bus.last = 0;
    delivering_here = true;
    while (number) {
        const lmsg_slot slot = *lmsg_pool_slot(&bus.pool, number);
        bus.delivering = number;
        call_listeners(slot.type, slot.message);
        lmsg_pool_release(&bus.pool, number);
        number = slot.next;
    }
    bus.delivering = 0;
    delivering_here = false;
}

static bool can_deliver(void) {
    return atomic_load_explicit(&bus.first, memory_order_relaxed) != 0 && !delivering_here;
}

void lmsg_bus_deliver(void) {
    for (int round = 0; round < ROUND_LIMIT && can_deliver(); round++) {
        lmsg_bus_lock();
        deliver_round();
        lmsg_bus_unlock();
    }
}

void lmsg_bus_close_frame(uint64_t next) {
    lmsg_bus_lock();
    bus.frame = next;
    if (can_deliver()) {
        deliver_round();
    }
    lmsg_bus_unlock();
}

/* ---- Listeners ---- */

int lmsg_listen_(lmsg_type_ *declared, lmsg_relay_ *relay, lmsg_function_ *function, void *user) {
    int status = LMSG_ERROR_INVALID;
    lmsg_type *type = function ? lmsg_type_of(declared, &status) : nullptr;
    if (!type || (status = lmsg_type_list(type)) != 0) {
        return status;
    }
    lmsg_bus_lock();
    lmsg_listener *_Atomic *link = &type->listeners;
    while (*link && ((*link)->function != function || (*link)->user != user)) {
        link = &(*link)->next;
    }
    lmsg_listener *listener = *link ? nullptr : lmsg_allocate(sizeof *listener);
    if (listener) {
        *listener = (lmsg_listener){nullptr, relay, function, user, bus.next_serial++};
        *link = listener;
    } else {
        status = *link ? LMSG_ERROR_EXISTS : LMSG_ERROR_MEMORY;
    }
    lmsg_bus_unlock();
    return status;
}

/* Removes one listener, or all if `function` is null. */
static int remove_listeners(lmsg_type *type, lmsg_function_ *function, const void *user) {
    int status = LMSG_ERROR_NOT_FOUND;
    lmsg_bus_lock();
    for (lmsg_listener *_Atomic *link = &type->listeners; *link;) {
        lmsg_listener *listener = *link;
        const bool matches =
            !function || (listener->function == function && listener->user == user);
        status = matches ? 0 : status;
        if (matches && listener != bus.calling) {
            drop_listener(link);
        } else {
            listener->function = matches ? nullptr : listener->function;
            link = &listener->next;
        }
    }
    while (bus.calling && !bus.calling->function && !delivering_here) {
        lmsg_bus_unlock();
        lmsg_thread_nap();
        lmsg_bus_lock();
    }
    lmsg_bus_unlock();
    return status;
}

int lmsg_unlisten_(lmsg_type_ *declared, lmsg_function_ *function, void *user) {
    int status = LMSG_ERROR_INVALID;
    lmsg_type *type = function ? lmsg_type_of(declared, &status) : nullptr;
    return type ? remove_listeners(type, function, user) : status;
}

int lmsg_remove_type(const char *name) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_type *type = lmsg_registry_find(LMSG_TABLE_TYPES, lmsg_slice_of(name));
    if (!type) {
        return LMSG_ERROR_NOT_FOUND;
    }
    remove_listeners(type, nullptr, nullptr);
    lmsg_item_release(&type->item);
    return lmsg_registry_remove(LMSG_TABLE_TYPES, lmsg_slice_of(name));
}

/* ---- Handles ---- */

/* With the lock. */
static lmsg_slot *slot_being_delivered(const void *message) {
    lmsg_slot *slot = delivering_here ? lmsg_pool_slot(&bus.pool, bus.delivering) : nullptr;
    return slot && slot->message == message ? slot : nullptr;
}

bool lmsg_was_sent(const void *message) {
    lmsg_bus_lock();
    const lmsg_slot *slot = slot_being_delivered(message);
    const bool sent = slot && slot->sent;
    lmsg_bus_unlock();
    return sent;
}

lmsg_handle lmsg_keep(const void *message) {
    lmsg_handle handle = {};
    lmsg_bus_lock();
    lmsg_slot *slot = slot_being_delivered(message);
    if (slot) {
        slot->holds++;
        handle = lmsg_pool_handle(&bus.pool, bus.delivering);
    }
    lmsg_bus_unlock();
    return handle;
}

/* With the lock. The number of a handle's slot, or 0 if only the bus itself still holds it. */
static uint32_t find_kept(lmsg_handle handle) {
    const uint32_t number = lmsg_pool_find(&bus.pool, handle);
    return number && lmsg_pool_slot(&bus.pool, number)->holds > (number == bus.delivering) ? number
                                                                                           : 0;
}

const void *lmsg_kept(lmsg_handle handle) {
    lmsg_bus_lock();
    const uint32_t number = find_kept(handle);
    const void *message = number ? lmsg_pool_slot(&bus.pool, number)->message : nullptr;
    lmsg_bus_unlock();
    return message;
}

int lmsg_retain(lmsg_handle handle) {
    lmsg_bus_lock();
    const uint32_t number = find_kept(handle);
    if (number) {
        lmsg_pool_slot(&bus.pool, number)->holds++;
    }
    lmsg_bus_unlock();
    return number ? 0 : LMSG_ERROR_NOT_FOUND;
}

int lmsg_release(lmsg_handle handle) {
    lmsg_bus_lock();
    const uint32_t number = find_kept(handle);
    if (number) {
        lmsg_pool_release(&bus.pool, number);
    }
    lmsg_bus_unlock();
    return number ? 0 : LMSG_ERROR_NOT_FOUND;
}
