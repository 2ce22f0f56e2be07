// Under `pattern`, `panels` has each panel's `vertices`, `edges`, `rotation` and `translation`, and
// `stitches` the pairs of edges that are sewn. `properties` has the unit and some older
// conventions.
#include "app/formats/pattern/pattern.h"

#include "app/base/file.h"
#include "app/base/names.h"
#include "app/formats/json_read.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define LARGEST_COORDINATE 1e6
#define RADIUS_ROUNDING 1e-3 // by which a half circle's may fall short
#define NO_EDGE UINT32_MAX

typedef struct pattern_reader {
    sewing_pattern *pattern;
    arena *memory;
    problem *problem;
    double unit;            // m
    bool absolute_controls; // those of the older spelling are in the panel's coordinates
    bool centres_panels;    // each on the mean of its vertices
    char place[128];        // such as "panel 'front', edge 3: "
} pattern_reader;

#define REFUSE(r, format, ...)                                                                     \
    BAD_INPUT((r)->problem, "%.1000s: %s" format, (r)->pattern->path, (r)->place, __VA_ARGS__)
#define ENTER(r, ...) snprintf((r)->place, sizeof(r)->place, __VA_ARGS__)

static bool are_numbers(const cJSON *list, int count, double *numbers)
{
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != count)
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        if (!cJSON_IsBool(item) && !json_is_within(item, -LARGEST_COORDINATE, LARGEST_COORDINATE))
            return false;
        *numbers++ = cJSON_IsBool(item) ? cJSON_IsTrue(item) : item->valuedouble;
    }
    return true;
}

static bool is_point(const cJSON *item, point2 *point)
{
    double xy[2] = {0};
    const bool valid = are_numbers(item, 2, xy);
    *point = xy[0] + I * xy[1];
    return valid;
}

static bool is_index(double number, uint32_t count)
{
    return number >= 0 && number < count && number == floor(number);
}

static bool is_word(const cJSON *item, const char *word)
{
    const char *text = cJSON_GetStringValue(item);
    return text && strcasecmp(text, word) == 0;
}

static uint32_t count_items(const cJSON *list)
{
    return (uint32_t)cJSON_GetArraySize(list);
}

// ---- Edges -------------------------------------------------------------------------------------

static bool read_arc(const pattern_reader *r, const cJSON *params, curve *c)
{
    double given[3];
    if (!are_numbers(params, 3, given))
        return REFUSE(r, "%s", "a circle's 'params' must be [radius, large, right]; correct them");
    const double least = cabs(c->to - c->from) / 2 / r->unit;
    if (least == 0)
        return REFUSE(r, "%s", "the arc's ends are at one place; split a whole circle in two");
    if (given[0] < (1 - RADIUS_ROUNDING) * least)
        return REFUSE(r, "no arc of radius %g joins its ends; give at least %g", given[0], least);
    const double half = asin(fmin(least / given[0], 1));
    c->turn = (given[2] != 0 ? 2 : -2) * (given[1] != 0 ? M_PI - half : half);
    return fabs(c->turn) < 2 * M_PI - 1e-6 ||
           REFUSE(r, "%s", "the arc is all but a whole circle; split it in two");
}

// A control point [s, t] is s along the edge and t to its left, both in lengths of the edge.
static bool read_curvature(const pattern_reader *r, const cJSON *item, point2 centre, curve *c)
{
    const cJSON *type = json_child(item, "type"), *params = json_child(item, "params");
    const point2 along = c->to - c->from;
    point2 controls[2];
    if (is_point(item, controls)) {
        const point2 control =
            r->absolute_controls ? controls[0] * r->unit - centre : c->from + controls[0] * along;
        *c = curve_quadratic(c->from, control, c->to);
        return true;
    }
    if (is_word(type, "circle"))
        return read_arc(r, params, c);
    const bool is_cubic = is_word(type, "cubic");
    if (!is_cubic && !is_word(type, "quadratic"))
        return REFUSE(r, "%s",
                      "'curvature' must have the 'type' quadratic, cubic or circle, or be one "
                      "control point; correct it");
    if (!cJSON_IsArray(params) || count_items(params) != 1U + is_cubic ||
        !is_point(params->child, &controls[0]) ||
        (is_cubic && !is_point(params->child->next, &controls[1])))
        return REFUSE(r, "the 'params' of a %s; correct them",
                      is_cubic ? "cubic must be two control points, [[s, t], [s, t]]"
                               : "quadratic must be one control point, [[s, t]]");
    const point2 first = c->from + controls[0] * along;
    *c = is_cubic ? curve_cubic(c->from, first, c->from + controls[1] * along, c->to)
                  : curve_quadratic(c->from, first, c->to);
    return true;
}

