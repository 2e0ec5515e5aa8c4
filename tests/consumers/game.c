/* A game that uses a log call, a type, a variable and a command. It is both C11 and C++17. */
#include <lmsg.h>
#include <stdio.h>

typedef struct Scored {
    int32_t points;
    char player[16];
} Scored;
LMSG_TYPE(Scored, LMSG_LEVEL_INFO, "rules", "Somebody scored", LMSG_FIELD(points, "how many"),
          LMSG_FIELD(player, "who"));

static int32_t total;
static int32_t bonus;

static void on_scored(const Scored *scored, void *user) {
    (void)user;
    total += scored->points + bonus;
}

static void score(lmsg_call *call, void *user) {
    const Scored scored = {(int32_t)lmsg_arg_int(call, "points"), "red"};
    (void)user;
    LMSG_PUBLISH(Scored, scored);
}

int main(void) {
    if (lmsg_start(NULL) != 0) {
        return 1;
    }
    LMSG_BIND("rules.bonus", bonus, "0..10", "added to every score");
    LMSG_LISTEN(Scored, on_scored, NULL);
    lmsg_add_command("score", "points:int32", "Score some points", score, NULL, NULL);
    if (lmsg_run("set rules.bonus 2; score 30; send Scored points=8", NULL, NULL) != 0) {
        return 1;
    }
    lmsg_frame();
    LMSG_INFO("rules", "%s has %d points after %.1f s", "red", total, 1.5);
    LMSG_PLOT("total", total);
    lmsg_flush();
    lmsg_stop();
    printf("%d\n", total);
    return 0;
}
