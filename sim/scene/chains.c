#include "sim/scene/chains.h"

#include "sim/mesh/edge_points.h"

// Two points are sewn together if they are within this share of the shortest edge at either.
#define SNAP 0.2

typedef struct chain_point {
    uint32_t vertex, particle;
    double at;     // as a share of the length
    uint32_t edge; // to the next, or NO_EDGE if that counts as the same point
    vec3 step;     // along that edge, as in cloth_side
} chain_point;

typedef struct line {
    chain_point *points;
    uint32_t count;
} line;

typedef struct sewer {
    cloth *c;
    edge_points added;
    LIST(uint32_t) sewn;
    LIST(vec3) start; // by particle, if the cloth has one
    vec3 *slides;     // by particle of the mesh as it was, or NULL
    float *creases;   // by side, likewise
    pool scratch;
} sewer;

static uint32_t edge_between(const cloth *c, const edge_table *edges, const uint32_t *vertices)
{
    const uint32_t a = c->mesh.vertex_particle[vertices[0]];
    const uint32_t b = c->mesh.vertex_particle[vertices[1]];
    return a == b || a == NO_PARTICLE || b == NO_PARTICLE ? NO_EDGE : edge_table_find(edges, a, b);
}

bool chain_has_edge(const cloth *c, const edge_table *edges, tela_chain chain)
{
    bool found = false;
    for (uint32_t k = 0; k + 1 < chain.count; k++)
        found |= edge_between(c, edges, chain.vertices + k) != NO_EDGE;
    return found;
}

// It gives the chain's edges the angle, unless that is NaN.
static bool trace(sewer *s, tela_chain chain, double degrees, line *l)
{
    const cloth *c = s->c;
    const edge_table *edges = &s->added.edges;
    *l = (line){POOL_NEW(&s->scratch, chain_point, chain.count), chain.count};
    double length = 0;
    for (uint32_t k = 0; l->points && k < chain.count; k++) {
        chain_point *p = &l->points[k];
        *p = (chain_point){chain.vertices[k], c->mesh.vertex_particle[chain.vertices[k]], length,
                           .edge = k + 1 < chain.count ? edge_between(c, edges, chain.vertices + k)
                                                       : NO_EDGE};
        if (p->edge == NO_EDGE)
            continue;
        const uint32_t side = edges->sides[edges->edges[p->edge].first];
        const bool is_forwards = c->mesh.face_particles[side_start(side)] == p->particle;
        p->step = vec3_scale(is_forwards ? 1 : -1, cloth_side(c, side));
        length += max_d(vec3_length(p->step), DBL_MIN);
        if (!isnan(degrees))
            s->creases[side] = (float)(degrees * M_PI / 180);
    }
    for (uint32_t k = 0; l->points && length > 0 && k < chain.count; k++)
        l->points[k].at /= length;
    return l->points != NULL;
}

// ---- Seams -------------------------------------------------------------------------------------

// The points from `first` that count as one.
static span run_from(const line *l, uint32_t first)
{
    span run = {first, first + 1};
    while (run.end < l->count && l->points[run.end - 1].edge == NO_EDGE)
        run.end++;
    return run;
}

static double shortest_edge_at(const line *l, span run)
{
    const double at = l->points[run.first].at;
    return min_d(run.first > 0 ? at - l->points[run.first - 1].at : 1,
                 run.end < l->count ? l->points[run.end].at - at : 1);
}

static void slide(const sewer *s, const line *l, span run, double to)
{
    const chain_point *first = &l->points[run.first], *last = &l->points[run.end - 1];
    if (run.first > 0 && run.end < l->count) {
        s->slides[first->particle] =
            vec3_scale((to - first->at) / (first->at - first[-1].at), first[-1].step);
        s->slides[last->particle] =
            vec3_scale((to - last->at) / (last[1].at - last->at), last->step);
    }
}

static bool sew_pair(sewer *s, uint32_t a, uint32_t b)
{
    return LIST_PUSH(&s->sewn, a) && LIST_PUSH(&s->sewn, b);
}

static bool sew_run(sewer *s, const line *l, span run, uint32_t vertex)
{
    bool ok = true;
    FOR_SPAN (k, run)
        ok = ok && sew_pair(s, l->points[k].vertex, vertex);
    return ok;
}

// To a new vertex on the edge after `from`. In a seam that starts shut, that starts with the run.
static bool sew_to_edge(sewer *s, const line *l, span run, const chain_point *from, bool is_shut)
{
    const chain_point *p = &l->points[run.first];
    const double length = from[1].at - from->at, share = (p->at - from->at) / length;
    const bool ascends = from->particle < from[1].particle;
    uint32_t index;
    if (!edge_points_add(&s->added, from->edge, ascends ? share : 1 - share,
                         SNAP / 2 * min_d(shortest_edge_at(l, run) / length, 1), &index))
        return false;
    const vec3 *x = s->c->start;
    const uint32_t particle = l->points[run.end - 1].particle;
    if (x && s->c->mesh.particle_count + index == s->start.count &&
        !LIST_PUSH(&s->start, is_shut ? x[particle]
                                      : vec3_lerp(x[from->particle], x[from[1].particle], share)))
        return false;
    return sew_run(s, l, run, s->c->vertex_count + index);
}

static bool starts_shut(const cloth *c, const line *a, const line *b)
{
    const uint32_t ends[2][2] = {
        {a->points[run_from(a, 0).end - 1].particle, b->points[run_from(b, 0).end - 1].particle},
        {a->points[a->count - 1].particle, b->points[b->count - 1].particle}};
    bool is_shut = c->start != NULL;
    for (int k = 0; k < 2; k++)
        is_shut = is_shut && ends[k][0] != NO_PARTICLE && ends[k][1] != NO_PARTICLE &&
                  vec3_equal(c->start[ends[k][0]], c->start[ends[k][1]]);
    return is_shut;
}

