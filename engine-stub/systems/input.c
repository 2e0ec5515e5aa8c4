/* The input module steers the player. With no window to read, it waves a make-believe mouse. */
#include "core/messages.h"
#include "core/modules.h"
#include "scene/scene.h"

#include <math.h>

constexpr float DASH_SECONDS = 0.25F;

struct input {
    const struct engine *engine;
    struct scene *scene;
    char player_name[256];
    int32_t pointer[2];
};

static void steer(const struct view *player, enum key key) {
    struct walk *walk = view_get(player, WALK);
    struct dash *dash = view_get(player, DASH);
    struct jump *jump = view_get(player, JUMP);
    const float direction = key == KEY_LEFT ? -1.0F : key == KEY_RIGHT ? 1.0F : 0.0F;
    if (walk && (direction != 0 || key == KEY_DOWN)) {
        walk->direction = direction;
    }
    if (dash && direction != 0) {
        dash->direction = direction;
    }
    if (dash && key == KEY_SPACE) {
        dash->seconds = DASH_SECONDS;
    }
    if (jump && key == KEY_UP) {
        jump->wanted = true;
    }
}

static void on_key(const KeyPressed *pressed, void *user) {
    const struct input *input = user;
    for (struct view view = scene_view(input->scene, HAS(PLAYER)); view_next(&view);) {
        steer(&view, pressed->key);
    }
}

static void on_mouse(const MouseMoved *moved, void *user) {
    struct input *input = user;
    input->pointer[0] = moved->x;
    input->pointer[1] = moved->y;
}

static void on_renamed([[maybe_unused]] const char *variable, void *user) {
    const struct input *input = user;
    LMSG_INFO("input", "the player answers to %s", input->player_name);
}

static bool start(void *state, struct engine *engine, struct problem *) {
    struct input *input = state;
    *input = (struct input){
        .engine = engine, .scene = engine_locate(engine, "scene"), .player_name = "player"};
    LMSG_LISTEN(KeyPressed, on_key, input);
    LMSG_LISTEN(MouseMoved, on_mouse, input);
    LMSG_BIND_WATCHED("player.name", input->player_name, "", "what the player is called",
                      on_renamed, input);
    LMSG_BIND("input.pointer", input->pointer, "read-only", "where the mouse is, in pixels");
    return true;
}

static void step(void *state) {
    const struct input *input = state;
    const double seconds = (double)input->engine->tick / STEPS_PER_SECOND;
    LMSG_PUBLISH(MouseMoved, (MouseMoved){.x = (int32_t)(640 + 600 * sin(seconds * 0.7)),
                                          .y = (int32_t)(360 + 300 * sin(seconds * 1.1))});
}

const struct module input_module = {
    .name = "input", .state_size = sizeof(struct input), .start = start, .step = step};
