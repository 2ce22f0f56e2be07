// `tela run`: checks, takes the output folder, then simulates and writes each frame.
#include "app/commands/commands.h"

#include "app/cli/progress.h"
#include "app/cli/stop.h"
#include "app/run/checkpointer.h"
#include "app/run/overwrite.h"
#include "app/viewer/png.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct run {
    const options *options;
    double start_s;
    scene_desc scene;
    output_folder folder;
    claim_list claims;
    tela_sim *sim;
    tela_frame_stats stats; // of the last frame
    uint32_t lead_frames;   // in all
    frame_writer frames;
    checkpointer checkpoints;
    progress progress;
    run_record record;
    bool has_warned_of_forced;
} run;

static bool call(const run *r, tela_status status, problem *p)
{
    return library_call(r->sim, status, r->scene.name, p);
}

// ---- Before the first frame --------------------------------------------------------------------

// A checkpoint identifies the files of a run that has lost its list, so there the claims wait
// until none has been found.
static bool check_folder(run *r, problem *p)
{
    const options *o = r->options;
    overwrite_policy t = {.may_remove = o->overwrite || o->resume};
    const bool ok =
        folder_hold(&r->folder, p) && overwrite_protect_inputs(&t, &r->scene, p) &&
        overwrite_check(&t, &r->folder,
                        o->resume && !folder_has_list(&r->folder) ? NULL : &r->claims, p);
    overwrite_free(&t);
    return ok;
}

static bool find_checkpoint(run *r, problem *p)
{
    static const char unusable[] =
        "cannot resume, as no checkpoint there can be used; start again with --overwrite";
    return checkpointer_resume(&r->checkpoints, p) &&
           (r->checkpoints.has_found || (overwrite_check_unused(&r->folder, unusable, p) &&
                                         overwrite_check_claims(&r->folder, &r->claims, p)));
}

static bool open_frames(run *r, problem *p)
{
    const options *o = r->options;
    output_spec spec = {o->output, o->formats, NULL, o->width, o->height, o->view};
#ifdef TELA_HAVE_VIEWER
    spec.png = &png_renderer;
#else
    if (o->formats & FORMAT_PNG)
        return BAD_INPUT(p, "--format png: this build cannot draw; use obj, or install SDL2, GLEW "
                            "and OpenGL and build again");
#endif
    return frame_writer_open(&r->frames, &spec, &r->scene, r->sim, p);
}

static bool load_scene(run *r, problem *p)
{
    const options *o = r->options;
    scene_request request = o->scene;
    request.released_presets |= o->resume && checkpointer_finds_released_presets(o->output);
    return scene_load(&r->scene, &request, p);
}

static void warn_of_hidden_tears(const run *r)
{
    const bool is_input = r->scene.output_mesh == MESH_INPUT;
    if (!(r->options->formats & (is_input ? ~(unsigned)FORMAT_PNG : FORMAT_PC2)))
        return;
    for (const scene_cloth *c = r->scene.cloths; c < r->scene.cloths + r->scene.cloth_count; c++)
        if (scene_cloth_strength(c) > 0)
            fprintf(stderr,
                    "%s: warning: '%s' can tear, and %s keeps its faces, which will stretch across "
                    "any tear; %s\n",
                    c->source, c->name, is_input ? "'output.mesh: input'" : "a PC2 file",
                    is_input ? "use 'simulated' or 'welded'" : "use --format usd, obj or ply");
}

// Everything that can refuse the run. It changes nothing.
static bool prepare(run *r, problem *p)
{
    const options *o = r->options;
    if (!options_check_output(o, "run", p) || !load_scene(r, p) ||
        !list_claims(&r->claims, o, &r->scene, p) || !check_folder(r, p))
        return false;
    if (o->dump_frame > r->scene.frames)
        return BAD_INPUT(p, "--dump-system %u: the run ends at frame %u; choose an earlier frame",
                         o->dump_frame, r->scene.frames);

    r->scene.settings.device_turn = o->has_local_rank ? o->local_rank + 1 : 0;
    r->sim = start_and_warn(&r->scene, p);
    r->checkpoints =
        (checkpointer){.options = o, .scene = &r->scene, .sim = r->sim, .folder = &r->folder};
    if (!r->sim || !call(r, tela_get_run_info(r->sim, &r->record.info), p) ||
        !call(r, tela_get_stats(r->sim, &r->stats), p))
        return false;
    r->lead_frames = r->stats.lead_in;
    warn_of_hidden_tears(r);
    return report_findings(o->quiet ? NULL : stderr, &r->scene, r->sim, p) && open_frames(r, p) &&
           checkpointer_open(&r->checkpoints, &r->record.info, p) &&
           (!o->resume || find_checkpoint(r, p));
}

static bool start_new(run *r, problem *p)
{
    r->record.tally.start_crossings = crossings_as_given(r->sim, &r->stats);
    return folder_clear(&r->folder, p) && folder_claim(&r->folder, &r->claims, p) &&
           checkpointer_write_first(&r->checkpoints, &r->record.tally, p);
}

