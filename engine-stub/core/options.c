/* Reads the command line. */
#include "core/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

const char options_usage[] =
    "usage: engine-stub [OPTION]...\n"
    "A small headless game to attach msgcon to.\n"
    "  --name NAME    what consoles call it (engine-stub)\n"
    "  --frames N     exit after N frames\n"
    "  --seed N       repeat the run that had this seed\n"
    "  --paused       wait at frame 0 for \"step\" or \"resume\"\n"
    "  --fast         run without sleeping\n"
    "  --content DIR  take scripts from DIR, and reload them when they are saved\n";

static bool parse_number(const char *option, const char *text, uint64_t *number) {
    char *end = nullptr;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno) {
        fprintf(stderr, "engine-stub: %s needs a whole number, not \"%s\"\n", option, text);
        return false;
    }
    return true;
}

static bool take(struct options *options, int option, const char *value) {
    switch (option) {
    case 'n':
        options->name = value;
        return true;
    case 'c':
        options->content = value;
        return true;
    case 'f':
        return parse_number("--frames", value, &options->frames);
    case 's':
        return parse_number("--seed", value, &options->seed);
    case 'p':
        return options->paused = true;
    case 'F':
        return options->fast = true;
    case 'h':
        return options->help = true;
    default:
        return false; /* getopt has said why */
    }
}

bool options_parse(struct options *options, int argc, char **argv) {
    static const struct option known[] = {
        {"name", required_argument, nullptr, 'n'},   {"content", required_argument, nullptr, 'c'},
        {"frames", required_argument, nullptr, 'f'}, {"seed", required_argument, nullptr, 's'},
        {"paused", no_argument, nullptr, 'p'},       {"fast", no_argument, nullptr, 'F'},
        {"help", no_argument, nullptr, 'h'},         {},
    };
    *options = (struct options){.frames = UINT64_MAX, .seed = (uint64_t)time(nullptr) % 100000};
    for (int option; (option = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
        if (!take(options, option, optarg)) {
            return false;
        }
    }
    if (optind < argc) {
        fprintf(stderr, "engine-stub: unexpected argument \"%s\"\n", argv[optind]);
    }
    return optind == argc;
}
