// The animations that were asked for, as the rig's curves.
#include "app/base/names.h"
#include "app/formats/character/assimp/import.h"
#include "app/formats/character/gltf_curves.h"

#include <math.h>
#include <string.h>

#define FBX_PIVOT "_$AssimpFbx$_"

typedef struct player {
    import *im;
    double rate; // ticks a second
} player;

// ---- Curves ------------------------------------------------------------------------------------

static bool make_curve(const player *p, rig_curve *c, uint32_t room)
{
    *c = (rig_curve){ARENA_NEW(p->im->memory, rig_key, room), 0};
    return c->keys || OUT_OF_MEMORY(p->im->problem);
}

// One that is out of order is left out.
static void add_key(const player *p, rig_curve *c, rig_key key)
{
    key.time /= p->rate;
    if (isfinite(key.time) && (c->count == 0 || key.time > c->keys[c->count - 1].time))
        c->keys[c->count++] = key;
}

// A single key is a constant.
static void extend_span(rig *r, rig_curve c)
{
    if (c.count > 1) {
        r->first_time = fmin(r->first_time, c.keys->time);
        r->last_time = fmax(r->last_time, c.keys[c.count - 1].time);
    }
}

static bool read_vectors(const player *p, rig_curve *c, const struct aiVectorKey *keys,
                         unsigned count)
{
    const bool ok = make_curve(p, c, count);
    for (unsigned k = 0; ok && k < count; k++)
        add_key(p, c,
                (rig_key){keys[k].mTime, {keys[k].mValue.x, keys[k].mValue.y, keys[k].mValue.z}});
    extend_span(p->im->rig, *c);
    return ok;
}

static bool read_rotations(const player *p, rig_curve *c, const struct aiQuatKey *keys,
                           unsigned count)
{
    const bool ok = make_curve(p, c, count);
    for (unsigned k = 0; ok && k < count; k++) {
        const struct aiQuaternion q = keys[k].mValue;
        add_key(p, c, (rig_key){keys[k].mTime, {q.w, q.x, q.y, q.z}});
    }
    extend_span(p->im->rig, *c);
    return ok;
}

// Assimp spreads an FBX node's pre-rotation and the like over parents that it makes. A channel of
// the node itself has all of that in it already.
static void clear_pivots(rig *r, uint32_t node)
{
    const char *name = r->nodes[node].name;
    const size_t length = strlen(name), mark = strlen(FBX_PIVOT);
    while (node > 0) {
        rig_node *above = &r->nodes[node = r->nodes[node].parent];
        if (strncmp(above->name, name, length) != 0 ||
            strncmp(above->name + length, FBX_PIVOT, mark) != 0)
            return;
        above->rest = AFFINE_IDENTITY;
    }
}

static bool read_channel(const player *p, const struct aiNodeAnim *channel)
{
    rig *r = p->im->rig;
    uint32_t index;
    if (!import_find_node(p->im, channel->mNodeName.data, &index))
        return false;
    if (index == r->node_count)
        return true;
    rig_node *n = &r->nodes[index];
    n->is_keyed = true;
    clear_pivots(r, index);
    return read_vectors(p, &n->translation, channel->mPositionKeys, channel->mNumPositionKeys) &&
           read_rotations(p, &n->rotation, channel->mRotationKeys, channel->mNumRotationKeys) &&
           read_vectors(p, &n->scale, channel->mScalingKeys, channel->mNumScalingKeys);
}

static bool read_shares(const player *p, rig_curve *kept, const struct aiMeshMorphAnim *channel,
                        unsigned target)
{
    rig_curve c;
    if (!make_curve(p, &c, channel->mNumKeys))
        return false;
    for (const struct aiMeshMorphKey *key = channel->mKeys;
         key != channel->mKeys + channel->mNumKeys; key++)
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++)
            if (key->mValues[k] == target)
                add_key(p, &c, (rig_key){key->mTime, {key->mWeights[k]}});
    *kept = c.count > 0 ? c : *kept;
    extend_span(p->im->rig, c);
    return true;
}

