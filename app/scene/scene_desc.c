// Finds a scene's text, and reads the keys at its top.
#include "app/scene/scene_desc.h"

#include "app/base/file.h"
#include "app/base/names.h"
#include "app/base/text_end.h"
#include "app/scene/bundled.h"
#include "app/scene/parts.h"
#include "app/scene/yaml/override.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IN_SCENE(member) .offset = offsetof(scene_desc, member)

// ---- Keys --------------------------------------------------------------------------------------

// The format has one version, so its number changes nothing.
static bool check_number(const entry *e, void *target)
{
    (void)target;
    double x;
    return read_number(e, &x);
}

static bool read_frames(const entry *e, void *target)
{
    char remedy[160];
    snprintf(remedy, sizeof remedy, "a run needs a last frame, and %s can extend it later",
             e->loader->terms->resume);
    return read_whole(&(entry){e->loader, e->key, e->node, &(field){.if_infinite = remedy}},
                      target);
}

static bool read_cuts(const entry *e, void *target)
{
    tela_settings *settings = target;
    double *cuts = allocate_items(e, sizeof *cuts, &settings->cut_count);
    settings->cuts = cuts;
    for (uint32_t k = 0; cuts && k < settings->cut_count; k++) {
        const entry item = entry_item(e, k);
        if (!read_number(&item, &cuts[k]))
            return false;
    }
    return cuts;
}

static bool read_camera(const entry *e, void *target)
{
    scene_camera *camera = &((scene_desc *)target)->camera;
    if (!read_section(e, target))
        return false;
    camera->has_position = node_find(e->node, "position");
    camera->has_target = node_find(e->node, "target");
    const double *a = camera->position, *b = camera->target;
    if (camera->has_position && camera->has_target && a[0] == b[0] && a[1] == b[1] && a[2] == b[2])
        return REJECT(e, "the camera's 'position' is its 'target'; move one of them");
    return true;
}

static const range format_version = {1, 1, "1, the only version of the scene format"};
static const range substeps = {1, 1e6, "auto, or from 1 to 1,000,000"};
static const range tolerance = {1e-16, 0.9, "auto, or from 1e-16 to 0.9"};
static const range field_of_view = {1, 170, "from 1 to 170 degrees"};

#define NO_FRAME_0 "frame 0 would never come, so give a number of seconds"

static const field time_fields[] = {
    {"fps", read_number, IN_SCENE(settings.fps), .range = &frame_rate},
    {"frames", read_frames, IN_SCENE(frames)},
    {"substeps", read_whole_or_auto, IN_SCENE(settings.substeps), .range = &substeps},
    {"sew", read_number, IN_SCENE(settings.sew), .range = &not_negative, .if_infinite = NO_FRAME_0},
    {"settle", read_number, IN_SCENE(settings.settle), .range = &not_negative,
     .if_infinite = NO_FRAME_0},
    {"cuts", read_cuts, IN_SCENE(settings), .range = &positive},
    {0},
};

static const field turbulence_fields[] = {
    {"strength", read_number, IN_SCENE(settings.turbulence), .required = true,
     .range = &not_negative},
    {"size", read_number, IN_SCENE(settings.eddy_size), .range = &positive},
    {0},
};

static const field air_fields[] = {
    {"density", read_number, IN_SCENE(settings.air_density), .range = &not_negative},
    {"drag", read_number, IN_SCENE(settings.air_drag), .range = &not_negative},
    {"wind", read_vector, IN_SCENE(settings.wind), .keys_offset = offsetof(scene_desc, wind_keys)},
    {"gusts", read_number, IN_SCENE(settings.gusts), .range = &not_negative},
    {"lift", read_number, IN_SCENE(settings.lift), .range = &not_negative},
    {"turbulence", read_section, .fields = turbulence_fields},
    {0},
};

static const field contact_fields[] = {
    {"self", read_bool, IN_SCENE(settings.self_contact)},
    {"strict", read_bool, IN_SCENE(strict_contact), .unlisted = true},
    {0},
};

