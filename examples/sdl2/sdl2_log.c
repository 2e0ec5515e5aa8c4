/* Routes SDL2's log into libmsg.
 *
 *     cc sdl2_log.c $(pkg-config --cflags --libs libmsg sdl2) */
#include <SDL2/SDL.h>
#include <lmsg.h>

static const char *channel_of(int category) {
    static const char *const channels[] = {
        [SDL_LOG_CATEGORY_APPLICATION] = "game",  [SDL_LOG_CATEGORY_ERROR] = "sdl.error",
        [SDL_LOG_CATEGORY_ASSERT] = "sdl.assert", [SDL_LOG_CATEGORY_SYSTEM] = "sdl.system",
        [SDL_LOG_CATEGORY_AUDIO] = "sdl.audio",   [SDL_LOG_CATEGORY_VIDEO] = "sdl.video",
        [SDL_LOG_CATEGORY_RENDER] = "sdl.render", [SDL_LOG_CATEGORY_INPUT] = "sdl.input"};
    return (size_t)category < SDL_arraysize(channels) ? channels[category] : "game";
}

static void SDLCALL forward(void *, int category, SDL_LogPriority priority, const char *text) {
    /* SDL has the same six levels, from verbose to critical. */
    const int level = LMSG_LEVEL_TRACE + (int)(priority - SDL_LOG_PRIORITY_VERBOSE);
    lmsg_write(level, channel_of(category), text, strlen(text));
}

int main([[maybe_unused]] int argc, [[maybe_unused]] char **argv) {
    lmsg_start(&(lmsg_config){.name = "sdl2-game"});
    SDL_LogSetOutputFunction(forward, nullptr);
    SDL_LogSetAllPriority(SDL_LOG_PRIORITY_VERBOSE); /* the console does the filtering */

    SDL_Log("loaded %d levels", 3);
    SDL_LogWarn(SDL_LOG_CATEGORY_AUDIO, "no output device");
    lmsg_stop();
    return 0;
}
