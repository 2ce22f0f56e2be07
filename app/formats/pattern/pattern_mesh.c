#include "app/formats/pattern/pattern_mesh.h"

#include "app/formats/pattern/lattice.h"

#include <math.h>

// In spacings. An edge that is shorter than the first becomes one vertex, and no curve is cut finer
// than the second for its own sake.
#define SHORTEST_EDGE 0.1
#define SHORTEST_CHORD 0.3
#define WIDEST_PANEL 10000

#define CHORD_TURN (M_PI / 8)

enum { SMOOTHING_ROUNDS = 3, MAX_HALVINGS = 4 };

// How an edge is cut.
typedef struct division {
    uint32_t parts, halvings;
    uint32_t first; // its first vertex, round its panel's outline
} division;

typedef struct panel_work {
    const pattern_panel *panel;
    division *edges;
    point2 *outline;
    uint32_t (*meets)[2]; // (outline) the edges before and after each vertex
    uint32_t count;       // of the outline
    uint32_t first;       // its first vertex in the mesh

    // The grid covers the outline's bounds, and is mirrored if that runs clockwise.
    point2 origin;
    double cell;
    bool is_mirrored;
} panel_work;

typedef struct mesher {
    const sewing_pattern *pattern;
    double spacing;
    size_t max_vertices;
    panel_work *panels;
    obj_file *mesh;
    ARRAY(uint32_t) triangles;
    arena scratch;
    problem *problem;
} mesher;

#define REFUSE(m, w, format, ...)                                                                  \
    BAD_INPUT((m)->problem, "%.1000s: panel '%.60s': " format, (m)->pattern->path,                 \
              (w)->panel->name, __VA_ARGS__)

static bool reject_count(const mesher *m)
{
    return BAD_INPUT(m->problem,
                     "%.1000s: with edges of %g m it takes the scene past the limit of "
                     "20,000,000 particles; use a longer 'edge'",
                     m->pattern->path, m->spacing);
}

// ---- Outlines ----------------------------------------------------------------------------------

static const panel_edge *edge_of(const mesher *m, edge_id id)
{
    return &m->pattern->panels[id.panel].edges[id.edge];
}

static edge_id partner_or_self(const mesher *m, edge_id id)
{
    return edge_of(m, id)->sewn_to.panel == NO_PANEL ? id : edge_of(m, id)->sewn_to;
}

// The two sides of a gather share the error: one is cut finer than the spacing, and one coarser.
static double parts_for(const mesher *m, const curve *a, const curve *b)
{
    const double first = curve_length(a) / m->spacing, second = curve_length(b) / m->spacing;
    if (fmax(first, second) < SHORTEST_EDGE)
        return 0;
    const double length = sqrt(first * second);
    const double for_turning = fmax(curve_turning(a), curve_turning(b)) / CHORD_TURN;
    return fmax(round(fmax(length, fmin(for_turning, length / SHORTEST_CHORD))), 1);
}

static bool divide_edges(mesher *m)
{
    double total = 0;
    for (uint32_t k = 0; k < m->pattern->panel_count; k++) {
        panel_work *w = &m->panels[k];
        w->panel = &m->pattern->panels[k];
        w->edges = ARENA_NEW(&m->scratch, division, w->panel->edge_count);
        if (!w->edges)
            return OUT_OF_MEMORY(m->problem);
        for (uint32_t e = 0; e < w->panel->edge_count; e++) {
            const edge_id other = partner_or_self(m, (edge_id){k, e});
            const double parts = parts_for(m, &w->panel->edges[e].shape, &edge_of(m, other)->shape);
            if ((total += parts) > (double)m->max_vertices)
                return reject_count(m);
            w->edges[e].parts = (uint32_t)parts;
        }
    }
    return true;
}

