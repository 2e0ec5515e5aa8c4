/* Admission: who becomes a client, and how the others are turned away. */
#ifndef LMSG_SERVER_ADMISSION_H
#define LMSG_SERVER_ADMISSION_H

#include "server/connection.h"

/* Makes a new connection a client, refuses it, or leaves it a stranger until it gives the token. */
void lmsg_admission_begin(lmsg_connection *connection);

/* Judges a stranger once its first line has come or its time is up. */
void lmsg_admission_step(lmsg_connection *connection);

#endif
