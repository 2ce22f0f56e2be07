// Plays the colliders' caches as the simulation goes.
#include "app/scene/scene.h"

#include <stdlib.h>

static tela_status noted(tela_sim *sim, tela_status status, const char *source, problem *p)
{
    library_call(sim, status, source, p);
    return status;
}

static tela_status deform(const scene *s, tela_id id, uint32_t frame, tela_sim *sim, problem *p)
{
    const scene_cache *cache = &s->colliders[id].cache;
    double sample = cache_sample_at(cache, (frame + 1.0) / s->settings.fps);
    if (sample == cache_sample_at(cache, frame / s->settings.fps))
        return TELA_OK; // it is held

    double *positions = calloc(cache->vertex_count, 3 * sizeof *positions);
    tela_status status;
    if (positions ? cache_read(cache, sample, positions, p) : OUT_OF_MEMORY(p))
        status = noted(sim, tela_deform_collider(sim, id, positions), cache->source, p);
    else
        status = p->exit_status == EXIT_BAD_INPUT ? TELA_INVALID : TELA_NO_MEMORY;
    free(positions);
    return status;
}

tela_status scene_advance(const scene *s, tela_sim *sim, problem *p)
{
    tela_frame_stats now = TELA_SIZED(now);
    tela_status status = noted(sim, tela_get_stats(sim, &now), s->name, p);
    for (tela_id id = 0; status == TELA_OK && !now.lead_in && id < s->collider_count; id++)
        if (s->colliders[id].cache.path)
            status = deform(s, id, now.frame, sim, p);
    return status == TELA_OK ? noted(sim, tela_advance(sim), s->name, p) : status;
}
