/* How the public calls report a mistake. */
#ifndef LMSG_CONTROL_REFUSE_H
#define LMSG_CONTROL_REFUSE_H

#include "base/buffer.h"

#define LMSG_NAME_ADVICE "use 1 to 255 letters, digits and any of _ . - +"

/* Logs `cannot ACTION "NAME": CAUSE` unless `error` is 0, frees `cause`, and returns `error`. An
 * empty cause stands for the error's own text. Hold no lock: logging may wait. */
int lmsg_refuse(int error, const char *action, const char *name, lmsg_buffer *cause);

/* Appends text between quotes, escaped, and shortened if it is long: for a user's word in an error.
 */
void lmsg_cite(lmsg_buffer *out, lmsg_slice text);

/* Appends the cited text and its cause, and returns LMSG_ERROR_INVALID. */
int lmsg_invalid(lmsg_buffer *error, lmsg_slice text, const char *cause);

#endif
