#include "sim/forces/build.h"
#include "sim/forces/creases.h"
#include "sim/forces/hysteresis.h"
#include "sim/forces/membrane.h"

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
                          strictness(fabric)}};
    for (size_t k = 0; k < (size_t)4 * FABRIC_QUADS; k++)
        real_set(f->fabrics, 4 * first_quad + k, quads[k / 4][k % 4]);
}

static void describe_face(forces *f, const model *m, uint32_t face, uint32_t first_fabric)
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
        FABRIC_QUADS * (first_fabric + face_cloth(m, face)->face_region[m->origins[face].face]);
}

static bool describe_faces(forces *f, const model *m)
{
    size_t count = 0;
    for (uint32_t k = 0; k < m->cloth_count; k++)
        count += m->cloths[k].cloth->regions.count;
    f->fabrics = new_reals(f, count * FABRIC_QUADS * 4);
    if (!elements_allocate(f, &f->faces, m->face_count + 1, FACE_INDICES, FACE_FIELDS))
        return false;
    uint32_t first = 0;
    for (const cloth_range *r = m->cloths; r < m->cloths + m->cloth_count; r++) {
        const cloth *c = r->cloth;
        for (size_t k = 0; k < c->regions.count; k++)
            describe_fabric(f, FABRIC_QUADS * (first + k), &c->regions.items[k].fabric,
                            c->pressure);
        for (uint32_t face = r->first_face; face < r->first_face + r->face_count; face++)
            describe_face(f, m, face, first);
        first += (uint32_t)c->regions.count;
    }
    return true;
}

static bool size_system(const model *m, linear_system *system)
{
    pool scratch = {0};
    uint32_t *sizes = POOL_NEW(&scratch, uint32_t, m->piece_count);
    for (uint32_t k = 0; sizes && k < m->piece_count; k++)
        sizes[k] = m->rows[m->pieces[k].particles.end - 1] + 1 - m->pieces[k].first_row;
    const bool ok = sizes && system_resize(system, sizes, m->piece_count);
    pool_free(&scratch);
    return ok;
}

bool forces_build(forces *f, const model *m, linear_system *system, const worker_config *config)
{
    *f = (forces){.model = m,
                  .system = system,
                  .threads = config->threads,
                  .kernels = force_passes[config->simd][config->is_double]};
    if (!size_system(m, system))
        return false;
    f->points = POOL_NEW(&f->memory, point, system->rows);
    f->velocities = new_reals(f, (size_t)system->rows * 4);
    f->partials =
        POOL_NEW(&f->memory, membrane_sums, groups_of(CHUNK, m->face_count) + m->piece_count);
    f->damped = POOL_NEW(&f->memory, bool, m->piece_count);
    f->bound_work = new_reals(f, system->slices);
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
    // The sweeps are over before the faces' pass begins, so they borrow what that fills. There are
    // no more hinges than sides.
    const size_t sides = whole_chunks(f->faces.count) * SIDES;
    f->moments = new_reals(f, sides);
    f->turns = f->guess_stress = new_reals(f, sides);
    reals *borrowers[] = {&f->next_moments, &f->compliance, &f->hinge_turns, &f->hinge_compliance};
    for (size_t k = 0; k < 4; k++)
        *borrowers[k] =
            (reals){(char *)f->corner_forces.data + k * sides * real_size(system->is_double),
                    system->is_double};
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

// A round of sweeps leaves a share prod (1 - lambda / root) of each mode's error in phi, and lambda
// lies between 0 and 1. The energy is that after one round, so it never falls below its true least.
// Its gradient is the moments after two.
static const double sweep_roots[] = {0.9, 0.46};

static void find_turns(forces *f, size_t rounds)
{
    const size_t sweeps = sizeof sweep_roots / sizeof *sweep_roots;
    const uint32_t chunks = groups_of(CHUNK, f->faces.count);
    team_for(f->threads, groups_of(CHUNK, f->hinges.count), f->kernels->angles, f);
    team_for(f->threads, chunks, f->kernels->turns, f);
    for (size_t k = 0; k < rounds * sweeps; k++) {
        const reals moments = f->moments;
        f->relaxation = 1 / sweep_roots[k % sweeps];
        team_for(f->threads, chunks, f->kernels->sweep, f);
        f->moments = f->next_moments;
        f->next_moments = moments;
    }
}

void forces_find_moments(forces *f)
{
    find_turns(f, 2);
}

void forces_evaluate(forces *f)
{
    const double h = f->conditions.h;
    for (uint32_t k = 0; k < f->model->piece_count; k++)
        system_set_bend_scale(f->system, k, h * (h + f->model->pieces[k].damping));
    forces_find_moments(f);
    for (uint32_t extra = f->model->edges.edge_count; extra < f->hinges.count; extra++)
        f->next_bend[extra] = 0; // the state has only an angle for each edge
    team_for(f->threads, groups_of(CHUNK, f->faces.count), f->kernels->faces, f);
    team_for(f->threads, f->system->chunks, f->kernels->rows, f);
}

static void sum_by_piece(forces *f, team_task *kernel, membrane_sums *sums)
{
    team_for(f->threads, groups_of(CHUNK, f->model->face_count), kernel, f);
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

void forces_review(forces *f, membrane_sums *sums)
{
    sum_by_piece(f, f->kernels->review, sums);
}

void forces_measure(forces *f, membrane_sums *sums)
{
    sum_by_piece(f, f->kernels->measure, sums);
}

double forces_bending_energy(forces *f)
{
    const uint32_t chunks = groups_of(CHUNK, f->model->face_count);
    find_turns(f, 1);
    team_for(f->threads, chunks, f->kernels->bending_energy, f);
    double energy = 0;
    for (uint32_t chunk = 0; chunk < chunks; chunk++)
        energy += f->partials[chunk].energy;
    return energy;
}
