/* The logging trials for libmsg, from C++. */
#include "logging_libmsg.h"

int main(int count, char **words) {
    return run_trial(count, words, nullptr);
}
