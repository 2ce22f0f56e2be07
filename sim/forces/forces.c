#include "sim/forces/build.h"
#include "sim/forces/creases.h"
#include "sim/forces/false_inertia.h"
#include "sim/forces/hysteresis.h"
#include "sim/forces/membrane.h"
#include "sim/forces/passes.h"

// A solve is blind to the stretch that its own turning makes. Where threads stiffen it may leave
// this much, and no more than this share of a strain limit.
#define STIFFENING_RESIDUAL 0.025
#define LIMIT_RESIDUAL 0.2

SIMD_VARIANTS(force_kernels, force_passes);

bool elements_allocate(forces *f, elements *e, size_t count, size_t indices, size_t fields)
{
    e->count = (uint32_t)count;
    e->indices = POOL_NEW(&f->memory, uint32_t, whole_chunks(count) * indices);
    e->fields = new_reals(f, whole_chunks(count) * fields);
    return !f->memory.failed;
}

static double strictness(const tela_fabric *fabric)
{
    const bool stiffens = fabric->stiffening[0] > 0 || fabric->stiffening[1] > 0;
    return max_d(stiffens ? 1 / STIFFENING_RESIDUAL : 0,
                 fabric->strain_limit > 0 ? 1 / (LIMIT_RESIDUAL * fabric->strain_limit) : 0);
}

static void describe_fabric(forces *f, size_t first_quad, const tela_fabric *fabric,
                            double pressure)
{
    const thread_law u = fabric_thread_law(fabric, 0), v = fabric_thread_law(fabric, 1);
    const shear_law uv = fabric_shear_law(fabric);
    const double quads[FABRIC_QUADS][4] = {
        [FABRIC_WARP] = {u.stiffness, u.cubic, u.onset, u.wall},
        [FABRIC_WEFT] = {v.stiffness, v.cubic, v.onset, v.wall},
        [FABRIC_SHEAR] = {elastic_share(fabric) * uv.stiffness, uv.sextic, fabric->material.damping,
                          pressure},
        [FABRIC_SLACK] = {fabric_buckling_area(fabric, 0), fabric_buckling_area(fabric, 1),
                          strictness(fabric),
                          fabric->yield_curvature > 0 ? 1 / fabric->yield_curvature : 0},
        [FABRIC_FRICTION] = {fabric->material.bend[0], fabric->material.bend[1],
                             elastic_share(fabric), friction_share(fabric)}};
    for (size_t k = 0; k < (size_t)4 * FABRIC_QUADS; k++)
        real_set(f->fabrics, 4 * first_quad + k, quads[k / 4][k % 4]);
}

static void describe_face(forces *f, const model *m, uint32_t face)
{
    const face_chart chart = m->charts[face];
    const double values[FACE_HINGE_SIGN] = {chart.du[1], chart.du[2], chart.dv[1],
                                            chart.dv[2], chart.area,  membrane_fineness(m, face)};
    for (size_t k = 0; k < FACE_HINGE_SIGN; k++)
        real_set(f->faces.fields, element_field(face, FACE_FIELDS, k), values[k]);
    for (size_t k = 0; k < 3; k++)
        *element_index(&f->faces, face, FACE_INDICES, FACE_PARTICLE + k) =
            m->rows[m->faces[(size_t)3 * face + k]];
    *element_index(&f->faces, face, FACE_INDICES, FACE_FABRIC) =
        FABRIC_QUADS * m->face_fabrics[face];
}

static bool describe_faces(forces *f, const model *m)
{
    f->fabrics = new_reals(f, (size_t)m->fabric_count * FABRIC_QUADS * 4);
    if (!elements_allocate(f, &f->faces, m->face_count + 1, FACE_INDICES, FACE_FIELDS))
        return false;
    for (const cloth_range *r = m->cloths; r < m->cloths + m->cloth_count; r++)
        for (size_t k = r->first_fabric; k < r->first_fabric + r->cloth->regions.count; k++)
            describe_fabric(f, FABRIC_QUADS * k, &m->fabrics[k], r->cloth->pressure);
    for (uint32_t face = 0; face < m->face_count; face++)
        describe_face(f, m, face);
    return true;
}

void forces_set_pressure(forces *f, const cloth_range *range, double pressure)
{
    for (size_t k = 0; k < range->cloth->regions.count; k++)
        real_set(f->fabrics, 4 * (FABRIC_QUADS * (range->first_fabric + k) + FABRIC_SHEAR) + 3,
                 pressure);
    mirror_send(f->system->mirror, f->fabrics.data,
                (size_t)f->model->fabric_count * FABRIC_QUADS * 4, real_size(f->fabrics.is_double));
}

static bool size_system(const model *m, linear_system *system)
{
    pool scratch = {0};
    uint32_t *sizes = POOL_NEW(&scratch, uint32_t, m->piece_count);
    for (uint32_t k = 0; sizes && k < m->piece_count; k++)
        sizes[k] = m->rows[m->pieces[k].particles.end - 1] + 1 - m->pieces[k].slices.first * SLICE;
    const bool ok = sizes && system_resize(system, sizes, m->piece_count);
    pool_free(&scratch);
    return ok;
}