static bool trace_outline(mesher *m, panel_work *w)
{
    const panel_edge *edges = w->panel->edges;
    w->count = 0;
    for (uint32_t n = 0, e = 0; n < w->panel->edge_count; n++, e = edges[e].next) {
        w->edges[e].first = w->count;
        w->count += w->edges[e].parts;
    }
    w->outline = ARENA_NEW(&m->scratch, point2, w->count);
    w->meets = arena_alloc(&m->scratch, w->count, sizeof *w->meets);
    if (!w->outline || !w->meets)
        return OUT_OF_MEMORY(m->problem);
    for (uint32_t e = 0; e < w->panel->edge_count; e++) {
        const division d = w->edges[e];
        curve_divide(&edges[e].shape, d.parts, w->outline + d.first);
        for (uint32_t k = d.first; k < d.first + d.parts; k++)
            w->meets[k][1] = w->meets[(k + 1) % w->count][0] = e;
    }
    return true;
}

// Twice the signed area.
static double shoelace(const point2 *polygon, uint32_t count)
{
    double sum = 0;
    for (uint32_t k = 2; k < count; k++)
        sum += cimag(conj(polygon[k - 1] - polygon[0]) * (polygon[k] - polygon[0]));
    return sum;
}

static point2 mirrored(const panel_work *w, point2 p)
{
    return w->is_mirrored ? conj(p) : p;
}

static bool lay_grid(const mesher *m, panel_work *w)
{
    if (w->count < 3)
        return REFUSE(m, w,
                      "it is too small for edges of %g m; use a shorter 'edge', or check "
                      "properties.units_in_meter",
                      m->spacing);
    w->is_mirrored = shoelace(w->outline, w->count) < 0;
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (uint32_t k = 0; k < 2 * w->count; k++) {
        const point2 p = mirrored(w, w->outline[k / 2]);
        low[k % 2] = fmin(low[k % 2], k % 2 ? cimag(p) : creal(p));
        high[k % 2] = fmax(high[k % 2], k % 2 ? cimag(p) : creal(p));
    }
    const double size = fmax(fmax(high[0] - low[0], high[1] - low[1]), m->spacing);
    w->origin = low[0] + I * low[1];
    w->cell = size / GRID_SIZE;
    return size <= WIDEST_PANEL * m->spacing ||
           REFUSE(m, w,
                  "at %g m it is over 10,000 edges across; use a longer 'edge', or check "
                  "properties.units_in_meter",
                  size);
}

// Call delaunay_free whatever the result.
static bool start_triangulation(mesher *m, const panel_work *w, delaunay *d)
{
    grid_point *corners = ARENA_NEW(&m->scratch, grid_point, w->count);
    *d = (delaunay){.out_of_memory = !corners};
    for (uint32_t k = 0; corners && k < w->count; k++) {
        const point2 p = (mirrored(w, w->outline[k]) - w->origin) / w->cell;
        corners[k] = (grid_point){(int32_t)creal(p), (int32_t)cimag(p)};
    }
    return corners && delaunay_start(d, corners, w->count);
}

// Chords may cross where their curves do not, as in a thin crescent.
static bool halve_chords(const mesher *m, edge_id id)
{
    const edge_id other = partner_or_self(m, id);
    division *own = &m->panels[id.panel].edges[id.edge];
    division *sewn = &m->panels[other.panel].edges[other.edge];
    if (curve_is_straight(&edge_of(m, id)->shape) || own->halvings == MAX_HALVINGS)
        return false;
    sewn->halvings = ++own->halvings;
    sewn->parts = own->parts *= 2;
    return true;
}

// Cuts a panel's edges finely enough for its outline to be a simple polygon.
static bool make_simple(mesher *m, uint32_t index, bool *has_changed)
{
    panel_work *w = &m->panels[index];
    while (trace_outline(m, w) && lay_grid(m, w)) {
        delaunay d;
        const bool is_simple = start_triangulation(m, w, &d) && delaunay_constrain(&d);
        delaunay_free(&d);
        if (is_simple || d.out_of_memory)
            return is_simple || OUT_OF_MEMORY(m->problem);
        const uint32_t a = w->meets[d.faults[0]][1], b = w->meets[d.faults[1]][1];
        const bool halved = halve_chords(m, (edge_id){index, a});
        if (!(a != b && halve_chords(m, (edge_id){index, b})) && !halved)
            return a == b ? REFUSE(m, w, "edge %u crosses itself; move its control points", a)
                          : REFUSE(m, w, "edges %u and %u cross or touch; move them apart",
                                   a < b ? a : b, a < b ? b : a);
        *has_changed = true;
    }
    return false;
}