// No checkpoint is written between the end of the lead-in and frame 0's files.
static bool found_frame_0(const run *r)
{
    return r->checkpoints.found.state_size && !r->stats.lead_in;
}

static bool resume_run(run *r, problem *p)
{
    r->record.tally = r->checkpoints.found.tally;
    if (!call(r, tela_get_stats(r->sim, &r->stats), p))
        return false;
    if (!r->options->quiet)
        printf("Resuming %s frame %u\n", found_frame_0(r) ? "after" : "before", r->stats.frame);
    return checkpointer_drop_invalid(&r->checkpoints, p) &&
           folder_remove(&r->folder, RUN_FILE, p) &&
           folder_remove_frames(&r->folder, found_frame_0(r) ? r->stats.frame + 1 : 0, p) &&
           folder_claim(&r->folder, &r->claims, p);
}

static bool take_folder(run *r, problem *p)
{
    return folder_make(&r->folder, p) &&
           (r->checkpoints.has_found ? resume_run(r, p) : start_new(r, p));
}

// ---- The frames --------------------------------------------------------------------------------

static bool advance(run *r, problem *p)
{
    const tela_status status = scene_advance(&r->scene, r->sim, p);
    if (status == TELA_OK) {
        const bool read = call(r, tela_get_stats(r->sim, &r->stats), p);
        r->record.tally.solves_not_converged += r->stats.solves_not_converged;
        r->record.tally.steps_not_converged += r->stats.steps_not_converged;
        return read;
    }
    if (status != TELA_DIVERGED && status != TELA_DEVICE_FAILED) {
        p->kind = PROBLEM_FAILED; // even for a bad cache, now that files are written
        return false;
    }
    if (r->stats.lead_in)
        return RUN_FAILED(p, "%s: in the lead-in: %s", r->scene.name, tela_message(r->sim));
    char cut[96] = "";
    if (status == TELA_DIVERGED)
        snprintf(cut, sizeof cut, "; if the animation jumps here, add %.9g to time.cuts",
                 (r->stats.frame + 1) / r->scene.settings.fps);
    return RUN_FAILED(p, "%s: frame %u: %s%s; the frames before it are kept in %s", r->scene.name,
                      r->stats.frame + 1, tela_message(r->sim), cut, r->options->output);
}

// Adds what this process has moved and spent to what those before it had.
static void tally_costs(run *r)
{
    const run_tally *before = &r->checkpoints.found.tally;
    run_tally *t = &r->record.tally;
    tela_traffic traffic = TELA_SIZED(traffic);
    tela_get_traffic(r->sim, &traffic);
    t->transfer_bytes = before->transfer_bytes + traffic.bytes;
    t->transfers = before->transfers + traffic.commands;
    t->transfers_overlapped = before->transfers_overlapped + traffic.overlapped;
    t->launches = before->launches + traffic.launches;
    t->host_waits = before->host_waits + traffic.host_waits;
    t->wall_ms = before->wall_ms + (uint64_t)(1e3 * (clock_seconds() - r->start_s));
}

static bool write_checkpoint(run *r, problem *p)
{
    tally_costs(r);
    return checkpointer_write(&r->checkpoints, &r->record.tally, &r->frames, p);
}

static bool between_frames(run *r, problem *p)
{
    if (!stop_is_asked())
        return !checkpointer_is_due(&r->checkpoints) || write_checkpoint(r, p);
    return write_checkpoint(r, p) &&
           RUN_FAILED(p, "%s: stopped %s frame %u; add --resume to go on", r->options->output,
                      r->stats.lead_in ? "before" : "after", r->stats.frame);
}

// Stops if the contact is strict, and else warns.
static bool report_contact(const run *r, const char *what, problem *p)
{
    if (r->scene.strict_contact)
        return RUN_FAILED(p, "%s: %s; stopped, as contact.strict asks", r->scene.name, what);
    progress_clear(&r->progress);
    fprintf(stderr, "%s: warning: %s; going on, with the counts in " STATS_FILE "\n", r->scene.name,
            what);
    return true;
}

static uint32_t unforced_crossings(const tela_frame_stats *s)
{
    return s->crossings - s->forced_crossings;
}

static bool report_passing(const run *r, const tela_frame_stats *last, problem *p)
{
    if (!r->stats.passed_through || last->passed_through)
        return true;
    char what[sizeof(crossings_text) + 32];
    const crossings_text passing = describe_passing(&r->scene, &r->stats);
    if (last->lead_in)
        snprintf(what, sizeof what, "in the lead-in, %s", passing.text);
    else
        snprintf(what, sizeof what, "in frame %u, %s", r->stats.frame, passing.text);
    return report_contact(r, what, p);
}

