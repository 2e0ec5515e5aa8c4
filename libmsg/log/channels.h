/* Channels, and the lowest level that each records. Any thread. */
#ifndef LMSG_LOG_CHANNELS_H
#define LMSG_LOG_CHANNELS_H

#include "base/buffer.h"

#include <stdatomic.h>

/* A channel's threshold, which lives as long as the process. Adds the channel if it is new. Null if
 * memory ran out. */
const _Atomic uint8_t *lmsg_channel_threshold(lmsg_slice name);

/* Sets the level of a channel and of all below it, present or future. The empty name means every
 * channel. False if memory ran out. */
bool lmsg_channels_set(lmsg_slice name, uint8_t level);

/* The level that a channel of this name has, or would have. */
uint8_t lmsg_channels_get(lmsg_slice name);

/* Applies a list such as "info,physics=trace". A bad one changes nothing and fills `error`. */
bool lmsg_channels_configure(lmsg_slice list, lmsg_buffer *error);

/* Visits the channels in order of name. `visit` must not log. */
void lmsg_channels_each(void (*visit)(lmsg_slice name, uint8_t level, void *user), void *user);

#endif