// ---- Panels ------------------------------------------------------------------------------------

typedef struct corner {
    point2 place;
    uint32_t edges[2], edge_count; // that end here
} corner;

typedef struct outline {
    corner *corners;
    uint32_t corner_count;
    point2 centre;       // which has been taken off them
    uint32_t (*ends)[2]; // (edges)
} outline;

static bool read_vertices(const pattern_reader *r, const cJSON *list, outline *o)
{
    if (!cJSON_IsArray(list))
        return REFUSE(r, "%s", "there is no list of 'vertices'; add it");
    o->corners = ARENA_NEW(r->memory, corner, count_items(list));
    if (!o->corners)
        return OUT_OF_MEMORY(r->problem);
    const cJSON *item;
    point2 sum = 0;
    cJSON_ArrayForEach (item, list) {
        point2 *place = &o->corners[o->corner_count].place;
        if (!is_point(item, place))
            return REFUSE(r, "vertex %u must be two numbers up to 1e6; correct it",
                          o->corner_count);
        sum += *place *= r->unit;
        o->corner_count++;
    }
    o->centre = r->centres_panels && o->corner_count ? sum / o->corner_count : 0;
    for (uint32_t k = 0; k < o->corner_count; k++)
        o->corners[k].place -= o->centre;
    return true;
}

static bool read_edge(const pattern_reader *r, const cJSON *item, outline *o, uint32_t number,
                      panel_edge *e)
{
    double ends[2];
    if (!are_numbers(json_child(item, "endpoints"), 2, ends) || ends[0] == ends[1] ||
        !is_index(ends[0], o->corner_count) || !is_index(ends[1], o->corner_count))
        return REFUSE(r,
                      "'endpoints' must be two different ones of the panel's %u vertices, "
                      "counted from 0; correct them",
                      o->corner_count);
    for (int k = 0; k < 2; k++) {
        corner *c = &o->corners[o->ends[number][k] = (uint32_t)ends[k]];
        if (c->edge_count == 2)
            return REFUSE(r, "edges %u and %u end at vertex %.0f too; make the outline one loop",
                          c->edges[0], c->edges[1], ends[k]);
        c->edges[c->edge_count++] = number;
    }
    *e = (panel_edge){.shape = {.from = o->corners[o->ends[number][0]].place,
                                .to = o->corners[o->ends[number][1]].place},
                      .next = NO_EDGE,
                      .sewn_to.panel = NO_PANEL};
    const cJSON *curvature = json_child(item, "curvature");
    return !curvature || read_curvature(r, curvature, o->centre, &e->shape);
}

// Older files list the edges in any order and direction. The first gives the loop's.
static bool link_edges(pattern_reader *r, const outline *o, pattern_panel *panel)
{
    for (uint32_t k = 0, at = o->ends[0][0]; panel->edges[k].next == NO_EDGE;) {
        const bool is_reversed = o->ends[k][0] != at;
        if (is_reversed)
            panel->edges[k].shape = curve_reversed(panel->edges[k].shape);
        const corner *c = &o->corners[at = o->ends[k][!is_reversed]];
        ENTER(r, "panel '%.60s', edge %u: ", panel->name, k);
        if (c->edge_count < 2)
            return REFUSE(r, "no other edge ends at its vertex %u; close the outline", at);
        k = panel->edges[k].next = c->edges[c->edges[0] == k];
    }
    for (uint32_t k = 0; k < panel->edge_count; k++) {
        ENTER(r, "panel '%.60s', edge %u: ", panel->name, k);
        if (panel->edges[k].next == NO_EDGE)
            return REFUSE(r, "%s",
                          "it is not in the loop of edge 0, and a panel can have no hole; cut the "
                          "panel in two");
    }
    return true;
}

