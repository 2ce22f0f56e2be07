// Reads a character from a glTF or FBX file, through Assimp: in metres, with Y up and facing +Z.
#pragma once

#include "app/formats/character/rig.h"
#include "app/formats/obj_read.h"

#define CHARACTER_MAX_BYTES ((size_t)1 << 30)
#define CHARACTER_MAX_DEPTH 1000   // of its nodes
#define CHARACTER_MAX_SECONDS 3600 // of an animation

// Whether `attempt` returns, tried where a crash does no harm.
typedef bool crash_guard(void (*attempt)(const void *), const void *argument);

typedef struct character_request {
    const char *path;
    const char *source; // the FILE:LINE that named it
    // Those that play together. With none it is the file's only one, if it has any.
    const char *const *animations;
    uint32_t animation_count;
    bool stands;           // in the pose that it was saved in, and none plays
    crash_guard *survives; // for Assimp, which trusts its input; may be NULL
} character_request;

// By its extension.
bool is_character_file(const char *path);

// The rig lives in `memory`. The mesh has its vertices at its first key, and a group for each
// object, material and bone; that of a bone has the faces which it or its descendants move most.
// Vertices that an exporter has split are one again. On failure there is nothing to free.
bool character_read(rig *r, obj_file *mesh, const character_request *request, arena *memory,
                    problem *p);
