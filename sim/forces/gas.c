#include "sim/forces/gas.h"

#include "sim/math/union_find.h"
#include "sim/model/model.h"
#include "solver/islands.h"
#include "solver/pass.h"

#define ATMOSPHERE 101325 // Pa

// Of the response, in the matrix's norm. The solve itself is then off by as much of its own.
#define RESPONSE_TOLERANCE 0.01

// m/s. The pressure in a torn cloth falls at the rate of this over its size, which lets a tear run
// a good way across it.
#define ESCAPE_SPEED 100

// A cloth that is sealed flat is taken to hold a layer of air of this share of its thickness.
#define LEAST_DEPTH 0.1

typedef struct gas_body {
    uint32_t cloth;
    span pieces;
    gas_state next; // at the step's end
    uint32_t turn;  // at the response
} gas_body;

// ---- Building ----------------------------------------------------------------------------------

static bool is_on_rim(const gas_work *g, uint32_t side)
{
    const model *m = g->trial->model;
    const gas_piece *own = &g->pieces[m->particle_piece[m->faces[side]]];
    return m->edges.edges[m->edges.side_edge[side]].count == 1 && own->is_sealed && !own->is_torn;
}

// An opening is a connected set of border edges. They are listed by a counting sort.
static bool list_openings(gas_work *g)
{
    const model *m = g->trial->model;
    pool scratch = {0};
    uint32_t *sets = POOL_NEW(&scratch, uint32_t, m->particle_count);
    uint32_t *next = POOL_NEW(&scratch, uint32_t, m->particle_count);
    g->first_rim_edge = POOL_NEW(&g->memory, uint32_t, (size_t)m->particle_count + 1);
    const uint32_t sides = scratch.failed || g->memory.failed ? 0 : 3 * m->face_count;
    sets_start(sets, sides > 0 ? m->particle_count : 0);
    for (uint32_t side = 0; side < sides; side++)
        if (is_on_rim(g, side))
            set_union(sets, m->faces[side_start(side)], m->faces[side_end(side)]);
    for (uint32_t side = 0; side < sides; side++)
        next[set_find(sets, m->faces[side_start(side)])] += is_on_rim(g, side);
    uint32_t total = 0;
    for (uint32_t i = 0; sides > 0 && i < m->particle_count; i++) {
        const uint32_t count = next[i];
        next[i] = total;
        if (count > 0)
            g->first_rim_edge[++g->opening_count] = total += count;
    }
    g->rim_edges = POOL_NEW(&g->memory, particle_pair, total);
    for (uint32_t side = 0; g->rim_edges && side < sides; side++) {
        const particle_pair e = {m->faces[side_start(side)], m->faces[side_end(side)]};
        if (is_on_rim(g, side))
            g->rim_edges[next[set_find(sets, e.a)]++] = e;
    }
    pool_free(&scratch);
    return sides > 0 && g->rim_edges;
}

static void add_body(gas_work *g, uint32_t index)
{
    const model *m = g->trial->model;
    const cloth_range *range = &m->cloths[index];
    const uint32_t first = range->first_particle;
    const span pieces = {m->particle_piece[first],
                         m->particle_piece[first + range->particle_count - 1] + 1};
    FOR_SPAN (k, pieces)
        g->pieces[k] = (gas_piece){.apex = first, .is_sealed = true, .is_torn = range->is_torn};
    g->bodies[g->count++] = (gas_body){.cloth = index, .pieces = pieces};
}

