#include "sim/collision/collider_geometry.h"

#include "accel/host/team.h"

// The faces of a closed mesh that is wound one way add up to no area, and its volume says which
// way.
static void find_outside(collider_geometry *o)
{
    const collider_shape *c = o->shape;
    vec3 net = {0, 0, 0};
    double area = 0;
    double volume = 0;
    for (size_t face = 0; face < c->triangle_count; face++) {
        const vec3 normal = collider_face_normal(c, face, c->vertices);
        net = vec3_add(net, normal);
        area += vec3_length(normal);
        volume += vec3_dot(normal, vec3_sub(c->vertices[c->triangles[3 * face]], c->vertices[0]));
    }
    o->spacing = sqrt(area / 2 / max_d(c->vertex_count, 1));
    o->winding = copysign(1, volume);
    o->open_area_ratio = area > 0 ? vec3_length(net) / area : 1;
}

bool collider_build(collider_geometry *o, const collider_shape *c, pool *memory)
{
    *o = (collider_geometry){.shape = c, .mesh.vertices = c->vertices};
    find_outside(o);
    for (int end = 0; end < 2; end++) {
        o->normals[end] = POOL_NEW(memory, float4, c->vertex_count);
        o->insides[end] = POOL_NEW(memory, uint32_t, c->vertex_count);
    }
    const bvh_mesh mesh = {c->vertices, c->triangles, c->vertex_count, c->triangle_count,
                           PATCHES_FULL};
    const bool ok =
        vertex_faces_build(&o->fans, c->triangles, c->triangle_count, c->vertex_count, memory) &&
        bvh_build(&o->surface, &mesh, memory);
    if (ok)
        collider_refit(o, &(deformation){.vertices = c->vertices}, NULL);
    return ok;
}

void collider_mirror(collider_geometry *o, vec3 *const buffers[2], mirror *m)
{
    const collider_shape *c = o->shape;
    const size_t count = c->vertex_count;
    o->fits[1].exists = false;
    o->packed.items = NULL;
    o->packed.capacity = 0;
    mirror_add(m, o, sizeof *o, MIRROR_WATCHED);
    MIRROR_LINKS(m, &o->mesh.vertices, &o->mesh.next_vertices, &o->packed.items);
    MIRROR(m, o->shape, 1, MIRROR_SENT);
    MIRROR(m, c->vertices, count, MIRROR_BLANK);
    MIRROR(m, c->triangles, (size_t)3 * c->triangle_count, MIRROR_SENT);
    bvh_mirror(&o->surface, m);
    vertex_faces_mirror(&o->fans, c->vertex_count, m);
    for (int end = 0; end < 2; end++) {
        mirror_add(m, buffers[end], count * sizeof(vec3), MIRROR_BLANK);
        MIRROR(m, o->normals[end], count, MIRROR_BLANK);
        MIRROR(m, o->insides[end], count, MIRROR_BLANK);
    }
}

// ---- Within a step -----------------------------------------------------------------------------

// False if the fit still holds. What was known of the last frame's end holds for this one's start.
static bool plan_refit(collider_geometry *o, const deformation *mesh, collider_fit *fit)
{
    const collider_fit last = *fit;
    const uint32_t start = mesh->revisions[AT_START], end = mesh->revisions[AT_END];
    *fit = (collider_fit){{start, end}, mesh->deforms, true};
    o->mesh = *mesh;
    o->still = pose_equal(&o->from, &o->to) && !mesh->deforms;
    const bool same_start = last.exists && start == last.revisions[AT_START];
    if (same_start && end == last.revisions[AT_END])
        return false;
    o->start = same_start                                                       ? NORMALS_KEPT
               : last.exists && last.deforms && start == last.revisions[AT_END] ? NORMALS_FROM_END
                                                                                : NORMALS_FOUND;
    return true;
}

void collider_refit(collider_geometry *o, const deformation *mesh, team *threads)
{
    if (!plan_refit(o, mesh, &o->fits[0]))
        return;
    team_for(threads, groups_of(CHUNK, o->shape->vertex_count), refit_normals, o);
    team_for(threads, groups_of(CHUNK, o->surface.patch_count), refit_collider_patches, o);
    bvh_refit(&o->surface);
}

// Point caches hold floats, which then need only half the bytes.
static void send_next_vertices(collider_geometry *o, mirror *m)
{
    const uint32_t count = o->shape->vertex_count;
    const double *exact = (const double *)o->mesh.next_vertices;
    MIRROR_RESERVE(m, &o->packed, (size_t)3 * count, MIRROR_BLANK);
    bool are_floats = mirror_works(m);
    for (size_t k = 0; are_floats && k < (size_t)3 * count; k++)
        are_floats = (o->packed.items[k] = (float)exact[k]) == exact[k];
    if (are_floats) {
        MIRROR_SEND(m, o->packed.items, (size_t)3 * count);
        MIRROR_RUN(m, unpack_vertices, count, o);
    } else {
        MIRROR_SEND(m, o->mesh.next_vertices, count);
    }
}

void collider_refit_mirror(collider_geometry *o, const deformation *mesh, mirror *m)
{
    if (!plan_refit(o, mesh, &o->fits[1]))
        return;
    const uint32_t count = o->shape->vertex_count;
    MIRROR_SEND(m, mesh->vertices, o->start == NORMALS_FOUND ? count : 0);
    if (mesh->deforms)
        send_next_vertices(o, m);
    MIRROR_RUN(m, refit_normals, count, o);
    MIRROR_RUN(m, refit_collider_patches, o->surface.patch_count, o);
    MIRROR_RUN(m, refit_collider_tree, 1, o);
    if (mesh->has_deformed)
        mirror_run(m, "find_insides", (1U + mesh->deforms) * groups_of(CHUNK, count), CHUNK, o);
}

void collider_patch_paths(const collider_geometry *o, uint32_t index, vec3 *from, vec3 *to)
{
    const patch *p = &o->surface.patches[index];
    const uint32_t *vertices = o->surface.vertices + p->first_vertex;
    const double start = o->progress[AT_START], end = o->progress[AT_END];
    for (uint32_t k = 0; k < p->vertex_count; k++) {
        const vec3 a = o->mesh.vertices[vertices[k]], b = o->mesh.next_vertices[vertices[k]];
        from[k] = vec3_lerp(a, b, start);
        to[k] = vec3_lerp(a, b, end);
    }
}
