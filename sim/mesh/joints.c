#include "sim/mesh/joints.h"

#include "sim/mesh/edges.h"
#include "sim/mesh/sets.h"

uint32_t *renamed_faces(const clean_mesh *mesh, const uint32_t *names, pool *memory)
{
    uint32_t *faces = POOL_NEW(memory, uint32_t, (size_t)3 * mesh->face_count);
    for (size_t k = 0; faces && k < (size_t)3 * mesh->face_count; k++) {
        faces[k] = names[mesh->face_particles[k]];
    }
    return faces;
}

// Whether two sides of one sewn edge should have stayed apart.
static bool sides_clash(const edge_table *cut, const uint32_t *sewn_faces, uint32_t a, uint32_t b)
{
    const uint32_t first = cut->side_edge[a];
    const uint32_t second = cut->side_edge[b];
    const bool both_inner = cut->edges[first].count > 1 && cut->edges[second].count > 1;
    return first != second && (both_inner || sewn_faces[a] == sewn_faces[b]);
}

static void refuse_joints(const clean_mesh *mesh, const edge_table *cut, const edge_table *sewn,
                          const uint32_t *sewn_faces, bool *refused)
{
    for (const mesh_edge *e = sewn->edges; e < sewn->edges + sewn->edge_count; e++) {
        const uint32_t *sides = sewn->sides + e->first;
        refused[e->ends[0]] |= e->ends[0] == e->ends[1];
        for (uint32_t k = 1; k < e->count; k++) {
            for (uint32_t j = 0; j < k; j++) {
                if (sides_clash(cut, sewn_faces, sides[j], sides[k])) {
                    // One end that the two do not share is enough to part them.
                    const uint32_t *ends = cut->edges[cut->side_edge[sides[k]]].ends;
                    const uint32_t start = side_start(sides[j]);
                    const bool shared = mesh->face_particles[start] == ends[0] ||
                                        mesh->face_particles[start] == ends[1];
                    refused[sewn_faces[shared ? side_end(sides[j]) : start]] = true;
                }
            }
        }
    }
}

static bool keep_sound_joints(const clean_mesh *mesh, uint32_t *joint)
{
    pool scratch = {0};
    const uint32_t count = mesh->particle_count;
    const uint32_t *faces = renamed_faces(mesh, joint, &scratch);
    bool *refused = POOL_NEW(&scratch, bool, count);
    edge_table cut, sewn;
    const bool ok =
        !scratch.failed &&
        edge_table_build(mesh->face_particles, mesh->face_count, count, &scratch, &cut) &&
        edge_table_build(faces, mesh->face_count, count, &scratch, &sewn);
    if (ok) {
        refuse_joints(mesh, &cut, &sewn, faces, refused);
        for (uint32_t i = 0; i < count; i++) {
            joint[i] = refused[joint[i]] ? i : joint[i];
        }
    }
    pool_free(&scratch);
    return ok;
}

uint32_t *plan_joints(const clean_mesh *mesh, const stitch *stitches, uint32_t count, pool *memory)
{
    uint32_t *joint = POOL_NEW(memory, uint32_t, mesh->particle_count);
    if (!joint) {
        return NULL;
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        joint[i] = i;
    }
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t a = set_of(joint, stitches[k].ends[0]);
        const uint32_t b = set_of(joint, stitches[k].ends[1]);
        join_sets(joint, a < b ? a : b, a < b ? b : a);
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        joint[i] = set_of(joint, i);
    }
    return count == 0 || keep_sound_joints(mesh, joint) ? joint : NULL;
}
