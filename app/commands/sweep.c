// `tela sweep`: rank 0 keeps the log and deals out the cases. Each case is a process of its own, so
// rank 0 runs its share too.
#include "app/commands/commands.h"

#include "app/cli/progress.h"
#include "app/cli/stop.h"
#include "app/run/run_signature.h"
#include "app/sweep/preflight.h"
#include "app/sweep/sweep_log.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define NO_CASE UINT32_MAX

typedef struct sweep {
    options *options; // a copy, with the presets that the sweep began with
    ranks team;
    sweep_plan plan;
    case_run running;
    arena memory;

    // The leader's:
    run_signature signature;
    sweep_log log;
    progress progress;
    case_range left; // still to hand out
    uint32_t done, failed;
    bool ok; // once it is not, no more are handed out
    problem *problem;
} sweep;

// From the leader to a follower.
typedef struct assignment {
    uint32_t number;
    uint32_t released_presets;
} assignment;

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

// ---- Checks ------------------------------------------------------------------------------------

static bool add_variations(sweep *s, problem *p)
{
    const char *keys = "";
    for (const varied_key *k = s->plan.keys; k < s->plan.keys + s->plan.key_count; k++) {
        const scene_setting item = {arena_printf(&s->memory, "--vary %s", k->key), k->list};
        keys = arena_printf(&s->memory, "%s%s%s", keys, *keys ? "," : "", k->key);
        if (!item.key || !keys || !ARRAY_PUSH(&s->signature, item))
            return OUT_OF_MEMORY(p);
    }
    return ARRAY_PUSH(&s->signature, ((scene_setting){"the order of --vary", keys})) ||
           OUT_OF_MEMORY(p);
}

static bool make_signature(sweep *s, problem *p)
{
    scene_desc base = {0};
    s->signature.count = 0;
    const bool made = scene_load(&base, &s->options->scene, p) && add_variations(s, p) &&
                      signature_make(&s->signature, s->options, &base, &s->memory, p);
    scene_free(&base);
    return made;
}

// A sweep that began with the released presets keeps them for all its cases, unless this command
// replaces it. A task's --overwrite does that only if the sweep has changed.
static bool choose_presets(sweep *s, problem *p)
{
    options *o = s->options;
    const run_signature *stored = &s->log.stored_signature;
    if (!s->log.stored_case_count || !signature_has_released_presets(stored) ||
        (o->overwrite && !o->sweep.has_task))
        return true;
    o->scene.released_presets = true;
    if (!make_signature(s, p))
        return false;
    if (!o->overwrite || !*signature_compare(stored, &s->signature, INFINITY).text)
        return true;
    o->scene.released_presets = false;
    return make_signature(s, p);
}

static bool make_plan(sweep *s, problem *p)
{
    const options *o = s->options;
    if (!options_check_output(o, "sweep", p) ||
        !plan_make(&s->plan, &o->sweep.varied, &s->memory, p))
        return false;
    if (o->sweep.has_task && o->sweep.task >= s->plan.case_count)
        return BAD_INPUT(p, "--task %u: there is no such case; give one from 0 to %u",
                         o->sweep.task, s->plan.case_count - 1);
    s->left = plan_range(&s->plan, &o->sweep);
    return true;
}

// ---- Running -----------------------------------------------------------------------------------

// Takes a rank's last result, and gives it the next case, unless it was stopped in that one.
static uint32_t exchange(sweep *s, const case_result *result)
{
    if (result->number != NO_CASE) {
        if (result->status == CASE_PENDING)
            return NO_CASE;
        s->done += result->status == CASE_DONE;
        s->failed += result->status == CASE_FAILED;
        s->ok = s->ok && sweep_log_record(&s->log, result, s->problem);
        progress_show(&s->progress, s->done + s->failed);
    }
    return s->ok && s->left.first < s->left.end && !stop_is_asked() ? s->left.first++ : NO_CASE;
}

static void lead(sweep *s)
{
    bool is_working = true;
    for (uint32_t followers = s->team.count - 1; is_working || followers;) {
        case_result result;
        uint32_t rank;
        if (ranks_receive(&s->team, &rank, &result, sizeof result)) {
            const assignment next = {exchange(s, &result), s->options->scene.released_presets};
            ranks_send(&s->team, rank, &next, sizeof next);
            followers -= next.number == NO_CASE;
        } else if (is_working && case_poll(&s->running)) {
            const uint32_t number = exchange(s, &s->running.result);
            is_working = number != NO_CASE;
            if (is_working)
                case_start(&s->running, s->options, &s->plan, number, &s->team);
        } else {
            pause_briefly();
        }
    }
}

static void follow(sweep *s)
{
    stop_listen();
    for (;;) {
        uint32_t leader = 0;
        assignment next;
        ranks_send(&s->team, leader, &s->running.result, sizeof s->running.result);
        while (!ranks_receive(&s->team, &leader, &next, sizeof next))
            pause_briefly();
        if (next.number == NO_CASE)
            return;
        s->options->scene.released_presets = next.released_presets;
        case_start(&s->running, s->options, &s->plan, next.number, &s->team);
        while (!case_poll(&s->running))
            pause_briefly();
    }
}

static bool finish(const sweep *s, uint32_t total, problem *p)
{
    const char *folder = s->options->output;
    if (s->done + s->failed < total)
        return RUN_FAILED(p, "%s: stopped with %u of %u cases done; add --resume to go on", folder,
                          s->done, total);
    if (s->failed)
        return RUN_FAILED(p, "%s: %u of %u cases failed; sweep.csv there says why", folder,
                          s->failed, total);
    if (!s->options->quiet)
        printf("Ran %u case%s; the index is %s/sweep.csv\n", total, total == 1 ? "" : "s", folder);
    return true;
}

static bool run_as_leader(sweep *s)
{
    // Having found fault, it still answers each follower, so that all of them leave.
    problem *p = s->problem;
    s->log = (sweep_log){.options = s->options, .plan = &s->plan, .signature = &s->signature};
    s->ok = make_signature(s, p) && sweep_log_read(&s->log, p) && choose_presets(s, p) &&
            sweep_log_inspect(&s->log, p) &&
            preflight_cases(s->options, &s->plan, s->log.replaced_count > 0, &s->team, p) &&
            sweep_log_open(&s->log, p);

    // Lines even on a terminal, since the cases' messages come between them.
    const uint32_t total = s->left.end - s->left.first;
    s->progress = progress_begin("case", 0, total, s->options->quiet);
    if (s->progress.style == PROGRESS_BAR)
        s->progress.style = PROGRESS_LINES;
    stop_listen();
    lead(s);
    sweep_log_close(&s->log);
    free(s->signature.items);
    return s->ok && finish(s, total, p);
}

bool command_sweep(const options *o, problem *p)
{
    options own = *o;
    sweep s = {.options = &own, .team = lone_rank, .running.result.number = NO_CASE, .problem = p};
    bool ok = make_plan(&s, p) && (o->sweep.has_task || ranks_join(&s.team, p));
    if (ok && s.team.rank == 0)
        ok = run_as_leader(&s);
    else if (ok)
        follow(&s);
    if (!ok)
        problem_report(p); // now, as mpirun may kill this rank once the others have left
    ranks_leave(&s.team);
    arena_free(&s.memory);
    return ok;
}
