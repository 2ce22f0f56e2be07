#include "app/run/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int received; // on whichever thread

static void receive(int number)
{
    if (number == SIGINT)
        signal(SIGINT, SIG_DFL);
    received = number;
}

void stop_listen(void)
{
    struct sigaction action = {.sa_handler = receive, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool stop_is_asked(void)
{
    return received;
}

void stop_if_asked(void)
{
    if (!received)
        return;
    fflush(stdout);
    signal(received, SIG_DFL);
    raise(received);
}
