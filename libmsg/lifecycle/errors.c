/* The texts of the public error codes. */
#include <lmsg.h>

const char *lmsg_error_text(int error) {
    switch (error) {
    case 0:
        return "no error";
    case LMSG_ERROR_INVALID:
        return "invalid argument or setting";
    case LMSG_ERROR_MEMORY:
        return "out of memory";
    case LMSG_ERROR_SYSTEM:
        return "refused by the operating system";
    case LMSG_ERROR_STATE:
        return "not possible at this time";
    case LMSG_ERROR_EXISTS:
        return "the name is taken";
    case LMSG_ERROR_NOT_FOUND:
        return "not found";
    case LMSG_ERROR_FULL:
        return "a limit was reached";
    case LMSG_ERROR_FAILED:
        return "the command failed";
    case LMSG_PENDING:
        return "the command goes on in later frames";
    default:
        return "unknown error";
    }
}
