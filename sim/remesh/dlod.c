#include "sim/remesh/dlod.h"

#include "sim/remesh/merges.h"
#include "sim/remesh/sizing.h"
#include "sim/remesh/splits.h"
#include "sim/world/residence.h"

// s. A split leaves a crease as sharp as it was, and that must have eased before it is judged
// again.
#define REVIEW_TIME 0.1

// A rebuild costs as much for one split as for all. So every other review is let pass unless this
// share of the faces are too large, or one is this many times so.
#define PRESSING_SHARE 0.01
#define PRESSING_RATIO 1.5

static uint32_t sum_of_versions(const state *s)
{
    uint32_t sum = 0;
    for (size_t k = 0; k < s->topologies.count; k++)
        sum += s->topologies.items[k].version;
    return sum;
}

tela_status dlod_follow(world *w, const float *size_ratio)
{
    state *s = &w->state;
    TRY(residence_fetch(w));
    const uint32_t before = sum_of_versions(s);
    for (size_t k = 0; k < s->topologies.count; k++)
        if (!refine_cloth(&s->topologies.items[k], &w->model, &w->model.cloths[k], size_ratio))
            return world_out_of_memory(w);
    if (!merge_particles(w, size_ratio))
        return world_out_of_memory(w);
    return sum_of_versions(s) == before ? TELA_OK : world_rebuild(w);
}

static bool any_has_detail(const scene *s)
{
    bool any = false;
    for (size_t k = 0; k < s->cloths.count; k++)
        any |= cloth_has_detail(&s->cloths.items[k]);
    return any;
}

static bool is_pressing(const model *m, const float *size_ratio)
{
    double most = 0, count = 0;
    for (uint32_t face = 0; face < m->face_count; face++) {
        if (size_ratio[face] > 1 && m->origins[face].place < face_cloth(m, face)->tree.places) {
            most = max_d(most, size_ratio[face]);
            count++;
        }
    }
    return most > PRESSING_RATIO || count > PRESSING_SHARE * m->face_count;
}

tela_status dlod_review(world *w)
{
    const double fps = w->scene->settings.fps;
    const double frames = max_d(round(REVIEW_TIME * fps), 1);
    if (!any_has_detail(w->scene) || fmod(state_frame(&w->state), frames) != 0)
        return TELA_OK;
    TRY(residence_fetch(w));
    pool scratch = {0};
    float *size_ratio = POOL_NEW(&scratch, float, w->model.face_count);
    tela_status status = TELA_OK;
    if (!size_ratio || !sizing_measure(&w->trial, frames / fps, size_ratio))
        status = world_out_of_memory(w);
    else if (fmod(state_frame(&w->state), 2 * frames) == 0 || is_pressing(&w->model, size_ratio))
        status = dlod_follow(w, size_ratio);
    pool_free(&scratch);
    return status;
}
