#include "sim/api/validate.h"

tela_status check_placement(tela_sim *sim, const tela_placement *p)
{
    REQUIRE_POSITIVE(sim, p->scale, "the scale");
    REQUIRE_VECTOR(sim, p->rotate, "the rotation");
    REQUIRE_VECTOR(sim, p->translate, "the translation");
    return TELA_OK;
}

tela_status check_mesh(tela_sim *sim, const tela_mesh *m)
{
    REQUIRE(sim, m->positions && m->triangles && m->triangle_count > 0, "the mesh has no faces");
    REQUIRE(sim, m->triangle_count <= UINT32_MAX / 8, "the mesh has too many faces");
    REQUIRE(sim, usable(m->positions, (size_t)3 * m->vertex_count), "a vertex is not finite");
    for (size_t k = 0; k < (size_t)3 * m->triangle_count; k++) {
        REQUIRE(sim, m->triangles[k] < m->vertex_count, "triangle %zu uses vertex %u of only %u",
                k / 3, m->triangles[k], m->vertex_count);
    }
    return TELA_OK;
}

tela_status check_animation(tela_sim *sim, const tela_animation *a)
{
    REQUIRE(sim, a->keys || a->key_count == 0, "the keys are missing");
    REQUIRE_VECTOR(sim, a->pivot, "the pivot");
    for (uint32_t k = 0; k < a->key_count; k++) {
        const tela_key *key = &a->keys[k];
        REQUIRE(sim, usable(&key->time, 1) && usable(key->translate, 3) && usable(key->rotate, 3),
                "key %u is not finite", k);
        REQUIRE(sim, k == 0 || key->time > key[-1].time,
                "key %u must come later than the one before", k);
    }
    return TELA_OK;
}

vec3 offset_between(vec3 from, vec3 to)
{
    const vec3 d = vec3_scale(0x1p32, vec3_sub(to, from));
    return vec3_scale(0x1p-32, (vec3){round(d.x), round(d.y), round(d.z)});
}

pose place_in_scene(scene *s, const tela_placement *placement, vec3 center)
{
    pose p = pose_of_placement(placement);
    const vec3 placed = pose_apply(&p, center);
    if (s->cloths.count + s->colliders.count == 0)
        s->origin = placed;
    p.translation = offset_between(s->origin, placed);
    return p;
}

motion copy_animation(const scene *s, pool *memory, const tela_animation *a, const bool *eased,
                      const vec3 *points, uint32_t count, const pose *placed)
{
    vec3 low = count > 0 ? (vec3){INFINITY, INFINITY, INFINITY} : (vec3){0, 0, 0};
    vec3 high = vec3_scale(-1, low);
    for (uint32_t k = 0; k < count; k++) {
        const vec3 p = placed ? pose_apply(placed, points[k]) : points[k];
        low = vec3_min(low, p);
        high = vec3_max(high, p);
    }
    return (motion){.keys = pool_copy(memory, a->keys, a->key_count, sizeof *a->keys),
                    .eased = eased ? pool_copy(memory, eased, a->key_count, sizeof *eased)
                                   : POOL_NEW(memory, bool, a->key_count),
                    .key_count = a->key_count,
                    .pivot = a->has_pivot ? offset_between(s->origin, vec3_load(a->pivot))
                                          : vec3_lerp(low, high, 0.5)};
}

tela_status report_added(tela_sim *sim, bool pushed, size_t count, tela_id *id)
{
    if (!pushed)
        return sim_out_of_memory(sim);
    if (id)
        *id = (tela_id)count - 1;
    return TELA_OK;
}

tela_status read_pose(tela_sim *sim, const double offset[3], const double rotation[4], steering *s)
{
    REQUIRE_VECTOR(sim, offset, "the offset");
    REQUIRE(sim, rotation && usable(rotation, 4), "the rotation is missing, or not finite");
    const double length = hypot(rotation[0], vec3_length(vec3_load(rotation + 1)));
    REQUIRE(sim, fabs(length - 1) < 0.01,
            "the rotation must be a unit quaternion, not of length %g", length);
    s->offset[1] = vec3_load(offset);
    s->turn[1] = turn_of_quaternion(rotation);
    return TELA_OK;
}
