#include "app/output/frames.h"

#include "app/base/clock.h"
#include "app/formats/ply_write.h"
#include "app/output/cloth_mesh.h"
#include "app/output/usd_write.h"

// Frames may come faster than it is worth writing all of stats.csv again.
#define STATS_INTERVAL_S 1.0

const char *const format_names[] = {"obj", "ply", "pc2", "usd", "png", NULL};
const char *const view_names[] = {"shaded", "wireframe", "strain", "contacts", NULL};

static bool wants(const frame_writer *w, unsigned formats)
{
    return w->spec.formats & formats;
}

static bool add_object(const frame_writer *w, obj_writer *obj, const char *name,
                       const polygon_mesh *mesh, problem *p)
{
    const double k = w->scene->output_scale, matrix[12] = {k, 0, 0, 0, 0, k, 0, 0, 0, 0, k, 0};
    return obj_writer_add(obj, name, mesh, matrix, p);
}

// ---- A file for each frame ---------------------------------------------------------------------

// To weld the lead-in would hide the gaps that it is written to show.
static bool read_cloths(frame_writer *w, bool is_lead, problem *p)
{
    const scene_output_mesh asked = w->scene->output_mesh;
    const scene_output_mesh form = is_lead && asked == MESH_WELDED ? MESH_SIMULATED : asked;
    for (tela_id id = 0; id < w->scene->cloth_count; id++) {
        cloth_mesh view;
        if (!cloth_mesh_read(&view, w->scene, w->sim, id, form, false, p))
            return false;
        w->meshes[id] = view.mesh;
    }
    return true;
}

static bool write_obj(frame_writer *w, file_name name, problem *p)
{
    for (tela_id id = 0; id < w->scene->cloth_count; id++)
        if (!add_object(w, &w->cloths, w->scene->cloths[id].name, &w->meshes[id], p))
            return false;
    return obj_writer_save(&w->cloths, w->spec.folder, name.text, p);
}

static bool write_ply(frame_writer *w, file_name name, problem *p)
{
    ply_pack(&w->ply, w->meshes, w->scene->cloth_count, w->scene->output_scale);
    if (w->ply.failed)
        return OUT_OF_MEMORY(p);
    return async_writer_start(&w->ply_output, w->spec.folder, name.text, &w->ply.bytes, p);
}

// The series are those of OBJ, PLY and PNG.
static bool write_cloths(frame_writer *w, const frame_series series[3], uint32_t frame, problem *p)
{
    return (!wants(w, FORMAT_OBJ | FORMAT_PLY) || read_cloths(w, series[0] == LEAD_OBJ, p)) &&
           (!wants(w, FORMAT_OBJ) || write_obj(w, frame_file(series[0], frame), p)) &&
           (!wants(w, FORMAT_PLY) || write_ply(w, frame_file(series[1], frame), p)) &&
           (!w->png || w->spec.png->write(w->png, w->sim, frame_file(series[2], frame).text, p));
}

static bool write_colliders(frame_writer *w, uint32_t frame, problem *p)
{
    const scene_desc *s = w->scene;
    for (tela_id id = 0; id < s->collider_count; id++) {
        tela_collider_view view = TELA_SIZED(view);
        if (s->colliders[id].def.shape != TELA_MESH)
            continue;
        if (!library_call(w->sim, tela_read_collider(w->sim, id, &view), s->name, p))
            return false;
        const polygon_mesh mesh = polygons_of(&view.mesh);
        if (!add_object(w, &w->colliders, s->colliders[id].name, &mesh, p))
            return false;
    }
    return obj_writer_save(&w->colliders, w->spec.folder, frame_file(COLLIDER_OBJ, frame).text, p);
}

// ---- A cache for each cloth --------------------------------------------------------------------

static bool read_fixed(const frame_writer *w, tela_id id, polygon_mesh *mesh, problem *p)
{
    cloth_mesh view;
    const bool ok = cloth_mesh_read(&view, w->scene, w->sim, id, w->scene->output_mesh, true, p);
    *mesh = view.mesh;
    return ok;
}

static bool begin_caches(frame_writer *w, const mark_list *marks, problem *p)
{
    w->caches = ARENA_NEW(&w->memory, cloth_cache, w->scene->cloth_count);
    if (!w->caches)
        return OUT_OF_MEMORY(p);
    w->cache_count = w->scene->cloth_count;
    for (tela_id id = 0; id < w->cache_count; id++) {
        cloth_cache *c = &w->caches[id];
        polygon_mesh mesh;
        c->name = cache_file(w->scene->cloths[id].name);
        if (!read_fixed(w, id, &mesh, p) ||
            !pc2_writer_open(&c->writer, w->spec.folder, c->name.text, mesh.vertex_count, marks, p))
            return false;
    }
    return true;
}

static bool write_cache_mesh(const frame_writer *w, tela_id id, const polygon_mesh *mesh,
                             problem *p)
{
    const char *name = w->scene->cloths[id].name;
    obj_writer obj = {0};
    const bool begun = add_object(w, &obj, name, mesh, p) && obj_writer_tie_loose(&obj, mesh, p) &&
                       obj_writer_save(&obj, w->spec.folder, cache_mesh_file(name).text, p);
    return obj_writer_close(&obj, p) && begun;
}

