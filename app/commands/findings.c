#include "app/commands/findings.h"

#include "app/scene/strain.h"

#include <math.h>

#define LARGEST_LIKELY_CLOTH 20.0 // m
#define MUCH_OF_A_CLOTH 0.2       // of its faces

static void print_repairs(FILE *out, const scene_cloth *cloth, const tela_cloth_info *info)
{
    const struct {
        uint32_t count;
        const char *one, *many, *fate;
    } repairs[] = {
        {info->welded_vertices, "duplicate vertex", "duplicate vertices", "welded"},
        {info->unused_vertices, "vertex", "vertices", "in no face left in place"},
        {info->degenerate_faces, "face", "faces", "without area dropped"},
        {info->repeated_faces, "repeated face", "repeated faces", "dropped"},
        {info->sliver_faces, "sliver", "slivers", "merged"},
        {info->reversed_faces, "face", "faces", "turned over"},
        {info->branching_edges, "edge", "edges", "with more than two faces kept"},
        {info->faces_without_warp, "face", "faces", "without usable UVs given a warp"},
        {cloth->ignored_lines, "'l' line", "'l' lines", "with an end off the cloth ignored"},
    };

    bool begun = false;
    for (size_t i = 0; i < COUNT_OF(repairs); i++) {
        if (!repairs[i].count)
            continue;
        if (!begun)
            fprintf(out, "%s: repaired '%s'", cloth->source, cloth->name);
        fprintf(out, "%s %u %s %s", begun ? "," : ":", repairs[i].count,
                repairs[i].count == 1 ? repairs[i].one : repairs[i].many, repairs[i].fate);
        begun = true;
    }
    if (begun)
        fputc('\n', out);
}

static void warn_of_size(const scene_cloth *cloth, const tela_mesh *placed)
{
    scene_box box = mesh_bounds(placed);
    double across = 0;
    for (int k = 0; k < 3; k++)
        across = fmax(across, box.max[k] - box.min[k]);
    if (across > LARGEST_LIKELY_CLOTH)
        fprintf(stderr,
                "%s: warning: '%s' is %.4g m across; if it is not in metres, set 'scale' "
                "(0.01 for centimetres)\n",
                cloth->source, cloth->name, across);
}

static void warn_of_seams(const scene_cloth *cloth, const tela_cloth_info *info)
{
    if (cloth->lost_stitches)
        fprintf(stderr,
                "%s: warning: '%s' is not sewn by %u 'l' line%s to a fork or to another group; "
                "join the two sides of a seam directly, and keep both in one cloth\n",
                cloth->source, cloth->name, cloth->lost_stitches,
                cloth->lost_stitches == 1 ? "" : "s");
    if (info->stitches_left_out)
        fprintf(stderr,
                "%s: warning: '%s' has %u stitch%s left out that would collapse an edge, so a seam "
                "may pucker; give both its sides the same number of vertices\n",
                cloth->source, cloth->name, info->stitches_left_out,
                info->stitches_left_out == 1 ? "" : "es");
}

static bool warn_of_pattern(const scene_cloth *cloth, tela_sim *sim, tela_id id, problem *p)
{
    double share = 0;
    if (cloth->def.rest == TELA_REST_PATTERN && !measure_strained_share(cloth, sim, id, &share, p))
        return false;
    if (share > MUCH_OF_A_CLOTH)
        fprintf(
            stderr,
            "%s: warning: %.0f%% of '%s' starts strained by more than %.0f%%, as its UVs do not "
            "have the mesh's lengths; %sunwrap it without stretch, or use 'rest: shape'\n",
            cloth->source, 100 * share, cloth->name, 100 * FITTING_STRAIN,
            cloth->def.pattern_scale > 0 ? "check 'pattern_scale', " : "");
    return true;
}

crossings_text describe_crossings(const tela_frame_stats *stats)
{
    const double *x = stats->crossing_place;
    crossings_text result;
    snprintf(result.text, sizeof result.text, "%u %s at [%.6g, %.6g, %.6g]", stats->crossings,
             stats->crossings == 1 ? "crossing" : "crossings, one", x[0], x[1], x[2]);
    return result;
}

bool report_findings(FILE *out, const scene *s, tela_sim *sim, problem *p)
{
    for (tela_id id = 0; id < s->cloth_count; id++) {
        const scene_cloth *cloth = &s->cloths[id];
        tela_cloth_info info = TELA_SIZED(info);
        tela_cloth_view view = TELA_SIZED(view);
        if (!library_call(sim, tela_get_cloth_info(sim, id, &info), cloth->source, p) ||
            !library_call(sim, tela_read_cloth(sim, id, &view), cloth->source, p))
            return false;
        if (out)
            print_repairs(out, cloth, &info);
        warn_of_size(cloth, &view.mesh);
        warn_of_seams(cloth, &info);
        if (!warn_of_pattern(cloth, sim, id, p))
            return false;
    }

    for (uint32_t i = 0; i < s->collider_count; i++) {
        const scene_collider *collider = &s->colliders[i];
        if (collider->cache.warning)
            fprintf(stderr, "%s: warning: the cache of '%s' %s\n", collider->cache.source,
                    collider->name, collider->cache.warning);
    }

    tela_frame_stats start = TELA_SIZED(start);
    if (!library_call(sim, tela_get_stats(sim, &start), s->name, p))
        return false;
    if (start.crossings)
        fprintf(stderr, "%s: warning: the scene starts with %s; move the cloth clear\n", s->name,
                describe_crossings(&start).text);
    return true;
}
