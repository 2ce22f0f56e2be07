// Bending, by the triangle-averaged shape operator (Grinspun et al. 2006): its constants.
//
// With psi_k the face's turn at side e_k, and t_k that side's normal in the face,
//
//   S = sum_k psi_k |e_k| t_k t_k' / (2 A)
//   E = A/2 (B_u S_uu^2 + B_v S_vv^2 + 2 sqrt(B_u B_v) S_uv^2) = 1/2 sum_jk W_jk psi_j psi_k
//
// The turns of a hinge's wings are s theta + phi and (2 - s) theta - phi, where theta is the change
// of its dihedral angle, and the share s is 1 within one material. With phi = 0 the edge's normal
// then halves that angle, which is too stiff on an uneven mesh. So phi is chosen to lessen the
// energy, as in Morley's element, by a few Jacobi sweeps from 0. They are a symmetric linear map,
// so the moments after as many again are the gradient of that energy. A pinned edge keeps phi = 0.
//
// The matrix does not hold that energy's Hessian but a constant bound on it, as in Bergou et al.
// 2006. The energy is greatest at phi = 0, and there Gershgorin's theorem bounds W by a diagonal,
// which makes independent hinges, and for each
//
//   k c c' (x) n n'  <=  k c c' (x) I
//
// which is one scalar for each pair of particles. The right-hand side is exact, so the excess
// leaves statics and steady motion alone and only slows the finest ripples.
// Where the hinge is not flat, the bound also resists rigid turning; creases.h deals with that.
// false_inertia.h keeps it from making energy after an impact.
#include "sim/forces/build.h"
#include "sim/forces/hysteresis.h"

// A hinge's bound may add the inertia of a particle that is this far from the axis: a share of the
// piece's size, squared, and no more than so many m^2.
#define GYRATION_SHARE 5e-4
#define MAX_GYRATION 8e-5

typedef struct hinge {
    uint32_t sides[2]; // 3 * face + k; at a border, the same
    double bound;      // N m
} hinge;

typedef struct bending_builder {
    forces *f;
    const model *m;
    hinge *hinges;
    uint32_t count;
} bending_builder;

static uint32_t side_after(uint32_t side, uint32_t steps)
{
    return side - side % 3 + (side + steps) % 3;
}

static uint32_t *side_hinge(const forces *f, uint32_t side)
{
    return element_index(&f->faces, side / 3, FACE_INDICES, FACE_HINGE + side % 3);
}

static uint32_t hinge_particle(const forces *f, uint32_t index, size_t k)
{
    return *element_index(&f->hinges, index, HINGE_PARTICLES, k);
}

static void set_hinge_field(forces *f, uint32_t index, size_t k, double value)
{
    real_set(f->hinges.fields, element_field(index, HINGE_FIELDS, k), value);
}

static bool is_border(const hinge *h)
{
    return h->sides[0] == h->sides[1];
}

// The faces of an edge are hinged in pairs; a third one swings freely. The first face gives the
// angle its sign, so it is the same one in every topology.
static void pair_sides(bending_builder *b)
{
    const edge_table *table = &b->m->edges;
    b->count = table->edge_count;
    for (uint32_t e = 0; e < table->edge_count; e++) {
        const uint32_t *sides = table->sides + table->edges[e].first;
        for (uint32_t k = 0; k < table->edges[e].count; k += 2) {
            const uint32_t pair[2] = {sides[k], sides[k + (k + 1 < table->edges[e].count)]};
            const bool swap = b->m->origins[pair[0] / 3].face > b->m->origins[pair[1] / 3].face;
            b->hinges[k == 0 ? e : b->count++] = (hinge){.sides = {pair[swap], pair[!swap]}};
        }
    }
}

static void shape_hinge(const bending_builder *b, uint32_t index)
{
    const uint32_t *corner = b->m->faces;
    const uint32_t *sides = b->hinges[index].sides;
    const uint32_t particles[4] = {corner[side_after(sides[0], 1)], corner[side_after(sides[0], 2)],
                                   corner[sides[0]], corner[sides[1]]};
    for (size_t k = 0; k < 4; k++)
        *element_index(&b->f->hinges, index, HINGE_PARTICLES, k) = b->m->rows[particles[k]];
    *side_hinge(b->f, sides[0]) = *side_hinge(b->f, sides[1]) = index;
    if (is_border(&b->hinges[index]))
        return;

    const double size = b->m->pieces[b->m->particle_piece[particles[0]]].area;
    const double mass = (b->m->mass[particles[0]] + b->m->mass[particles[1]]) / 2;
    set_hinge_field(b->f, index, HINGE_INERTIA, mass * min_d(GYRATION_SHARE * size, MAX_GYRATION));
    const fold rest = model_rest_fold(b->m, sides[0] / 3, sides[1] / 3);
    const double area = min_d(b->m->charts[sides[0] / 3].area, b->m->charts[sides[1] / 3].area);
    set_hinge_field(b->f, index, HINGE_REST_COS, rest.cosine);
    set_hinge_field(b->f, index, HINGE_REST_SIN, rest.sine);
    set_hinge_field(b->f, index, HINGE_DAMPING, face_fabric(b->m, sides[0] / 3)->material.damping);
    set_hinge_field(b->f, index, HINGE_MIN_AREA, 0.04 * area * area);

    const bool agrees = corner[side_after(sides[1], 1)] == particles[1];
    real_set(b->f->faces.fields, side_sign(sides[0]), 1);
    real_set(b->f->faces.fields, side_sign(sides[1]), agrees ? 1 : -1);
}

