// The nodes and the meshes.
#include "app/formats/character/assimp/import.h"

#include <math.h>
#include <string.h>

static affine affine_of(const struct aiMatrix4x4 *a)
{
    return (affine){
        {{a->a1, a->a2, a->a3, a->a4}, {a->b1, a->b2, a->b3, a->b4}, {a->c1, a->c2, a->c3, a->c4}}};
}

// ---- Nodes -------------------------------------------------------------------------------------

static double setting(const struct aiScene *scene, const char *key, double otherwise)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned k = 0; all && k < all->mNumProperties; k++) {
        const struct aiMetadataEntry *e = &all->mValues[k];
        if (strcmp(all->mKeys[k].data, key) == 0)
            return e->mType == AI_INT32    ? (double)*(const int32_t *)e->mData
                   : e->mType == AI_FLOAT  ? *(const float *)e->mData
                   : e->mType == AI_DOUBLE ? *(const double *)e->mData
                                           : otherwise;
    }
    return otherwise;
}

// An FBX file names its axes and its unit, in centimetres. Versions of Assimp differ in what they
// make of those, in the root, so that is set here.
static affine fbx_root(const struct aiScene *scene)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    affine a = {0};
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 3; k++)
            if (setting(scene, keys[row][0], row) == k)
                a.m[row][k] =
                    setting(scene, keys[row][1], 1) * setting(scene, "UnitScaleFactor", 1) / 100;
    return a;
}

// 0 if they are nested too deep.
static size_t count_nodes(const struct aiNode *n, int depth)
{
    size_t count = depth < CHARACTER_MAX_DEPTH;
    for (unsigned k = 0; count > 0 && k < n->mNumChildren; k++) {
        const size_t below = count_nodes(n->mChildren[k], depth + 1);
        count = below > 0 ? count + below : 0;
    }
    return count;
}

static bool add_node(import *im, const struct aiNode *n, uint32_t parent)
{
    const uint32_t index = im->rig->node_count++;
    rig_node *own = &im->rig->nodes[index];
    im->nodes[index] = n;
    *own = (rig_node){arena_copy_text(im->memory, n->mName.data), parent,
                      .rest = affine_of(&n->mTransformation)};
    bool ok = own->name != NULL;
    for (unsigned k = 0; ok && k < n->mNumChildren; k++)
        ok = add_node(im, n->mChildren[k], index);
    own->end = im->rig->node_count;
    return ok;
}

bool import_nodes(import *im)
{
    if (!im->scene->mRootNode)
        return REJECT_FILE(im, " has no scene; %s", "export it again");
    const size_t count = count_nodes(im->scene->mRootNode, 0);
    if (count == 0)
        return REJECT_FILE(im, " has nodes that are nested over %d deep; flatten them",
                           CHARACTER_MAX_DEPTH);
    im->rig->nodes = ARENA_NEW(im->memory, rig_node, count);
    im->nodes = arena_alloc(&im->scratch, count, sizeof(struct aiNode *));
    if (!im->rig->nodes || !im->nodes || !add_node(im, im->scene->mRootNode, 0))
        return OUT_OF_MEMORY(im->problem);
    if (im->is_fbx)
        im->rig->nodes->rest = fbx_root(im->scene);
    return true;
}

bool import_find_node(const import *im, const char *name, uint32_t *found)
{
    uint32_t bones = 0;
    *found = im->rig->node_count;
    for (uint32_t k = 0; k < im->rig->node_count; k++) {
        if (strcmp(im->rig->nodes[k].name, name) != 0)
            continue;
        bones += im->nodes[k]->mNumMeshes == 0;
        *found = *found == im->rig->node_count || im->nodes[k]->mNumMeshes == 0 ? k : *found;
    }
    return bones < 2 ||
           REJECT_FILE(im,
                       " has %u bones or objects named '%.100s', which Assimp cannot tell apart; "
                       "rename them, or export each character to a file of its own",
                       bones, name);
}

