#include "sim/mesh/joints.h"

#include "sim/math/union_find.h"
#include "sim/mesh/edges.h"

#include <stdlib.h>

// More particles than this at one point are held by springs.
enum { LARGEST_JOINT = 16 };

uint32_t *renamed_faces(const clean_mesh *mesh, const uint32_t *names, pool *memory)
{
    uint32_t *faces = POOL_NEW(memory, uint32_t, (size_t)3 * mesh->face_count);
    for (size_t k = 0; faces && k < (size_t)3 * mesh->face_count; k++)
        faces[k] = names[mesh->face_particles[k]];
    return faces;
}

uint32_t *find_panels(const clean_mesh *mesh, pool *memory)
{
    uint32_t *root = POOL_NEW(memory, uint32_t, mesh->particle_count);
    for (uint32_t i = 0; root && i < mesh->particle_count; i++)
        root[i] = i;
    for (uint32_t k = 0; root && k < 3 * mesh->face_count; k++)
        set_union(root, mesh->face_particles[k - k % 3], mesh->face_particles[k]);
    for (uint32_t i = 0; root && i < mesh->particle_count; i++)
        root[i] = set_find(root, i);
    return root;
}

static int by_length(const void *left, const void *right)
{
    const stitch *a = left, *b = right;
    const double longer = vec3_length(a->gap) - vec3_length(b->gap);
    if (longer != 0)
        return longer < 0 ? -1 : 1;
    const int k = a->ends[0] == b->ends[0];
    return (a->ends[k] > b->ends[k]) - (a->ends[k] < b->ends[k]);
}

// `next` leads round the particles of each joint.
static uint32_t joint_size(const uint32_t *next, uint32_t first)
{
    uint32_t size = 1;
    for (uint32_t i = next[first]; i != first; i = next[i])
        size++;
    return size;
}

static bool share_an_edge(const edge_table *cut, const uint32_t *next, uint32_t a, uint32_t b)
{
    bool shared = false;
    for (uint32_t m = joint_size(next, a); m-- > 0; a = next[a])
        for (uint32_t n = joint_size(next, b); n-- > 0; b = next[b])
            shared |= edge_table_find(cut, a, b) != NO_EDGE;
    return shared;
}

// Returns how many stitches are kept.
static uint32_t join_stitches(const edge_table *cut, stitch *stitches, uint32_t count,
                              uint32_t *joint, uint32_t *next)
{
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t a = joint[stitches[k].ends[0]], b = joint[stitches[k].ends[1]];
        if (a != b && share_an_edge(cut, next, a, b))
            continue;
        stitches[kept++] = stitches[k];
        const uint32_t size = joint_size(next, a) + joint_size(next, b);
        if (a != b && size <= LARGEST_JOINT) {
            const uint32_t after = next[a];
            next[a] = next[b];
            next[b] = after;
            for (uint32_t n = 0, i = a; n < size; n++, i = next[i])
                joint[i] = a < b ? a : b;
        }
    }
    return kept;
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

static bool keep_sound_joints(const clean_mesh *mesh, const edge_table *cut, uint32_t *joint,
                              pool *scratch)
{
    const uint32_t count = mesh->particle_count;
    const uint32_t *faces = renamed_faces(mesh, joint, scratch);
    bool *refused = POOL_NEW(scratch, bool, count);
    edge_table sewn;
    if (scratch->failed || !edge_table_build(faces, mesh->face_count, count, scratch, &sewn))
        return false;
    refuse_joints(mesh, cut, &sewn, faces, refused);
    for (uint32_t i = 0; i < count; i++)
        joint[i] = refused[joint[i]] ? i : joint[i];
    return true;
}

uint32_t *plan_joints(const clean_mesh *mesh, stitch *stitches, uint32_t *count, pool *memory)
{
    uint32_t *joint = POOL_NEW(memory, uint32_t, mesh->particle_count);
    for (uint32_t i = 0; joint && i < mesh->particle_count; i++)
        joint[i] = i;
    if (!joint || *count == 0)
        return joint;
    pool scratch = {0};
    edge_table cut;
    uint32_t *next = pool_copy(&scratch, joint, mesh->particle_count, sizeof *joint);
    bool ok = next && edge_table_build(mesh->face_particles, mesh->face_count, mesh->particle_count,
                                       &scratch, &cut);
    if (ok) {
        qsort(stitches, *count, sizeof *stitches, by_length);
        *count = join_stitches(&cut, stitches, *count, joint, next);
        ok = keep_sound_joints(mesh, &cut, joint, &scratch);
    }
    pool_free(&scratch);
    return ok ? joint : NULL;
}