// The gradient of corner k's shape function is t_k |e_k| / (2 A).
static double coupling(const face_chart *c, const double bend[2], uint32_t j, uint32_t k)
{
    const double u = c->du[j] * c->du[k];
    const double v = c->dv[j] * c->dv[k];
    const double form = bend[0] * u * u + bend[1] * v * v + 2 * sqrt(bend[0] * bend[1]) * u * v;
    return c->area * form / (chart_slope(c, j) * chart_slope(c, k));
}

// Of the hinge's angle. Two materials are springs in series, and the softer takes more.
static double share_at(const bending_builder *b, uint32_t side)
{
    const hinge *h = &b->hinges[*side_hinge(b->f, side)];
    const double *own = face_fabric(b->m, side / 3)->material.bend;
    const double *other = face_fabric(b->m, h->sides[h->sides[0] == side] / 3)->material.bend;
    const double sum = (own[0] + own[1]) + (other[0] + other[1]);
    return sum > 0 ? 2 * (other[0] + other[1]) / sum : 1;
}

// Fills in the wing's row of its face's W, as far as the next side. Returns the row's 1-norm.
static double stiffen_wing(const bending_builder *b, uint32_t index, size_t wing)
{
    static const size_t with_next[SIDES] = {3, 5, 4}; // in a symmetric block
    hinge *h = &b->hinges[index];
    const uint32_t side = h->sides[wing], face = side / 3, k = side % 3;
    const uint32_t across = is_border(h) ? 3 * b->m->face_count : h->sides[!wing];
    *element_index(&b->f->stiffness, face, SIDES, k) =
        (uint32_t)element_field(across / 3, SIDES, across % 3);
    const face_chart chart = b->m->charts[face];
    const tela_fabric *fabric = face_fabric(b->m, face);
    const double scale = turn_sign(b->f, side) * (elastic_share(fabric) + friction_share(fabric)) *
                         model_bend_share(b->m, face);
    const double share = share_at(b, side);
    real_set(b->f->stiffness.fields, element_field(face, STIFFNESS_FIELDS, STIFFNESS_SHARE + k),
             share);
    double norm = 0;
    for (uint32_t steps = 0; steps < 3; steps++) {
        const uint32_t other = side_after(side, steps);
        const double w =
            scale * turn_sign(b->f, other) * coupling(&chart, fabric->material.bend, k, other % 3);
        norm += fabs(w);
        if (steps < 2)
            real_set(b->f->stiffness.fields,
                     element_field(face, STIFFNESS_FIELDS, steps == 0 ? k : with_next[k]), w);
        if (!is_border(h) && !is_border(&b->hinges[*side_hinge(b->f, other)]))
            h->bound += share * share_at(b, other) * fabs(w) * chart_slope(&chart, k) /
                        chart_slope(&chart, other % 3);
    }
    return norm;
}

// c: how the angle, laid flat, changes as each particle is lifted.
static void hinge_slopes(const bending_builder *b, uint32_t index)
{
    double c[4] = {0};
    for (size_t wing = 0; wing < 2; wing++) {
        const uint32_t side = b->hinges[index].sides[wing];
        const face_chart *chart = &b->m->charts[side / 3];
        const uint32_t k = side % 3;
        c[2 + wing] = chart_slope(chart, k);
        for (uint32_t steps = 1; steps < 3; steps++) {
            const uint32_t end = side_after(side, steps);
            c[b->m->rows[b->m->faces[end]] != hinge_particle(b->f, index, 0)] +=
                (chart->du[end % 3] * chart->du[k] + chart->dv[end % 3] * chart->dv[k]) /
                c[2 + wing];
        }
    }
    for (size_t k = 0; k < 4; k++)
        real_set(b->f->slopes, (size_t)4 * index + k, c[k]);
}

