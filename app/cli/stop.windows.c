// Ctrl-C and Ctrl-Break ask to stop. Another process can send only the second.
#include "app/cli/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { EXIT_INTERRUPTED = 130 };

static atomic_bool is_asked;

// Windows resets the handler, so a second one ends the program at once.
static void receive(int number)
{
    (void)number;
    is_asked = true;
}

void stop_listen(void)
{
    signal(SIGINT, receive);
    signal(SIGBREAK, receive);
}

bool stop_is_asked(void)
{
    return is_asked;
}

void stop_if_asked(void)
{
    if (is_asked)
        exit(EXIT_INTERRUPTED);
}