static bool read_placement(const pattern_reader *r, const cJSON *item, point2 centre,
                           pattern_panel *panel)
{
    const char *const keys[] = {"rotation", "translation"};
    for (int k = 0; k < 2; k++) {
        const cJSON *given = json_child(item, keys[k]);
        if (given && !are_numbers(given, 3, k ? panel->translation : panel->rotation))
            return REFUSE(r, "'%s' must be three numbers up to 1e6; correct it", keys[k]);
    }
    const double offset[3] = {creal(centre), cimag(centre), 0};
    for (int k = 0; k < 3; k++)
        panel->translation[k] = panel->translation[k] * r->unit + offset[k];
    return true;
}

static bool read_panel(pattern_reader *r, const cJSON *item, pattern_panel *panel)
{
    ENTER(r, "panel '%.60s': ", item->string);
    const cJSON *edges = json_child(item, "edges"), *edge;
    outline o = {0};
    if (!read_vertices(r, json_child(item, "vertices"), &o) ||
        !read_placement(r, item, o.centre, panel))
        return false;
    if (!cJSON_IsArray(edges) || count_items(edges) < 2 || count_items(edges) > PATTERN_MAX_EDGES)
        return REFUSE(r, "%s", "'edges' must be a list of 2 to 10,000; correct it");
    panel->name = arena_copy_text(r->memory, item->string);
    panel->edges = ARENA_NEW(r->memory, panel_edge, count_items(edges));
    o.ends = arena_alloc(r->memory, count_items(edges), sizeof *o.ends);
    if (!panel->name || !panel->edges || !o.ends)
        return OUT_OF_MEMORY(r->problem);
    cJSON_ArrayForEach (edge, edges) {
        const uint32_t k = panel->edge_count++;
        ENTER(r, "panel '%.60s', edge %u: ", panel->name, k);
        if (!read_edge(r, edge, &o, k, &panel->edges[k]))
            return false;
    }
    return link_edges(r, &o, panel);
}

static uint32_t find_panel(const sewing_pattern *pattern, const char *name)
{
    for (uint32_t k = 0; k < pattern->panel_count; k++)
        if (strcmp(pattern->panels[k].name, name) == 0)
            return k;
    return NO_PANEL;
}

static bool read_panels(pattern_reader *r, const cJSON *panels)
{
    sewing_pattern *pattern = r->pattern;
    if (!cJSON_IsObject(panels) || !panels->child)
        return REFUSE(r, "%s",
                      "there are no panels, under pattern.panels; name a pattern's specification, "
                      "as GarmentCode writes it");
    if (count_items(panels) > PATTERN_MAX_PANELS)
        return REFUSE(r, "%u panels are more than the limit of 1,000; split the pattern",
                      count_items(panels));
    pattern->panels = ARENA_NEW(r->memory, pattern_panel, count_items(panels));
    if (!pattern->panels)
        return OUT_OF_MEMORY(r->problem);
    const cJSON *item;
    cJSON_ArrayForEach (item, panels) {
        r->place[0] = '\0';
        if (find_panel(pattern, item->string) != NO_PANEL)
            return REFUSE(r, "two panels are named '%.60s'; rename one", item->string);
        if (!read_panel(r, item, &pattern->panels[pattern->panel_count]))
            return false;
        pattern->panel_count++;
    }
    return true;
}

// ---- Stitches ----------------------------------------------------------------------------------

