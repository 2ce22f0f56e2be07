#include "sim/model/model.h"

#include "accel/host/reals.h"
#include "sim/math/union_find.h"
#include "sim/mesh/order.h"
#include "sim/model/tips.h"
#include "solver/system.h"

// Of cloth_stiffness.
#define MAX_RIGID_STIFFNESS 3000

// Numbers the cloth's particles in the order of their ranks, and says where each lies.
static void list_particles(const cloth_range *range, const topology *t, uint32_t *ranks,
                           vec3 *layout)
{
    for (uint32_t rank = 0, k = 0; rank < range->nodes.count; rank++) {
        if (rank >= range->nodes.given_count) {
            const particle_pair ends = range_ends(range, rank);
            layout[k] = vec3_lerp(layout[ends.a], layout[ends.b], 0.5);
        } else if (t->welded_to[rank] == rank) {
            layout[k] = t->layout[rank];
        } else {
            continue;
        }
        range->particle_of[rank] = k;
        ranks[k++] = rank;
    }
}

static void follow_welds(const cloth_range *range, const topology *t)
{
    for (uint32_t node = 0; node < range->cloth->tree.given_count; node++)
        range->particle_of[node] = range->particle_of[t->welded_to[node]];
}

static uint32_t particle_for(void *context, uint32_t node, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    return range_particle(context, node);
}

// A damaged checkpoint may name a copy of some other node.
static void tear_corners(const cloth_range *range, const tears *torn, face_origin o,
                         uint32_t *corners)
{
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t copy = tears_copy_at(torn, &range->cloth->tree, o, k);
        if (copy != NO_NODE && range_particle(range, tears_original(torn, copy)) == corners[k])
            corners[k] = range_particle(range, copy);
    }
}

// Adds the cloth's faces to those of the walk.
static bool split_faces(cloth_range *range, const topology *t, bisector *w, pool *scratch)
{
    const uint32_t *corners = renamed_faces(&range->cloth->mesh, range->particle_of, scratch);
    w->tree = &range->cloth->tree;
    w->present = &t->midpoints;
    w->vertex_for = particle_for;
    w->context = range;
    range->first_face = (uint32_t)w->origins.count;
    const bool ok = corners && bisector_run(w, corners);
    range->face_count = (uint32_t)w->origins.count - range->first_face;
    for (size_t f = range->first_face; ok && range->is_torn && f < w->origins.count; f++)
        tear_corners(range, &t->tears, w->origins.items[f], w->corners.items + 3 * f);
    return ok;
}

// Joins the listed particles that hang together. Until there are tears, the given faces show that.
static bool join_particles(cloth_range *range, const topology *t, const uint32_t *ranks,
                           uint32_t *sets, pool *scratch)
{
    const cloth *c = range->cloth;
    const bool is_torn = range->is_torn;
    for (uint32_t k = 0; k < range->particle_count; k++)
        sets[k] = is_torn || ranks[k] < c->tree.given_count ? k : range_ends(range, ranks[k]).a;
    follow_welds(range, t);
    bisector w = {0};
    const uint32_t *corners = !is_torn ? renamed_faces(&c->mesh, range->particle_of, scratch)
                              : split_faces(range, t, &w, scratch) ? w.corners.items
                                                                   : NULL;
    const size_t count = is_torn ? w.corners.count : (size_t)3 * c->mesh.face_count;
    for (size_t k = 0; corners && k < count; k++)
        set_union(sets, corners[k - k % 3], corners[k]);
    const bool ok = corners != NULL;
    bisector_free(&w);
    return ok;
}

// Gives each of the listed particles its piece, counted within the cloth, and returns how many
// there are.
static uint32_t label_pieces(const cloth_range *range, uint32_t *sets, uint32_t *labels)
{
    for (uint32_t k = 0; k < range->particle_count; k++)
        labels[k] = UINT32_MAX;
    uint32_t count = 0;
    for (uint32_t k = 0; k < range->particle_count; k++) {
        uint32_t *of_root = &labels[set_find(sets, k)];
        labels[k] = *of_root = *of_root == UINT32_MAX ? count++ : *of_root;
    }
    return count;
}

