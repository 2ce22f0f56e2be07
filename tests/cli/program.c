#include "tests/cli/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

outcome shell(const char *command)
{
    char line[2048];
    setenv("TELA_FOLDER", TELA_FOLDER, 1);
    // The sanitizers exit with 1 by default, which would pass for a run that was meant to fail.
    // PoCL's compiler sets a signal stack of its own, which ASan would try to free with the thread.
    setenv("ASAN_OPTIONS", "exitcode=99:use_sigaltstack=0", 0);
    setenv("UBSAN_OPTIONS", "exitcode=99", 0);
    snprintf(line, sizeof line, "PATH=\"$TELA_FOLDER:$PATH\"; (%s) >stdout 2>stderr", command);
    int status = system(line);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, load_text("stdout"),
                     load_text("stderr")};
}

outcome check_status(int status, const char *command, const char *file, int line)
{
    outcome o = shell(command);
    if (o.status != status) {
        print_error("%s\nexited with %d, not %d:\n%s", command, o.status, status, o.err);
        _fail(file, line);
    }
    return o;
}

void need(const char *what, const char *probe)
{
    if (shell(probe).status != 0) {
        print_message("skipped: this needs %s\n", what);
        skip();
    }
}

void need_mpi(void)
{
    need("Open MPI, in the build too", "command -v mpirun && grep -q libmpi \"$TELA_FOLDER/tela\"");
}

void assert_same_results(const char *folder, const char *other)
{
    char command[1024];
    snprintf(command, sizeof command,
             "untimed() { (cd \"$1\" && find . -name stats.csv -o -name run.json | sort | "
             "xargs cut -d, -f1-8,14- | grep -v -e '_s\":' -e '\"threads\"'); }; "
             "diff -r -x 'checkpoint*.bin' -x .tela-sweep -x stats.csv -x run.json %s %s >&2 && "
             "untimed %s >first && untimed %s >second && diff first second >&2",
             folder, other, folder, other);
    expect(0, command);
}
