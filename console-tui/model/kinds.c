/* Finding a record's kind. Its level, channel and type stand side by side on the wire, so that part
 * of the line is the key. */
#include "model/kinds.h"

#include "base/allocate.h"
#include "base/compiler.h"
#include "model/notes.h"

#include <stdio.h>

void kinds_free(kind_table *table) {
    while (table->origins) {
        origin *last = table->origins;
        table->origins = last->earlier;
        lmsg_map_free(&last->kinds[0]);
        lmsg_map_free(&last->kinds[1]);
        lmsg_free(last);
    }
    for (size_t i = 0; i < table->count; i++) {
        lmsg_free(table->items[i]);
    }
    lmsg_free(table->items);
    channels_free(&table->channels);
    *table = (kind_table){};
}

origin *kinds_add_origin(kind_table *table, const char *name) {
    origin *added = lmsg_allocate(sizeof *added);
    if (added) {
        snprintf(added->name, sizeof added->name, "%s", name);
        snprintf(added->label, sizeof added->label, "%s", name);
        added->index = table->origins ? table->origins->index + 1 : 0;
        added->earlier = table->origins;
        table->origins = added;
    }
    return added;
}

static line_role role_of(const lmsg_record *record, bool own_command) {
    if (lmsg_record_is_command(record)) {
        return own_command ? ROLE_OWN_COMMAND : ROLE_COMMAND;
    }
    if (lmsg_record_is_dropped(record) || note_is(record, NOTE_NOTICE)) {
        return ROLE_NOTICE;
    }
    return note_is(record, NOTE_REPLY) ? ROLE_REPLY : ROLE_RECORD;
}

static kind *add(kind_table *table, lmsg_map *map, lmsg_slice key, const kind *model) {
    kind *added = lmsg_allocate(sizeof *added + key.length);
    if (!added || table->count >> KIND_BITS ||
        !lmsg_grow(&table->items, &table->capacity, table->count + 1, sizeof(void *))) {
        lmsg_free(added);
        return nullptr;
    }
    *added = *model;
    added->id = (uint32_t)table->count;
    key.data = memcpy(added + 1, key.data, key.length);
    added->type = lmsg_slice_after(key, sizeof "0\t" - 1);
    added->channel = lmsg_slice_split(&added->type, '\t');
    added->typed = added->role == ROLE_RECORD && !lmsg_slice_is(added->type, "Log");
    if (added->role < ROLE_REPLY) {
        const lmsg_slice leaf = added->typed ? added->type : LMSG_SLICE("");
        added->node = channels_add(&table->channels, added->channel, leaf);
    }
    if (!lmsg_map_put(map, key, added)) {
        lmsg_free(added);
        return nullptr;
    }
    table->items[table->count++] = added;
    return added;
}

kind *kinds_find(kind_table *table, origin *from, const lmsg_record *record, bool own_command) {
    lmsg_map *map = &from->kinds[own_command];
    const char *start = record->channel.data - (sizeof "0\t" - 1);
    lmsg_slice key = {start, (size_t)(record->type.data - start) + record->type.length};
    kind *found = lmsg_map_get(map, key);
    if (LMSG_LIKELY(found)) {
        return found;
    }
    kind model = {.origin = from, .role = role_of(record, own_command), .level = record->level};
    char lump[] = "0\t(others)\tLog";
    if (table->count >= KIND_LIMIT && model.role == ROLE_RECORD) {
        lump[0] = key.data[0];
        key = lmsg_slice_of(lump);
        found = lmsg_map_get(map, key);
        model.lumped = true;
    }
    return found ? found : add(table, map, key, &model);
}

void kinds_tally(kind_table *table) {
    memset(table->level_counts, 0, sizeof table->level_counts);
    table->line_count = 0;
    for (size_t i = 0; i < table->channels.count; i++) {
        table->channels.nodes[i]->count = 0;
    }
    for (size_t i = 0; i < table->count; i++) {
        const kind *each = table->items[i];
        table->level_counts[each->level] += each->role < ROLE_REPLY ? each->count : 0;
        table->line_count += each->role != ROLE_NOTICE ? each->count : 0;
        for (channel_node *node = each->node; node; node = node->parent) {
            node->count += each->count;
        }
    }
}
