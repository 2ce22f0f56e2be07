#include "app/cli/isolate.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bool survives_in_child(void (*attempt)(const void *), const void *argument)
{
    const pid_t child = fork();
    if (child == 0) {
        static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
        for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
            signal(faults[k], SIG_DFL); // the parent's handlers are not for it
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        attempt(argument);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}
