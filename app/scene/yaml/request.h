// What passes between the caller and the reader, besides the scene itself.
#pragma once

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

// A file that the scene reads.
typedef struct scene_input {
    const char *path;
    const struct node *value; // that led to it; it lasts only if the document is kept
    const struct scene_input *next;
} scene_input;
