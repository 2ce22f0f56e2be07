#include "sim/constraints/stitches.h"

#include "sim/constraints/panel_motion.h"
#include "solver/pass.h"

// s in which cloth that is being sewn loses any speed but its panel's.
#define DAMPING_TIME 0.05

// The share of the gaps that has closed is 3 p^2 - 2 p^3. This is its rate.
static double closing_rate(const scene *s, double time)
{
    const double p = stitches_progress(s, time);
    return 6 * p * (1 - p) / drawing_time(s);
}

static particle_pair stitch_particles(const cloth_range *range, uint32_t index)
{
    const uint32_t *ends = range->cloth->stitches[index].ends;
    return (particle_pair){range->particle_of[ends[0]], range->particle_of[ends[1]]};
}

static void add_tack(stitch_work *work, const tack *t)
{
    const model *m = work->trial->model;
    const particle_pair p = {m->cloths[t->cloths[0]].particle_of[t->nodes[0]],
                             m->cloths[t->cloths[1]].particle_of[t->nodes[1]]};
    const double least =
        max_d(particle_material(m, p.a)->thickness, particle_material(m, p.b)->thickness);
    if (p.a != p.b)
        work->stitches[work->count++] = (open_stitch){p, t->gap, max_d(t->length, least)};
}

bool stitches_build(stitch_work *work, const trial *t)
{
    const model *m = t->model;
    size_t most = t->scene->tacks.count;
    for (uint32_t k = 0; k < m->cloth_count; k++)
        most += m->cloths[k].cloth->stitch_count;
    *work = (stitch_work){.trial = t};
    work->stitches = POOL_NEW(&work->memory, open_stitch, most);
    work->terms = POOL_NEW(&work->memory, block_term, most);
    if (state_is_sewing(t->state, t->scene))
        work->shifts = POOL_NEW(&work->memory, vec3, m->particle_count);
    if (work->memory.failed)
        return false;
    for (uint32_t i = 0; work->shifts && i < m->particle_count; i++)
        if (!m->cloths[m->particle_cloth[i]].is_growing)
            work->shifts[i] = panel_shift_of(m, i);
    for (const cloth_range *range = m->cloths; range < m->cloths + m->cloth_count; range++) {
        for (uint32_t k = 0; k < range->cloth->stitch_count; k++) {
            const particle_pair p = stitch_particles(range, k);
            if (p.a != p.b)
                work->stitches[work->count++] = (open_stitch){
                    p, vec3_scale(!range->is_growing, range->cloth->stitches[k].gap), 0};
        }
    }
    for (size_t k = 0; k < t->scene->tacks.count; k++)
        add_tack(work, &t->scene->tacks.items[k]);
    return true;
}

void stitches_mirror(const stitch_work *work, mirror *m)
{
    mirror_add(m, work, sizeof *work, MIRROR_WATCHED);
    mirror_link(m, &work->trial);
    MIRROR(m, work->stitches, work->count, MIRROR_SENT);
    MIRROR(m, work->terms, work->count, MIRROR_BLANK);
    MIRROR(m, work->shifts, work->trial->model->particle_count, MIRROR_SENT);
}

void stitches_add_terms(stitch_work *work, dynamic_blocks *blocks)
{
    const trial *t = work->trial;
    const double s = stitches_progress(t->scene, t->to.time);
    work->left = work->count > 0 ? 1 - smooth_step(s) : 0;
    RUN_PASS(t->system, make_stitch_terms, groups_of(CHUNK, work->count), work);
    dynamic_blocks_add(blocks, work->terms, work->count, sizeof *work->terms);
}

void stitches_carry_panels(stitch_work *work)
{
    const trial *t = work->trial;
    work->kept = 1 / (1 + t->h / DAMPING_TIME);
    work->rate =
        closing_rate(t->scene, t->to.time) - work->kept * closing_rate(t->scene, t->from.time);
    RUN_PASS(t->system, carry_panels, t->system->chunks, work);
}

uint32_t stitches_count_open(const stitch_work *work)
{
    const trial *t = work->trial;
    uint32_t count = 0;
    for (const open_stitch *s = work->stitches; s < work->stitches + work->count; s++)
        count += s->length == 0 && vec3_distance(t->x[s->ends.a], t->x[s->ends.b]) >
                                       particle_material(t->model, s->ends.a)->thickness;
    return count;
}
