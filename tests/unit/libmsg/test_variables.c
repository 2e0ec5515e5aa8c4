/* Variables, through the commands that users have for them. */
#include "replies.h"

typedef enum quality {
    LOW,
    HIGH = 4,
    ULTRA
} quality;

static struct settings {
    bool vsync;
    int8_t small;
    uint64_t seed;
    int64_t score;
    float gravity;
    double scale;
    char name[12];
    quality shadows;
    struct {
        float x, y, z;
    } sun;
    uint16_t size[2];
} game;

static const struct settings defaults = {true, 0,     1,    0,         -9.8F,
                                         1,    "Ada", HIGH, {0, 1, 0}, {640, 480}};
static int frames_drawn;
static int changes;

static void count_change(const char *name, void *user) {
    assert_string_equal(name, "physics.gravity");
    ++*(int *)user;
}

static int bind_all(void **) {
    game = defaults;
    return LMSG_BIND("vsync", game.vsync, "", "") || LMSG_BIND("small", game.small, "", "") ||
           LMSG_BIND("seed", game.seed, "..18446744073709551614", "") ||
           LMSG_BIND("score", game.score, "", "") ||
           LMSG_BIND_WATCHED("physics.gravity", game.gravity, "-50..0.1", "pull", count_change,
                             &changes) ||
           LMSG_BIND("scale", game.scale, "", "") || LMSG_BIND("name", game.name, "", "") ||
           LMSG_BIND("shadows", game.shadows, "low|high=4|ultra", "") ||
           LMSG_BIND("sun", game.sun, "float", "") || LMSG_BIND("size", game.size, "1..", "") ||
           LMSG_BIND("drawn", frames_drawn, "read-only", "");
}

static int restore_defaults(void **) {
    game = defaults;
    return 0;
}

static void get_prints_just_the_value(void **) {
    game.score = INT64_MIN;
    assert_prints(
        "get vsync; get score; get PHYSICS.gravity; get name; get shadows; get sun; get size",
        "true\n-9223372036854775808\n-9.8\nAda\nhigh\n0,1,0\n640,480\n");
    assert_prints("help physics.gravity",
                  "physics.gravity is a variable: float -50..0.1, default -9.8\npull\n");
    assert_prints("set physics.gravity 0.1; vars phys", "physics.gravity  0.1  changed  pull\n");
}

static void set_toggle_and_reset_change_the_games_memory(void **) {
    assert_prints("set sun 1,2,3; set name value=\"a b\"; set small -5", "");
    assert_true(game.sun.z == 3);
    assert_string_equal(game.name, "value=a b");
    assert_int_equal(game.small, -5);
    assert_prints("toggle vsync; toggle shadows; toggle shadows", "false\nultra\nlow\n");
    assert_false(game.vsync);
    assert_prints("reset name; reset shadows", "");
    assert_string_equal(game.name, "Ada");
    assert_int_equal(game.shadows, HIGH);

    changes = 0;
    assert_prints("set physics.gravity -1; set physics.gravity -1; reset physics.gravity", "");
    assert_int_equal(changes, 2);
}

static void a_bad_value_changes_nothing(void **) {
    assert_refused("set physics.gravity 1",
                   "physics.gravity: \"1\" is out of range; use float -50..0.1");
    assert_refused("set physics.gravity nan", "out of range");
    assert_refused("set seed 18446744073709551615", "out of range");
    assert_refused("set small 128", "small: \"128\" is out of range");
    assert_refused("set size 5,0", "out of range");
    assert_refused("set sun 1,2", "sun: ");
    assert_refused("set name 123456789012", "name: ");
    assert_refused("set shadows ?9", "use low|high|ultra");
    assert_refused("set drawn 1", "drawn is read-only");
    assert_refused("reset drawn", "read-only");
    assert_refused("toggle scale", "neither a bool nor an enum");
    assert_refused("set physics.gravty 1",
                   "no variable \"physics.gravty\"; did you mean \"physics.gravity\"?");
    assert_refused("get physics.gravty", "no variable");
    assert_refused("scale 2", "that is a variable; use get or set");
    assert_refused("vars --change", "usage: vars [--changed] [PREFIX]");
    frames_drawn++;
    assert_prints("vars --changed", "");
}

static void randomise(uint64_t *seed) {
    unsigned char *bytes = (unsigned char *)&game;
    for (size_t i = 0; i < sizeof game; i++) {
        bytes[i] = (unsigned char)(random_below(seed, 4) ? random_next(seed)
                                                         : 0xFF * random_below(seed, 2));
    }
    game.vsync = random_below(seed, 2);
    game.seed -= game.seed == UINT64_MAX;
    game.gravity = -(float)random_below(seed, 5000000) / 1e5F;
    game.name[random_below(seed, sizeof game.name)] = '\0';
    game.shadows = random_below(seed, 2) ? LOW : ULTRA;
    game.size[0] |= 1;
    game.size[1] |= 1;
}

