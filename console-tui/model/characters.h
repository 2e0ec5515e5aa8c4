/* Text as a terminal counts it. */
#ifndef MSGCON_MODEL_CHARACTERS_H
#define MSGCON_MODEL_CHARACTERS_H

#include <stdint.h>

/* Columns: 2 for a wide character, 0 for a combining one, negative for one that cannot be printed.
 * It follows the process's LC_CTYPE. */
int32_t character_width(uint32_t character);

#endif