// A round of sweeps leaves a share prod (1 - lambda / root) of each mode's error in phi, and lambda
// lies between 0 and 1. The energy is that after one round, so it never falls below its true least.
// Its gradient is the moments after two.
static const double sweep_roots[SWEEPS_A_ROUND] = {0.9, 0.46};

// The sweeps are over before the faces' pass begins, so they borrow what that fills. There are no
// more hinges than sides.
static void build_sweeps(forces *f)
{
    const size_t sides = whole_chunks(f->faces.count) * SIDES;
    const bool is_double = f->system->is_double;
    f->moments = new_reals(f, sides);
    f->turns = f->guess_stress = new_reals(f, sides);
    reals between;
    reals *borrowers[] = {&between, &f->compliance, &f->hinge_turns, &f->hinge_compliance};
    for (size_t k = 0; k < 4; k++)
        *borrowers[k] =
            (reals){(char *)f->corner_forces.data + k * sides * real_size(is_double), is_double};
    f->sweeps[0] = (bending_sweep){f, 1 / sweep_roots[0], f->moments, between};
    f->sweeps[1] = (bending_sweep){f, 1 / sweep_roots[1], between, f->moments};
}

bool forces_build(forces *f, const model *m, linear_system *system, const worker_config *config)
{
    *f = (forces){
        .model = m, .system = system, .kernels = force_passes[config->simd][config->is_double]};
    if (!size_system(m, system))
        return false;
    f->points = POOL_NEW(&f->memory, point, system->rows);
    f->velocities = new_reals(f, (size_t)system->rows * 4);
    f->eddies = new_reals(f, m->has_eddies ? (size_t)system->rows * 4 : 0);
    f->turbulence = POOL_NEW(&f->memory, eddy_field, 1);
    f->partials =
        POOL_NEW(&f->memory, membrane_sums, groups_of(CHUNK, m->face_count) + m->piece_count);
    f->damped = POOL_NEW(&f->memory, bool, m->piece_count);
    f->bound_work = POOL_NEW(&f->memory, double, system->chunks + m->piece_count);
    f->crease_work = POOL_NEW(&f->memory, fixed_sum, m->piece_count);
    f->mass = new_reals(f, system->rows);
    f->results = new_reals(f, whole_chunks(m->face_count + 1) * RESULT_QUADS * 4);
    f->corner_forces = new_reals(f, whole_chunks(m->face_count + 1) * 3 * 4);
    if (!describe_faces(f, m))
        return false;
    for (uint32_t row = 0; row < system->rows; row++)
        real_set(f->mass, row, 1);
    for (uint32_t i = 0; i < m->particle_count; i++)
        real_set(f->mass, m->rows[i], m->mass[i]);
    if (!fans_build(f, m) || !bending_build(f, m))
        return false;
    build_sweeps(f);
    f->creased = POOL_NEW(&f->memory, uint32_t, groups_of(CHUNK, f->hinges.count));
    f->creases = new_reals(f, whole_chunks(f->hinges.count + 1));
    f->crease_lists = POOL_NEW(&f->memory, crease_list, groups_of(CHUNK, f->hinges.count));
    return !f->memory.failed;
}

void forces_free(forces *f)
{
    for (uint32_t chunk = 0; f->crease_lists && chunk < groups_of(CHUNK, f->hinges.count); chunk++)
        LIST_FREE(&f->crease_lists[chunk].terms);
    f->crease_lists = NULL;
    pool_free(&f->memory);
}

static void mirror_reals(mirror *m, const reals *a, size_t count, mirror_kind kind)
{
    mirror_link(m, &a->data);
    mirror_add(m, a->data, count * real_size(a->is_double), kind);
}

static void mirror_elements(mirror *m, const elements *e, size_t indices, size_t fields)
{
    MIRROR(m, e->indices, whole_chunks(e->count) * indices, MIRROR_SENT);
    mirror_reals(m, &e->fields, whole_chunks(e->count) * fields, MIRROR_SENT);
}

