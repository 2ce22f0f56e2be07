#include "app/commands/frames.h"

#include "app/io/folder.h"

#ifdef TELA_HAVE_VIEWER
#include "app/io/png.h"
#endif

static bool write_cloths(frame_writer *w, uint32_t frame, problem *p)
{
    const scene *s = w->scene;
    const double k = s->output_scale, matrix[12] = {k, 0, 0, 0, 0, k, 0, 0, 0, 0, k, 0};
    for (tela_id id = 0; id < s->cloth_count; id++) {
        tela_cloth_view view = TELA_SIZED(view);
        if (!library_call(w->sim, tela_read_cloth(w->sim, id, &view), s->name, p) ||
            !obj_writer_add(&w->cloths, s->cloths[id].name, &view.mesh, matrix, p))
            return false;
    }
    return obj_writer_save(&w->cloths, w->options->output, sequence_file(FRAME_OBJ, frame).text, p);
}

static bool write_colliders(frame_writer *w, uint32_t frame, problem *p)
{
    const scene *s = w->scene;
    for (tela_id id = 0; id < s->collider_count; id++) {
        const scene_collider *collider = &s->colliders[id];
        double matrix[12];
        if (collider->def.shape != TELA_MESH)
            continue;
        if (!library_call(w->sim, tela_get_collider_transform(w->sim, id, matrix), s->name, p))
            return false;
        for (size_t i = 0; i < COUNT_OF(matrix); i++)
            matrix[i] *= s->output_scale;
        if (!obj_writer_add(&w->colliders, collider->name, &collider->def.mesh, matrix, p))
            return false;
    }
    return obj_writer_save(&w->colliders, w->options->output,
                           sequence_file(COLLIDER_OBJ, frame).text, p);
}

bool frame_writer_open(frame_writer *w, const options *o, const scene *s, tela_sim *sim, problem *p)
{
    *w = (frame_writer){.options = o, .scene = s, .sim = sim};
    if (!(o->formats & FORMAT_PNG))
        return true;
#ifdef TELA_HAVE_VIEWER
    w->png = png_writer_open(s, sim, o->output, o->width, o->height, p);
    return w->png;
#else
    return BAD_INPUT(p, "--format png: this build cannot draw; use obj, or install SDL2, GLEW and "
                        "OpenGL and build again");
#endif
}

bool frame_writer_write(frame_writer *w, uint32_t frame, problem *p)
{
    unsigned formats = w->options->formats;
    if ((formats & FORMAT_OBJ) && !write_cloths(w, frame, p))
        return false;
    if (formats && w->scene->output_colliders && !write_colliders(w, frame, p))
        return false;
#ifdef TELA_HAVE_VIEWER
    if (w->png)
        return png_writer_write(w->png, w->sim, sequence_file(FRAME_PNG, frame).text, p);
#endif
    return true;
}

bool frame_writer_close(frame_writer *w, problem *p)
{
    problem later;
    bool ok = obj_writer_close(&w->cloths, p);
    ok = obj_writer_close(&w->colliders, ok ? p : &later) && ok;
#ifdef TELA_HAVE_VIEWER
    ok = png_writer_close(w->png, ok ? p : &later) && ok;
#endif
    return ok;
}