// Only a clean start is promised to stay clean. A spell of crossings is reported where it begins,
// and forced ones just once.
static bool report_crossings(run *r, bool last_frame_crossed, problem *p)
{
    const tela_frame_stats *s = &r->stats;
    if (!s->crossings || s->passed_through || r->record.tally.start_crossings)
        return true;
    const uint32_t unforced = unforced_crossings(s);
    char what[sizeof(crossings_text) + 32];
    snprintf(what, sizeof what, "frame %u has %s", s->frame,
             describe_crossings(&r->scene, s, unforced ? unforced : s->crossings).text);
    if (unforced)
        return last_frame_crossed || report_contact(r, what, p);
    if (!r->has_warned_of_forced) {
        progress_clear(&r->progress);
        fprintf(stderr,
                "%s: warning: %s, where the colliders leave no room; such crossings are counted as "
                "forced_crossings in " STATS_FILE ", and not reported again\n",
                r->scene.name, what);
    }
    r->has_warned_of_forced = true;
    return true;
}

static bool reach_frame_0(run *r, problem *p)
{
    const uint32_t frames = r->stats.lead_in;
    r->progress = progress_begin("lead-in frame", 0, frames, r->options->quiet);
    while (r->stats.lead_in) {
        const tela_frame_stats last = r->stats;
        if (!between_frames(r, p) ||
            (r->scene.output_lead_in &&
             !frame_writer_write_lead(&r->frames, r->lead_frames - last.lead_in, p)) ||
            !advance(r, p) || !report_passing(r, &last, p))
            return false;
        progress_show(&r->progress, frames - r->stats.lead_in);
    }
    progress_clear(&r->progress);
    return report_fitting(&r->scene, r->sim, p) && frame_writer_write(&r->frames, &r->stats, p) &&
           report_crossings(r, false, p);
}

static bool dump_system(const run *r, problem *p)
{
    tela_system_view view = TELA_SIZED(view);
    return call(r, tela_read_system(r->sim, &view), p) &&
           write_system(r->options->output, &view, p);
}

static bool run_frame(run *r, problem *p)
{
    const bool dumps = r->stats.frame + 1 == r->options->dump_frame;
    const tela_frame_stats last = r->stats;
    if ((dumps && !call(r, tela_capture_system(r->sim), p)) || !advance(r, p) ||
        (dumps && !dump_system(r, p)) || !frame_writer_write(&r->frames, &r->stats, p))
        return false;

    run_tally *t = &r->record.tally;
    t->frames++;
    t->steps += r->stats.steps;
    t->cg_iterations += r->stats.cg_iterations;
    t->frames_with_crossings += r->stats.crossings > 0;
    return report_passing(r, &last, p) && report_crossings(r, unforced_crossings(&last) > 0, p);
}

static bool run_frames(run *r, problem *p)
{
    if (!frame_writer_begin(&r->frames, &r->checkpoints.found.output, p) ||
        (!found_frame_0(r) && !reach_frame_0(r, p)))
        return false;

    r->progress = progress_begin("frame", r->stats.frame, r->scene.frames, r->options->quiet);
    while (r->stats.frame < r->scene.frames) {
        if (!between_frames(r, p) || !run_frame(r, p))
            return false;
        progress_show(&r->progress, r->stats.frame);
    }
    return write_checkpoint(r, p);
}

// ---- The end -----------------------------------------------------------------------------------

// Closes every file however the run went. The first problem is the one that is kept.
static bool finish(run *r, bool ok, problem *p)
{
    problem later;
    progress_clear(&r->progress);
    ok = frame_writer_close(&r->frames, ok ? p : &later) && ok;
    tally_costs(r);
    r->record.error = ok ? NULL : p->text;
    return write_run_json(r->options->output, &r->record, ok ? p : &later) && ok;
}

static void print_outcome(const run *r)
{
    const run_tally *t = &r->record.tally;
    if (t->steps_not_converged)
        fprintf(
            stderr,
            "%s: warning: %" PRIu64 " step%s did not converge even when shortened, and may have "
            "added energy; look for cloth that is pinched, or for extreme speeds or stiffnesses\n",
            r->scene.name, t->steps_not_converged, t->steps_not_converged == 1 ? "" : "s");
    if (!r->options->quiet)
        printf("Simulated %u frame%s in %.1f s on %s; the %s are in %s\n", t->frames,
               t->frames == 1 ? "" : "s", (double)t->wall_ms / 1000, r->record.info.device,
               r->options->formats ? "frames" : "statistics", r->options->output);
}

bool command_run(const options *o, problem *p)
{
    run r = {.options = o,
             .start_s = clock_seconds(),
             .folder.path = o->output,
             .stats = TELA_SIZED(r.stats)};
    r.record =
        (run_record){.request = &o->scene, .scene = &r.scene, .info = TELA_SIZED(r.record.info)};

    problem ignored;
    bool ok = prepare(&r, p) && (o->dry_run || take_folder(&r, p));
    if (ok && !o->dry_run) {
        stop_listen();
        ok = finish(&r, run_frames(&r, p), p);
        if (ok)
            print_outcome(&r);
    }

    frame_writer_close(&r.frames, &ignored);
    checkpointer_free(&r.checkpoints);
    free(r.claims.items);
    folder_release(&r.folder);
    tela_destroy(r.sim);
    scene_free(&r.scene);
    return ok;
}
