// What passes between the caller and the reader, besides the scene itself.
#pragma once

#include "sim/tela.h"

// Replaces or adds one key of the scene.
typedef struct scene_override {
    const char *option;     // as it was typed, for messages
    const char *assignment; // KEY=VALUE
} scene_override;

// How messages name what only the caller can do. scene_desc.c has the defaults.
typedef struct scene_terms {
    const char *override, *resume;
    const char *example, *gives; // a scene to copy, and the verb for it
} scene_terms;

// Those of a value that changes in time, or none.
typedef struct value_keys {
    const tela_value_key *keys;
    uint32_t count;
} value_keys;

// Row by row from the top.
typedef struct grey_image {
    uint16_t *levels; // from malloc
    int width, height;
} grey_image;

// Returns why it could not, or NULL.
typedef const char *image_reader(const char *path, grey_image *image);

// A file that the scene reads.
typedef struct scene_input {
    const char *path;
    const struct node *value; // that led to it; it lasts only if the document is kept
    const struct scene_input *next;
} scene_input;
