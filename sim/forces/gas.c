#include "sim/forces/gas.h"

#include "sim/model/model.h"
#include "solver/islands.h"
#include "solver/pass.h"

#define ATMOSPHERE 101325 // Pa

// Of the response, in the matrix's norm. The solve itself is then off by as much of its own.
#define RESPONSE_TOLERANCE 0.01

// A cloth that is sealed flat is taken to hold a layer of air of this share of its thickness.
#define LEAST_DEPTH 0.1

typedef struct gas_body {
    uint32_t cloth;
    span pieces;
    gas_state next; // at the step's end
    uint32_t turn;  // at the response
} gas_body;

// ---- Building ----------------------------------------------------------------------------------

// A particle of the border, if there is one, so that a flat opening counts as capped.
static uint32_t find_apex(const model *m, const cloth_range *range)
{
    for (uint32_t side = 3 * range->first_face; side < 3 * (range->first_face + range->face_count);
         side++)
        if (m->edges.edges[m->edges.side_edge[side]].count == 1)
            return m->faces[side_start(side)];
    return range->first_particle;
}

static void add_body(gas_work *g, uint32_t index)
{
    const model *m = g->trial->model;
    const cloth_range *range = &m->cloths[index];
    const uint32_t first = range->first_particle, apex = find_apex(m, range);
    const span pieces = {m->particle_piece[first],
                         m->particle_piece[first + range->particle_count - 1] + 1};
    FOR_SPAN (k, pieces)
        g->pieces[k] = (gas_piece){.apex = apex, .is_sealed = true};
    g->bodies[g->count++] = (gas_body){.cloth = index, .pieces = pieces};
}

bool gas_build(gas_work *g, const trial *t, forces *f)
{
    const model *m = t->model;
    *g = (gas_work){.trial = t, .forces = f};
    for (uint32_t k = 0; k < m->cloth_count; k++) {
        if (!m->cloths[k].cloth->is_sealed)
            continue;
        if (t->state->topologies.items[k].tears.sources.count > 0) {
            forces_set_pressure(f, &m->cloths[k], 0);
            continue;
        }
        if (!g->bodies) {
            g->bodies = POOL_NEW(&g->memory, gas_body, m->cloth_count);
            g->pieces = POOL_NEW(&g->memory, gas_piece, m->piece_count);
            g->sums = POOL_NEW(&g->memory, gas_sums, m->segment_count);
            g->gradients = POOL_NEW(&g->memory, vec3, m->particle_count);
            g->rhs = POOL_NEW(&g->memory, vec3, m->particle_count);
            g->prescribed = POOL_NEW(&g->memory, vec3, m->particle_count);
        }
        if (g->memory.failed)
            return false;
        add_body(g, k);
    }
    return true;
}

void gas_mirror(gas_work *g, mirror *m)
{
    const model *own = g->trial->model;
    if (g->count == 0)
        return;
    mirror_add(m, g, sizeof *g, MIRROR_SENT);
    MIRROR_LINKS(m, &g->trial, &g->forces);
    MIRROR(m, g->pieces, own->piece_count, MIRROR_TRACKED);
    MIRROR(m, g->sums, own->segment_count, MIRROR_BLANK);
    MIRROR(m, g->gradients, own->particle_count, MIRROR_BLANK);
    MIRROR(m, g->rhs, own->particle_count, MIRROR_BLANK);
    MIRROR(m, g->prescribed, own->particle_count, MIRROR_BLANK);
}

// ---- Sums --------------------------------------------------------------------------------------

static void run_sums(gas_work *g, const char *name, team_task *pass)
{
    const trial *t = g->trial;
    system_run(t->system, name, pass, t->model->segment_count, SEGMENT_SLICES, g);
    FETCH_NOW(t->system, g->sums, t->model->segment_count);
}

#define RUN_SUMS(g, pass) run_sums(g, #pass, pass)

static gas_sums sums_of(const gas_work *g, span pieces)
{
    const piece *all = g->trial->model->pieces;
    gas_sums sums = {0, 0, 0};
    for (uint32_t n = all[pieces.first].segments.first; n < all[pieces.end - 1].segments.end; n++)
        sums = gas_sums_add(sums, g->sums[n]);
    return sums;
}

// ---- A step ------------------------------------------------------------------------------------

static bool is_shut(const gas_work *g)
{
    return g->count > 0 && g->trial->state->lead_in == 0;
}

static void set_pressure(const gas_work *g, const gas_body *b)
{
    forces_set_pressure(g->forces, &g->trial->model->cloths[b->cloth], b->next.pressure);
}

// A cloth whose faces look inwards has a negative volume and amount.
static void seal(gas_work *g, gas_body *b)
{
    const cloth_range *range = &g->trial->model->cloths[b->cloth];
    const double volume = sums_of(g, b->pieces).volume, pressure = range->cloth->pressure;
    const double least = LEAST_DEPTH * range->material->thickness * range->cloth->info.area / 2;
    const double held = fabs(volume) > least ? volume : copysign(least, pressure);
    b->next = (gas_state){held * max_d(ATMOSPHERE + copysign(1, held) * pressure, 1), pressure};
    g->trial->state->gases.items[b->cloth] = b->next;
}

bool gas_needs_sealing(const gas_work *g)
{
    return is_shut(g) && g->trial->state->gases.items[g->bodies->cloth].amount == 0;
}

void gas_seal(gas_work *g)
{
    RUN_SUMS(g, measure_gas);
    for (gas_body *b = g->bodies; b < g->bodies + g->count; b++)
        seal(g, b);
}