#define assert_same(field) assert_memory_equal(&game.field, &wanted.field, sizeof game.field)

static void changed_variables_are_restored_bit_for_bit(void **) {
    uint64_t seed = 7;
    for (int round = 0; round < 1000; round++) {
        randomise(&seed);
        const struct settings wanted = game;
        reply script = *run_line("vars --changed");
        game = defaults;
        for (char *line = strtok(script.output, "\n"); line; line = strtok(nullptr, "\n")) {
            assert_prints(line, "");
        }
        assert_same(vsync);
        assert_same(small);
        assert_same(seed);
        assert_same(score);
        assert_same(gravity);
        assert_same(scale);
        assert_same(shadows);
        assert_same(sun);
        assert_same(size);
        assert_string_equal(game.name, wanted.name);
    }
}

static void define_makes_a_variable(void **) {
    assert_prints("define my.a 5; define my.b \"5\"; define my.c true; define my.d 0.5", "");
    assert_prints("define my.e x|y y; set my.a 6; set my.b five; toggle my.e", "x\n");
    assert_refused("set my.a five", "my.a: ");
    assert_prints("vars --changed my.", "define my.a int64 5\nset my.a 6\n"
                                        "define my.b string \"5\"\nset my.b \"five\"\n"
                                        "define my.c bool true\ndefine my.d double 0.5\n"
                                        "define my.e x|y y\nset my.e x\n");
    assert_prints("define my.a float[2] 1,2; get my.a", "1,2\n");
    assert_refused("define scale 3", "the game has a variable scale already");
    assert_refused("define my.f int:0..1 2", "out of range");
    assert_refused("define \"a b\" 1", "is no name");
    assert_refused("define my.f", "value is missing; usage: define NAME [KIND] VALUE");
    assert_refused("get my.f", "no variable");
}

static void an_array_that_is_bound_full_may_be_set_full(void **) {
    char tag[4] = {'R', 'I', 'F', 'F'};
    assert_int_equal(LMSG_BIND("tag", tag, "", ""), 0);
    assert_prints("set tag WAVE; vars --changed tag", "set tag \"WAVE\"\n");
    assert_memory_equal(tag, "WAVE", sizeof tag);
    assert_refused("set tag WAVES", "too long");
    lmsg_unbind("tag");
}

static void unbind_itself(const char *name, void *user) {
    *(int *)user = lmsg_unbind(name) + 1;
}

static void binding_is_checked_and_can_be_undone(void **) {
    const char *pointer = "";
    assert_int_equal(LMSG_BIND("SCALE", game.scale, "", ""), LMSG_ERROR_EXISTS);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): binding a pointer is the mistake under test. */
    assert_int_equal(LMSG_BIND("p", pointer, "", ""), LMSG_ERROR_INVALID);
    assert_int_equal(LMSG_BIND("p", game.sun, "", ""), LMSG_ERROR_INVALID);
    assert_int_equal(LMSG_BIND("p", game.sun, "double", ""), LMSG_ERROR_INVALID);
    assert_int_equal(LMSG_BIND("p", game.sun, "string", ""), LMSG_ERROR_INVALID);
    assert_int_equal(LMSG_BIND("", game.scale, "", ""), LMSG_ERROR_INVALID);

    int brief = 0;
    int unbound = 0;
    assert_int_equal(LMSG_BIND_WATCHED("brief", brief, "", "", unbind_itself, &unbound), 0);
    assert_refused("set brief 1; set brief 2", "no variable");
    assert_int_equal(brief, 1);
    assert_int_equal(unbound, 1);
    assert_int_equal(lmsg_unbind("brief"), LMSG_ERROR_NOT_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(get_prints_just_the_value, restore_defaults),
        cmocka_unit_test_setup(set_toggle_and_reset_change_the_games_memory, restore_defaults),
        cmocka_unit_test_setup(a_bad_value_changes_nothing, restore_defaults),
        cmocka_unit_test_setup(changed_variables_are_restored_bit_for_bit, restore_defaults),
        cmocka_unit_test_setup(define_makes_a_variable, restore_defaults),
        cmocka_unit_test_setup(an_array_that_is_bound_full_may_be_set_full, restore_defaults),
        cmocka_unit_test_setup(binding_is_checked_and_can_be_undone, restore_defaults),
    };
    return cmocka_run_group_tests(tests, bind_all, nullptr);
}
