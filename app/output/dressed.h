// A scene that starts as a simulation stands, in a folder with the files that it reads.
#pragma once

#include "app/output/file_names.h"
#include "app/scene/scene_desc.h"

#define DRESSED_FILE "scene.yaml"

// A file that the scene goes on reading.
typedef struct dressed_input {
    const scene_input *input;
    const char *text; // the name of its copy; or for a sequence, which stays, its absolute path
    bool is_copied;
} dressed_input;

typedef struct dressed_scene {
    const scene_desc *scene;
    const struct node *document;
    ARRAY(file_name) files; // the scene's, each cloth's mesh and rest mesh, and then the copies
    ARRAY(dressed_input) inputs;
    arena memory;
} dressed_scene;

// Of a scene that has kept its document. It writes nothing. Call dressed_free whatever the result.
bool dressed_plan(dressed_scene *d, const scene_desc *s, problem *p);

// All of its files, with the scene's own last; or only those of its cloths.
bool dressed_write(const dressed_scene *d, tela_sim *sim, const char *folder, problem *p);
bool dressed_write_meshes(const dressed_scene *d, tela_sim *sim, const char *folder, problem *p);

void dressed_free(dressed_scene *d);
