#include "sim/world/sums.h"

bool sums_build(step_sums *s, const trial *t, const forces *f)
{
    const size_t segments = t->model->segment_count, pieces = t->model->piece_count;
    *s = (step_sums){.trial = t, .forces = f};
    s->motions = POOL_NEW(&s->memory, motion_sums, segments);
    s->energies = POOL_NEW(&s->memory, energy_sums, segments);
    s->momenta = POOL_NEW(&s->memory, momentum_sums, segments);
    s->segment_holds = POOL_NEW(&s->memory, hold_pair, segments);
    s->error_work = POOL_NEW(&s->memory, double, segments);
    s->speeds = POOL_NEW(&s->memory, double, segments);
    s->overloads = POOL_NEW(&s->memory, uint32_t, groups_of(CHUNK, t->model->face_count));
    s->islands = POOL_NEW(&s->memory, island_motion, pieces);
    s->plans = POOL_NEW(&s->memory, piece_plan, pieces);
    s->pieces = POOL_NEW(&s->memory, piece_sums, pieces);
    s->reviewed = POOL_NEW(&s->memory, membrane_sums, pieces);
    s->measured = POOL_NEW(&s->memory, membrane_sums, pieces);
    return !s->memory.failed;
}

bool sums_mirror(step_sums *s, mirror *m)
{
    const model *own = s->trial->model;
    const size_t segments = own->segment_count, pieces = own->piece_count;
    if (!s->velocities)
        s->velocities = pool_alloc(&s->memory, own->particle_count, sizeof *s->velocities);
    mirror_add(m, s, sizeof *s, MIRROR_WATCHED);
    MIRROR_LINKS(m, &s->trial, &s->forces, &s->measured_velocities);
    MIRROR(m, s->motions, segments, MIRROR_BLANK);
    MIRROR(m, s->energies, segments, MIRROR_BLANK);
    MIRROR(m, s->momenta, segments, MIRROR_BLANK);
    MIRROR(m, s->segment_holds, segments, MIRROR_BLANK);
    MIRROR(m, s->error_work, segments, MIRROR_BLANK);
    MIRROR(m, s->speeds, segments, MIRROR_BLANK);
    MIRROR(m, s->overloads, groups_of(CHUNK, own->face_count), MIRROR_BLANK);
    MIRROR(m, s->islands, pieces, MIRROR_BLANK);
    MIRROR(m, s->plans, pieces, MIRROR_BLANK);
    MIRROR(m, s->velocities, own->particle_count, MIRROR_BLANK);
    return s->velocities != NULL;
}
