/* A module can be swapped for a test's own, which finds the others through the locator. */
#include "unit.h"

#include "scene/scene.h"

struct lift {
    struct scene *scene;
};

static bool start_lift(void *state, struct engine *engine, struct problem *) {
    struct lift *lift = state;
    lift->scene = engine_locate(engine, "scene");
    return true;
}

static void step_lift(void *state) {
    const struct lift *lift = state;
    for (struct view view = scene_view(lift->scene, HAS(BODY)); view_next(&view);) {
        struct position *at = view_get(&view, POSITION);
        at->y += 1;
    }
}

static void physics_can_be_swapped(void **) {
    static const struct module lift = {.name = "physics",
                                       .state_size = sizeof(struct lift),
                                       .start = start_lift,
                                       .step = step_lift};
    struct engine engine;
    struct problem problem;
    engine_init(&engine, &(struct options){.frames = 10, .fast = true});
    assert_true(engine_provide(&engine, &lift));
    assert_true(engine_start(&engine, &problem));
    assert_null(engine_locate(&engine, "renderer"));

    struct scene *scene = engine_locate(&engine, "scene");
    const struct entity *crate = scene_spawn(scene, "crate", (struct position){9, 5}, &problem);
    engine_run(&engine);
    const struct position *at = scene_get(scene, crate, POSITION);
    assert_true(at->y == 15);
    engine_stop(&engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(physics_can_be_swapped)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