bool gas_build(gas_work *g, const trial *t, forces *f)
{
    const model *m = t->model;
    *g = (gas_work){.trial = t, .forces = f};
    for (uint32_t k = 0; k < m->cloth_count; k++) {
        if (!m->cloths[k].cloth->is_sealed)
            continue;
        if (!g->bodies) {
            g->bodies = POOL_NEW(&g->memory, gas_body, m->cloth_count);
            g->pieces = POOL_NEW(&g->memory, gas_piece, m->piece_count);
            g->sums = POOL_NEW(&g->memory, gas_sums, m->segment_count);
            g->gradients = POOL_NEW(&g->memory, vec3, m->particle_count);
            g->cap_gradients = POOL_NEW(&g->memory, vec3, m->particle_count);
            g->rhs = POOL_NEW(&g->memory, vec3, m->particle_count);
            g->prescribed = POOL_NEW(&g->memory, vec3, m->particle_count);
        }
        if (g->memory.failed)
            return false;
        add_body(g, k);
    }
    return g->count == 0 || list_openings(g);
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
    MIRROR(m, g->cap_gradients, own->particle_count, MIRROR_BLANK);
    MIRROR(m, g->rim_edges, g->first_rim_edge[g->opening_count], MIRROR_SENT);
    MIRROR(m, g->first_rim_edge, (size_t)g->opening_count + 1, MIRROR_SENT);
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

static void measure(gas_work *g)
{
    const linear_system *s = g->trial->system;
    for (const gas_body *b = g->bodies; b < g->bodies + g->count; b++)
        FOR_SPAN (k, b->pieces)
            g->pieces[k].pressure = b->next.pressure;
    MIRROR_UPDATE(s->mirror, g->pieces, s->piece_count);
    RUN_PASS(s, measure_caps, groups_of(CHUNK, g->opening_count), g);
    RUN_SUMS(g, measure_gas);
}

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

// Of a cloth that is not sealed, or not yet.
static double open_pressure(const gas_work *g, uint32_t index)
{
    const cloth_range *r = &g->trial->model->cloths[index];
    return r->is_torn
               ? g->trial->state->gases.items[index].pressure
               : track_number(&r->cloth->pressure_keys, g->trial->from.time, r->cloth->pressure);
}

// Pa, with the atmosphere's. A cloth whose faces look inwards has a negative volume and amount.
static double whole_pressure(gas_state own)
{
    return max_d(ATMOSPHERE + copysign(1, own.amount) * own.pressure, 1);
}

static double volume_of(gas_state own)
{
    return own.amount / whole_pressure(own);
}

static gas_state filled(double volume, double pressure)
{
    return (gas_state){volume * whole_pressure((gas_state){volume, pressure}), pressure};
}

static gas_state at_start(const gas_work *g, const gas_body *b)
{
    return g->trial->state->gases.items[b->cloth];
}

static bool is_torn(const gas_work *g, const gas_body *b)
{
    return g->trial->model->cloths[b->cloth].is_torn;
}

static bool has_any_air(const gas_work *g)
{
    bool any = false;
    for (const gas_body *b = g->bodies; is_shut(g) && b < g->bodies + g->count; b++)
        any |= !is_torn(g, b) || at_start(g, b).pressure != 0;
    return any;
}

static void seal(gas_work *g, gas_body *b)
{
    const cloth_range *range = &g->trial->model->cloths[b->cloth];
    const double volume = sums_of(g, b->pieces).volume, pressure = open_pressure(g, b->cloth);
    const double least = LEAST_DEPTH * range->material->thickness * range->cloth->info.area / 2;
    b->next = filled(fabs(volume) > least ? volume : copysign(least, pressure), pressure);
    g->trial->state->gases.items[b->cloth] = b->next;
}

bool gas_needs_sealing(const gas_work *g)
{
    return is_shut(g) && g->trial->state->gases.items[g->bodies->cloth].amount == 0;
}

void gas_seal(gas_work *g)
{
    measure(g);
    for (gas_body *b = g->bodies; b < g->bodies + g->count; b++)
        seal(g, b);
}

void gas_begin_step(gas_work *g)
{
    const model *m = g->trial->model;
    for (uint32_t k = 0; k < m->cloth_count; k++)
        if (m->cloths[k].is_torn || m->cloths[k].cloth->pressure_keys.count > 0)
            forces_set_pressure(g->forces, &m->cloths[k], open_pressure(g, k));
    for (gas_body *b = g->bodies; is_shut(g) && b < g->bodies + g->count; b++) {
        b->next = at_start(g, b);
        set_pressure(g, b);
    }
}

// The share of a cloth's pressure that a step leaves.
static double kept_share(const gas_work *g, uint32_t index)
{
    const cloth_range *r = &g->trial->model->cloths[index];
    return r->is_torn ? max_d(1 - g->trial->h * ESCAPE_SPEED / sqrt(r->cloth->info.area), 0) : 1;
}

void gas_accept(gas_work *g)
{
    const model *m = g->trial->model;
    gas_state *gases = g->trial->state->gases.items;
    for (uint32_t k = 0; m->can_tear && k < m->cloth_count; k++)
        gases[k].pressure = open_pressure(g, k) * kept_share(g, k);
    for (const gas_body *b = g->bodies; is_shut(g) && b < g->bodies + g->count; b++)
        gases[b->cloth] =
            is_torn(g, b) ? filled(volume_of(b->next), b->next.pressure * kept_share(g, b->cloth))
                          : b->next;
}

// The equations for the changes of pressure.
typedef struct gas_system {
    double *matrix;   // (count x count) m^3/Pa
    double *lack;     // (count) m^3, and then Pa
    uint32_t *loaded; // (islands) the body that has the present turn there, counted from 1
} gas_system;

static void start_equations(const gas_work *g, const gas_system *e)
{
    for (size_t j = 0; j < g->count; j++) {
        gas_body *b = &g->bodies[j];
        const double before = is_torn(g, b) ? volume_of(at_start(g, b)) : 0;
        e->matrix[j * g->count + j] = fabs(volume_of(b->next)) / whole_pressure(b->next);
        e->lack[j] = volume_of(b->next) - before - sums_of(g, b->pieces).volume;
        b->turn = 0;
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
    measure(g);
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

// Through a tear, air comes in as freely as it goes out, so the pressure only falls towards 0.
static double allowed_change(const gas_work *g, const gas_body *b, double change)
{
    const double first = at_start(g, b).pressure, now = b->next.pressure;
    return is_torn(g, b) ? clamp(now + change, min_d(first, 0), max_d(first, 0)) - now : change;
}

mpcg_result gas_solve(gas_work *g, mpcg_options options)
{
    linear_system *s = g->trial->system;
    if (!has_any_air(g))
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
        const double change = allowed_change(g, &g->bodies[j], e.lack[j]);
        g->bodies[j].next.pressure += change;
        set_pressure(g, &g->bodies[j]);
        FOR_SPAN (k, g->bodies[j].pieces)
            g->pieces[k].load = change;
    }
    MIRROR_UPDATE(s->mirror, g->pieces, s->piece_count);
    RUN_PASS(s, add_gas_load, s->chunks, g);
    pool_free(&scratch);
    return result;
}
