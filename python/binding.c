// The part of tela_io that the Python package calls, behind one handle. For the rest it calls
// tela.h itself. A call that is false leaves its reason in binding_problem.
#include "app/cli/isolate.h"
#include "app/output/garment_obj.h"
#include "app/tela_io.h"

#include <locale.h>

typedef struct binding {
    scene_desc scene;
    tela_sim *sim;
    frame_writer writer;
    bool is_recording, has_crossed;
    finding_list findings;
    size_t findings_taken;
    problem problem;
    locale_t numbers; // the C locale, since the interpreter's may have a decimal comma
} binding;

typedef struct binding_sizes {
    uint32_t frames, cloths, colliders;
    bool measures_loads;
} binding_sizes;

// NULL if there is no memory.
binding *binding_create(void)
{
    binding *b = calloc(1, sizeof *b);
    if (b && (b->numbers = newlocale(LC_ALL_MASK, "C", (locale_t)0)))
        return b;
    free(b);
    return NULL;
}

const problem *binding_problem(const binding *b)
{
    return &b->problem;
}

// ---- The scene ---------------------------------------------------------------------------------

bool binding_start(binding *b, const char *name, const scene_override *overrides, size_t count,
                   uint32_t threads)
{
    const scene_request request = {name, overrides, count, threads, .survives = survives_in_child};
    const locale_t theirs = uselocale(b->numbers);
    b->sim =
        scene_load(&b->scene, &request, &b->problem) ? scene_start(&b->scene, &b->problem) : NULL;
    const bool ok = b->sim && scene_findings(&b->findings, &b->scene, b->sim, &b->problem);
    uselocale(theirs);
    return ok;
}

tela_sim *binding_sim(const binding *b)
{
    return b->sim;
}

binding_sizes binding_get_sizes(const binding *b)
{
    const scene_desc *s = &b->scene;
    return (binding_sizes){s->frames, s->cloth_count, s->collider_count, s->settings.measure_loads};
}

const char *binding_cloth_name(const binding *b, tela_id id)
{
    return b->scene.cloths[id].name;
}

const char *binding_collider_name(const binding *b, tela_id id)
{
    return b->scene.colliders[id].name;
}

uint32_t binding_cloth_pins(const binding *b, tela_id id)
{
    return b->scene.cloths[id].pin_count;
}

uint32_t binding_cloth_vertices(const binding *b, tela_id id)
{
    return b->scene.cloths[id].def.mesh.vertex_count;
}

// As it was given, with its groups and sewing lines.
bool binding_write_cloth(binding *b, tela_id id, const char *folder, const char *name)
{
    const scene_cloth *cloth = &b->scene.cloths[id];
    const locale_t theirs = uselocale(b->numbers);
    const bool ok =
        garment_obj_write(folder, name, cloth, cloth->def.mesh.positions, 1, &b->problem);
    uselocale(theirs);
    return ok;
}

// NULL past the last.
const tela_fold *binding_cloth_fold(const binding *b, tela_id id, uint32_t index)
{
    const tela_cloth_def *def = &b->scene.cloths[id].def;
    return index < def->fold_count ? &def->folds[index] : NULL;
}

// Each is given once, and then NULL. `source` is its FILE:LINE.
const char *binding_next_warning(binding *b, const char **source)
{
    while (b->findings_taken < b->findings.count) {
        const finding *f = &b->findings.items[b->findings_taken++];
        *source = f->source;
        if (f->is_warning)
            return f->text;
    }
    return NULL;
}

// ---- Frames ------------------------------------------------------------------------------------

static bool review_fitting(binding *b)
{
    finding_list found = {0};
    bool ok = scene_fitting(&found, &b->scene, b->sim, &b->problem);
    for (size_t k = 0; ok && k < found.count; k++)
        ok = ARRAY_PUSH(&b->findings, found.items[k]) || OUT_OF_MEMORY(&b->problem);
    free(found.items);
    return ok;
}

// The first frame that has any gets a warning.
static bool review_crossings(binding *b, const tela_frame_stats *now)
{
    const scene_desc *s = &b->scene;
    const uint32_t count = now->crossings - now->forced_crossings;
    if ((count == 0 && now->passed_through == 0) || (b->has_crossed && !s->strict_contact))
        return true;
    b->has_crossed = true;
    const crossings_text what =
        now->passed_through ? describe_passing(s, now) : describe_crossings(s, now, count);
    return s->strict_contact
               ? RUN_FAILED(&b->problem, "%s: frame %u: %s; stopped, as contact.strict asks",
                            s->name, now->frame, what.text)
               : add_warning(&b->findings, s->name, &b->problem, "frame %u: %s", now->frame,
                             what.text);
}

static bool get_stats(binding *b, tela_frame_stats *now)
{
    return library_call(b->sim, tela_get_stats(b->sim, now), b->scene.name, &b->problem);
}

static bool advance(binding *b)
{
    tela_frame_stats now = TELA_SIZED(now);
    if (scene_advance(&b->scene, b->sim, &b->problem) != TELA_OK || !get_stats(b, &now))
        return false;
    return now.lead_in > 0 ||
           ((!b->is_recording || frame_writer_write(&b->writer, &now, &b->problem)) &&
            (now.frame > 0 || review_fitting(b)) && review_crossings(b, &now));
}

bool binding_advance(binding *b)
{
    const locale_t theirs = uselocale(b->numbers);
    const bool ok = advance(b);
    uselocale(theirs);
    return ok;
}

const char *binding_format_name(uint32_t bit)
{
    return 1U << bit < FORMAT_PNG ? format_names[bit] : NULL;
}

// At frame 0, which it writes. Call binding_end_record whatever the result.
bool binding_record(binding *b, const char *folder, unsigned formats)
{
    const output_spec spec = {.folder = arena_copy_text(&b->scene.memory, folder),
                              .formats = formats};
    tela_frame_stats now = TELA_SIZED(now);
    const locale_t theirs = uselocale(b->numbers);
    b->is_recording = (spec.folder || OUT_OF_MEMORY(&b->problem)) && get_stats(b, &now) &&
                      frame_writer_open(&b->writer, &spec, &b->scene, b->sim, &b->problem) &&
                      frame_writer_begin(&b->writer, &(output_state){0}, &b->problem) &&
                      frame_writer_write(&b->writer, &now, &b->problem);
    uselocale(theirs);
    return b->is_recording;
}

bool binding_end_record(binding *b)
{
    const locale_t theirs = uselocale(b->numbers);
    const bool ok = frame_writer_close(&b->writer, &b->problem);
    uselocale(theirs);
    b->writer = (frame_writer){0};
    b->is_recording = false;
    return ok;
}

void binding_destroy(binding *b)
{
    binding_end_record(b);
    tela_destroy(b->sim);
    free(b->findings.items);
    scene_free(&b->scene);
    freelocale(b->numbers);
    free(b);
}
