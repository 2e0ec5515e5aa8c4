/* The physics module: movers and gravity give a body its velocity, and solid boxes stop it. */
#include "core/messages.h"
#include "core/modules.h"
#include "scene/scene.h"

#include <math.h>

constexpr float TOUCH = 0.001F; /* boxes this close count as touching, whatever the rounding */
constexpr float TOP_SPEED = 100.0F;
constexpr float FRICTION = 0.9F;
constexpr float WORLD_EDGE = 1000.0F;
constexpr float WORLD_BOTTOM = -10.0F;

struct bounds {
    float low[2], high[2];
};

struct physics {
    struct scene *scene;
    float gravity;
    size_t solid_count;
    struct solid {
        entity_id id;
        struct bounds bounds;
    } solids[SLOT_LIMIT]; /* gathered at the start of each step */
};

static struct bounds bounds_of(const struct view *view) {
    const struct position *at = view_get(view, POSITION);
    const struct box *box = view_get(view, BOX);
    return (struct bounds){{at->x, at->y}, {at->x + box->width, at->y + box->height}};
}

static void add_up_movers(const struct view *view, struct body *body, float gravity) {
    const struct walk *walk = view_get(view, WALK);
    struct dash *dash = view_get(view, DASH);
    struct jump *jump = view_get(view, JUMP);
    if (walk || dash) {
        body->vx = walk ? walk->speed * walk->direction : 0;
    } else if (body->grounded) {
        body->vx = fabsf(body->vx) > TOUCH ? body->vx * FRICTION : 0;
    }
    if (dash && dash->seconds > 0) {
        body->vx += dash->speed * dash->direction;
        dash->seconds = fmaxf(dash->seconds - STEP_SECONDS, 0);
    }
    if (jump && jump->wanted) {
        body->vy += body->grounded ? jump->speed : 0;
        jump->wanted = false;
    }
    body->vy += gravity * STEP_SECONDS;
    if (fabsf(body->vy) > TOP_SPEED) {
        body->vy = copysignf(TOP_SPEED, body->vy);
    }
}

/* Shortens `distance` to reach the first solid in the way, and returns that solid's id or 0. */
static entity_id sweep(const struct physics *physics, const struct view *view, enum axis along,
                       float *distance) {
    const struct bounds mover = bounds_of(view);
    const enum axis across = along == X ? Y : X;
    const bool forwards = *distance > 0;
    float room = fabsf(*distance);
    entity_id hit = 0;
    for (size_t i = 0; room > 0 && i < physics->solid_count; i++) {
        const struct bounds *solid = &physics->solids[i].bounds;
        const float gap = forwards ? solid->low[along] - mover.high[along]
                                   : mover.low[along] - solid->high[along];
        if (gap > -TOUCH && gap < room && mover.low[across] < solid->high[across] - TOUCH &&
            mover.high[across] > solid->low[across] + TOUCH) {
            room = gap;
            hit = physics->solids[i].id;
        }
    }
    *distance = forwards ? room : -room;
    return hit;
}

/* Only the first step of a contact is a Collision. */
static void move(const struct physics *physics, const struct view *view, enum axis along,
                 float *coordinate, float *speed) {
    struct body *body = view_get(view, BODY);
    float distance = *speed * STEP_SECONDS;
    const entity_id solid = sweep(physics, view, along, &distance);
    if (solid && !body->blocked[along]) {
        LMSG_PUBLISH(Collision, (Collision){.body = view->entity->id,
                                            .solid = solid,
                                            .speed = fabsf(*speed),
                                            .landing = along == Y && *speed < 0});
    }
    body->blocked[along] = solid != 0;
    *coordinate += distance;
    *speed = solid ? 0 : *speed;
}

static void step_body(const struct physics *physics, const struct view *view) {
    struct position *at = view_get(view, POSITION);
    struct body *body = view_get(view, BODY);
    add_up_movers(view, body, physics->gravity);
    const bool falling = body->vy < 0;
    move(physics, view, X, &at->x, &body->vx);
    move(physics, view, Y, &at->y, &body->vy);
    body->grounded = falling && body->blocked[Y];
    if (at->y < WORLD_BOTTOM || at->y > WORLD_EDGE || fabsf(at->x) > WORLD_EDGE) {
        LMSG_WARN("physics", "%s %u left the world at %.1f, %.1f", view->entity->prefab,
                  view->entity->id, (double)at->x, (double)at->y);
        scene_destroy(physics->scene, view->entity);
    }
}

static void step(void *state) {
    struct physics *physics = state;
    const uint32_t shaped = HAS(POSITION) | HAS(BOX);
    physics->solid_count = 0;
    for (struct view view = scene_view(physics->scene, shaped | HAS(SOLID)); view_next(&view);) {
        physics->solids[physics->solid_count++] = (struct solid){view.entity->id, bounds_of(&view)};
    }
    for (struct view view = scene_view(physics->scene, shaped | HAS(BODY)); view_next(&view);) {
        step_body(physics, &view);
    }
}

static bool start(void *state, struct engine *engine, struct problem *) {
    struct physics *physics = state;
    physics->scene = engine_locate(engine, "scene");
    physics->gravity = -9.8F;
    LMSG_BIND("physics.gravity", physics->gravity, "-50..50", "vertical acceleration, in m/s^2");
    return true;
}

const struct module physics_module = {
    .name = "physics", .state_size = sizeof(struct physics), .start = start, .step = step};