static bool write_caches(frame_writer *w, uint32_t frame, problem *p)
{
    for (tela_id id = 0; id < w->cache_count; id++) {
        polygon_mesh mesh;
        if (!read_fixed(w, id, &mesh, p) || (frame == 0 && !write_cache_mesh(w, id, &mesh, p)) ||
            !pc2_writer_add(&w->caches[id].writer, mesh.positions, w->scene->output_scale, p))
            return false;
    }
    return true;
}

// ---- All of them -------------------------------------------------------------------------------

bool frame_writer_open(frame_writer *w, const output_spec *spec, const scene_desc *s, tela_sim *sim,
                       problem *p)
{
    *w = (frame_writer){.spec = *spec, .scene = s, .sim = sim};
    w->meshes = ARENA_NEW(&w->memory, polygon_mesh, s->cloth_count);
    if (!w->meshes)
        return OUT_OF_MEMORY(p);
    if (!wants(w, FORMAT_PNG))
        return true;
    if (!spec->png)
        return BAD_INPUT(p, "%s: PNG frames need a renderer; choose another format", spec->folder);
    w->png = spec->png->open(spec, s, sim, p);
    return w->png;
}

static bool save_stats_if_due(frame_writer *w, problem *p)
{
    const double now_s = clock_seconds();
    if (now_s < w->stats_due_s)
        return true;
    w->stats_due_s = now_s + STATS_INTERVAL_S;
    return stats_csv_save(&w->stats, w->spec.folder, p);
}

bool frame_writer_begin(frame_writer *w, const output_state *from, problem *p)
{
    return stats_csv_begin(&w->stats, w->scene, from->stats, p) && save_stats_if_due(w, p) &&
           (!wants(w, FORMAT_PC2) || begin_caches(w, &from->marks, p)) &&
           (!wants(w, FORMAT_USD) ||
            growing_file_open(&w->usd_samples, w->spec.folder, USD_SAMPLES_FILE, &from->marks, p));
}

bool frame_writer_write(frame_writer *w, const tela_frame_stats *stats, problem *p)
{
    const double start_s = clock_seconds();
    const uint32_t frame = stats->frame;
    if (!write_cloths(w, (frame_series[]){FRAME_OBJ, FRAME_PLY, FRAME_PNG}, frame, p) ||
        !write_caches(w, frame, p) ||
        (wants(w, FORMAT_USD) && !usd_add_frame(&w->usd_samples, w->scene, w->sim, frame, p)) ||
        (w->spec.formats && w->scene->output_colliders && !write_colliders(w, frame, p)))
        return false;
    const double output_ms = 1e3 * (clock_seconds() - start_s);
    return frame == 0 || (stats_csv_add(&w->stats, w->scene, w->sim, stats, output_ms, p) &&
                          save_stats_if_due(w, p));
}

bool frame_writer_write_lead(frame_writer *w, uint32_t number, problem *p)
{
    return write_cloths(w, (frame_series[]){LEAD_OBJ, LEAD_PLY, LEAD_PNG}, number, p);
}

bool frame_writer_mark(frame_writer *w, output_state *state, problem *p)
{
    mark_list *marks = &state->marks;
    marks->count = 0;
    state->stats = w->stats.text.items;
    if (w->png && !w->spec.png->wait(w->png, p))
        return false;
    for (uint32_t i = 0; i < w->cache_count; i++)
        if (!growing_file_mark(&w->caches[i].writer.file, marks, p))
            return false;
    return async_writer_wait(&w->cloths.output, p) && async_writer_wait(&w->colliders.output, p) &&
           async_writer_wait(&w->ply_output, p) && growing_file_mark(&w->usd_samples, marks, p);
}

static bool close_usd(frame_writer *w, problem *p)
{
    const bool any = w->usd_samples.is_open && w->usd_samples.mark.size > 0;
    return growing_file_close(&w->usd_samples, any, p) &&
           (!any || usd_write_stage(w->spec.folder, w->usd_samples.path, w->scene, p));
}

bool frame_writer_close(frame_writer *w, problem *p)
{
    if (!w->scene)
        return true;
    problem later;
    bool ok = obj_writer_close(&w->cloths, p);
    ok = obj_writer_close(&w->colliders, ok ? p : &later) && ok;
    ok = async_writer_close(&w->ply_output, ok ? p : &later) && ok;
    ok = (!w->png || w->spec.png->close(w->png, ok ? p : &later)) && ok;
    for (uint32_t i = 0; i < w->cache_count; i++)
        ok = pc2_writer_close(&w->caches[i].writer, ok ? p : &later) && ok;
    ok = stats_csv_save(&w->stats, w->spec.folder, ok ? p : &later) && ok;
    ok = close_usd(w, ok ? p : &later) && ok;
    free(w->stats.text.items);
    free(w->ply.bytes.items);
    arena_free(&w->memory);
    *w = (frame_writer){0};
    return ok;
}