// The preconditioner moves a slice as a rigid body, and so is blind to folds within it: the more
// so, the stiffer the cloth. A small, stiff piece therefore takes as many slices as are solved
// directly.
static uint32_t slice_size(uint32_t particles, double stiffness)
{
    uint32_t size = stiffness > MAX_RIGID_STIFFNESS ? 2 : SLICE;
    while (size < SLICE && particles > size * MAX_TOP_NODES)
        size *= 2;
    return size;
}

// Adds the cloth's pieces, and orders the listed particles piece by piece. `order` comes with their
// sets.
static bool order_pieces(model *m, double stiffness, const cloth_range *range, const vec3 *layout,
                         uint32_t *order)
{
    pool scratch = {0};
    uint32_t *labels = POOL_NEW(&scratch, uint32_t, range->particle_count);
    const uint32_t count = labels ? label_pieces(range, order, labels) : 0;
    piece *pieces = m->pieces + m->piece_count;
    m->piece_count += count;
    for (uint32_t k = 0; labels && k < range->particle_count; k++)
        pieces[labels[k]].particles.end++;
    for (uint32_t k = 0, first = range->first_particle; k < count; k++) {
        const uint32_t size = pieces[k].particles.end;
        pieces[k] = (piece){.particles = {first, first}, .slice_size = slice_size(size, stiffness)};
        const uint32_t slices = groups_of(pieces[k].slice_size, size);
        pieces[k].slices = (span){m->slice_count, m->slice_count + slices};
        pieces[k].segments =
            (span){m->segment_count, m->segment_count + groups_of(SEGMENT_SLICES, slices)};
        m->slice_count = pieces[k].slices.end;
        m->segment_count = pieces[k].segments.end;
        first += size;
    }
    for (uint32_t k = 0; labels && k < range->particle_count; k++)
        order[pieces[labels[k]].particles.end++ - range->first_particle] = k;
    bool ok = labels;
    for (const piece *p = pieces; ok && p < pieces + count; p++)
        ok = order_by_bisection(layout, p->particles.end - p->particles.first, p->slice_size,
                                order + p->particles.first - range->first_particle);
    pool_free(&scratch);
    return ok;
}

static bool place_particles(model *m, double h, uint32_t index, const topology *t, pool *scratch)
{
    cloth_range *range = &m->cloths[index];
    const uint32_t count = range->particle_count;
    uint32_t *ranks = POOL_NEW(scratch, uint32_t, count);
    uint32_t *order = POOL_NEW(scratch, uint32_t, count);
    vec3 *layout = POOL_NEW(scratch, vec3, count);
    if (scratch->failed)
        return false;
    list_particles(range, t, ranks, layout);
    if (!join_particles(range, t, ranks, order, scratch) ||
        !order_pieces(m, cloth_stiffness(range->cloth, h, count), range, layout, order))
        return false;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t particle = range->first_particle + k;
        range->particle_of[ranks[order[k]]] = particle;
        m->rest[particle] = layout[order[k]];
        m->particle_cloth[particle] = index;
        m->particle_node[particle] = ranked_node(&range->nodes, ranks[order[k]]);
    }
    follow_welds(range, t);
    for (uint32_t rank = range->nodes.given_count; rank < range->nodes.count; rank++)
        m->midpoints[m->midpoint_count++] =
            (midpoint){range->particle_of[rank], range_ends(range, rank)};
    return true;
}

static bool mark_tears(model *m)
{
    for (const midpoint *mid = m->midpoints; mid < m->midpoints + m->midpoint_count; mid++) {
        if (mid->ends.a != mid->ends.b)
            continue;
        if (!m->is_torn && !(m->is_torn = POOL_NEW(&m->memory, bool, m->particle_count)))
            return false;
        m->is_torn[mid->particle] = m->is_torn[mid->ends.a] = true;
    }
    return true;
}