// It has its object's name; from FBX, with a star and a number.
static bool read_morph_channel(const player *p, const struct aiMeshMorphAnim *channel)
{
    const import *im = p->im;
    bool ok = true;
    for (size_t n = 0; ok && n < im->parts.count; n++) {
        const char *name = im->rig->nodes[im->parts.items[n].node].name;
        const import_part own = im->sources.items[n];
        const bool is_own = strncmp(channel->mName.data, name, strlen(name)) == 0 &&
                            channel->mName.data[strlen(name)] == (im->is_fbx ? '*' : 0);
        for (unsigned k = 0; ok && is_own && k < own.mesh->mNumAnimMeshes; k++)
            ok = read_shares(p, &im->rig->targets[own.first_target + k], channel, k);
    }
    return ok;
}

static bool play(import *im, unsigned index)
{
    const struct aiAnimation *a = im->scene->mAnimations[index];
    im->rig->has_lost_curves |= !im->is_fbx && gltf_has_curves(im->request->path, index);
    const player p = {im, a->mTicksPerSecond > 0 ? a->mTicksPerSecond : 1};
    bool ok = true;
    for (unsigned k = 0; ok && k < a->mNumChannels; k++)
        ok = read_channel(&p, a->mChannels[k]);
    for (unsigned k = 0; ok && k < a->mNumMorphMeshChannels; k++)
        ok = read_morph_channel(&p, a->mMorphMeshChannels[k]);
    return ok;
}

// ---- Choosing ----------------------------------------------------------------------------------

// Exporters of FBX put the object's name and a bar before an animation's.
static const char *short_name(const struct aiAnimation *a)
{
    const char *bar = strrchr(a->mName.data, '|');
    return bar ? bar + 1 : a->mName.data;
}

static suggestion offer_animations(const import *im, const char *word, bool in_full)
{
    suggestion s = {.word = word};
    for (unsigned k = 0; k < im->scene->mNumAnimations; k++) {
        const struct aiAnimation *a = im->scene->mAnimations[k];
        suggestion_offer(&s, in_full ? a->mName.data : short_name(a));
    }
    return s;
}

static bool play_named(import *im, const char *name)
{
    unsigned found = 0, alike = 0;
    for (unsigned k = 0; k < im->scene->mNumAnimations; k++) {
        const struct aiAnimation *a = im->scene->mAnimations[k];
        if (strcmp(a->mName.data, name) == 0)
            return play(im, k);
        alike += strcmp(short_name(a), name) == 0;
        found = strcmp(short_name(a), name) == 0 ? k : found;
    }
    if (alike == 1)
        return play(im, found);
    suggestion s = offer_animations(im, name, alike > 1);
    if (im->scene->mNumAnimations == 0)
        return REJECT_FILE(im, " has no animations; %s",
                           "export it with them, or remove 'animation'");
    return REJECT_FILE(im, " has %s '%.100s'; %s",
                       alike ? "several animations that end in" : "no animation", name,
                       suggestion_text(&s));
}

bool import_animations(import *im)
{
    const character_request *request = im->request;
    const unsigned count = im->scene->mNumAnimations;
    rig *r = im->rig;
    r->first_time = INFINITY;
    r->last_time = -INFINITY;
    bool ok = true;
    for (uint32_t k = 0; ok && k < request->animation_count; k++)
        ok = play_named(im, request->animations[k]);
    if (request->animation_count == 0 && !request->stands && count > 0)
        ok = count == 1
                 ? play(im, 0)
                 : REJECT_FILE(
                       im, " has %u animations; set 'animation' to one or a list of %s, or to []",
                       count, offer_animations(im, "", true).known);
    if (r->first_time > r->last_time)
        r->first_time = r->last_time = 0;
    return ok &&
           (r->last_time - r->first_time <= CHARACTER_MAX_SECONDS ||
            REJECT_FILE(
                im, " has an animation of %.3g s, and the limit is an hour; export a part of it",
                r->last_time - r->first_time));
}
