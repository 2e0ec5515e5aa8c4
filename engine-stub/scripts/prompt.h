/* The `lua` command, whose globals last from one use to the next. */
#ifndef ENGINE_PROMPT_H
#define ENGINE_PROMPT_H

#include "scene/scene.h"
#include "scripts/sandbox.h"

#include <lmsg.h>

struct prompt {
    struct sandbox sandbox;
    struct scene *scene;
    lmsg_call *call; /* the command being run */
};

bool prompt_open(struct prompt *prompt, struct scene *scene, uint64_t seed,
                 struct problem *problem);
void prompt_close(struct prompt *prompt);

#endif
