/* Steps through an inline log call. After as many instructions as the argument says, a signal
 * handler logs and ends the game. For x86-64. */
#define _GNU_SOURCE 1
#include <lmsg.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static volatile long steps_left;

static void on_step(int signal_number) {
    if (--steps_left == 0) {
        LMSG_FATAL("game", "signal %d", signal_number);
        _exit(0);
    }
}

__attribute__((noinline)) static void log_numbers(int number) {
    LMSG_INFO("game", "%d %d %d", number, number, number);
}

int main(int count, char **words) {
    steps_left = strtol(words[count - 1], NULL, 10);
    lmsg_start(NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = on_step}, NULL);
    log_numbers(count - 1);
#ifdef __x86_64__
    __asm__ volatile("pushfq; orq $0x100, (%%rsp); popfq" : : : "memory", "cc");
#endif
    log_numbers(count);
    while (steps_left > 0) {
    }
    return 1;
}
