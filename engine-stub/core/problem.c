/* Puts refusals into words. */
#include "core/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool refuse(struct problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

void problem_offer(struct problem *problem, const char *name) {
    const size_t used = strlen(problem->text);
    snprintf(problem->text + used, sizeof problem->text - used, " %s", name);
}
