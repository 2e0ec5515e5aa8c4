/* The catalog: the results of `describe` and `complete`, which the server asks for through
 * control/requests.h. A key marked ? is left out where it does not apply.
 *
 * A FIELD is a message's field, a command's argument or a variable:
 *
 *     {"name": "amount", "help": "hit points",
 *      "kind": "float",    bool, int8 to int64, uint8 to uint64, float, double, string or enum
 *      "count"?: 3,        a vector's length
 *      "min"?: "-50", "max"?: "50",
 *      "capacity"?: 31,    the most bytes that a string holds
 *      "names"?: ["low", "high"],
 *      "summary": "float -50..50"}    all of that, for people
 *
 * Values are strings, as `get` prints them: exact, and valid as one element of an argv.
 *
 * describe:
 *
 *     {"commands":  [{"name", "help", "usage": "spawn PREFAB [X] [Y]",
 *                     "arguments": [FIELD and "optional": false, "rest": false, "default"?]}],
 *      "aliases":   [{"name", "line"}],
 *      "variables": [FIELD and "value", "default", "changed": false, "read_only": false],
 *      "types":     [{"name", "help", "level": 1, "channel", "input": false, "fields": [FIELD]}],
 *      "channels":  [{"name", "level": 0}],
 *      "open_ended": false,    true if the game also takes commands that are not listed
 *      "live": true}
 *
 * Each list is in order of name. The types include Plot, but not Log, Command and Dropped, which
 * every game has and none can be sent. With the param `names`, a list of strings, the result has
 * only "live" and "variables": those of the names that exist, in the order asked.
 *
 * complete, whose `line` is the text up to the cursor:
 *
 *     {"start": 4, "end": 14,    the bytes of the line that a candidate replaces
 *      "candidates": [{"text": "physics.gravity",    ready to insert: quoted if it needs to be
 *                      "help": "float -50..50, now -9.8: downward acceleration"}],
 *      "total": 1,               how many match; the list holds the first 200 by name
 *      "common": "physics.gravity",    what all that match begin with; may be inserted likewise
 *      "usage": "set NAME VALUE",      of the command under the cursor, or ""
 *      "hint": "",                     about the argument under the cursor, or ""
 *      "live": true}
 *
 * A candidate that ends in '=' names a field, so no blank should follow it.
 *
 * Only the game's thread reads the game's memory and calls its completion callbacks, so a result
 * that needs either waits for a frame. If none comes within 100 ms, it has the values last seen and
 * no callback's candidates, and "live" is false. */
#ifndef LMSG_CONTROL_CATALOG_H
#define LMSG_CONTROL_CATALOG_H

#include "base/buffer.h"

/* Any thread. `names` is empty, or names that are each followed by a zero byte. */
void lmsg_catalog_describe(lmsg_slice names, bool live, lmsg_buffer *json);

/* What a completion lacks to be live. */
typedef enum lmsg_lacking {
    LMSG_LACKING_NOTHING,
    LMSG_LACKING_VALUES,
    LMSG_LACKING_CALLBACK,
} lmsg_lacking;

/* Calls completion callbacks only `on_game_thread`. The result is whole whatever it returns. */
lmsg_lacking lmsg_catalog_complete(lmsg_slice line, bool on_game_thread, bool values_are_fresh,
                                   lmsg_buffer *json);

#endif
