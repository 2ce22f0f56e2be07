// The prims are numbered through the cloths and then the colliders.
#include "app/output/usd_write.h"

#include "app/formats/json.h"
#include "app/output/cloth_mesh.h"
#include "app/output/file_names.h"
#include "app/output/usd_samples.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#define PLANE_SIDE 10.0 // m that are drawn of a plane

// ---- Samples -----------------------------------------------------------------------------------

// With detail or tears, even a topology that stays is repeated, or USD would blend the UVs across
// the gap.
static bool sample_cloth(packer *out, const scene_desc *s, tela_sim *sim, tela_id id,
                         uint32_t frame, problem *p)
{
    cloth_mesh view;
    if (!cloth_mesh_read(&view, s, sim, id, s->output_mesh, false, p))
        return false;
    usd_pack_points(out, id, frame, &view.mesh, s->output_scale);
    usd_pack_velocities(out, id, frame, view.velocities, view.mesh.vertex_count, s->output_scale);
    const bool changes =
        s->cloths[id].def.detail_levels || scene_cloth_strength(&s->cloths[id]) > 0;
    if (changes && s->output_mesh != MESH_INPUT)
        usd_pack_topology(out, id, frame, &view.mesh);
    else if (frame == 0)
        usd_pack_topology(out, id, USD_ALWAYS, &view.mesh);
    return true;
}

static double capsule_length(const tela_collider_def *def)
{
    const double *a = def->center, *b = def->end;
    return hypot(hypot(b[0] - a[0], b[1] - a[1]), b[2] - a[2]);
}

// Makes the first three columns a rotation that takes Z to `axis` (Duff et al. 2017).
static void aim(double m[3][4], const double axis[3])
{
    const double length = hypot(hypot(axis[0], axis[1]), axis[2]);
    if (length == 0)
        return;
    const double x = axis[0] / length, y = axis[1] / length, z = axis[2] / length;
    const double sign = copysign(1, z), a = -1 / (sign + z), b = x * y * a;
    const double rows[3][3] = {
        {1 + sign * x * x * a, b, x}, {sign * b, sign + y * y * a, y}, {-sign * x, -y, z}};
    for (size_t k = 0; k < 3; k++)
        memcpy(m[k], rows[k], sizeof rows[k]);
}

// From USD's own shape, which is centred on the origin and lies along Z, to the definition's.
static void place_shape(double m[3][4], const tela_collider_def *def)
{
    double axis[3];
    for (size_t k = 0; k < 3; k++) {
        m[k][k] = def->shape == TELA_BOX ? def->sides[k] : 1;
        m[k][3] = def->shape == TELA_MESH ? 0 : def->center[k];
        axis[k] = def->shape == TELA_CAPSULE ? def->end[k] - def->center[k] : def->normal[k];
        if (def->shape == TELA_CAPSULE)
            m[k][3] += axis[k] / 2;
    }
    if (def->shape == TELA_CAPSULE || def->shape == TELA_PLANE)
        aim(m, axis);
}

static bool sample_transform(packer *out, const scene_desc *s, tela_sim *sim, tela_id id,
                             uint32_t frame, problem *p)
{
    double motion[12], shape[3][4] = {{0}}, product[12];
    if (!library_call(sim, tela_get_collider_transform(sim, id, motion), s->name, p))
        return false;
    place_shape(shape, &s->colliders[id].def);
    for (size_t i = 0; i < 12; i++) {
        const double *row = motion + i / 4 * 4;
        const size_t k = i % 4;
        product[i] = s->output_scale * (row[0] * shape[0][k] + row[1] * shape[1][k] +
                                        row[2] * shape[2][k] + (k == 3 ? row[3] : 0));
    }
    usd_pack_transform(out, s->cloth_count + id, frame, product);
    return true;
}

