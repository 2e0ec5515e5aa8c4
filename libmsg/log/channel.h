/* A channel as the log calls see it. log/channels.h is for setting and listing levels. */
#ifndef LMSG_LOG_CHANNEL_H
#define LMSG_LOG_CHANNEL_H

#include "base/level.h"
#include "log/log.h"
#include "platform/platform.h"

/* It lives as long as the process. */
typedef struct lmsg_channel {
    const lmsg_site *_Atomic text_sites[LMSG_LEVEL_COUNT]; /* of lmsg_write, made on first use */
    struct lmsg_channel *next_in_bucket;
    _Atomic uint8_t threshold;
    lmsg_slice name; /* terminated too */
} lmsg_channel;

/* Takes no lock unless the channel is new. Null if memory ran out, or it is new in a forked child.
 */
lmsg_channel *lmsg_channel_find(lmsg_slice name);

/* For the fork handlers. */
extern lmsg_mutex lmsg_channels_lock;

#endif
