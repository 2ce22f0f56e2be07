#include "sim/contact/pulls.h"

#include "accel/host/team.h"
#include "sim/collision/inside_test.h"
#include "sim/contact/contours.h"

static contact_point pull_on(const trial *t, const crossing *p, int end)
{
    const swept_pair *c = &p->pair;
    const uint32_t wrong = c->particles[end];
    const vec3 normal = face_normal(c);
    const double depth = vec3_dot(normal, vec3_sub(c->to[end], c->to[2]));
    contact_point pair = {
        .particles = {wrong, c->particles[2], c->particles[3], c->particles[4]},
        .kind = VERTEX_FACE,
        .weight = {1, -p->weight[0], -p->weight[1], -p->weight[2]},
        .normal = vec3_scale(depth > 0 ? -1 : 1, normal),
        .end = -fabs(depth),
        .gap = particle_material(t->model, c->particles[wrong == NO_PARTICLE ? 2 : 0])->thickness,
        .ccd = CCD_INITIAL_OVERLAP};
    const uint32_t vertices[4] = {c->vertices[end], c->vertices[2], c->vertices[3], c->vertices[4]};
    pair.on = surface_point_of(c->collider, pair.particles, vertices, pair.weight);
    return pair;
}

// Both ends are drawn, so that the force acts where the edge meets the face. Anywhere else it would
// be a couple, and wind the two cloths into a roll.
static bool pull_edge(pull_list *pulls, const trial *t, const crossing *c, int end)
{
    const contact_point wrong = pull_on(t, c, end);
    contact_point right = wrong;
    right.particles[0] = c->pair.particles[1 - end];
    const double rise = vec3_dot(wrong.normal, vec3_sub(c->pair.to[1 - end], c->pair.to[end]));
    const double along = rise > 0 ? min_d(-wrong.end / rise, 1) : 0;
    return LIST_PUSH(pulls, ((pull){wrong, 1 - along})) && LIST_PUSH(pulls, ((pull){right, along}));
}

bool pulls_from_cloth(pull_list *pulls, const crossing_list *all, const trial *t)
{
    pool scratch = {0};
    const int *ends = contours_find_wrong_ends(all, t, &scratch);
    bool ok = ends != NULL;
    for (size_t n = 0; ok && n < all->count; n++)
        ok = ends[n] == NO_END || pull_edge(pulls, t, &all->items[n], ends[n]);
    pool_free(&scratch);
    return ok;
}

// ---- Colliders ---------------------------------------------------------------------------------

static bool goes_through_collider(const crossing *c)
{
    return c->pair.point_count == EDGE_THROUGH_FACE && c->pair.collider != NO_COLLIDER;
}

static bool is_edge_of_cloth(const crossing *c)
{
    return goes_through_collider(c) && c->pair.particles[0] != NO_PARTICLE;
}

// An edge of a coarse mesh may look neither up nor down through a face. If it was pressed in, the
// way that it came says which end is out.
static vec3 way_out(const collider_geometry *o, const swept_pair *c, const penetration_list *known)
{
    if (c->particles[0] != NO_PARTICLE || o->mesh.has_deformed)
        return outwards_at(o, c);
    for (size_t n = 0; n < known->count; n++) {
        const penetration *p = &known->items[n];
        const bool on_face = p->particle == c->particles[2] || p->particle == c->particles[3] ||
                             p->particle == c->particles[4];
        if (on_face && p->collider == c->collider && vec3_dot(p->push, p->push) > 0)
            return mat3_apply_transposed(o->to.rotation, p->push);
    }
    return outwards_at(o, c);
}

// Against a closed collider, the wrong end is cloth that is further in or a collider that is
// further out. Against an open one it is in the smaller part, or is the shorter end of its edge.
static int wrong_end(parts *p, const collider_geometry *o, const swept_pair *c,
                     const penetration_list *known)
{
    const vec3 normal = face_normal(c);
    const uint32_t *i = c->particles;
    if (collider_is_closed(o)) {
        const double along = vec3_dot(normal, vec3_sub(c->to[1], c->to[0]));
        return (vec3_dot(normal, way_out(o, c, known)) * along > 0) == (i[0] == NO_PARTICLE);
    }
    if (i[0] == NO_PARTICLE) {
        const bool whole =
            parts_compare(p, i[2], i[3]) == SAME_PART && parts_compare(p, i[2], i[4]) == SAME_PART;
        return whole ? fabs(vec3_dot(normal, vec3_sub(c->to[1], c->to[2]))) <
                           fabs(vec3_dot(normal, vec3_sub(c->to[0], c->to[2])))
                     : NO_END;
    }
    const part_order order = parts_compare(p, i[0], i[1]);
    return order == FIRST_SMALLER ? 0 : order == SECOND_SMALLER ? 1 : NO_END;
}

