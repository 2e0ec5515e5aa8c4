/* From keys, clicks and pastes to actions. */
#ifndef MSGCON_SCREEN_INPUT_H
#define MSGCON_SCREEN_INPUT_H

#include "screen/keys.h"

/* Handles the keys that were held back, and those that wait at the terminal. */
void input_dispatch(console *self);

#endif
