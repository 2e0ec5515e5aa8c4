/* Publishing: a message becomes a record, and goes on the bus if anyone listens. Any thread. */
#ifndef LMSG_CONTROL_PUBLISH_H
#define LMSG_CONTROL_PUBLISH_H

#include "control/types.h"

/* Publishes for the `send` command. Returns 0 or an error. */
int lmsg_publish_sent(lmsg_type *type, const void *message);

/* Registers the type Plot, if that has not been done. Returns 0 or an error. */
int lmsg_plot_declare(void);

#endif
