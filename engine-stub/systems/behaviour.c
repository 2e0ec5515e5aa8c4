/* The walkers' behaviour tree: wait, pick a direction, then walk or, if that fails, hop. */
#include "systems/behaviour.h"

#include <assert.h>
#include <lmsg.h>

enum status {
    RUNNING,
    SUCCESS,
    FAILURE
};

struct mind {
    const struct view *walker;
    struct brain *brain;
    struct walk *walk;
    uint64_t *random;
};

/* A leaf acts. A branch runs its children in turn for as long as they end in `go_on`, which makes
 * it a sequence (SUCCESS) or a selector (FAILURE). */
struct node {
    enum status (*act)(const struct mind *mind);
    enum status go_on;
    const struct node *children;
    size_t child_count;
};

static float random_between(uint64_t *random, float low, float high) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*random >> 40) / (float)(1 << 24);
}

/* Lets an action last for a random time. */
static enum status last_for(const struct mind *mind, float shortest, float longest) {
    if (mind->brain->seconds <= 0) {
        mind->brain->seconds = random_between(mind->random, shortest, longest);
    }
    mind->brain->seconds -= STEP_SECONDS;
    return mind->brain->seconds > 0 ? RUNNING : SUCCESS;
}

static enum status wait(const struct mind *mind) {
    mind->walk->direction = 0;
    return last_for(mind, 0, mind->brain->patience);
}

static enum status pick_direction(const struct mind *mind) {
    const bool left = random_between(mind->random, -1, 1) < 0;
    mind->walk->direction = left ? -1 : 1;
    LMSG_DEBUG("ai.path", "%s %u heads %s", mind->walker->entity->prefab, mind->walker->entity->id,
               left ? "left" : "right");
    return SUCCESS;
}

static enum status walk(const struct mind *mind) {
    const struct body *body = view_get(mind->walker, BODY);
    const struct position *at = view_get(mind->walker, POSITION);
    if (!body->blocked[X]) {
        return last_for(mind, 1, 4);
    }
    LMSG_INFO("ai.path", "%s %u stuck at %.1f, %.1f", mind->walker->entity->prefab,
              mind->walker->entity->id, (double)at->x, (double)at->y);
    mind->brain->seconds = 0;
    return FAILURE;
}

static enum status hop(const struct mind *mind) {
    struct jump *jump = view_get(mind->walker, JUMP);
    if (!jump) {
        return FAILURE;
    }
    jump->wanted = mind->brain->seconds <= 0;
    return last_for(mind, 1, 2);
}

static const struct node get_ahead[] = {{.act = walk}, {.act = hop}};
static const struct node wander[] = {
    {.act = wait},
    {.act = pick_direction},
    {.go_on = FAILURE, .children = get_ahead, .child_count = COUNT_OF(get_ahead)}};
static const struct node root = {
    .go_on = SUCCESS, .children = wander, .child_count = COUNT_OF(wander)};

static enum status run(const struct node *node, const struct mind *mind, size_t depth) {
    if (node->act) {
        return node->act(mind);
    }
    enum status status = node->go_on;
    size_t child = mind->brain->path[depth];
    while (status == node->go_on && child < node->child_count) {
        status = run(&node->children[child++], mind, depth + 1);
    }
    mind->brain->path[depth] = status == RUNNING ? (uint8_t)(child - 1) : 0;
    return status;
}

void behave(const struct view *walker, uint64_t *random) {
    struct brain *brain = view_get(walker, BRAIN);
    assert(brain);
    run(&root, &(struct mind){walker, brain, view_get(walker, WALK), random}, 0);
}

void behaviour_reset(const struct view *walker) {
    struct brain *brain = view_get(walker, BRAIN);
    struct walk *legs = view_get(walker, WALK);
    *brain = (struct brain){.patience = brain->patience};
    legs->direction = 0;
}
