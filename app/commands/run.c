#include "app/commands/commands.h"

#include "app/commands/findings.h"
#include "app/commands/frames.h"
#include "app/commands/progress.h"
#include "app/io/folder.h"
#include "app/io/matrix_market.h"
#include "app/io/run_json.h"
#include "app/io/stats_csv.h"

#include <inttypes.h>

typedef struct run {
    const options *options;
    double start_s;
    scene scene;
    tela_sim *sim;
    tela_frame_stats stats; // of the last frame
    frame_writer frames;
    stats_csv csv;
    progress progress;
    run_record record;
} run;

static bool call(const run *r, tela_status status, problem *p)
{
    return library_call(r->sim, status, r->scene.name, p);
}

// Everything that can find fault with the input, before anything is written.
static bool prepare(run *r, problem *p)
{
    const options *o = r->options;
    if (!o->scene.name || !o->output)
        return BAD_INPUT(p, "tela run: no %s was given; write 'tela run SCENE -o DIR'",
                         o->scene.name ? "folder" : "scene");
    if (!scene_load(&r->scene, &o->scene, p) || !folder_check(o->output, o->overwrite, p))
        return false;
    if (o->dump_frame > r->scene.frames)
        return BAD_INPUT(p, "--dump-system %u: the run ends at frame %u; choose an earlier frame",
                         o->dump_frame, r->scene.frames);

    r->sim = scene_start(&r->scene, p);
    return r->sim && call(r, tela_get_run_info(r->sim, &r->record.info), p) &&
           call(r, tela_get_stats(r->sim, &r->stats), p) &&
           report_findings(o->quiet ? NULL : stderr, &r->scene, r->sim, p) &&
           frame_writer_open(&r->frames, o, &r->scene, r->sim, p);
}

static bool advance(run *r, uint32_t frame, problem *p)
{
    tela_status status = tela_advance(r->sim);
    if (status == TELA_DIVERGED || status == TELA_DEVICE_FAILED)
        return RUN_FAILED(p, "%s: frame %u: %s; the frames before it are kept in %s", r->scene.name,
                          frame, tela_message(r->sim), r->options->output);
    return call(r, status, p) && call(r, tela_get_stats(r->sim, &r->stats), p);
}

static bool dump_system(const run *r, problem *p)
{
    tela_system_view view = TELA_SIZED(view);
    return call(r, tela_read_system(r->sim, &view), p) &&
           write_system(r->options->output, &view, p);
}

static void tally(run_record *record, const tela_frame_stats *stats)
{
    record->frames++;
    record->steps += stats->steps;
    record->cg_iterations += stats->cg_iterations;
    record->solves_not_converged += stats->solves_not_converged;
    record->frames_with_crossings += stats->crossings > 0;
}

// Only a clean start is promised to stay clean. A spell of crossings is reported where it begins.
static bool report_crossings(const run *r, bool last_frame_crossed, problem *p)
{
    if (!r->stats.crossings || r->record.start_crossings || last_frame_crossed)
        return true;
    crossings_text crossings = describe_crossings(&r->stats);
    if (r->scene.strict_contact)
        return RUN_FAILED(p, "%s: frame %u has %s; stopped, as contact.strict asks", r->scene.name,
                          r->stats.frame, crossings.text);
    progress_clear(&r->progress);
    fprintf(stderr, "%s: warning: frame %u has %s; going on, with the counts in " STATS_FILE "\n",
            r->scene.name, r->stats.frame, crossings.text);
    return true;
}

static bool run_frame(run *r, uint32_t frame, problem *p)
{
    bool dumps = frame == r->options->dump_frame;
    bool last_frame_crossed = r->stats.crossings > 0;
    if ((dumps && !call(r, tela_capture_system(r->sim), p)) || !advance(r, frame, p))
        return false;

    double output_start_s = clock_seconds();
    if (!frame_writer_write(&r->frames, frame, p) || (dumps && !dump_system(r, p)) ||
        !stats_csv_add(&r->csv, &r->stats, 1e3 * (clock_seconds() - output_start_s), p))
        return false;
    tally(&r->record, &r->stats);
    return report_crossings(r, last_frame_crossed, p);
}

static bool run_frames(run *r, problem *p)
{
    r->record.start_crossings = r->stats.crossings;
    if (!stats_csv_open(&r->csv, r->options->output, p) || !frame_writer_write(&r->frames, 0, p))
        return false;

    r->progress = progress_begin(r->scene.frames, r->options->quiet);
    for (uint32_t frame = 1; frame <= r->scene.frames; frame++) {
        if (!run_frame(r, frame, p))
            return false;
        progress_show(&r->progress, frame);
    }
    return true;
}

// Closes every file however the run went. The first problem is the one that is kept.
static bool finish(run *r, bool ok, problem *p)
{
    problem later;
    progress_clear(&r->progress);
    ok = frame_writer_close(&r->frames, ok ? p : &later) && ok;
    ok = stats_csv_close(&r->csv, ok ? p : &later) && ok;
    ok = call(r, tela_get_traffic(r->sim, &r->record.traffic), ok ? p : &later) && ok;
    r->record.error = ok ? NULL : p->text;
    r->record.wall_s = clock_seconds() - r->start_s;
    return write_run_json(r->options->output, &r->record, ok ? p : &later) && ok;
}

static void print_outcome(const run *r)
{
    const run_record *record = &r->record;
    if (record->solves_not_converged)
        fprintf(stderr,
                "%s: warning: %" PRIu64 " solves did not converge; try --precision double, "
                "or more time.substeps\n",
                r->scene.name, record->solves_not_converged);
    if (!r->options->quiet)
        printf("Simulated %u frame%s in %.1f s on %s; the %s are in %s\n", record->frames,
               record->frames == 1 ? "" : "s", record->wall_s, record->info.device,
               r->options->formats ? "frames" : "statistics", r->options->output);
}

int command_run(const options *o)
{
    run r = {.options = o, .start_s = clock_seconds(), .stats = TELA_SIZED(r.stats)};
    r.record = (run_record){.request = &o->scene,
                            .scene = &r.scene,
                            .info = TELA_SIZED(r.record.info),
                            .traffic = TELA_SIZED(r.record.traffic)};

    problem p, ignored;
    bool ok = prepare(&r, &p) && folder_prepare(o->output, &p);
    if (ok)
        ok = finish(&r, run_frames(&r, &p), &p);
    else
        frame_writer_close(&r.frames, &ignored);
    if (ok)
        print_outcome(&r);

    if (r.sim)
        tela_destroy(r.sim);
    scene_free(&r.scene);
    return ok ? EXIT_DONE : problem_report(&p);
}
