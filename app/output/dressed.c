#include "app/output/dressed.h"

#include "app/formats/json.h"
#include "app/formats/obj_write.h"
#include "app/formats/sequence.h"
#include "app/output/garment_obj.h"
#include "app/scene/yaml/emit.h"
#include "app/scene/yaml/override.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// ---- Names -------------------------------------------------------------------------------------

static bool is_free(const dressed_scene *d, const char *name)
{
    bool is_taken = identify_file(name).is_frame;
    for (size_t k = 0; k < d->files.count; k++)
        is_taken |= strcasecmp(d->files.items[k].text, name) == 0;
    return !is_taken;
}

// One that is taken is led by a number. NULL if there is no memory.
static const char *add_file(dressed_scene *d, const char *stem, const char *ending)
{
    file_name name;
    for (unsigned k = 1; k == 1 || !is_free(d, name.text); k++) {
        const int lead = k > 1 ? snprintf(name.text, sizeof name.text, "%u_", k) : 0;
        snprintf(name.text + lead, sizeof name.text - (size_t)lead, "%.200s%.16s", stem, ending);
        for (char *c = name.text; *c; c++)
            *c = (char)(iscntrl((unsigned char)*c) || *c == '%' ? '_' : *c);
    }
    return ARRAY_PUSH(&d->files, name) ? arena_copy_text(&d->memory, name.text) : NULL;
}

// ---- The document ------------------------------------------------------------------------------

// An assignment to one key, as it is being written.
typedef struct edit {
    FILE *out;
    char *text;
    size_t size;
} edit;

// `part` is "" for the cloth itself. Failure shows at the end.
static void edit_begin(edit *e, tela_id cloth, const char *part, const char *key)
{
    *e = (edit){0};
    if ((e->out = open_memstream(&e->text, &e->size)))
        fprintf(e->out, "cloths.%u.%s%s=", cloth, part, key);
}

static bool edit_end(edit *e, dressed_scene *d, problem *p)
{
    const bool ok = e->out && fclose(e->out) == 0
                        ? override_apply(&d->document, &(scene_override){d->scene->name, e->text},
                                         &d->memory, p)
                        : OUT_OF_MEMORY(p);
    free(e->text);
    return ok;
}

// A text, or NULL to remove the key.
static bool set_text(dressed_scene *d, tela_id cloth, const char *part, const char *key,
                     const char *text, problem *p)
{
    edit e;
    edit_begin(&e, cloth, part, key);
    if (e.out)
        json_put_string(e.out, text);
    return edit_end(&e, d, p);
}

// `keys` ends with NULL. Each is set first, as one that is missing cannot be removed.
static bool remove_keys(dressed_scene *d, tela_id cloth, const char *part, const char *const *keys,
                        problem *p)
{
    for (; *keys; keys++)
        if (!set_text(d, cloth, part, *keys, "", p) || !set_text(d, cloth, part, *keys, NULL, p))
            return false;
    return true;
}

// A choice of a cloth's vertices.
typedef struct choice {
    char part[32]; // such as "pins.0."
    const uint32_t *vertices;
    uint32_t count;
} choice;

static choice choose_in_box(const scene_box *box, const tela_mesh *placed, uint32_t *room)
{
    choice c = {.vertices = room};
    for (uint32_t i = 0; i < placed->vertex_count; i++)
        if (scene_box_holds(box, placed->positions + (size_t)3 * i))
            room[c.count++] = i;
    return c;
}

// With `placed`, it lists where those were instead.
static bool set_list(dressed_scene *d, tela_id cloth, const choice *c, const double *placed,
                     problem *p)
{
    edit e;
    edit_begin(&e, cloth, c->part, placed ? "at" : "vertices");
    for (uint32_t k = 0; e.out && k < c->count; k++) {
        const size_t at = (size_t)3 * c->vertices[k];
        fputc(k ? ',' : '[', e.out);
        if (placed)
            fprintf(e.out, "[%.12g,%.12g,%.12g]", placed[at], placed[at + 1], placed[at + 2]);
        else
            fprintf(e.out, "%u", c->vertices[k]);
        fputs(k + 1 == c->count ? "]" : "", e.out);
    }
    return edit_end(&e, d, p) &&
           remove_keys(d, cloth, c->part, (const char *[]){"box", "group", NULL}, p);
}

// As garment_obj_write spells it.
static bool respell_group(dressed_scene *d, tela_id id, uint32_t region, const char *part,
                          problem *p)
{
    const node *cloth = node_find(d->document, "cloths")->members[id].value;
    const char *name = node_find(node_find(cloth, "regions")->members[region].value, "group")->text;
    char *spelt = arena_copy_text(&d->memory, name);
    for (size_t k = 0; spelt && name[k]; k++)
        spelt[k] = (char)(obj_is_misread(name, name + k) ? '_' : name[k]);
    return spelt ? set_text(d, id, part, "group", spelt, p) : OUT_OF_MEMORY(p);
}