// One that deforms is written as a cloth is. The others keep their shape, under a transform.
static bool sample_collider(packer *out, const scene_desc *s, tela_sim *sim, tela_id id,
                            uint32_t frame, problem *p)
{
    const tela_collider_def *def = &s->colliders[id].def;
    const uint32_t prim = s->cloth_count + id;
    polygon_mesh mesh = polygons_of(&def->mesh);
    if (def->shape == TELA_MESH && frame == 0)
        usd_pack_topology(out, prim, USD_ALWAYS, &mesh);
    if (s->colliders[id].cache.path) {
        tela_collider_view view = TELA_SIZED(view);
        if (!library_call(sim, tela_read_collider(sim, id, &view), s->name, p))
            return false;
        mesh.positions = view.mesh.positions;
        usd_pack_points(out, prim, frame, &mesh, s->output_scale);
        return true;
    }
    if (def->shape == TELA_MESH && frame == 0)
        usd_pack_points(out, prim, USD_ALWAYS, &mesh, 1);
    if (def->animation.key_count)
        return sample_transform(out, s, sim, id, frame, p);
    return frame > 0 || sample_transform(out, s, sim, id, USD_ALWAYS, p);
}

bool usd_add_frame(growing_file *samples, const scene_desc *s, tela_sim *sim, uint32_t frame,
                   problem *p)
{
    packer out = {0};
    bool ok = true;
    for (tela_id id = 0; ok && id < s->cloth_count; id++)
        ok = sample_cloth(&out, s, sim, id, frame, p);
    for (tela_id id = 0; ok && id < s->collider_count; id++)
        ok = sample_collider(&out, s, sim, id, frame, p);
    if (ok)
        return growing_file_add(samples, &out, p);
    free(out.bytes.items);
    return false;
}

// ---- The stage ---------------------------------------------------------------------------------

typedef struct stage_writer {
    FILE *out;
    usd_samples samples;
    ARRAY(const char *) siblings; // the names of this scope's prims so far
    arena memory;
} stage_writer;

static bool is_taken(const stage_writer *w, const char *identifier)
{
    for (size_t i = 0; i < w->siblings.count; i++)
        if (strcmp(w->siblings.items[i], identifier) == 0)
            return true;
    return false;
}

