/* Run-time formats that have become sites, so that their calls need not format. Any thread. */
#ifndef LMSG_LOG_FORMATS_H
#define LMSG_LOG_FORMATS_H

#include "format/printf.h"
#include "log/log.h"

/* It lives as long as the process. */
typedef struct lmsg_format {
    const struct lmsg_format *next;
    const lmsg_site *text_site;
    const lmsg_site *site;
    lmsg_printf_types types;
    lmsg_slice text;
} lmsg_format;

/* A format on the channel and at the level of a TEXT site. Null unless it has been seen before, and
 * is within the limits: formats may be made on the fly, without end. */
const lmsg_format *lmsg_format_find(const lmsg_site *text_site, lmsg_slice text);

#endif