static bool make_outlines(mesher *m)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t k = 0; k < m->pattern->panel_count; k++)
            if (!make_simple(m, k, &has_changed))
                return false;
    }
    double vertices = 0;
    for (const panel_work *w = m->panels; w < m->panels + m->pattern->panel_count; w++)
        vertices +=
            w->count + fabs(shoelace(w->outline, w->count)) / (sqrt(3) * m->spacing * m->spacing);
    return vertices <= (double)m->max_vertices || reject_count(m);
}

// ---- Triangles ---------------------------------------------------------------------------------

static bool are_sewn_to_one_panel(const panel_work *w, uint32_t a, uint32_t b)
{
    bool found = false;
    for (int k = 0; k < 4; k++) {
        const uint32_t other = w->panel->edges[w->meets[a][k / 2]].sewn_to.panel;
        found |= other != NO_PANEL && other == w->panel->edges[w->meets[b][k % 2]].sewn_to.panel;
    }
    return found;
}

// An inner edge between two such vertices may have its like in that panel, and they could not both
// be sewn shut.
static bool split_shortcuts(const panel_work *w, delaunay *d)
{
    for (size_t before = 0; before < d->vertices.count;) {
        before = d->vertices.count;
        for (uint32_t side = 0; side < d->sides.count; side++) {
            const uint32_t a = d->sides.items[side].from, b = d->sides.items[next_side(side)].from;
            if (d->sides.items[side].is_inside && a < b && b < w->count &&
                !is_polygon_side(d, a, b) && are_sewn_to_one_panel(w, a, b) &&
                !delaunay_split(d, side))
                return false;
        }
    }
    return true;
}

static void rotate_about(int axis, double degrees, double x[3])
{
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    const point2 turned = (x[a] + I * x[b]) * cexp(I * degrees * M_PI / 180);
    x[a] = creal(turned);
    x[b] = cimag(turned);
}

static bool add_vertex(obj_file *mesh, const pattern_panel *panel, point2 flat)
{
    double x[3] = {creal(flat), cimag(flat), 0};
    bool ok = ARRAY_PUSH(&mesh->uvs, x[0]) && ARRAY_PUSH(&mesh->uvs, x[1]);
    for (int axis = 0; axis < 3; axis++)
        rotate_about(axis, panel->rotation[axis], x);
    for (int axis = 0; ok && axis < 3; axis++)
        ok = ARRAY_PUSH(&mesh->positions, x[axis] + panel->translation[axis]);
    return ok;
}

static bool keep_panel(mesher *m, panel_work *w, const delaunay *d)
{
    obj_file *mesh = m->mesh;
    obj_span span = {arena_copy_text(&mesh->memory, w->panel->name), m->triangles.count / 3,
                     .keyword = 'g'};
    w->first = (uint32_t)(mesh->uvs.count / 2);
    bool ok = span.name != NULL;
    for (uint32_t v = 0; ok && v < w->count; v++)
        ok = add_vertex(mesh, w->panel, w->outline[v]);
    for (uint32_t v = w->count + ENCLOSING_VERTICES; ok && v < d->vertices.count; v++) {
        const grid_point p = d->vertices.items[v].at;
        ok = add_vertex(mesh, w->panel, mirrored(w, w->origin + w->cell * (p.x + I * (double)p.y)));
    }
    for (const triangle_side *s = d->sides.items; ok && s < d->sides.items + d->sides.count; s++)
        ok = !s->is_inside ||
             ARRAY_PUSH(&m->triangles,
                        w->first + s->from - (s->from < w->count ? 0 : ENCLOSING_VERTICES));
    span.end_triangle = m->triangles.count / 3;
    return ok && ARRAY_PUSH(&mesh->spans, span);
}

