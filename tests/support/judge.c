#include "tests/support/judge.h"

#include "tests/support/crossings.h"

// The mesh as seen from a collider's definition, and how much that view shrinks it. The collider's
// matrix is a rotation times a scale, so its inverse is the transpose over the scale squared.
static double view_from_collider(stage *s, tela_id collider, tela_mesh *mesh, pool *memory)
{
    double m[12];
    assert_ok(s->sim, tela_get_collider_transform(s->sim, collider, m));
    const mat3 linear = {{vec3_load(&m[0]), vec3_load(&m[4]), vec3_load(&m[8])}};
    const double scale = vec3_length(linear.row[0]);
    double *positions = POOL_NEW(memory, double, 3 * (size_t)mesh->vertex_count);
    assert_non_null(positions);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const vec3 arm = vec3_sub(mesh_vertex(mesh, v), xyz(m[3], m[7], m[11]));
        vec3_store(&positions[3 * v],
                   vec3_scale(1 / (scale * scale), mat3_apply_transposed(linear, arm)));
    }
    mesh->positions = positions;
    return scale;
}

static void judge_collider(stage *s, tela_id collider, tela_mesh cloth, verdict *v)
{
    pool scratch = {0};
    const tela_collider_def *def = &s->colliders[collider];
    const double scale = view_from_collider(s, collider, &cloth, &scratch);
    if (def->shape == TELA_MESH) {
        const tela_mesh mesh = deformed_mesh(s, collider, frame_stats(s).frame, &scratch);
        v->collider_crossings += count_crossings(&cloth, &mesh);
        v->collider_crossings += count_crossings(&mesh, &cloth);
    } else {
        v->depth = max_d(v->depth, scale * depth_inside(&cloth, def));
    }
    pool_free(&scratch);
}

verdict judge(stage *s)
{
    tela_mesh cloths[MAX_CLOTHS];
    for (tela_id a = 0; a < s->cloth_count; a++)
        cloths[a] = read_cloth(s, a).mesh;
    verdict v = {0};
    for (tela_id a = 0; a < s->cloth_count; a++) {
        for (tela_id b = 0; b < s->cloth_count; b++)
            v.cloth_crossings += count_crossings(&cloths[a], &cloths[b]);
        for (tela_id collider = 0; collider < s->collider_count; collider++)
            judge_collider(s, collider, cloths[a], &v);
    }
    return v;
}

void check_clear(stage *s, const char *file, int line)
{
    const verdict v = judge(s);
    const tela_frame_stats stats = frame_stats(s);
    if (v.cloth_crossings + v.collider_crossings + stats.crossings > 0 || v.depth > 0) {
        print_error("frame %u: %u crossings of cloth, %u of colliders, and %.3g m inside one; "
                    "the library counts %u\n",
                    stats.frame, v.cloth_crossings, v.collider_crossings, v.depth, stats.crossings);
        _fail(file, line);
    }
}

void check_frames_clear(stage *s, uint32_t frames, const char *file, int line)
{
    advance(s, 0);
    check_clear(s, file, line);
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance(s, 1);
        check_clear(s, file, line);
    }
}