static bool sew_lines(sewer *s, const line *a, const line *b)
{
    const bool is_shut = starts_shut(s->c, a, b);
    bool ok = true;
    for (uint32_t i = 0, j = 0; ok && i < a->count && j < b->count;) {
        const span own = run_from(a, i), other = run_from(b, j);
        const double ahead = a->points[i].at - b->points[j].at;
        const double reach = SNAP * min_d(shortest_edge_at(a, own), shortest_edge_at(b, other));
        if (ahead < -reach) {
            ok = sew_to_edge(s, a, own, &b->points[j - 1], is_shut);
        } else if (ahead > reach) {
            ok = sew_to_edge(s, b, other, &a->points[i - 1], is_shut);
        } else {
            slide(s, a, own, a->points[i].at - ahead / 2);
            slide(s, b, other, a->points[i].at - ahead / 2);
            ok = sew_run(s, a, own, b->points[j].vertex) &&
                 sew_run(s, b, (span){j + 1, other.end}, a->points[i].vertex);
        }
        i = ahead > reach ? i : own.end;
        j = ahead < -reach ? j : other.end;
    }
    return ok;
}

static bool sew_seam(sewer *s, const tela_seam *seam)
{
    const edge_table *edges = &s->added.edges;
    line a, b;
    bool ok =
        trace(s, seam->a, seam->angle != 0 ? seam->angle : NAN, &a) && trace(s, seam->b, NAN, &b);
    if (chain_has_edge(s->c, edges, seam->a) && chain_has_edge(s->c, edges, seam->b))
        return ok && sew_lines(s, &a, &b);
    for (uint32_t k = 0; k < seam->a.count; k++)
        ok = ok && sew_pair(s, seam->a.vertices[k], seam->b.vertices[k]);
    return ok;
}

// ---- The whole ---------------------------------------------------------------------------------

static bool follow_chains(sewer *s, const tela_cloth_def *def)
{
    const clean_mesh *mesh = &s->c->mesh;
    s->slides = POOL_NEW(&s->scratch, vec3, mesh->particle_count);
    s->creases = POOL_NEW(&s->scratch, float, (size_t)3 * mesh->face_count);
    bool ok = !s->scratch.failed && edge_points_open(&s->added, mesh, &s->scratch);
    for (uint32_t side = 0; ok && side < 3 * mesh->face_count; side++)
        s->creases[side] = NAN;
    for (uint32_t i = 0; s->c->start && i < mesh->particle_count; i++)
        ok = ok && LIST_PUSH(&s->start, s->c->start[i]);
    for (uint32_t k = 0; k < def->chain_seam_count; k++)
        ok = ok && sew_seam(s, &def->chain_seams[k]);
    for (uint32_t k = 0; k < def->fold_count; k++)
        ok = ok && trace(s, def->folds[k].line, def->folds[k].angle, &(line){0});
    return ok;
}

static bool keep_results(sewer *s, pool *memory)
{
    cloth *c = s->c;
    const clean_mesh old = c->mesh;
    uint32_t *origins;
    if (!edge_points_split(&s->added, &c->mesh, c->vertex_count, memory, &origins, &s->scratch))
        return false;
    c->vertex_count += c->added_count = (uint32_t)s->added.list.count;
    c->added = POOL_NEW(memory, added_particle, c->added_count);
    for (uint32_t k = 0; c->added && k < c->added_count; k++) {
        const edge_point p = s->added.list.items[k];
        const uint32_t *ends = s->added.edges.edges[p.edge].ends;
        const uint32_t side = s->added.edges.sides[s->added.edges.edges[p.edge].first];
        const bool ascends = old.face_particles[side_start(side)] == ends[0];
        const uint32_t from = old.face_vertices[side_start(side)],
                       to = old.face_vertices[side_end(side)];
        c->added[k] = (added_particle){
            {ends[0], ends[1]}, {ascends ? from : to, ascends ? to : from}, p.along};
    }
    if (c->start)
        c->start = pool_copy(memory, s->start.items, s->start.count, sizeof(vec3));
    c->slides = POOL_NEW(memory, vec3, c->mesh.particle_count);
    float *creases = POOL_NEW(memory, float, (size_t)3 * c->mesh.face_count);
    for (uint32_t i = 0; c->slides && i < old.particle_count; i++)
        c->slides[i] = s->slides[i];
    for (uint32_t side = 0; creases && side < 3 * c->mesh.face_count; side++) {
        creases[side] = origins[side] == NO_SIDE ? NAN : s->creases[origins[side]];
        c->creases = isnan(creases[side]) ? c->creases : creases;
    }
    return !memory->failed;
}

bool chains_apply(cloth *c, const tela_cloth_def *def, pool *memory)
{
    sewer s = {.c = c};
    bool ok = true;
    for (size_t k = 0; k < def->seam_count; k++)
        ok = ok && sew_pair(&s, def->seams[2 * k], def->seams[2 * k + 1]);
    if (def->chain_seam_count > 0 || def->fold_count > 0)
        ok = ok && follow_chains(&s, def) && keep_results(&s, memory);
    c->sewn_count = (uint32_t)(s.sewn.count / 2);
    if (ok && c->sewn_count > 0)
        c->sewn_vertices = pool_copy(memory, s.sewn.items, s.sewn.count, sizeof(uint32_t));
    LIST_FREE(&s.added.list);
    LIST_FREE(&s.sewn);
    LIST_FREE(&s.start);
    pool_free(&s.scratch);
    return ok && !memory->failed;
}
