// `tela check`: starts a scene, and prints what is in it.
#include "app/commands/commands.h"

#include "app/base/names.h"
#include "app/scene/measured.h"

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

// The values are those in force, and can be pasted into a scene.
static void print_fit(const char *indent, const scene_fit *fit, const tela_fabric *f)
{
    if (!fit->source)
        return;
    const tela_material *m = &f->material;
    printf("%sfitted to %s:\n", indent, fit->path);
    printf("%s  {density: %.4g, thickness: %.4g, bend: [%.4g, %.4g],\n", indent, m->density,
           m->thickness, m->bend[0], m->bend[1]);
    printf("%s   stretch: [%.4g, %.4g], stiffening: [%.4g, %.4g], shear: %.4g, "
           "shear_stiffening: %.4g}\n",
           indent, m->stretch[0], m->stretch[1], f->stiffening[0], f->stiffening[1], m->shear,
           f->shear_stiffening);
    fit_quality tests[FIT_TESTS];
    fit_qualities(tests, fit);
    printf("%s  error of the fit", indent);
    for (const fit_quality *t = tests; t < tests + FITTED_TESTS; t++) {
        printf("%s %s ", t == tests ? ":" : ",", t->test);
        if (t->error < 0)
            fputs("untested", stdout);
        else if (fit->given & fit_key(t->key))
            fputs("overridden", stdout);
        else
            printf("%.1f%%", 100 * t->error);
    }
    putchar('\n');
}

static void print_options(const scene_cloth *cloth)
{
    const tela_cloth_def *def = &cloth->def;
    print_fit("  ", &cloth->fit, &cloth->fabric);
    if (def->rest == TELA_REST_PATTERN)
        puts("  rest: its pattern");
    if (def->seam_count)
        printf("  seams: %u pair%s\n", def->seam_count, plural(def->seam_count));
    if (def->chain_seam_count)
        printf("  seams between chains: %u\n", def->chain_seam_count);
    if (def->fold_count)
        printf("  folds: %u\n", def->fold_count);
    for (uint32_t i = 0; i < cloth->region_count; i++) {
        const scene_region *region = &cloth->regions[i];
        printf("  region %u: by %s, %g kg/m^2, shrink %g\n", i, selector_names[region->selector],
               region->fabric.material.density, region->def.shrink);
        print_fit("    ", &region->fit, &region->fabric);
    }
    if (def->pressure != 0)
        printf("  pressure: %g Pa\n", def->pressure);
    if (def->detail_levels) {
        printf("  detail: %u level%s", def->detail_levels, plural(def->detail_levels));
        if (def->detail_budget)
            printf(", up to %u particles", def->detail_budget);
        putchar('\n');
    }
    for (uint32_t i = 0; i < cloth->pin_count; i++)
        if (cloth->pins[i].attach)
            printf("  pin %u: attached to '%s'\n", i, cloth->pins[i].attach);
}

static bool print_cloth(const scene_cloth *cloth, tela_sim *sim, tela_id id, problem *p)
{
    tela_cloth_info info = TELA_SIZED(info);
    tela_cloth_view view = TELA_SIZED(view);
    if (!library_call(sim, tela_get_cloth_info(sim, id, &info), cloth->source, p) ||
        !library_call(sim, tela_read_cloth(sim, id, &view), cloth->source, p))
        return false;
    scene_box box = mesh_bounds(&view.mesh);
    printf("cloth '%s': %u vertices, %u particles, %u triangles, %.4g x %.4g x %.4g m, "
           "%.4g m^2, %.4g kg, %u pin%s\n",
           cloth->name, view.mesh.vertex_count, info.particles, view.mesh.triangle_count,
           box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2], info.area,
           info.mass, cloth->pin_count, plural(cloth->pin_count));
    print_options(cloth);
    if (info.is_wrapped)
        printf("  wrapped round the figure, in layer %u\n", cloth->def.layer);
    return true;
}

static void print_cache(const scene_cache *c)
{
    double last = cache_last_frame(c);
    printf("  cache: %u sample%s of frames %g to %g at %g fps, playing from %.4g to %.4g s\n",
           c->sample_count, plural(c->sample_count), c->first_frame, last, c->fps,
           (c->first_frame - c->start) / c->fps, (last - c->start) / c->fps);
}

static void print_collider(const scene_collider *collider)
{
    const tela_collider_def *def = &collider->def;
    printf("collider '%s': %s", collider->name, shape_names[def->shape]);
    if (def->shape == TELA_MESH)
        printf(", %u vertices, %u triangles", def->mesh.vertex_count, def->mesh.triangle_count);
    puts(def->animation.key_count ? ", keyed" : "");
    if (collider->cache.path)
        print_cache(&collider->cache);
}

static bool print_contents(const scene_desc *s, tela_sim *sim, problem *p)
{
    printf("%u frames at %g fps\n", s->frames, s->settings.fps);
    for (tela_id id = 0; id < s->cloth_count; id++)
        if (!print_cloth(&s->cloths[id], sim, id, p))
            return false;
    for (uint32_t i = 0; i < s->collider_count; i++)
        print_collider(&s->colliders[i]);
    if (s->tack_count)
        printf("tacks: %u\n", s->tack_count);

    tela_frame_stats start = TELA_SIZED(start);
    if (!library_call(sim, tela_get_stats(sim, &start), s->name, p))
        return false;
    if (start.lead_in)
        printf("lead-in: %u frame%s before time 0\n", start.lead_in, plural(start.lead_in));
    printf("crossings at the start: %u\n", start.crossings);
    return true;
}

bool command_check(const options *o, problem *p)
{
    if (!o->scene.name)
        return BAD_INPUT(p, "tela check: no scene was given; write 'tela check SCENE'");
    scene_desc s;
    tela_sim *sim = scene_load(&s, &o->scene, p) ? start_and_warn(&s, p) : NULL;
    const bool ok = sim && (o->quiet || print_contents(&s, sim, p)) &&
                    report_findings(o->quiet ? NULL : stdout, &s, sim, p);
    tela_destroy(sim);
    scene_free(&s);
    return ok;
}