static const field solver_fields[] = {
    {"backend", read_choice, IN_SCENE(settings.backend), .choices = backend_names},
    {"precision", read_choice, IN_SCENE(settings.precision), .choices = precision_names},
    {"preconditioner", read_choice, IN_SCENE(settings.preconditioner),
     .choices = preconditioner_names},
    {"tolerance", read_number_or_auto, IN_SCENE(settings.tolerance), .range = &tolerance},
    {"warm_start", read_switch, IN_SCENE(settings.warm_start)},
    {0},
};

static const field output_fields[] = {
    {"scale", read_number, IN_SCENE(output_scale), .range = &positive},
    {"colliders", read_bool, IN_SCENE(output_colliders)},
    {"lead_in", read_bool, IN_SCENE(output_lead_in)},
    {"loads", read_bool, IN_SCENE(settings.measure_loads)},
    {"mesh", read_choice, IN_SCENE(output_mesh), .choices = output_mesh_names},
    {0},
};

static const field camera_fields[] = {
    {"position", read_vector, IN_SCENE(camera.position)},
    {"target", read_vector, IN_SCENE(camera.target)},
    {"fov", read_number, IN_SCENE(camera.fov), .range = &field_of_view},
    {0},
};

const field scene_fields[] = {
    {"version", check_number, .range = &format_version},
    {"time", read_section, .fields = time_fields},
    {"gravity", read_vector, IN_SCENE(settings.gravity),
     .keys_offset = offsetof(scene_desc, gravity_keys)},
    {"air", read_section, .fields = air_fields},
    {"contact", read_section, .fields = contact_fields},
    {"solver", read_section, .fields = solver_fields},
    {"output", read_section, .fields = output_fields},
    {"camera", read_camera, .fields = camera_fields},
    {"cloths", read_cloths, .required = true},
    {"colliders", .read = read_colliders},
    {"tacks", .read = read_tacks},
    {0},
};

// ---- The document ------------------------------------------------------------------------------

static bool reject_scene_file(const char *name, int error, problem *p)
{
    if (error == ENOMEM)
        return OUT_OF_MEMORY(p);
    if (error == EFBIG)
        return BAD_INPUT(p,
                         "%s: larger than the limit of 16 MiB for a scene; keep geometry in OBJ "
                         "files",
                         name);
    if (error != ENOENT)
        return BAD_INPUT(p, "%s: cannot read: %s; name a scene file", name, strerror(error));
    suggestion s = {.word = name};
    for (const embedded_file *file = bundled_scenes; file->name; file++)
        suggestion_offer(&s, file->name);
    return BAD_INPUT(p, "%s: no such file, nor a bundled scene; %s", name, suggestion_text(&s));
}

// A folder does not hide a bundled scene, since `tela run sphere -o sphere` makes one.
static bool parse_document(const node **root, const char *name, arena *memory, problem *p)
{
    if (strcmp(name + folder_length(name), "{}") == 0) // the empty scene, for overrides to fill
        return document_parse(root, "{}", 2, name, true, memory, p);
    byte_array text = {0};
    int error = read_file(name, DOCUMENT_MAX_SIZE, &text);
    const embedded_file *bundled = embedded_find(bundled_scenes, name);
    if (bundled && (error == ENOENT || error == EISDIR))
        return document_parse(root, bundled->text, bundled->size, name, true, memory, p);
    if (error) {
        reject_scene_file(name, error, p);
        return false;
    }
    bool parsed = drop_padding(text.items, &text.count, name, p) &&
                  document_parse(root, text.items, text.count, name, true, memory, p);
    free(text.items);
    return parsed;
}

static const char *folder_of(const char *path, arena *memory)
{
    return arena_printf(memory, "%.*s", folder_length(path), path);
}

static const tela_value_key *first_to_act(const value_keys *all)
{
    const tela_value_key *key = all->keys;
    while (key + 1 < all->keys + all->count && key->value[0] == 0 && key->value[1] == 0 &&
           key->value[2] == 0)
        key++;
    return key;
}