void forces_mirror(const forces *f, mirror *m)
{
    const size_t rows = f->system->rows, faces = whole_chunks(f->faces.count);
    const size_t pieces = f->model->piece_count;
    mirror_add(m, f, sizeof *f, MIRROR_WATCHED);
    MIRROR_LINKS(m, &f->model, &f->system, &f->stress, &f->next_stress, &f->bend, &f->next_bend,
                 &f->shear_friction, &f->bend_friction, &f->plastic_curvature,
                 &f->guess_stress.data, &f->compliance.data, &f->hinge_turns.data,
                 &f->hinge_compliance.data);
    for (const bending_sweep *s = f->sweeps; s < f->sweeps + SWEEPS_A_ROUND; s++)
        MIRROR_LINKS(m, &s->forces, &s->moments.data, &s->next_moments.data);
    mirror_elements(m, &f->hinges, HINGE_PARTICLES, HINGE_FIELDS);
    mirror_elements(m, &f->faces, FACE_INDICES, FACE_FIELDS);
    mirror_elements(m, &f->stiffness, SIDES, STIFFNESS_FIELDS);
    mirror_elements(m, &f->fans, FAN_INDICES, FAN_FIELDS);
    mirror_reals(m, &f->fabrics, (size_t)f->model->fabric_count * FABRIC_QUADS * 4, MIRROR_SENT);
    mirror_reals(m, &f->slopes, (size_t)4 * f->hinges.count, MIRROR_SENT);
    mirror_reals(m, &f->mass, rows, MIRROR_SENT);
    mirror_reals(m, &f->velocities, 4 * rows, MIRROR_BLANK);
    mirror_reals(m, &f->eddies, f->model->has_eddies ? 4 * rows : 0, MIRROR_BLANK);
    mirror_reals(m, &f->rest_turns, faces * SIDES, MIRROR_BLANK);
    mirror_reals(m, &f->turns, faces * SIDES, MIRROR_BLANK);
    mirror_reals(m, &f->moments, faces * SIDES, MIRROR_BLANK);
    mirror_reals(m, &f->creases, whole_chunks(f->hinges.count + 1), MIRROR_BLANK);
    mirror_reals(m, &f->results, faces * RESULT_QUADS * 4, MIRROR_BLANK);
    mirror_reals(m, &f->corner_forces, faces * 3 * 4, MIRROR_BLANK);
    MIRROR(m, f->turbulence, 1, MIRROR_BLANK);
    MIRROR(m, f->points, rows, MIRROR_BLANK);
    MIRROR(m, f->damped, pieces, MIRROR_TRACKED);
    MIRROR(m, f->bound_work, f->system->chunks + pieces, MIRROR_BLANK);
    MIRROR(m, f->partials, groups_of(CHUNK, f->model->face_count) + pieces, MIRROR_BLANK);
    MIRROR(m, f->creased, groups_of(CHUNK, f->hinges.count), MIRROR_BLANK);
    MIRROR(m, f->crease_work, pieces, MIRROR_BLANK);
}

// ---- Evaluating --------------------------------------------------------------------------------

static void find_turns(forces *f, size_t rounds)
{
    RUN_FORCES(f, find_angles, f->hinges.count, f);
    RUN_FORCES(f, begin_turns, f->faces.count, f);
    for (size_t k = 0; k < rounds * SWEEPS_A_ROUND; k++)
        RUN_FORCES(f, sweep_turns, f->faces.count, &f->sweeps[k % SWEEPS_A_ROUND]);
}

void forces_find_moments(forces *f)
{
    find_turns(f, 2);
}

void forces_evaluate(forces *f)
{
    forces_find_moments(f);
    RUN_FORCES(f, evaluate_faces, f->faces.count, f);
    RUN_FORCES(f, assemble_rows, f->system->rows, f);
}

static void fetch_partials(const forces *f)
{
    MIRROR_FETCH(f->system->mirror, f->partials,
                 groups_of(CHUNK, f->model->face_count) + f->model->piece_count - 1);
}

static void sum_by_piece(const forces *f, membrane_sums *sums)
{
    for (uint32_t k = 0; k < f->model->piece_count; k++) {
        const span faces = f->model->pieces[k].faces;
        membrane_sums all = {0};
        for (uint32_t chunk = faces.first / CHUNK; chunk * CHUNK < faces.end; chunk++) {
            const membrane_sums *part = &f->partials[chunk + k];
            all = (membrane_sums){all.energy + part->energy,
                                  max_d(all.peak_strain, part->peak_strain),
                                  max_d(all.peak_growth, part->peak_growth),
                                  all.growth_squares + part->growth_squares,
                                  max_d(all.peak_residual, part->peak_residual),
                                  all.excess + part->excess,
                                  0};
        }
        sums[k] = all;
    }
}

void forces_review(forces *f)
{
    RUN_FORCES(f, review_faces, f->model->face_count, f);
    false_inertia_review(f);
    fetch_partials(f);
}

void forces_sum_review(const forces *f, membrane_sums *sums)
{
    sum_by_piece(f, sums);
    false_inertia_sum(f, sums);
}

void forces_measure(forces *f, membrane_sums *sums)
{
    RUN_FORCES(f, measure_faces, f->model->face_count, f);
    fetch_partials(f);
    mirror_wait(f->system->mirror);
    sum_by_piece(f, sums);
}

double forces_bending_energy(forces *f)
{
    find_turns(f, 1);
    RUN_FORCES(f, sum_bending_energy, f->model->face_count, f);
    fetch_partials(f);
    mirror_wait(f->system->mirror);
    double energy = 0;
    for (uint32_t chunk = 0; chunk < groups_of(CHUNK, f->model->face_count); chunk++)
        energy += f->partials[chunk].energy;
    return energy;
}
