#include "run/supervisor/interrupt.h"

#include "support/memory.h"

#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t received;

static void note(int signal_number) {
    received = signal_number;
}

void interrupt_catch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction noting = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], &noting, &before);
        if (signals[i] == SIGHUP && before.sa_handler == SIG_IGN) /* nohup */
            sigaction(SIGHUP, &before, NULL);
    }
    /* A reader that leaves early, such as `head`, must not cost the result files. */
    signal(SIGPIPE, SIG_IGN);
    /* An inherited SIG_IGN would discard the workers' exit statuses. */
    signal(SIGCHLD, SIG_DFL);
}

int interrupt_signal(void) {
    return received;
}

void interrupt_pass_on(void) {
    if (!received)
        return;
    fflush(stdout);
    signal(received, SIG_DFL);
    raise(received);
}
