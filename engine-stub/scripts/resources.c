/* The resources module keeps each file once, and counts its loads and uses. */
#include "scripts/resources.h"

#include "core/messages.h"
#include "core/modules.h"

#include <stdio.h>

enum {
    RESOURCE_LIMIT = 64
};

struct resource {
    char name[64];
    struct file file;
    struct file last_seen; /* a change that has yet to calm down */
    uint32_t loads, uses;
};

struct resources {
    const char *folder;
    size_t count;
    struct resource all[RESOURCE_LIMIT];
};

static void load(struct resource *resource, struct file file) {
    file_free(&resource->file);
    resource->file = file;
    if (!file.error) {
        resource->loads++;
        LMSG_PUBLISH(ResourceLoaded, (ResourceLoaded){resource->name, file.size, file.built_in});
    }
}

/* A file that cannot be read is kept too, so that it is watched until it can. */
static struct resource *find_or_load(struct resources *resources, const char *name) {
    for (size_t i = 0; i < resources->count; i++) {
        if (strcmp(resources->all[i].name, name) == 0) {
            return &resources->all[i];
        }
    }
    if (resources->count == RESOURCE_LIMIT || strlen(name) >= sizeof resources->all[0].name) {
        return nullptr;
    }
    struct resource *resource = &resources->all[resources->count++];
    snprintf(resource->name, sizeof resource->name, "%s", name);
    load(resource, file_read(resources->folder, name));
    return resource;
}

const struct file *resources_get(struct resources *resources, const char *name,
                                 struct problem *problem) {
    struct resource *resource = find_or_load(resources, name);
    if (!resource || resource->file.error) {
        refuse(problem, "%s: %s", name,
               resource ? resource->file.error : "past the limit of 64 files with 63-byte names");
        return nullptr;
    }
    resource->uses++;
    return &resource->file;
}

bool resources_refresh(struct resources *resources, bool wait_for_calm) {
    bool changed = false;
    for (size_t i = 0; resources->folder && i < resources->count; i++) {
        struct resource *resource = &resources->all[i];
        struct file file = file_read(resources->folder, resource->name);
        const bool calm = !wait_for_calm || file_equal(&file, &resource->last_seen);
        file_free(&resource->last_seen);
        if (calm && !file_equal(&file, &resource->file)) {
            load(resource, file);
            changed = true;
        } else {
            resource->last_seen = file;
        }
    }
    return changed;
}

static void list(lmsg_call *call, void *user) {
    const struct resources *resources = user;
    lmsg_print(call, "%-16s %7s %5s %5s  %s", "name", "bytes", "loads", "uses", "from");
    for (size_t i = 0; i < resources->count; i++) {
        const struct resource *resource = &resources->all[i];
        const char *from = resource->file.built_in ? "built in" : resources->folder;
        lmsg_print(call, "%-16s %7zu %5u %5u  %s", resource->name, resource->file.size,
                   resource->loads, resource->uses,
                   resource->file.error ? resource->file.error : from);
    }
}

static bool start(void *state, struct engine *engine, struct problem *problem) {
    struct resources *resources = state;
    resources->folder = engine->options.content;
    lmsg_add_command("resources", "", "List the files that are loaded", list, nullptr, resources);
    return !resources->folder || folder_exists(resources->folder) ||
           refuse(problem, "--content needs a folder, and \"%s\" is not one", resources->folder);
}

static void stop(void *state) {
    struct resources *resources = state;
    for (size_t i = 0; i < resources->count; i++) {
        file_free(&resources->all[i].file);
        file_free(&resources->all[i].last_seen);
    }
}

const struct module resources_module = {
    .name = "resources", .state_size = sizeof(struct resources), .start = start, .stop = stop};
