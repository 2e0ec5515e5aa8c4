/* Why something was refused, in words for the user. A call that takes one and fails has filled it
 * in, and has changed nothing else. */
#ifndef ENGINE_PROBLEM_H
#define ENGINE_PROBLEM_H

struct problem {
    char text[512];
};

/* Returns false, for the caller to pass on. */
__attribute__((format(printf, 2, 3))) bool refuse(struct problem *problem, const char *format, ...);

/* Adds a name to a text that ends as in "there are:". */
void problem_offer(struct problem *problem, const char *name);

#endif