static void shape_hinges(void *context, uint32_t chunk)
{
    const bending_builder *b = context;
    const span hinges = span_of(chunk, CHUNK, b->count);
    for (uint32_t index = hinges.first; index < hinges.end; index++) {
        shape_hinge(b, index);
        if (!is_border(&b->hinges[index]))
            hinge_slopes(b, index);
    }
}

// Once every face knows its hinges.
static void stiffen_hinges(void *context, uint32_t chunk)
{
    const bending_builder *b = context;
    const span hinges = span_of(chunk, CHUNK, b->count);
    for (uint32_t index = hinges.first; index < hinges.end; index++) {
        double norm = stiffen_wing(b, index, 0);
        if (!is_border(&b->hinges[index]))
            norm += stiffen_wing(b, index, 1);
        set_hinge_field(b->f, index, HINGE_COMPLIANCE, 1 / (norm + 1e-30));
        set_hinge_field(b->f, index, HINGE_BOUND, b->hinges[index].bound);
    }
}

static void add_to_ring(forces *f, uint32_t row, uint32_t column, double value)
{
    const sparse_part *edge_part = &f->system->parts[PART_EDGE];
    size_t at = (size_t)edge_part->start[row / SLICE] * SLICE + row % SLICE;
    while (edge_part->column[at] != column)
        at += SLICE;
    const size_t place = element_field(at, FAN_FIELDS, FAN_BEND);
    real_set(f->fans.fields, place, real_get(f->fans.fields, place) + value);
}

static bool size_bend_part(const bending_builder *b, uint32_t *filled)
{
    linear_system *system = b->f->system;
    sparse_part *part = &system->parts[PART_BEND];
    for (uint32_t index = 0; index < b->count; index++) {
        for (size_t wing = 2; wing < 4 && !is_border(&b->hinges[index]); wing++) {
            const uint32_t row = hinge_particle(b->f, index, wing);
            if (++filled[row] > part->start[row / SLICE + 1])
                part->start[row / SLICE + 1] = filled[row];
        }
    }
    if (!system_size_part(system, PART_BEND))
        return false;
    for (uint32_t row = 0; row < system->rows; row++) {
        filled[row] = 0;
        for (size_t slot = part->start[row / SLICE]; slot < part->start[row / SLICE + 1]; slot++) {
            part->column[slot * SLICE + row % SLICE] = row;
            real_set(part->value, slot * SLICE + row % SLICE, 0);
        }
    }
    return true;
}

// The wings meet in the bend part; every other pair shares an edge, and so a block of the edge
// part.
static void add_bound(const bending_builder *b, uint32_t index, uint32_t *filled)
{
    const sparse_part *part = &b->f->system->parts[PART_BEND];
    double c[4];
    for (size_t k = 0; k < 4; k++)
        c[k] = real_get(b->f->slopes, (size_t)4 * index + k);
    for (size_t j = 0; j < 4; j++) {
        const uint32_t row = hinge_particle(b->f, index, j);
        for (size_t k = 0; k < 4; k++) {
            const uint32_t column = hinge_particle(b->f, index, k);
            const double value = b->hinges[index].bound * (c[j] * c[k]);
            if (j + k == 5) {
                const size_t at =
                    ((size_t)part->start[row / SLICE] + filled[row]++) * SLICE + row % SLICE;
                part->column[at] = column;
                real_set(part->value, at, value);
            } else if (j != k) {
                add_to_ring(b->f, row, column, value);
            }
        }
    }
}

bool bending_build(forces *f, const model *m)
{
    pool scratch = {0};
    bending_builder b = {f, m, POOL_NEW(&scratch, hinge, (size_t)3 * m->face_count), 0};
    uint32_t *filled = POOL_NEW(&scratch, uint32_t, f->system->rows);
    bool ok = !scratch.failed;
    if (ok) {
        pair_sides(&b);
        f->slopes = (reals){pool_alloc(&f->memory, b.count, 4 * real_size(f->system->is_double)),
                            f->system->is_double};
        ok = elements_allocate(f, &f->hinges, b.count, HINGE_PARTICLES, HINGE_FIELDS) &&
             elements_allocate(f, &f->stiffness, f->faces.count, SIDES, STIFFNESS_FIELDS);
    }
    if (ok) {
        team_for(f->system->threads, groups_of(CHUNK, b.count), shape_hinges, &b);
        team_for(f->system->threads, groups_of(CHUNK, b.count), stiffen_hinges, &b);
    }
    ok = ok && size_bend_part(&b, filled);
    for (uint32_t index = 0; ok && index < b.count; index++)
        if (!is_border(&b.hinges[index]))
            add_bound(&b, index, filled);
    pool_free(&scratch);
    return ok;
}