static bool read_side(const pattern_reader *r, const cJSON *side, edge_id *id)
{
    const sewing_pattern *pattern = r->pattern;
    const char *name = cJSON_GetStringValue(json_child(side, "panel"));
    const cJSON *edge = json_child(side, "edge");
    if (!name || !cJSON_IsNumber(edge))
        return REFUSE(
            r, "%s",
            "each side must have the name of a 'panel' and the number of an 'edge'; correct it");
    id->panel = find_panel(pattern, name);
    if (id->panel == NO_PANEL) {
        suggestion s = {.word = name};
        for (uint32_t k = 0; k < pattern->panel_count; k++)
            suggestion_offer(&s, pattern->panels[k].name);
        return REFUSE(r, "there is no panel '%.60s'; %s", name, suggestion_text(&s));
    }
    const pattern_panel *panel = &pattern->panels[id->panel];
    if (!is_index(edge->valuedouble, panel->edge_count))
        return REFUSE(r, "panel '%.60s' has no edge %g; choose from 0 to %u", name,
                      edge->valuedouble, panel->edge_count - 1);
    id->edge = (uint32_t)edge->valuedouble;
    const edge_id taken = panel->edges[id->edge].sewn_to;
    return taken.panel == NO_PANEL ||
           REFUSE(
               r,
               "edge %u of panel '%.60s' is sewn already, to edge %u of '%.60s'; remove one stitch",
               id->edge, name, taken.edge, pattern->panels[taken.panel].name);
}

static bool read_stitch(const pattern_reader *r, const cJSON *item)
{
    const cJSON *third = cJSON_GetArrayItem(item, 2);
    if (!cJSON_IsArray(item) || count_items(item) < 2 || count_items(item) > 3 ||
        (third && !is_word(third, "right_wrong")))
        return REFUSE(r, "%s",
                      "it must be a list of two sides, and perhaps \"right_wrong\"; correct it");
    edge_id ids[2];
    if (!read_side(r, item->child, &ids[0]) || !read_side(r, item->child->next, &ids[1]))
        return false;
    if (ids[0].panel == ids[1].panel && ids[0].edge == ids[1].edge)
        return REFUSE(r, "edge %u of panel '%.60s' is sewn to itself; split it in two", ids[0].edge,
                      r->pattern->panels[ids[0].panel].name);
    for (int k = 0; k < 2; k++) {
        panel_edge *e = &r->pattern->panels[ids[k].panel].edges[ids[k].edge];
        e->sewn_to = ids[!k];
        e->start_to_start = third != NULL;
    }
    return true;
}

static bool read_stitches(pattern_reader *r, const cJSON *list)
{
    r->place[0] = '\0';
    if (list && !cJSON_IsArray(list))
        return REFUSE(r, "%s", "pattern.stitches must be a list; correct it");
    const cJSON *item;
    uint32_t number = 0;
    cJSON_ArrayForEach (item, list) {
        ENTER(r, "stitch %u: ", number++);
        if (!read_stitch(r, item))
            return false;
    }
    return true;
}

// ---- The file ----------------------------------------------------------------------------------

static bool read_root(pattern_reader *r, const cJSON *root)
{
    const cJSON *properties = json_child(root, "properties"),
                *pattern = json_child(root, "pattern");
    const cJSON *units = json_child(properties, "units_in_meter");
    if (units && !json_is_within(units, 1e-3, 1e6))
        return REFUSE(
            r, "%s",
            "properties.units_in_meter must be from 0.001 to 1e6; give 100 for centimetres");
    r->unit = 1 / (units ? units->valuedouble : 100);
    r->absolute_controls = is_word(json_child(properties, "curvature_coords"), "absolute");
    r->centres_panels = cJSON_IsTrue(json_child(properties, "normalize_panel_translation"));
    return read_panels(r, json_child(pattern, "panels")) &&
           read_stitches(r, json_child(pattern, "stitches"));
}

bool pattern_parse(sewing_pattern *pattern, const char *path, const char *text, size_t size,
                   arena *memory, problem *p)
{
    *pattern = (sewing_pattern){.path = path};
    cJSON *root = json_parse(path, text, size, p);
    const bool ok = root && read_root(&(pattern_reader){pattern, memory, .problem = p}, root);
    cJSON_Delete(root);
    return ok;
}

bool pattern_read(sewing_pattern *pattern, const char *path, const char *source, arena *memory,
                  problem *p)
{
    byte_array text = {0};
    const int error = read_file(path, PATTERN_MAX_SIZE, &text);
    if (error == EFBIG)
        return BAD_INPUT(p,
                         "%.1000s: larger than the limit of 16 MiB for a pattern; name the "
                         "pattern's specification",
                         path);
    if (error)
        return reject_unreadable(source, "pattern", path, error, p);
    const bool ok = pattern_parse(pattern, path, text.items, text.count, memory, p);
    free(text.items);
    return ok;
}