static bool place_rows(model *m)
{
    m->slice_start = POOL_NEW(&m->memory, uint32_t, (size_t)m->slice_count + 1);
    m->segment_piece = POOL_NEW(&m->memory, uint32_t, m->segment_count);
    if (m->memory.failed)
        return false;
    for (uint32_t k = 0; k < m->piece_count; k++) {
        const piece *p = &m->pieces[k];
        FOR_SPAN (index, p->segments)
            m->segment_piece[index] = k;
        for (uint32_t i = p->particles.end; i-- > p->particles.first;) {
            m->particle_piece[i] = k;
            const uint32_t place = i - p->particles.first;
            m->rows[i] = (p->slices.first + place / p->slice_size) * SLICE + place % p->slice_size;
            m->slice_start[m->rows[i] / SLICE] = i;
        }
    }
    m->slice_start[m->slice_count] = m->particle_count;
    return true;
}

static uint32_t least_corner(const uint32_t *corners)
{
    const uint32_t least = corners[0] < corners[1] ? corners[0] : corners[1];
    return least < corners[2] ? least : corners[2];
}

static bool place_faces(model *m, const bisector *w, pool *scratch)
{
    m->face_count = (uint32_t)w->origins.count;
    m->faces = POOL_NEW(&m->memory, uint32_t, (size_t)3 * m->face_count);
    m->face_fabrics = POOL_NEW(&m->memory, uint32_t, m->face_count);
    m->origins = POOL_NEW(&m->memory, face_origin, m->face_count);
    m->charts = POOL_NEW(&m->chart_memory, face_chart, m->face_count);
    uint32_t *next = POOL_NEW(scratch, uint32_t, (size_t)m->particle_count + 1);
    if (!next || !m->charts || m->memory.failed)
        return false;
    for (size_t f = 0; f < w->origins.count; f++)
        next[least_corner(w->corners.items + 3 * f) + 1]++;
    for (uint32_t k = 0; k < m->particle_count; k++)
        next[k + 1] += next[k];
    for (size_t f = 0; f < w->origins.count; f++) {
        const uint32_t *corners = w->corners.items + 3 * f;
        const size_t face = next[least_corner(corners)]++;
        for (size_t k = 0; k < 3; k++)
            m->faces[3 * face + k] = corners[k];
        m->origins[face] = w->origins.items[f];
    }
    return true;
}

static const tela_material *thicker(const tela_material *known, const tela_material *other)
{
    return known && known->thickness >= other->thickness ? known : other;
}

static void add_to_piece(piece *p, uint32_t face, const tela_material *material, double area)
{
    p->faces = (span){p->faces.end > 0 ? p->faces.first : face, face + 1};
    p->mass += material->density * area;
    p->area += area;
    p->damping = max_d(p->damping, material->damping);
    p->stiffness = max_d(p->stiffness, max_d(material->stretch[0], material->stretch[1]));
}

static face_chart rest_chart(const cloth_range *range, uint32_t given_face, face_chart part)
{
    part = cloth_shrunk(range->cloth, given_face, part, range->time, range->gathered);
    return range->grown < 1 ? cloth_ungrown(range->cloth, given_face, part, range->grown) : part;
}

face_chart model_find_chart(const model *m, uint32_t face)
{
    const cloth_range *range = &m->cloths[m->particle_cloth[m->faces[(size_t)3 * face]]];
    const face_origin origin = m->origins[face];
    const face_chart given = cloth_chart(range->cloth, origin.face);
    return rest_chart(range, origin.face, bisection_chart(&range->cloth->tree, origin, given));
}

void model_drop_charts(model *m)
{
    pool_free(&m->chart_memory);
    m->charts = NULL;
}

// Each corner carries a third of its face.
static void lump_masses(model *m, cloth_range *range)
{
    const cloth *c = range->cloth;
    face_chart given = {0};
    for (size_t face = range->first_face; face < range->first_face + range->face_count; face++) {
        const face_origin origin = m->origins[face];
        const cloth_region *f = region_of(c, origin.face);
        if (face == range->first_face || origin.face != m->origins[face - 1].face)
            given = cloth_chart(c, origin.face);
        const face_chart part = bisection_chart(&c->tree, origin, given);
        const double area = part.area;
        m->charts[face] = rest_chart(range, origin.face, part);
        m->face_fabrics[face] = range->first_fabric + c->face_region[origin.face];
        for (size_t k = 0; k < 3; k++) {
            const uint32_t i = m->faces[3 * face + k];
            if (m->mass[i] == 0 ||
                particle_material(m, i)->thickness < f->fabric.material.thickness)
                m->particle_fabric[i] = m->face_fabrics[face];
            m->mass[i] += f->fabric.material.density * area / 3;
        }
        m->has_plasticity |= f->fabric.yield_curvature > 0;
        m->has_hysteresis |= f->fabric.hysteresis > 0 || m->has_plasticity;
        m->can_tear |= f->fabric.tear[0] > 0 || f->fabric.tear[1] > 0;
        range->material = thicker(range->material, &f->fabric.material);
        add_to_piece(&m->pieces[m->particle_piece[m->faces[3 * face]]], (uint32_t)face,
                     &f->fabric.material, area);
    }
}

