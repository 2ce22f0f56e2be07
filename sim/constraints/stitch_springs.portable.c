#include "sim/constraints/stitch_springs.h"

#include "sim/constraints/tether.h"

// A stitch is this many times as stiff as its cloth, up to the force that strains the cloth so far.
#define STITCH_STIFFNESS 4
#define STITCH_STRAIN 0.3

HELPER block_term stitch_spring(const trial *t, particle_pair p, vec3 excess)
{
    const double reach =
        STITCH_STRAIN * border_spacing(t->model, p.a) / max_d(vec3_length(excess), 1e-30);
    const double stiffness =
        particle_material(t->model, p.a)->stretch[0] * min_d(reach, STITCH_STIFFNESS);
    return (block_term){.particles = {p.a, p.b, NO_PARTICLE, NO_PARTICLE},
                        .weight = {1, -1},
                        .force = vec3_scale(-stiffness, excess),
                        .stiffness = sym3_identity(stiffness)};
}

HELPER block_term tack_spring(const trial *t, particle_pair p, vec3 d, double length)
{
    block_term term =
        stitch_spring(t, p, vec3_scale(max_d(vec3_length(d) - length, 0), vec3_unit(d)));
    const tether thread = tether_at(d, length, sym3_trace(term.stiffness) / 3,
                                    particle_material(t->model, p.a)->thickness);
    term.stiffness = thread.stiffness;
    return term;
}

PASS(make_stitch_terms)
{
    const stitch_work *work = CONTEXT(stitch_work);
    FOR_EACH (n, span_of(GROUP, CHUNK, work->count)) {
        const open_stitch s = work->stitches[n];
        const trial *t = work->trial;
        const vec3 d = vec3_sub(t->next_x[s.ends.a], t->next_x[s.ends.b]);
        const double loose = work->left * max_d(vec3_length(s.gap) - s.length, 0);
        work->terms[n] = s.length > 0
                             ? tack_spring(t, s.ends, d, s.length + loose)
                             : stitch_spring(t, s.ends, vec3_sub(d, vec3_scale(work->left, s.gap)));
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
