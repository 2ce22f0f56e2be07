#include "app/cli/process.h"

#include <malloc.h>
#include <signal.h>

void process_prepare(char **argv)
{
    (void)argv;
    signal(SIGXFSZ, SIG_IGN); // a limit on file size becomes a write error, with its message
    mallopt(M_MMAP_THRESHOLD, 1 << 20); // or freed scratch stays in memory, a tenth of the whole
}