// ---- Meshes ------------------------------------------------------------------------------------

static const char *material_name(const import *im, const struct aiMesh *mesh)
{
    if (mesh->mMaterialIndex >= im->scene->mNumMaterials)
        return "";
    const struct aiMaterial *m = im->scene->mMaterials[mesh->mMaterialIndex];
    for (unsigned k = 0; k < m->mNumProperties; k++)
        if (strcmp(m->mProperties[k]->mKey.data, "?mat.name") == 0)
            return m->mProperties[k]->mData + sizeof(uint32_t); // past its length
    return "";
}

// In order of node, so that a vertex has the same list in every part.
static void add_influence(const rig *r, rig_vertex *v, rig_influence own)
{
    uint32_t k = v->influence_count++;
    for (; k > 0 && r->joints[v->influences[k - 1].joint].node > r->joints[own.joint].node; k--)
        v->influences[k] = v->influences[k - 1];
    v->influences[k] = own;
}

// A vertex with no weight goes with its object, whose joint comes after the bones'.
static bool add_skin(import *im, const struct aiMesh *mesh, uint32_t node, rig_vertex *vertices)
{
    rig *r = im->rig;
    for (unsigned b = 0; b < mesh->mNumBones; b++)
        for (unsigned k = 0; k < mesh->mBones[b]->mNumWeights; k++)
            vertices[mesh->mBones[b]->mWeights[k].mVertexId].influence_count++;
    size_t total = 0;
    for (unsigned k = 0; k < mesh->mNumVertices; k++)
        total += vertices[k].influence_count + 1;
    rig_influence *room = ARENA_NEW(im->memory, rig_influence, total);
    if (!room)
        return OUT_OF_MEMORY(im->problem);
    for (rig_vertex *v = vertices; v < vertices + mesh->mNumVertices; v++) {
        v->influences = room;
        room += v->influence_count + 1;
        v->influence_count = 0;
    }
    for (unsigned b = 0; b < mesh->mNumBones; b++, r->joint_count++) {
        const struct aiBone *bone = mesh->mBones[b];
        r->joints[r->joint_count].bind = affine_of(&bone->mOffsetMatrix);
        if (!import_find_node(im, bone->mName.data, &r->joints[r->joint_count].node))
            return false;
        if (r->joints[r->joint_count].node == r->node_count)
            return REJECT_FILE(im, " lacks the bone '%.100s'; export it with its skeleton",
                               bone->mName.data);
        for (const struct aiVertexWeight *w = bone->mWeights;
             w != bone->mWeights + bone->mNumWeights; w++)
            if (w->mWeight > 0)
                add_influence(r, &vertices[w->mVertexId],
                              (rig_influence){r->joint_count, w->mWeight});
    }
    r->joints[r->joint_count++] = (rig_joint){node, AFFINE_IDENTITY};
    for (rig_vertex *v = vertices; v < vertices + mesh->mNumVertices; v++) {
        if (v->influence_count == 0)
            add_influence(r, v, (rig_influence){r->joint_count - 1, 1});
        double sum = 0;
        for (uint32_t k = 0; k < v->influence_count; k++)
            sum += v->influences[k].weight;
        for (uint32_t k = 0; k < v->influence_count; k++)
            v->influences[k].weight /= sum;
    }
    return true;
}

// Only where a target moves the vertex. Returns how many there are, and fills `room` if there is
// any.
static uint32_t list_offsets(const struct aiMesh *mesh, unsigned vertex, uint32_t first_target,
                             rig_offset *room)
{
    uint32_t count = 0;
    for (unsigned k = 0; k < mesh->mNumAnimMeshes; k++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[k];
        if (!target->mVertices || vertex >= target->mNumVertices)
            continue;
        const struct aiVector3D a = mesh->mVertices[vertex], b = target->mVertices[vertex];
        const bool moves = a.x != b.x || a.y != b.y || a.z != b.z;
        if (moves && room)
            room[count] = (rig_offset){first_target + k, {b.x - a.x, b.y - a.y, b.z - a.z}};
        count += moves;
    }
    return count;
}

