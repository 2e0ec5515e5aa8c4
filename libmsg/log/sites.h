/* The site table, as the formatter and the recorder see it. Registering is in log/log.h. */
#ifndef LMSG_LOG_SITES_H
#define LMSG_LOG_SITES_H

#include "log/log.h"
#include "log/recorder.h"
#include "platform/platform.h"

/* As lmsg_site_register, for a log call that passes this many words. */
const lmsg_site *lmsg_site_register_call(const lmsg_definition *definition,
                                         uint32_t argument_count);

/* Gives a site's definition, which lives as long as the process. False if there is no such site. */
bool lmsg_sites_get(uint32_t id, lmsg_definition *definition);

/* Copies every site, present and future, into a recorder; null ends that. */
void lmsg_sites_mirror(lmsg_recorder *recorder);

/* For the fork handlers. */
extern lmsg_mutex lmsg_sites_lock;

#endif