// A prim's name has only ASCII letters, digits and _, and no digit first. NULL without memory.
static const char *make_identifier(stage_writer *w, const char *name)
{
    char *stem = arena_printf(&w->memory, "%s%s", isdigit((unsigned char)*name) ? "_" : "", name);
    for (char *c = stem; c && *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    const char *identifier = stem;
    for (unsigned k = 2; identifier && is_taken(w, identifier); k++)
        identifier = arena_printf(&w->memory, "%s_%u", stem, k);
    return identifier && ARRAY_PUSH(&w->siblings, identifier) ? identifier : NULL;
}

// These return 0 or an errno value.
static int begin_prim(stage_writer *w, const char *type, const char *name)
{
    const char *identifier = make_identifier(w, name);
    if (!identifier)
        return ENOMEM;
    fprintf(w->out, "        def %s \"%s\" (customData = {string name = ", type, identifier);
    json_put_string(w->out, name); // the same escapes, as a name has no control characters
    fputs("})\n        {\n", w->out);
    if (strcmp(type, "Mesh") == 0)
        fputs(USD_INDENT "uniform token subdivisionScheme = \"none\"\n" USD_INDENT
                         "uniform bool doubleSided = 1\n",
              w->out);
    return 0;
}

static int end_prim(stage_writer *w, uint32_t prim)
{
    const int error = usd_samples_print(&w->samples, prim, w->out);
    fputs("        }\n", w->out);
    return error;
}

// A scene's colours are sRGB, and USD's are linear.
static double linear(double srgb)
{
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static int print_cloth(stage_writer *w, const scene_cloth *cloth, uint32_t prim)
{
    const int error = begin_prim(w, "Mesh", cloth->name);
    if (cloth->has_color)
        fprintf(w->out, USD_INDENT "color3f[] primvars:displayColor = [(%g,%g,%g)]\n",
                linear(cloth->color[0]), linear(cloth->color[1]), linear(cloth->color[2]));
    return error ? error : end_prim(w, prim);
}

static void print_size(FILE *out, const char *name, double size)
{
    fprintf(out, USD_INDENT "double %s = %.15g\n", name, size);
}

static void print_extent(FILE *out, double across, double along)
{
    fprintf(out, USD_INDENT "float3[] extent = [(%.9g,%.9g,%.9g),(%.9g,%.9g,%.9g)]\n", -across,
            -across, -along, across, across, along);
}

static void print_shape(FILE *out, const tela_collider_def *def)
{
    switch (def->shape) {
    case TELA_SPHERE:
        print_size(out, "radius", def->radius);
        print_extent(out, def->radius, def->radius);
        break;
    case TELA_PLANE:
        print_size(out, "width", PLANE_SIDE / def->placement.scale);
        print_size(out, "length", PLANE_SIDE / def->placement.scale);
        print_extent(out, PLANE_SIDE / def->placement.scale / 2, 0);
        break;
    case TELA_BOX:
        print_size(out, "size", 1);
        print_extent(out, 0.5, 0.5);
        break;
    case TELA_CAPSULE:
        print_size(out, "radius", def->radius);
        print_size(out, "height", capsule_length(def));
        print_extent(out, def->radius, def->radius + capsule_length(def) / 2);
        break;
    case TELA_MESH:
        break;
    }
}

static int print_collider(stage_writer *w, const scene_collider *collider, uint32_t prim)
{
    static const char *const types[] = {[TELA_SPHERE] = "Sphere",
                                        [TELA_PLANE] = "Plane",
                                        [TELA_BOX] = "Cube",
                                        [TELA_CAPSULE] = "Capsule",
                                        [TELA_MESH] = "Mesh"};
    const int error = begin_prim(w, types[collider->def.shape], collider->name);
    print_shape(w->out, &collider->def);
    if (!collider->cache.path)
        fputs(USD_INDENT "uniform token[] xformOpOrder = [\"xformOp:transform\"]\n", w->out);
    return error ? error : end_prim(w, prim);
}

static int print_stage(stage_writer *w, const scene_desc *s)
{
    // USD knows only these two.
    const double *g = s->settings.gravity;
    const char *up = fabs(g[2]) > fabs(g[1]) ? "Z" : "Y";
    fprintf(w->out,
            "#usda 1.0\n(\n    defaultPrim = \"scene\"\n    upAxis = \"%s\"\n"
            "    metersPerUnit = %.15g\n    framesPerSecond = %.15g\n"
            "    timeCodesPerSecond = %.15g\n    startTimeCode = 0\n    endTimeCode = %u\n)\n\n",
            up, 1 / s->output_scale, s->settings.fps, s->settings.fps, w->samples.last_frame);

    int error = 0;
    fputs("def Xform \"scene\"\n{\n    def Scope \"cloths\"\n    {\n", w->out);
    for (uint32_t i = 0; !error && i < s->cloth_count; i++)
        error = print_cloth(w, &s->cloths[i], i);
    w->siblings.count = 0;
    fputs("    }\n\n    def Scope \"colliders\"\n    {\n", w->out);
    for (uint32_t i = 0; !error && i < s->collider_count; i++)
        error = print_collider(w, &s->colliders[i], s->cloth_count + i);
    fputs("    }\n}\n", w->out);
    return error;
}

bool usd_write_stage(const char *folder, const char *samples_path, const scene_desc *s, problem *p)
{
    whole_file file;
    if (!whole_file_open(&file, folder, USD_FILE, p))
        return false;
    stage_writer w = {.out = file.stream};
    int error = usd_samples_open(&w.samples, samples_path);
    if (!error)
        error = print_stage(&w, s);
    usd_samples_close(&w.samples);
    free(w.siblings.items);
    arena_free(&w.memory);
    if (!error)
        return whole_file_close(&file, p);

    whole_file_abandon(&file);
    return error == ENOMEM ? OUT_OF_MEMORY(p)
                           : RUN_FAILED(p, "%s: cannot read: %s; check the disk", samples_path,
                                        strerror(error));
}
