// Ctrl-C and Ctrl-Break ask to stop. Those need a console, so a program that has none, such as
// Blender, sets the event named tela-stop-PID.
#include "app/cli/stop.h"

#define WIN32_LEAN_AND_MEAN
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { EXIT_INTERRUPTED = 130 };

static HANDLE asked;

// Windows resets the handler, so a second one ends the program at once.
static void receive(int number)
{
    (void)number;
    SetEvent(asked); // NOLINT(bugprone-signal-handler): here it has a thread of its own
}

void stop_listen(void)
{
    char name[32];
    snprintf(name, sizeof name, "tela-stop-%lu", GetCurrentProcessId());
    asked = CreateEventA(NULL, TRUE, FALSE, name);
    signal(SIGINT, receive);
    signal(SIGBREAK, receive);
}

bool stop_is_asked(void)
{
    return asked && WaitForSingleObject(asked, 0) == WAIT_OBJECT_0;
}

void stop_if_asked(void)
{
    if (stop_is_asked())
        exit(EXIT_INTERRUPTED);
}
