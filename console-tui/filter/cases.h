/* The forms that a letter past ASCII takes when case is ignored. */
#ifndef MSGCON_FILTER_CASES_H
#define MSGCON_FILTER_CASES_H

#include "base/slice.h"

enum {
    CASES_LIMIT = 4
};

typedef struct cases {
    size_t count; /* 0 if they are not known */
    uint32_t forms[CASES_LIMIT];
} cases;

/* Whether a character is of a script that has no letter case. */
bool cases_are_none(uint32_t character);

/* Knows the characters of two bytes, which Greek and Cyrillic are among. Takes about 0.1 ms. */
cases cases_of(uint32_t character);

#endif
