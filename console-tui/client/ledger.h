/* Lets each record of a run through once, whether it comes from the wire, the recorder or both.
 *
 * Formatted lines are known by their number. A line that a stopped game has yet to format may get
 * another number and time when the game resumes, so it is known by its other columns. */
#ifndef MSGCON_CLIENT_LEDGER_H
#define MSGCON_CLIENT_LEDGER_H

#include "base/map.h"
#include "recovery/snapshot.h"
#include "wire/rpc.h"

typedef struct ledger_range {
    uint64_t from;
    uint64_t end; /* one past the last */
} ledger_range;

/* Start with only the callbacks, `user` and `next_seq` set. */
typedef struct ledger {
    void (*on_lines)(void *user, lmsg_slice lines);
    void (*on_gap)(void *user, lmsg_rpc_gap gap);
    void *user;
    uint64_t next_seq; /* all below it is accounted for */

    ledger_range *ahead; /* formatted lines that were let through beyond next_seq, in order */
    size_t ahead_count;
    size_t ahead_capacity;

    lmsg_map early;          /* unformatted lines that were let through, by their columns */
    uint64_t early_count;    /* how many of them are still to come again */
    ledger_range early_seqs; /* the numbers that they are likely to get */
    uint64_t snapshot_count;
} ledger;

/* Takes whole record lines in rising order. Unless the recorder has been ahead of them, only the
 * first and the last are looked at. */
void ledger_take_lines(ledger *self, lmsg_slice lines);

/* Passes on those parts of the gap that were not let through already. */
void ledger_take_gap(ledger *self, lmsg_rpc_gap gap);

/* What the records that a snapshot lacks are to its reader. */
typedef enum ledger_hole {
    LEDGER_AGED_OUT,
    LEDGER_LOST,
    LEDGER_TO_COME, /* the game keeps them for the reader */
} ledger_hole;

/* Takes a snapshot that was asked for from next_seq on. */
void ledger_take_snapshot(ledger *self, const lmsg_snapshot *snapshot, ledger_hole hole);

/* Forgets all that was let through, and frees the memory. It can then be used again. */
void ledger_reset(ledger *self, uint64_t next_seq);

#endif