static bool is_transformed(const tela_placement *placement)
{
    bool any = placement->scale != 1;
    for (int k = 0; k < 3; k++)
        any |= placement->rotate[k] != 0 || placement->translate[k] != 0;
    return any;
}

// A box would hold other vertices now. A spring, or keys, may have moved them from their places.
static bool list_choices(dressed_scene *d, tela_id id, const tela_mesh *placed, problem *p)
{
    const scene_cloth *cloth = &d->scene->cloths[id];
    uint32_t *room = ARENA_NEW(&d->memory, uint32_t, placed->vertex_count);
    bool ok = room || OUT_OF_MEMORY(p);
    for (uint32_t k = 0; ok && k < cloth->pin_count; k++) {
        const scene_pin *pin = &cloth->pins[k];
        const tela_pin_def *def = &pin->def;
        choice c = pin->selector == BY_BOX
                       ? choose_in_box(&pin->box, placed, room)
                       : (choice){.vertices = def->vertices, .count = def->vertex_count};
        snprintf(c.part, sizeof c.part, "pins.%u.", k);
        const bool may_move =
            (def->stiffness > 0 || pin->weights || def->animation.key_count > 0) &&
            def->start == 0 && !pin->cache.path;
        if (pin->cache.path && is_transformed(&cloth->def.placement))
            return BAD_INPUT(p,
                             "%s: a saved cloth has no scale, rotate or translate, so this pin's "
                             "cache would be out of place; export both as they stand in the scene",
                             pin->source);
        ok = set_list(d, id, &c, NULL, p) && (def->attached || def->places || !may_move ||
                                              set_list(d, id, &c, placed->positions, p));
    }
    for (uint32_t k = 0; ok && k < cloth->region_count; k++) {
        choice c = choose_in_box(&cloth->regions[k].box, placed, room);
        snprintf(c.part, sizeof c.part, "regions.%u.", k);
        if (cloth->regions[k].selector == BY_GROUP)
            ok = respell_group(d, id, k, c.part, p);
        else if (cloth->regions[k].selector == BY_BOX)
            ok = set_list(d, id, &c, NULL, p);
    }
    return ok;
}

// A pattern has folds of its own.
static bool list_folds(dressed_scene *d, tela_id id, problem *p)
{
    const tela_cloth_def *def = &d->scene->cloths[id].def;
    edit e;
    edit_begin(&e, id, "", "folds");
    for (uint32_t k = 0; e.out && k < def->fold_count; k++) {
        const tela_fold *f = &def->folds[k];
        fprintf(e.out, "%c{angle: %.15g, vertices: ", k ? ',' : '[', f->angle);
        for (uint32_t n = 0; n < f->line.count; n++)
            fprintf(e.out, "%c%u", n ? ',' : '[', f->line.vertices[n]);
        fputs(k + 1 == def->fold_count ? "]}]" : "]}", e.out);
    }
    return edit_end(&e, d, p);
}

// `unstarted` has the cloth as it was placed.
static bool rewrite_cloth(dressed_scene *d, tela_sim *unstarted, tela_id id, problem *p)
{
    static const char *const replaced[] = {"grid",  "pattern", "edge",      "group",
                                           "scale", "rotate",  "translate", NULL};
    const scene_cloth *cloth = &d->scene->cloths[id];
    const char *mesh = add_file(d, cloth->name, ".obj"),
               *rest = add_file(d, cloth->name, ".rest.obj");
    tela_cloth_view view = TELA_SIZED(view);
    if (!(mesh && rest
              ? library_call(unstarted, tela_read_cloth(unstarted, id, &view), cloth->source, p)
              : OUT_OF_MEMORY(p)))
        return false;
    view.mesh.vertex_count = cloth->def.mesh.vertex_count;
    char scale[32];
    snprintf(scale, sizeof scale, "%.17g", cloth->def.pattern_scale);
    const bool is_flat = cloth->def.rest == TELA_REST_PATTERN;
    return remove_keys(d, id, "", replaced, p) && set_text(d, id, "", "mesh", mesh, p) &&
           set_text(d, id, "", "rest_mesh", rest, p) &&
           (!is_flat || set_text(d, id, "", "rest", "pattern", p)) &&
           (cloth->def.pattern_scale == 0 || set_text(d, id, "", "pattern_scale", scale, p)) &&
           (cloth->def.weld || set_text(d, id, "", "weld", "false", p)) &&
           (cloth->def.fold_count == 0 || list_folds(d, id, p)) &&
           list_choices(d, id, &view.mesh, p);
}

// ---- Inputs ------------------------------------------------------------------------------------