typedef struct verdict {
    int end; // the wrong one
    enum { LEAVE_ALONE, PULL_BACK, NO_ROOM } kind;
    contact_point pair;
} verdict;

typedef struct judging {
    const trial *trial;
    const crossing_list *crossings;
    verdict *verdicts;
} judging;

// It may cast rays, so threads share the crossings.
static void judge_crossing(void *context, uint32_t n)
{
    const judging *j = context;
    const trial *t = j->trial;
    const crossing *crossed = &j->crossings->items[n];
    const swept_pair *c = &crossed->pair;
    const int end = j->verdicts[n].end;
    if (end == NO_END)
        return;
    const collider_geometry *o = &t->colliders[c->collider];
    contact_point pair = pull_on(t, crossed, end);
    const uint32_t wrong = pair.particles[0];
    if (wrong == NO_PARTICLE && -pair.end > vec3_distance(c->to[2], c->to[3]))
        return; // threaded on it, which is no shallow overlap
    // To draw cloth out of one part of a body and into another would only stretch it.
    const vec3 goal = vec3_mad(c->to[end], pair.gap - pair.end, pair.normal);
    const bool is_buried =
        surface_point_is_inside(t->colliders, pair.on, pair.gap) ||
        (wrong != NO_PARTICLE && o->mesh.has_deformed && point_is_inside(o, goal, pair.normal));
    pair.normal = mat3_apply(o->to.rotation, pair.normal);
    j->verdicts[n] = (verdict){end, is_buried ? NO_ROOM : PULL_BACK, pair};
}

// The cloth falls into parts at the edges that cross colliders an odd number of times.
static void find_wrong_ends(const judging *j, parts *p, const penetration_list *known)
{
    const crossing_list *all = j->crossings;
    parts_reset(p);
    for (const crossing *c = all->items; c < all->items + all->count; c++)
        if (is_edge_of_cloth(c))
            parts_toggle(p, c->pair.particles[0], c->pair.particles[1]);
    for (size_t n = 0; n < all->count; n++) {
        const swept_pair *c = &all->items[n].pair;
        j->verdicts[n].end = goes_through_collider(&all->items[n])
                                 ? wrong_end(p, &j->trial->colliders[c->collider], c, known)
                                 : NO_END;
    }
}

// Where a body overlaps itself, the faces that lie inside it would put a whole garment on their
// wrong side. So a body cuts off only the smaller part; tangle_skips_pair lets out what else is in.
static void mark_if_cut_off(parts *p, const trial *t, const swept_pair *c, int end)
{
    const part_order order = parts_compare(p, c->particles[end], c->particles[1 - end]);
    if (order != SAME_PART &&
        !(order == SECOND_SMALLER && t->colliders[c->collider].mesh.has_deformed))
        parts_mark(p, c->particles[end], mark_for(c->collider));
}

bool pulls_from_colliders(pull_list *pulls, const crossing_list *all, const trial *t, parts *p,
                          penetration_list *no_room)
{
    pool scratch = {0};
    judging j = {t, all, POOL_NEW(&scratch, verdict, all->count)};
    bool ok = !scratch.failed;
    if (ok) {
        find_wrong_ends(&j, p, no_room);
        team_for(t->threads, (uint32_t)all->count, judge_crossing, &j);
    }
    for (size_t n = 0; ok && n < all->count; n++) {
        const verdict *v = &j.verdicts[n];
        const crossing *c = &all->items[n];
        if (v->kind != LEAVE_ALONE && is_edge_of_cloth(c))
            mark_if_cut_off(p, t, &c->pair, v->end);
        if (v->kind == PULL_BACK)
            ok = LIST_PUSH(pulls, ((pull){v->pair, 1}));
        else if (v->kind == NO_ROOM)
            ok = LIST_PUSH(no_room,
                           ((penetration){crossing_particle(c), c->pair.collider, .forced = true}));
    }
    pool_free(&scratch);
    return ok;
}
