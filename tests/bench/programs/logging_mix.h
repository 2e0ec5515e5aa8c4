/* A game's log: many call sites, taken at random, with unpredictable numbers and strings. The
 * includer defines LOG(printf format, brace format, arguments...). */
#ifndef BENCH_LOGGING_MIX_H
#define BENCH_LOGGING_MIX_H

#include <stdint.h>

static const char *const MIX_WORDS[] = {
    "ok",
    "orc",
    "crate",
    "walker",
    "lava pit",
    "player one",
    "turret.north",
    "Sergeant Okonkwo",
    "idle",
    "10.0.3.17:27960",
    "maps/harbour_night.bsp",
    "sounds/steps/gravel_03.ogg",
    "shaders/deferred/lighting_clustered.frag",
    "the connection was reset by its peer",
    "textures/environment/forest/bark_oak_weathered_2048_normal.ktx2",
    "could not find a path because the destination lies on a part of the mesh that is cut off",
};

static inline uint64_t mix_next(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *state ^ *state >> 29;
}

/* One message. */
static void log_mix(uint64_t *state) {
    const uint64_t a = mix_next(state);
    const uint64_t b = mix_next(state);
    const int id = (int)(a >> 8 & 0xFFFFF) >> (b & 15);
    const int change = (int)(b >> 8 & 0x7FF) - 1024;
    const unsigned bits = (unsigned)(a >> 24);
    const unsigned long long big = b >> (a >> 40 & 31);
    const double x = (double)(int32_t)(a >> 20) / 1048576.7;
    const double y = (double)(int32_t)(b >> 28) / 73000000.1;
    const double ratio = (double)(b >> 44) / 1048576.3;
    const char *word = MIX_WORDS[a >> 50 & 15];
    const char *other = MIX_WORDS[b >> 4 & 15];
    const void *address = (const void *)(uintptr_t)(a >> 17);
    /* clang-format off */
    switch (a >> 59) {
    case 0: LOG("frame begins", "frame begins"); break;
    case 1: LOG("entity %d spawned", "entity {} spawned", id); break;
    case 2: LOG("agent %d stuck at %.1f, %.1f", "agent {} stuck at {:.1f}, {:.1f}", id, x, y); break;
    case 3: LOG("loaded %s in %.2f ms", "loaded {} in {:.2f} ms", word, ratio * 40); break;
    case 4: LOG("%s hit %s for %d", "{} hit {} for {}", word, other, change); break;
    case 5: LOG("packet %u, checksum %08x", "packet {}, checksum {:08x}", bits >> 12, bits); break;
    case 6: LOG("allocated %llu bytes at %p", "allocated {} bytes at {}", big, address); break;
    case 7: LOG("%-20s %6d", "{:<20} {:6d}", word, id); break;
    case 8: LOG("position %f %f %f", "position {:f} {:f} {:f}", x, y, ratio); break;
    case 9: LOG("health %+d, now %3d", "health {:+d}, now {:3d}", change, id & 127); break;
    case 10: LOG("state %s -> %s", "state {} -> {}", word, other); break;
    case 11: LOG("solver error %g after %d steps", "solver error {:g} after {} steps", ratio / 50, id & 63); break;
    case 12: LOG("key '%c' pressed", "key '{}' pressed", (char)('a' + (id & 15))); break;
    case 13: LOG("clock %02d:%02d.%03d", "clock {:02d}:{:02d}.{:03d}", id & 31, change & 31, id & 511); break;
    case 14: LOG("draw calls %5u, triangles %9u", "draw calls {:5d}, triangles {:9d}", bits >> 20, bits >> 8); break;
    case 15: LOG("%s", "{}", word); break;
    case 16: LOG("cache %5.1f%% full", "cache {:5.1f}% full", ratio * 100); break;
    case 17: LOG("body %d touches body %d, depth %.4f", "body {} touches body {}, depth {:.4f}", id, change & 1023, ratio); break;
    case 18: LOG("handle %#x released", "handle {:#x} released", bits | 1); break;
    case 19: LOG("the audio device ran out of samples and was restarted", "the audio device ran out of samples and was restarted"); break;
    case 20: LOG("client %d (%s) timed out after %u ms", "client {} ({}) timed out after {} ms", id & 63, word, bits >> 18); break;
    case 21: LOG("velocity (%8.3f, %8.3f)", "velocity ({:8.3f}, {:8.3f})", x, y); break;
    case 22: LOG("asset %016llx is %.12s", "asset {:016x} is {:.12}", big, word); break;
    case 23: LOG("tile %d,%d cost %d", "tile {},{} cost {}", change, id & 4095, id >> 12); break;
    case 24: LOG("energy drift %e", "energy drift {:e}", y / 1000); break;
    case 25: LOG("queue %u of %u", "queue {} of {}", bits & 255, bits >> 22); break;
    case 26: LOG("script %s line %d: %s", "script {} line {}: {}", word, id & 1023, other); break;
    case 27: LOG("%12s took %7.2f us", "{:>12} took {:7.2f} us", word, ratio * 900); break;
    case 28: LOG("score %llu", "score {}", big >> 24); break;
    case 29: LOG("light %d: colour %02x%02x%02x, range %.0f", "light {}: colour {:02x}{:02x}{:02x}, range {:.0f}", id, bits & 255, bits >> 8 & 255, bits >> 24, x); break;
    case 30: LOG("timer %d fired %d ticks late", "timer {} fired {} ticks late", id, change); break;
    default: LOG("unit %d of %s moves from %.2f,%.2f by %d", "unit {} of {} moves from {:.2f},{:.2f} by {}", id, word, x, y, change); break;
    }
    /* clang-format on */
}

#endif