static void finish_piece(const model *m, piece *p)
{
    vec3 centre = {0, 0, 0};
    double squared = 0;
    FOR_SPAN (i, p->particles)
        centre = vec3_mad(centre, m->mass[i] / p->mass, m->rest[i]);
    FOR_SPAN (i, p->particles) {
        const vec3 arm = vec3_sub(m->rest[i], centre);
        squared += m->mass[i] / p->mass * vec3_dot(arm, arm);
    }
    p->radius = sqrt(squared);
    p->stiffness *= (p->particles.end - p->particles.first) / p->mass;
}

// Limp cloth that grows would crumple at the scale of its mesh, and a crease could not turn it. So
// it is this many times as stiff in bending at first, and comes to its own stiffness in that last
// share of the time for sewing.
#define SHAPING_STIFFNESS 30
#define SOFTENING_SHARE 0.4
#define GROWING_SHARE 0.8

// A face that has shrunk keeps its bending energy and loses that of stretch, so its hinges could
// crush it. Under this share of the mesh's spacing, they soften as the square of its height.
#define LEAST_STIFF_HEIGHT 0.4

double model_bend_share(const model *m, uint32_t face)
{
    const cloth_range *range = face_range(m, face);
    if (range->grown == 1)
        return 1;
    const face_chart *chart = &m->charts[face];
    const double slope =
        max_d(chart_slope(chart, 0), max_d(chart_slope(chart, 1), chart_slope(chart, 2)));
    const double height = 1 / (slope * LEAST_STIFF_HEIGHT * cloth_spacing(range->cloth));
    return pow(min_d(height, 1), 2 * (1 - range->grown));
}

static double gathered_share(const cloth *c, const topology *t, double progress)
{
    bool is_open = false;
    for (uint32_t i = 0; c->gathers && i < c->mesh.particle_count; i++)
        is_open |= t->welded_to[i] != c->joint[i];
    return is_open ? smooth_step(progress) : 1;
}

static void set_shaping(model *m, cloth_range *range, const topology *t, const scene *s,
                        const state *now)
{
    const cloth *c = range->cloth;
    const bool is_sewing = state_is_sewing(now, s);
    const bool is_pressing = is_sewing && c->creases && !c->is_given_start;
    range->time = state_instant(now, s, 1).time;
    range->is_growing = is_sewing && t->is_wrapped;
    const double progress = range->is_growing || is_pressing ? state_sewn_share(now, s) : 1;
    range->pressed = smooth_step(min_d(progress / GROWING_SHARE, 1));
    range->grown = range->is_growing ? range->pressed : 1;
    range->gathered = gathered_share(c, t, stitches_progress(s, state_instant(now, s, 0).time));
    range->is_reshaped = range->is_growing || is_pressing || range->gathered < 1;
    const double factor = pow(SHAPING_STIFFNESS, min_d((1 - progress) / SOFTENING_SHARE, 1));
    for (size_t n = 0; n < 2 * c->regions.count; n++)
        m->fabrics[range->first_fabric + n / 2].material.bend[n % 2] *= factor;
}

