// A C++ game: a type in a namespace, scoped enums, lambdas, and registering from a constructor.
#include <lmsg.h>

#include <array>
#include <chrono>
#include <string>
#include <thread>

namespace combat {

enum class Element : uint8_t {
    fire,
    ice
};

struct Damage {
    uint32_t target = 0;
    float amount = 0;
    Element element = Element::fire;
    std::array<float, 2> at = {};
    const char *cause = "";
};
LMSG_TYPE(Damage, LMSG_LEVEL_DEBUG, "combat", "An entity gets hurt", LMSG_FIELD(target, "who"),
          LMSG_FIELD(amount, ""), LMSG_FIELD_AS(element, "fire|ice", ""),
          LMSG_FIELD_AS(at, "float", ""), LMSG_FIELD(cause, ""));

} // namespace combat

namespace {

struct Game {
    float health = 100;
    bool running = true;
    combat::Element weakness = combat::Element::ice;
    char name[16] = "hero";

    Game() {
        LMSG_BIND("health", health, "0..100", "hit points");
        LMSG_BIND("running", this->running, "", "");
        LMSG_BIND("weakness", weakness, "fire|ice", "");
        LMSG_BIND_WATCHED(
            "name", name, "", "",
            [](const char *, void *user) {
                LMSG_INFO("game", "now %s", static_cast<Game *>(user)->name);
            },
            this);
        LMSG_LISTEN(combat::Damage, hurt, this);
        lmsg_add_command(
            "burn", "[amount:float]=5", "",
            [](lmsg_call *call, void *) {
                const std::string cause = "a " + std::string(lmsg_call_word(call, 0));
                LMSG_PUBLISH(combat::Damage, {1,
                                              lmsg_arg_float(call, "amount"),
                                              combat::Element::fire,
                                              {1, 2},
                                              cause.c_str()});
            },
            nullptr, nullptr);
    }

    ~Game() {
        LMSG_UNLISTEN(combat::Damage, hurt, this);
        for (const char *variable : {"health", "running", "weakness", "name"}) {
            lmsg_unbind(variable);
        }
    }

    static void hurt(const combat::Damage *damage, void *user) {
        Game &game = *static_cast<Game *>(user);
        game.health -= damage->amount * (damage->element == game.weakness ? 2.0F : 1.0F);
        LMSG_PLOT("health", game.health);
    }
} game; // NOLINT(bugprone-throwing-static-initialization): games do it

} // namespace

int main() {
    lmsg_start(nullptr);
    while (game.running) {
        lmsg_frame();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}
