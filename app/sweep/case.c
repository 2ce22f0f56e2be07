#define _GNU_SOURCE // for sched_getaffinity
#include "app/sweep/case.h"

#include "app/io/file.h"
#include "app/run/stop.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Ranks that their launcher has not bound to cores split the machine's. 0 leaves it to the run.
static uint32_t share_threads(const options *o, const ranks *team)
{
    cpu_set_t allowed;
    if (o->scene.threads || getenv("OMP_NUM_THREADS") || team->local_count < 2 ||
        sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 0;
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / team->local_count;
    return share >= CPU_COUNT(&allowed) ? 0 : share > 1 ? (uint32_t)share : 1;
}

// Ends with NULL, and is NULL if there is no memory.
static const char **list_arguments(const options *o, const sweep_plan *plan, uint32_t number,
                                   const ranks *team, arena *memory)
{
    enum { MOST_OTHERS = 9 };
    const text_list *shared = &o->sweep.passed_on;
    const char **arguments =
        ARENA_NEW(memory, const char *, shared->count + 2 * plan->key_count + MOST_OTHERS);
    if (!arguments)
        return NULL;
    const char **next = arguments;
    *next++ = "tela";
    *next++ = "run";
    *next++ = "--quiet";
    *next++ = arena_printf(memory, "--output=%s/%s", o->output, name_case(number).text);
    for (size_t i = 0; i < shared->count; i++)
        *next++ = shared->items[i];
    for (size_t key = 0; key < plan->key_count; key++) {
        *next++ = "--set";
        *next++ = plan_assignment(plan, number, key, memory);
    }
    if (team->count > 1)
        *next++ = arena_printf(memory, "--local-rank=%u", team->local_rank);
    const uint32_t threads = share_threads(o, team);
    if (threads)
        *next++ = arena_printf(memory, "--threads=%u", threads);
    *next++ = "--";
    *next++ = o->scene.name;

    while (next > arguments)
        if (!*--next)
            return NULL;
    return arguments;
}

// The case dies with the sweep, or it would keep its folder from the sweep that resumes it.
static pid_t spawn(const char **arguments, int messages)
{
    const pid_t parent = getpid(), child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent && dup2(messages, STDERR_FILENO) >= 0)
        execv("/proc/self/exe", (char *const *)arguments);
    _exit(EXIT_RUN_FAILED);
}

bool case_start(case_run *c, const options *o, const sweep_plan *plan, uint32_t number,
                const ranks *team, problem *p)
{
    arena memory = {0};
    const char **arguments = list_arguments(o, plan, number, team, &memory);
    FILE *messages = arguments ? tmpfile() : NULL;
    const pid_t process = messages ? spawn(arguments, fileno(messages)) : -1;
    const int error = errno;
    arena_free(&memory);
    if (process > 0) {
        *c = (case_run){process, messages, {.number = number}};
        return true;
    }
    if (messages)
        fclose(messages);
    return RUN_FAILED(p, "tela sweep: cannot start case %s: %s; add --resume to try again",
                      name_case(number).text, strerror(error));
}

// A run's last message is the one that ended it.
static void conclude(case_run *c, int status)
{
    case_result *r = &c->result;
    const case_name name = name_case(r->number);
    char *line = NULL;
    size_t room = 0;
    rewind(c->messages);
    while (getline(&line, &room, c->messages) > 0) {
        line[strcspn(line, "\n")] = '\0';
        fprintf(stderr, "case %s: %s\n", name.text, line);
        snprintf(r->error, sizeof r->error, "%s", line);
    }
    free(line);
    fclose(c->messages);
    c->process = 0;

    const int killer = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    r->status = killer || WEXITSTATUS(status) ? CASE_FAILED : CASE_DONE;
    if (stop_is_asked() && (killer == SIGINT || killer == SIGTERM))
        r->status = CASE_PENDING;
    if (r->status != CASE_FAILED) {
        r->error[0] = '\0';
    } else if (killer) {
        snprintf(r->error, sizeof r->error, "ended by signal %d (%s)", killer, strsignal(killer));
        fprintf(stderr, "case %s: %s\n", name.text, r->error);
    }
}

bool case_poll(case_run *c)
{
    if (!c->process)
        return true;
    if (stop_is_asked())
        kill(c->process, SIGTERM);
    int status = 0;
    if (waitpid(c->process, &status, WNOHANG) == 0)
        return false;
    conclude(c, status);
    return true;
}
