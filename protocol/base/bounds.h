/* The stated limits that both ends of a connection must agree on. */
#ifndef LMSG_BASE_BOUNDS_H
#define LMSG_BASE_BOUNDS_H

enum {
    LMSG_KIB = 1024,
    LMSG_MIB = 1024 * 1024,

    LMSG_PROTOCOL_VERSION = 1,
    LMSG_MESSAGE_LIMIT = LMSG_MIB,  /* bytes of a message before escaping; the rest is cut */
    LMSG_LINE_LIMIT = 5 * LMSG_MIB, /* bytes of a record line: escaping can quadruple a message */
    LMSG_REQUEST_LIMIT = 8 * LMSG_MIB, /* bytes of a request line */
    LMSG_REPLY_LIMIT = 64 * LMSG_MIB,  /* bytes of a reply */
    LMSG_DEPTH_LIMIT = 64,             /* nesting of JSON and of aliases */
    LMSG_CLIENT_LIMIT = 64,
    LMSG_THREAD_LIMIT = 1024, /* live threads with a ring of their own */
    LMSG_NAME_LIMIT = 32,     /* bytes of a game's name */
    LMSG_LABEL_LIMIT = 255,   /* bytes of a channel's, type's, thread's or source's name */
};

#endif
