/* The msgcon program. */
#include <stdio.h>

int main(void) {
    puts("msgcon " LMSG_VERSION);
    return 0;
}