void gas_begin_step(gas_work *g)
{
    for (gas_body *b = g->bodies; is_shut(g) && b < g->bodies + g->count; b++) {
        b->next = g->trial->state->gases.items[b->cloth];
        set_pressure(g, b);
    }
}

void gas_accept(gas_work *g)
{
    for (const gas_body *b = g->bodies; is_shut(g) && b < g->bodies + g->count; b++)
        g->trial->state->gases.items[b->cloth] = b->next;
}

// The equations for the changes of pressure.
typedef struct gas_system {
    double *matrix;   // (count x count) m^3/Pa
    double *lack;     // (count) m^3, and then Pa
    uint32_t *loaded; // (islands) the body that has the present turn there, counted from 1
} gas_system;

// V(p) = amount / whole, where `whole` is the pressure inside.
static void start_equations(const gas_work *g, const gas_system *e)
{
    for (size_t j = 0; j < g->count; j++) {
        const gas_state own = g->bodies[j].next;
        const double whole = max_d(ATMOSPHERE + copysign(1, own.amount) * own.pressure, 1);
        e->matrix[j * g->count + j] = fabs(own.amount) / (whole * whole);
        e->lack[j] = own.amount / whole - sums_of(g, g->bodies[j].pieces).volume;
        g->bodies[j].turn = 0;
    }
}

// To each body that has had none, and whose islands are free. False if all have had theirs.
static bool give_turn(const gas_work *g, const gas_system *e, uint32_t turn)
{
    const linear_system *s = g->trial->system;
    bool any = false;
    for (uint32_t k = 0; k < s->island_count; k++)
        e->loaded[k] = 0;
    for (uint32_t j = 0; j < g->count; j++) {
        gas_body *b = &g->bodies[j];
        bool is_free = b->turn == 0;
        FOR_SPAN (k, b->pieces)
            is_free &= !e->loaded[s->pieces[k].island];
        FOR_SPAN (k, b->pieces) {
            g->pieces[k].load = is_free;
            e->loaded[s->pieces[k].island] = is_free ? j + 1 : e->loaded[s->pieces[k].island];
        }
        b->turn = is_free ? turn : b->turn;
        any |= is_free;
    }
    return any;
}

static void add_responses(const gas_work *g, const gas_system *e)
{
    const linear_system *s = g->trial->system;
    for (uint32_t k = 0; k < s->piece_count; k++)
        if (e->loaded[s->pieces[k].island])
            e->lack[e->loaded[s->pieces[k].island] - 1] -= sums_of(g, (span){k, k + 1}).drift;
    for (size_t j = 0; j < g->count; j++)
        FOR_SPAN (k, g->bodies[j].pieces)
            if (e->loaded[s->pieces[k].island])
                e->matrix[j * g->count + e->loaded[s->pieces[k].island] - 1] +=
                    sums_of(g, (span){k, k + 1}).swelling;
}

// Gaussian elimination. The matrix is positive definite, and mostly diagonal.
static void solve_equations(const gas_system *e, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const double *pivot = e->matrix + k * count;
        for (size_t j = 0; j < count; j++) {
            const double factor = j == k ? 0 : e->matrix[j * count + k] / pivot[k];
            for (size_t n = k; factor != 0 && n < count; n++)
                e->matrix[j * count + n] -= factor * pivot[n];
            e->lack[j] -= factor * e->lack[k];
        }
    }
    for (size_t k = 0; k < count; k++)
        e->lack[k] /= e->matrix[k * count + k];
}

static mpcg_result find_changes(gas_work *g, const gas_system *e, const mpcg_options *options)
{
    linear_system *s = g->trial->system;
    mpcg_result all = {.converged = true};
    RUN_SUMS(g, measure_gas);
    start_equations(g, e);
    islands_find(s, false);
    for (uint32_t turn = 1; give_turn(g, e, turn); turn++) {
        MIRROR_UPDATE(s->mirror, g->pieces, s->piece_count);
        RUN_PASS(s, load_gas, s->chunks, g);
        const mpcg_result own = mpcg_solve(s, options);
        if (own.failure || own.out_of_memory)
            return own;
        all.iterations += own.iterations;
        RUN_SUMS(g, sum_gas_response);
        add_responses(g, e);
    }
    solve_equations(e, g->count);
    return all;
}

mpcg_result gas_solve(gas_work *g, mpcg_options options)
{
    linear_system *s = g->trial->system;
    if (!is_shut(g))
        return (mpcg_result){.converged = true};
    pool scratch = {0};
    const gas_system e = {POOL_NEW(&scratch, double, (size_t)g->count * g->count),
                          POOL_NEW(&scratch, double, g->count),
                          POOL_NEW(&scratch, uint32_t, s->piece_count)};
    options.tolerance = RESPONSE_TOLERANCE;
    options.ignores_goals = true;
    options.has_prescribed = false;
    const mpcg_result result =
        scratch.failed ? (mpcg_result){.out_of_memory = true} : find_changes(g, &e, &options);
    for (uint32_t j = 0; result.converged && j < g->count; j++) {
        g->bodies[j].next.pressure += e.lack[j];
        set_pressure(g, &g->bodies[j]);
        FOR_SPAN (k, g->bodies[j].pieces)
            g->pieces[k].load = e.lack[j];
    }
    MIRROR_UPDATE(s->mirror, g->pieces, s->piece_count);
    RUN_PASS(s, add_gas_load, s->chunks, g);
    pool_free(&scratch);
    return result;
}