static bool read_scene(scene_desc *s, const scene_request *request, loader *l)
{
    static const scene_terms plain = {"an override", "resuming", "the bundled scene 'sphere'",
                                      "is"};
    l->terms = request->terms ? request->terms : &plain;
    l->released_presets = s->released_presets = request->released_presets;
    l->read_image = request->read_image;
    l->survives = request->survives;
    l->folder = folder_of(request->name, l->scratch);
    s->name = arena_copy_text(l->memory, request->name);
    if (!l->folder || !s->name)
        return OUT_OF_MEMORY(l->problem);

    entry top = {.loader = l, .key = "scene"};
    arena *memory = request->keeps_document ? l->memory : l->scratch;
    if (!parse_document(&top.node, s->name, memory, l->problem))
        return false;
    if (top.node->kind != NODE_MAP)
        return REJECT(&top,
                      "this is not a scene, which is YAML with a list of 'cloths'; "
                      "%s %s one to start from",
                      l->terms->example, l->terms->gives);
    for (size_t i = 0; i < request->override_count; i++)
        if (!override_apply(&top.node, &request->overrides[i], memory, l->problem))
            return false;
    s->document = request->keeps_document ? top.node : NULL;
    if (!read_fields(&top, scene_fields, s))
        return false;
    if (s->gravity_keys.count > 0) // for the camera's up
        memcpy(s->settings.gravity, first_to_act(&s->gravity_keys)->value,
               sizeof s->settings.gravity);
    return attach_pins(s, l->problem);
}

static const char *cache_folder(arena *memory)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && *caches)
        return arena_printf(memory, "%s/tela", caches);
    return home ? arena_printf(memory, "%s/.cache/tela", home) : NULL;
}

// A message quotes the scene, whose text may hold line breaks and a terminal's escapes.
static void keep_to_one_line(problem *p)
{
    for (char *c = p->text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
}

bool scene_load(scene_desc *s, const scene_request *request, problem *p)
{
    *s = (scene_desc){
        .settings = tela_default_settings(), .frames = 60, .output_scale = 1, .camera.fov = 35};
    s->settings.threads = request->threads;
    s->settings.simd = request->simd;
    s->settings.offload = request->offload;
    s->settings.devices = request->devices;
    s->settings.cache_folder = cache_folder(&s->memory);

    arena scratch = {0};
    loader l = {.memory = &s->memory, .scratch = &scratch, .inputs = &s->inputs, .problem = p};
    bool loaded = read_scene(s, request, &l);
    arena_free(&scratch);
    if (!loaded) {
        keep_to_one_line(p);
        scene_free(s);
    }
    return loaded;
}

static bool add_words_as_inputs(loader *l, const node *n)
{
    const char *path;
    bool ok =
        n->kind != NODE_SCALAR || !*n->text || read_path(&(entry){.loader = l, .node = n}, &path);
    for (size_t i = 0; ok && i < n->count; i++)
        ok = add_words_as_inputs(l, n->members[i].value);
    return ok;
}

bool scene_add_possible_inputs(scene_desc *s, const char *value, problem *p)
{
    arena scratch = {0};
    loader l = {.memory = &s->memory,
                .folder = folder_of(s->name, &scratch),
                .inputs = &s->inputs,
                .problem = p};
    const node *root;
    const bool ok = (l.folder || OUT_OF_MEMORY(p)) &&
                    (document_parse(&root, value, strlen(value), "", false, &scratch, p)
                         ? add_words_as_inputs(&l, root)
                         : p->kind == PROBLEM_BAD_INPUT);
    arena_free(&scratch);
    return ok;
}

void scene_free(scene_desc *s)
{
    arena_free(&s->memory);
    *s = (scene_desc){0};
}

double scene_cloth_strength(const scene_cloth *cloth)
{
    double most = fmax(cloth->fabric.tear[0], cloth->fabric.tear[1]);
    for (const scene_region *r = cloth->regions; r != cloth->regions + cloth->region_count; r++)
        most = fmax(most, fmax(r->fabric.tear[0], r->fabric.tear[1]));
    return most;
}
