/* Numbers that are watched, by name: a plot, a variable, or a message's field as `Type.field`. One
 * element of a vector is `NAME[0]`. */
#ifndef MSGCON_MODEL_WATCHES_H
#define MSGCON_MODEL_WATCHES_H

#include "model/series.h"
#include "model/store.h"
#include "model/texts.h"

enum {
    WATCH_LIMIT = 16
};

typedef struct watch {
    const origin *origin;
    lmsg_slice name;    /* as typed */
    lmsg_slice subject; /* without the element */
    uint64_t element;
    bool has_records; /* so it is no variable */
    series series;
} watch;

/* A zeroed list is empty and ready. */
typedef struct watch_list {
    watch *items[WATCH_LIMIT];
    size_t count;
} watch_list;

void watches_free(watch_list *list);

/* The watch's index, or the count. */
size_t watches_find(const watch_list *list, const origin *from, lmsg_slice name);

/* Starts the watch off with the latest stored samples. False if the list is full. */
bool watches_add(watch_list *list, store *lines, const origin *from, lmsg_slice name);
void watches_remove(watch_list *list, size_t index);

/* Takes a typed record's samples. */
void watches_feed(watch_list *list, const kind *of, const lmsg_record *record);

/* Takes a sample from a value's text, if that is a number. */
void watch_sample(watch *self, int64_t unix_us, lmsg_slice value);

/* Adds the names under which a value, or a record's values, can be watched, unless they are there.
 */
void watches_name_value(text_list *names, lmsg_slice subject, lmsg_slice value);
void watches_name_record(text_list *names, const lmsg_record *record);

/* The same for the latest stored records. */
void watches_name_stored(text_list *names, store *lines);

#endif
