/* Queries: `complete` and `describe`, which ask the game for what only it may read, and do without
 * if it does not answer. */
#ifndef LMSG_CONTROL_QUERIES_H
#define LMSG_CONTROL_QUERIES_H

#include <stdint.h>

/* libmsg's thread. Returns when it should be called again, on the steady clock, or UINT64_MAX. */
uint64_t lmsg_queries_step(uint64_t now_ns);

/* The game's thread. Serves one query, and more until the steady clock reaches `until_ns`. */
void lmsg_queries_serve(uint64_t until_ns);

#endif