static bool mesh_panel(mesher *m, panel_work *w)
{
    delaunay d;
    bool ok = start_triangulation(m, w, &d) && lattice_fill(&d, m->spacing / w->cell) &&
              delaunay_constrain(&d);
    for (int round = 0; round < SMOOTHING_ROUNDS; round++)
        ok = ok && split_shortcuts(w, &d) && delaunay_smooth(&d);
    ok = ok && split_shortcuts(w, &d) && keep_panel(m, w, &d);
    delaunay_free(&d);
    return ok;
}

// ---- Stitches ----------------------------------------------------------------------------------

static uint32_t vertex_along(const mesher *m, edge_id id, uint32_t k)
{
    const panel_work *w = &m->panels[id.panel];
    return w->first + (w->edges[id.edge].first + k) % w->count;
}

static double outline_area(const mesher *m, edge_id id)
{
    return fabs(shoelace(m->panels[id.panel].outline, m->panels[id.panel].count));
}

// Where a right side is sewn to a wrong one, the smaller panel lies on the front of the larger.
static bool add_lapel(const mesher *m, edge_id a, edge_id b)
{
    const edge_id under = outline_area(m, a) > outline_area(m, b) ? a : b;
    const uint32_t parts = m->panels[a.panel].edges[a.edge].parts;
    if (parts == 0 || !edge_of(m, a)->start_to_start)
        return true;
    bool ok = ARRAY_PUSH(&m->mesh->lapels, parts + 1);
    for (uint32_t k = 0; k <= parts; k++)
        ok = ok && ARRAY_PUSH(&m->mesh->lapels, vertex_along(m, under, k));
    return ok;
}

static bool add_stitches(const mesher *m, edge_id id)
{
    const edge_id other = edge_of(m, id)->sewn_to;
    if (other.panel == NO_PANEL || other.panel < id.panel ||
        (other.panel == id.panel && other.edge < id.edge))
        return true;
    const uint32_t parts = m->panels[id.panel].edges[id.edge].parts;
    for (uint32_t k = 0; k <= parts; k++) {
        const uint32_t a = vertex_along(m, id, k);
        const uint32_t b = vertex_along(m, other, edge_of(m, id)->start_to_start ? k : parts - k);
        if (a != b && !(ARRAY_PUSH(&m->mesh->segments, a) && ARRAY_PUSH(&m->mesh->segments, b)))
            return false;
    }
    return add_lapel(m, id, other);
}

static bool make_mesh(mesher *m)
{
    obj_file *mesh = m->mesh;
    for (uint32_t k = 0; k < m->pattern->panel_count; k++)
        if (!mesh_panel(m, &m->panels[k]))
            return false;
    for (uint32_t k = 0; k < m->pattern->panel_count; k++)
        for (uint32_t e = 0; e < m->pattern->panels[k].edge_count; e++)
            if (!add_stitches(m, (edge_id){k, e}))
                return false;
    mesh->triangle_count = m->triangles.count / 3;
    mesh->triangles = mesh->uv_triangles = ARENA_NEW(&mesh->memory, uint32_t, m->triangles.count);
    for (size_t k = 0; mesh->triangles && k < m->triangles.count; k++)
        mesh->triangles[k] = m->triangles.items[k];
    return mesh->triangles != NULL;
}

bool pattern_mesh(obj_file *mesh, const sewing_pattern *pattern, double spacing,
                  size_t max_vertices, problem *p)
{
    *mesh = (obj_file){.has_groups = true};
    mesher m = {pattern, spacing, max_vertices, .mesh = mesh, .problem = p};
    m.panels = ARENA_NEW(&m.scratch, panel_work, pattern->panel_count);
    const bool ok = (m.panels || OUT_OF_MEMORY(p)) && divide_edges(&m) && make_outlines(&m) &&
                    (make_mesh(&m) || OUT_OF_MEMORY(p));
    free(m.triangles.items);
    arena_free(&m.scratch);
    if (!ok)
        obj_free(mesh);
    return ok;
}
