/* Files that are loaded once, shared, and watched for changes. Located as "resources". */
#ifndef ENGINE_RESOURCES_H
#define ENGINE_RESOURCES_H

#include "core/engine.h"
#include "core/problem.h"
#include "scripts/files.h"

struct resources;

/* Null on failure. The file stays valid until the resources are next refreshed. */
const struct file *resources_get(struct resources *resources, const char *name,
                                 struct problem *problem);

/* Reads again the files that have changed, and tells whether there were any. With `wait_for_calm` a
 * change counts only once two calls in a row have seen it, so a half-saved file is passed over. */
bool resources_refresh(struct resources *resources, bool wait_for_calm);

#endif
