// What Assimp has made of a file, on its way into a rig. Only a build with Assimp has this folder.
#pragma once

#include "app/formats/character/character.h"
#include "app/formats/character/surface.h"

#include <assimp/scene.h>

typedef struct import {
    const character_request *request;
    const struct aiScene *scene;
    bool is_fbx;
    rig *rig;
    const struct aiNode **nodes; // as the rig numbers them
    ARRAY(rig_part) parts;
    ARRAY(struct import_part) sources; // of those
    arena *memory, scratch;
    problem *problem;
} import;

typedef struct import_part {
    const struct aiMesh *mesh;
    uint32_t first_target;
} import_part;

#define REJECT_FILE(im, format, ...)                                                               \
    BAD_INPUT((im)->problem, "%s: %.1000s" format, (im)->request->source, (im)->request->path,     \
              __VA_ARGS__)

// In this order.
bool import_nodes(import *im);
bool import_parts(import *im);
bool import_animations(import *im);

// Gives the node count if there is none. An object gives way to a bone of its name, and two bones
// of one name are an error.
bool import_find_node(const import *im, const char *name, uint32_t *found);
