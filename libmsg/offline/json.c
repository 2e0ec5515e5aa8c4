/* In an offline build no client gets a command's value, so it goes unchecked and needs no cJSON. */
#include "wire/json.h"

bool lmsg_json_parse(lmsg_slice text, lmsg_json *value, lmsg_json_error *) {
    *value = (lmsg_json){text};
    return true;
}
