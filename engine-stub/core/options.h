/* The command line. */
#ifndef ENGINE_OPTIONS_H
#define ENGINE_OPTIONS_H

#include <stdint.h>

struct options {
    const char *name;
    const char *content; /* a folder of scripts, or null */
    uint64_t frames;     /* UINT64_MAX to run until told to quit */
    uint64_t seed;
    bool paused;
    bool fast;
    bool help;
};

extern const char options_usage[];

/* False after saying on standard error what is wrong. */
bool options_parse(struct options *options, int argc, char **argv);

#endif