static bool allocate_particles(model *m, const scene *s, const topology *topologies)
{
    m->cloths = POOL_NEW(&m->memory, cloth_range, m->cloth_count);
    for (uint32_t k = 0; m->cloths && k < m->cloth_count; k++) {
        const cloth *c = &s->cloths.items[k];
        cloth_range *range = &m->cloths[k];
        *range = (cloth_range){c, m->particle_count, .particle_count = topologies[k].count};
        if (!ranking_make(&range->nodes, &c->tree, &topologies[k].midpoints) ||
            !ranking_add_copies(&range->nodes, &topologies[k].tears))
            return false;
        range->is_torn = topologies[k].tears.sources.count > 0;
        range->particle_of = POOL_NEW(&m->memory, uint32_t, range->nodes.count);
        m->particle_count += topologies[k].count;
        range->first_fabric = m->fabric_count;
        m->fabric_count += (uint32_t)c->regions.count;
    }
    m->fabrics = POOL_NEW(&m->memory, tela_fabric, m->fabric_count);
    for (uint32_t k = 0; !m->memory.failed && k < m->cloth_count; k++)
        for (size_t n = 0; n < s->cloths.items[k].regions.count; n++)
            m->fabrics[m->cloths[k].first_fabric + n] = s->cloths.items[k].regions.items[n].fabric;
    m->pieces = POOL_NEW(&m->memory, piece, m->particle_count);
    m->particle_piece = POOL_NEW(&m->memory, uint32_t, m->particle_count);
    m->rows = POOL_NEW(&m->memory, uint32_t, m->particle_count);
    m->midpoints = POOL_NEW(&m->memory, midpoint, m->particle_count);
    m->rest = POOL_NEW(&m->memory, vec3, m->particle_count);
    m->mass = POOL_NEW(&m->memory, double, m->particle_count);
    m->particle_fabric = POOL_NEW(&m->memory, uint32_t, m->particle_count);
    m->particle_cloth = POOL_NEW(&m->memory, uint32_t, m->particle_count);
    m->particle_node = POOL_NEW(&m->memory, uint32_t, m->particle_count);
    return !m->memory.failed;
}

bool model_build(model *m, const scene *s, const state *now)
{
    const topology *topologies = now->topologies.items;
    *m =
        (model){.cloth_count = (uint32_t)s->cloths.count, .has_eddies = s->settings.turbulence > 0};
    pool scratch = {0};
    bisector w = {0};
    bool ok = allocate_particles(m, s, topologies);
    for (uint32_t k = 0; ok && k < m->cloth_count; k++) {
        set_shaping(m, &m->cloths[k], &topologies[k], s, now);
        ok = place_particles(m, longest_step(&s->settings), k, &topologies[k], &scratch) &&
             split_faces(&m->cloths[k], &topologies[k], &w, &scratch);
    }
    ok = ok && mark_tears(m) && place_rows(m) && place_faces(m, &w, &scratch);
    bisector_free(&w);
    pool_free(&scratch);
    for (uint32_t k = 0; ok && k < m->cloth_count; k++)
        lump_masses(m, &m->cloths[k]);
    for (piece *p = m->pieces; ok && p < m->pieces + m->piece_count; p++)
        finish_piece(m, p);
    return ok &&
           edge_table_build(m->faces, m->face_count, m->particle_count, &m->memory, &m->edges) &&
           (!m->can_tear || tips_find(m));
}

void model_free(model *m)
{
    for (uint32_t k = 0; m->cloths && k < m->cloth_count; k++)
        ranking_free(&m->cloths[k].nodes);
    m->cloths = NULL;
    model_drop_charts(m);
    pool_free(&m->memory);
}

void model_mirror(const model *m, mirror *to)
{
    const size_t particles = m->particle_count, faces = m->face_count;
    mirror_add(to, m, sizeof *m, MIRROR_SENT);
    MIRROR(to, m->fabrics, m->fabric_count, MIRROR_SENT);
    MIRROR(to, m->pieces, m->piece_count, MIRROR_SENT);
    MIRROR(to, m->slice_start, (size_t)m->slice_count + 1, MIRROR_SENT);
    MIRROR(to, m->segment_piece, m->segment_count, MIRROR_SENT);
    MIRROR(to, m->mass, particles, MIRROR_SENT);
    MIRROR(to, m->particle_fabric, particles, MIRROR_SENT);
    MIRROR(to, m->particle_piece, particles, MIRROR_SENT);
    MIRROR(to, m->rows, particles, MIRROR_SENT);
    MIRROR(to, m->faces, 3 * faces, MIRROR_SENT);
    MIRROR(to, m->face_fabrics, faces, MIRROR_SENT);
    MIRROR(to, m->concentration, m->can_tear ? particles : 0, MIRROR_SENT);
}