static bool has_node(const node *root, const node *wanted)
{
    bool found = root == wanted;
    for (size_t i = 0; !found && i < root->count; i++)
        found = has_node(root->members[i].value, wanted);
    return found;
}

static const char *text_of(const node *scalar, const void *context)
{
    const dressed_scene *d = context;
    for (size_t k = 0; k < d->inputs.count; k++)
        if (d->inputs.items[k].input->value == scalar)
            return d->inputs.items[k].text;
    return scalar->text;
}

// A path that is neither a file nor a sequence names something bundled. A .gltf file stays where it
// is, as it may name others beside it.
static bool plan_input(dressed_scene *d, const scene_input *input, problem *p)
{
    const char *dot = strrchr(input->path, '.');
    const bool stays = dot && strcasecmp(dot, ".gltf") == 0;
    dressed_input kept = {input, .is_copied = !stays && access(input->path, F_OK) == 0};
    for (size_t k = 0; k < d->inputs.count; k++)
        if (strcmp(d->inputs.items[k].input->path, input->path) == 0)
            return ARRAY_PUSH(&d->inputs,
                              ((dressed_input){input, d->inputs.items[k].text, false})) ||
                   OUT_OF_MEMORY(p);
    char here[PATH_MAX] = "";
    if (kept.is_copied)
        kept.text = add_file(d, input->path + folder_length(input->path), "");
    else if (!stays && !sequence_find(&(file_sequence){0}, input->path, "", &(problem){0}))
        return true;
    else if (is_absolute(input->path) || getcwd(here, sizeof here))
        kept.text = arena_printf(&d->memory, "%s%s%s", here, *here ? "/" : "", input->path);
    return (kept.text && ARRAY_PUSH(&d->inputs, kept)) || OUT_OF_MEMORY(p);
}

// ---- The whole ---------------------------------------------------------------------------------

bool dressed_plan(dressed_scene *d, const scene_desc *s, problem *p)
{
    *d = (dressed_scene){.scene = s, .document = s->document};
    const char *settle = "time.settle=0";
    for (tela_id id = 0; id < s->cloth_count; id++) // detail is not saved, and must settle anew
        settle = s->cloths[id].def.detail_levels ? "time.settle=2" : settle;
    tela_sim *unstarted = scene_build(s, p);
    bool ok = unstarted && (add_file(d, DRESSED_FILE, "") || OUT_OF_MEMORY(p)) &&
              override_apply(&d->document, &(scene_override){s->name, settle}, &d->memory, p);
    for (tela_id id = 0; ok && id < s->cloth_count; id++)
        ok = rewrite_cloth(d, unstarted, id, p);
    tela_destroy(unstarted);
    // The latest come first, so a material's physics file takes the place of its main one.
    for (const scene_input *input = s->inputs; ok && input; input = input->next)
        if (has_node(d->document, input->value) && text_of(input->value, d) == input->value->text)
            ok = plan_input(d, input, p);
    return ok;
}

static bool write_cloth(const dressed_scene *d, tela_sim *sim, tela_id id, const char *folder,
                        problem *p)
{
    const scene_cloth *cloth = &d->scene->cloths[id];
    const file_name *names = d->files.items + 1 + (size_t)2 * id;
    tela_cloth_view view = TELA_SIZED(view);
    return library_call(sim, tela_read_cloth(sim, id, &view), cloth->source, p) &&
           garment_obj_write(folder, names[0].text, cloth, view.mesh.positions, 1, p) &&
           garment_obj_write(folder, names[1].text, cloth, cloth->def.mesh.positions,
                             cloth->def.placement.scale, p);
}

bool dressed_write_meshes(const dressed_scene *d, tela_sim *sim, const char *folder, problem *p)
{
    bool ok = true;
    for (tela_id id = 0; id < d->scene->cloth_count; id++)
        ok = ok && write_cloth(d, sim, id, folder, p);
    return ok;
}

bool dressed_write(const dressed_scene *d, tela_sim *sim, const char *folder, problem *p)
{
    bool ok = dressed_write_meshes(d, sim, folder, p);
    for (size_t k = 0; k < d->inputs.count; k++) {
        const dressed_input *kept = &d->inputs.items[k];
        ok = ok && (!kept->is_copied || copy_file(kept->input->path, folder, kept->text, p));
    }
    whole_file file;
    if (!ok || !whole_file_open(&file, folder, DRESSED_FILE, p))
        return false;
    if (document_emit(file.stream, d->document, text_of, d) || ferror(file.stream))
        return whole_file_close(&file, p);
    whole_file_abandon(&file);
    return RUN_FAILED(p, "%.1500s: cannot write a path that is not UTF-8; rename its folder",
                      file.path);
}

void dressed_free(dressed_scene *d)
{
    free(d->files.items);
    free(d->inputs.items);
    arena_free(&d->memory);
}
