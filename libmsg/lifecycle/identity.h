/* Who a run is and where it can be found: its name, its random id and its runtime folder. */
#ifndef LMSG_LIFECYCLE_IDENTITY_H
#define LMSG_LIFECYCLE_IDENTITY_H

#include "base/bounds.h"
#include "base/buffer.h"

typedef struct lmsg_identity {
    char name[LMSG_NAME_LIMIT + 1];
    char run[17];
    char *folder; /* null if it is unusable */
} lmsg_identity;

/* A null name or folder means the default. Returns 0 or a public error code. */
int lmsg_identity_create(lmsg_identity *identity, const char *name, const char *folder);
void lmsg_identity_free(lmsg_identity *identity);

#endif
