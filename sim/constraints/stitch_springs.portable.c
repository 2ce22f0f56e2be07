#include "sim/constraints/stitch_springs.h"

// A stitch is this many times as stiff as its cloth, up to the force that strains the cloth so far.
#define STITCH_STIFFNESS 4
#define STITCH_STRAIN 0.3

HELPER block_term stitch_spring(const trial *t, particle_pair p, vec3 wanted)
{
    const vec3 excess = vec3_sub(vec3_sub(t->next_x[p.a], t->next_x[p.b]), wanted);
    const double reach = STITCH_STRAIN * border_spacing(t->model, p.a) / vec3_length(excess);
    const double stiffness =
        particle_material(t->model, p.a)->stretch[0] * min_d(reach, STITCH_STIFFNESS);
    return (block_term){.particles = {p.a, p.b, NO_PARTICLE, NO_PARTICLE},
                        .weight = {1, -1},
                        .force = vec3_scale(-stiffness, excess),
                        .stiffness = sym3_identity(stiffness)};
}

PASS(make_stitch_terms)
{
    const stitch_work *work = CONTEXT(stitch_work);
    FOR_EACH (n, span_of(GROUP, CHUNK, work->count)) {
        const open_stitch s = work->stitches[n];
        work->terms[n] = stitch_spring(work->trial, s.ends, vec3_scale(work->left, s.gap));
        work->terms[n].key = n;
    }
}

PASS(carry_panels)
{
    const stitch_work *work = CONTEXT(stitch_work);
    GLOBAL vec3 *v = work->trial->state->v;
    FOR_EACH (i, chunk_particles(work->trial->model, GROUP))
        v[i] = vec3_mad(vec3_scale(work->kept, v[i]), work->rate, work->shifts[i]);
}
