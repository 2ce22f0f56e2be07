// `tela dress`: sews a scene, lets it come to rest, and writes one that starts so.
#include "app/commands/commands.h"

#include "app/cli/progress.h"
#include "app/output/dressed.h"
#include "app/run/overwrite.h"

#include <math.h>

// Cloth is at rest once its root mean square speed has stayed under the first for the second.
#define REST_SPEED 0.002 // m/s
#define REST_TIME 0.25   // s
#define LONGEST_WAIT 10  // s after time.settle

typedef struct dresser {
    const options *options;
    scene_desc scene;
    dressed_scene dressed;
    output_folder folder;
    claim_list claims;
    tela_sim *sim;
    tela_frame_stats stats;
} dresser;

static bool check_folder(dresser *d, problem *p)
{
    overwrite_policy t = {.may_remove = true};
    bool ok =
        folder_hold(&d->folder, p) && overwrite_protect_inputs(&t, &d->scene, p) &&
        (d->options->overwrite ||
         overwrite_check_unused(
             &d->folder, "holds earlier output; add --overwrite, or give -o another folder", p));
    for (size_t k = 0; ok && k < d->dressed.files.count; k++)
        ok = ARRAY_PUSH(&d->claims, d->dressed.files.items[k]) || OUT_OF_MEMORY(p);
    ok = ok && overwrite_check(&t, &d->folder, &d->claims, p);
    overwrite_free(&t);
    return ok;
}

// The lead-in is made longer, so that nothing is animated. Wind would keep the cloth from resting,
// and detail cannot be saved.
static bool start(dresser *d, bool is_first, problem *p)
{
    scene_desc *s = &d->scene;
    s->settings.settle += LONGEST_WAIT + 1 / s->settings.fps;
    s->wind_keys.count = 0;
    s->settings.wind[0] = s->settings.wind[1] = s->settings.wind[2] = 0;
    for (uint32_t k = 0; k < s->cloth_count; k++)
        s->cloths[k].def.detail_levels = 0;
    d->sim = is_first ? start_and_warn(s, p) : scene_start(s, p);
    return d->sim && library_call(d->sim, tela_get_stats(d->sim, &d->stats), s->name, p) &&
           (!is_first || report_findings(d->options->quiet ? NULL : stderr, s, d->sim, p));
}

static double mean_speed(const dresser *d)
{
    double mass = 0;
    for (tela_id id = 0; id < d->scene.cloth_count; id++) {
        tela_cloth_info info = TELA_SIZED(info);
        mass += tela_get_cloth_info(d->sim, id, &info) == TELA_OK ? info.mass : 0;
    }
    return sqrt(2 * d->stats.kinetic / mass);
}

// Once time.settle is over, by kinetic damping: the cloth is stopped after each peak of its speed.
static bool settle(dresser *d, problem *p)
{
    const scene_desc *s = &d->scene;
    const uint32_t frames = d->stats.lead_in;
    progress shown = progress_begin("lead-in frame", 0, frames, d->options->quiet);
    bool ok = true, is_over = false;
    double last = 0;
    for (uint32_t still = 0; ok && d->stats.lead_in > 1;) {
        if (is_over && still >= REST_TIME * s->settings.fps)
            break;
        const bool halts = is_over && d->stats.kinetic < last, was_sewing = d->stats.sewing;
        last = halts ? 0 : d->stats.kinetic;
        ok = (!halts || library_call(d->sim, tela_halt(d->sim), s->name, p)) &&
             scene_advance(s, d->sim, p) == TELA_OK &&
             library_call(d->sim, tela_get_stats(d->sim, &d->stats), s->name, p);
        still = !was_sewing && mean_speed(d) < REST_SPEED ? still + 1 : 0;
        is_over = d->stats.lead_in - 1 <= LONGEST_WAIT * s->settings.fps;
        progress_show(&shown, frames - d->stats.lead_in);
    }
    progress_clear(&shown);
    return ok;
}

static bool report(const dresser *d, problem *p)
{
    const scene_desc *s = &d->scene;
    if (mean_speed(d) >= REST_SPEED)
        fprintf(stderr,
                "%s: warning: the cloth still moves at %.3g mm/s; allow more time.settle, or look "
                "for cloth that falls or slides\n",
                s->name, 1e3 * mean_speed(d));
    const uint32_t crossings = d->stats.crossings - d->stats.forced_crossings;
    if (crossings) {
        const crossings_text what = describe_crossings(s, &d->stats, crossings);
        if (s->strict_contact)
            return RUN_FAILED(p, "%s: the dressed scene has %s; stopped, as contact.strict asks",
                              s->name, what.text);
        fprintf(stderr,
                "%s: warning: the dressed scene has %s; try another 'edge', or more time.sew\n",
                s->name, what.text);
    }
    return report_fitting(s, d->sim, p);
}

// A scene holds positions alone, and friction and shear have more state than that. So the one that
// was written is settled in its turn.
static bool settle_again(const dresser *first, problem *p)
{
    const options *o = first->options;
    char path[PATH_MAX];
    scene_request request = o->scene;
    request.name = path;
    request.override_count = 0;
    dresser d = {.options = o, .stats = TELA_SIZED(d.stats)};
    const bool ok = join_path(path, o->output, DRESSED_FILE, p) &&
                    scene_load(&d.scene, &request, p) && start(&d, false, p) && settle(&d, p) &&
                    dressed_write_meshes(&first->dressed, d.sim, o->output, p);
    if (!ok)
        p->kind = PROBLEM_FAILED; // now that files are written
    tela_destroy(d.sim);
    scene_free(&d.scene);
    return ok;
}

static bool save(dresser *d, problem *p)
{
    const char *folder = d->options->output;
    const bool ok = folder_make(&d->folder, p) && folder_clear(&d->folder, p) &&
                    folder_claim(&d->folder, &d->claims, p) &&
                    dressed_write(&d->dressed, d->sim, folder, p) &&
                    (mean_speed(d) >= REST_SPEED || settle_again(d, p));
    if (ok && !d->options->quiet)
        printf("Dressed %u cloth%s; the scene is %s/" DRESSED_FILE "\n", d->scene.cloth_count,
               d->scene.cloth_count == 1 ? "" : "s", folder);
    return ok;
}

bool command_dress(const options *o, problem *p)
{
    dresser d = {.options = o, .folder.path = o->output, .stats = TELA_SIZED(d.stats)};
    scene_request request = o->scene;
    request.keeps_document = true;
    const bool ok = options_check_output(o, "dress", p) && scene_load(&d.scene, &request, p) &&
                    dressed_plan(&d.dressed, &d.scene, p) && check_folder(&d, p) &&
                    start(&d, true, p) && settle(&d, p) && report(&d, p) && save(&d, p);
    free(d.claims.items);
    folder_release(&d.folder);
    tela_destroy(d.sim);
    dressed_free(&d.dressed);
    scene_free(&d.scene);
    return ok;
}