static bool add_targets(import *im, const struct aiMesh *mesh, rig_vertex *vertices)
{
    rig *r = im->rig;
    size_t total = 0;
    for (unsigned k = 0; k < mesh->mNumVertices; k++)
        total += list_offsets(mesh, k, 0, NULL);
    rig_offset *room = ARENA_NEW(im->memory, rig_offset, total);
    rig_key *shares = ARENA_NEW(im->memory, rig_key, mesh->mNumAnimMeshes);
    if (!room || !shares)
        return OUT_OF_MEMORY(im->problem);
    for (unsigned k = 0; k < mesh->mNumVertices; k++) {
        vertices[k].offsets = room;
        room += vertices[k].offset_count = list_offsets(mesh, k, r->target_count, room);
    }
    for (unsigned k = 0; k < mesh->mNumAnimMeshes; k++) {
        shares[k].value[0] = mesh->mAnimMeshes[k]->mWeight;
        r->targets[r->target_count++] = (rig_curve){&shares[k], 1};
    }
    return true;
}

static bool add_mesh(import *im, const struct aiMesh *mesh, uint32_t node)
{
    rig *r = im->rig;
    rig_part part = {node,
                     material_name(im, mesh),
                     r->vertex_count,
                     mesh->mNumVertices,
                     ARENA_NEW(&im->scratch, uint32_t, 3 * (size_t)mesh->mNumFaces),
                     0};
    for (unsigned k = 0; part.corners && k < mesh->mNumFaces; k++)
        if (mesh->mFaces[k].mNumIndices == 3)
            memcpy(part.corners + 3 * (size_t)part.triangle_count++, mesh->mFaces[k].mIndices,
                   3 * sizeof *part.corners);
    if (!part.corners || !ARRAY_PUSH(&im->parts, part) ||
        !ARRAY_PUSH(&im->sources, ((import_part){mesh, r->target_count})))
        return OUT_OF_MEMORY(im->problem);
    rig_vertex *vertices = r->vertices + r->vertex_count;
    r->vertex_count += mesh->mNumVertices;
    for (unsigned k = 0; k < mesh->mNumVertices; k++)
        vertices[k] = (rig_vertex){
            .position = {mesh->mVertices[k].x, mesh->mVertices[k].y, mesh->mVertices[k].z}};
    return add_skin(im, mesh, node, vertices) && add_targets(im, mesh, vertices);
}

static const struct aiMesh *mesh_of(const import *im, uint32_t node, unsigned k)
{
    return im->scene->mMeshes[im->nodes[node]->mMeshes[k]];
}

bool import_parts(import *im)
{
    rig *r = im->rig;
    size_t vertices = 0, joints = 0, targets = 0;
    for (uint32_t node = 0; node < r->node_count; node++) {
        for (unsigned k = 0; k < im->nodes[node]->mNumMeshes; k++) {
            vertices += mesh_of(im, node, k)->mNumVertices;
            joints += mesh_of(im, node, k)->mNumBones + 1;
            targets += mesh_of(im, node, k)->mNumAnimMeshes;
        }
    }
    if (vertices + joints + targets > TELA_MAX_PARTICLES)
        return REJECT_FILE(
            im, " has %zu vertices, and the limit is 20,000,000; export a coarser mesh", vertices);
    r->vertices = ARENA_NEW(im->memory, rig_vertex, vertices);
    r->joints = ARENA_NEW(im->memory, rig_joint, joints);
    r->targets = ARENA_NEW(im->memory, rig_curve, targets);
    bool ok = (r->vertices && r->joints && r->targets) || OUT_OF_MEMORY(im->problem);
    for (uint32_t node = 0; ok && node < r->node_count; node++)
        for (unsigned k = 0; ok && k < im->nodes[node]->mNumMeshes; k++)
            ok = add_mesh(im, mesh_of(im, node, k), node);
    return ok;
}
